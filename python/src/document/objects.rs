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

/// A string that is made once, so that slicing it in a loop is not quadratic.
pub fn kept_text(py: Python<'_>, cell: &PyOnceLock<Py<PyString>>, text: &str) -> Py<PyString> {
    cell.get_or_init(py, || PyString::new(py, text).unbind()).clone_ref(py)
}

/// A list that is its caller's to change, and yet is not made anew each time that a loop indexes it. `nltp.results`
/// tells how.
pub fn kept_list<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    cell: &PyOnceLock<Py<PyAny>>,
    make: impl FnOnce() -> Vec<T>,
) -> PyResult<Bound<'py, PyAny>> {
    static LENDER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let lender = cell.get_or_try_init(py, || {
        LENDER.import(py, "nltp.results", "Lender")?.call1((PyList::new(py, make())?,)).map(Bound::unbind)
    })?;
    lender.bind(py).call_method0(pyo3::intern!(py, "lend"))
}
