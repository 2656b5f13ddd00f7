//! A view is pickled as its document and its place there. Stored pickles name `document_part` and these kinds.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::place::Place;
use super::{Document, Sentence};

/// What `__reduce__` gives.
pub type Reduced<'py> = (Bound<'py, PyAny>, (Bound<'py, PyAny>, usize, &'static str, Vec<usize>));

impl Place {
    pub(super) fn reduced<'py>(&self, py: Python<'py>, kind: &'static str, path: &[usize]) -> PyResult<Reduced<'py>> {
        let restore = py.import("nltp._native")?.getattr("document_part")?;
        Ok((restore, (self.shared.owner(py)?, self.sentence, kind, path.to_vec())))
    }
}

/// The view of a `kind` that the indices of `path` lead to within a sentence.
#[pyfunction]
pub fn document_part(
    document: &Bound<'_, Document>,
    sentence: usize,
    kind: &str,
    path: Vec<usize>,
) -> PyResult<Py<PyAny>> {
    let (py, shared) = (document.py(), &document.get().shared);
    let missing = || PyValueError::new_err(format!("the document has no {kind} {path:?} in sentence {sentence}"));
    let content = shared.document.sentences.get(sentence).ok_or_else(missing)?;
    shared.set_owner(document)?;
    let place = Place { shared: shared.clone(), sentence };
    let frames = content.frames.as_deref().unwrap_or_default();
    match (kind, &path[..]) {
        ("sentence", []) => Sentence::at(place).into_py_any(py),
        ("word", &[index]) if index < content.words.len() => place.word(index).into_py_any(py),
        ("edge", &[index]) if index < content.edges.as_ref().map_or(0, Vec::len) => place.edge(index).into_py_any(py),
        ("frame", &[index]) if index < frames.len() => place.frame(index).into_py_any(py),
        ("span", &[index]) if index < place.spans_of(None).len() => place.span(None, index).into_py_any(py),
        ("span", &[frame, index]) if frames.get(frame).is_some_and(|frame| index < frame.arguments.len()) => {
            place.span(Some(frame), index).into_py_any(py)
        }
        _ => Err(missing()),
    }
}
