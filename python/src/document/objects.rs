//! The Python strings and lists that a document and its views give.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString};

/// The `repr` of the start of a text.
pub fn quoted(py: Python<'_>, text: &str) -> PyResult<String> {
    const LONGEST: usize = 40;
    let shown = text.char_indices().nth(LONGEST).map_or(text.into(), |(cut, _)| format!("{}…", &text[..cut]));
    Ok(PyString::new(py, &shown).repr()?.to_string())
}

/// A list that is made once, so that indexing it in a loop is not quadratic.
pub fn kept<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    cell: &PyOnceLock<Py<PyList>>,
    make: impl FnOnce() -> Vec<T>,
) -> PyResult<Py<PyList>> {
    Ok(cell.get_or_try_init(py, || PyList::new(py, make()).map(Bound::unbind))?.clone_ref(py))
}
