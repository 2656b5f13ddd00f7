//! A document and views of its parts. A view is made when it is asked for, so unread results cost nothing.

mod objects;
mod place;
mod views;

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;

use objects::{kept, quoted};
use place::{Place, Shared};
pub use views::{Edge, Frame, Sentence, Span, Word};

/// An analysed text. Offsets are indices into `text`.
#[pyclass(frozen, eq, module = "nltp")]
pub struct Document {
    shared: Arc<Shared>,
    lists: [PyOnceLock<Py<PyList>>; 3],
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.shared.document == other.shared.document
    }
}

impl From<nltp_core::Document> for Document {
    fn from(document: nltp_core::Document) -> Self {
        Self { shared: Shared::new(document), lists: [const { PyOnceLock::new() }; 3] }
    }
}

impl Document {
    pub fn core(&self) -> &nltp_core::Document {
        &self.shared.document
    }

    fn places(&self) -> impl Iterator<Item = Place> {
        (0..self.shared.document.sentences.len()).map(|sentence| Place { shared: self.shared.clone(), sentence })
    }
}

#[pymethods]
impl Document {
    /// Reads what `to_json` wrote.
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        serde_json::from_str::<nltp_core::Document>(json)
            .map(Self::from)
            .map_err(|e| PyValueError::new_err(e.to_string()))
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.shared.document.to_json(),)
    }

    #[getter]
    fn text(&self) -> &str {
        &self.shared.document.text
    }

    #[getter]
    fn sentences(&self, py: Python<'_>) -> PyResult<Py<PyList>> {
        kept(py, &self.lists[0], || self.places().map(Sentence::at).collect())
    }

    #[getter]
    fn words(&self, py: Python<'_>) -> PyResult<Py<PyList>> {
        kept(py, &self.lists[1], || {
            self.places().flat_map(|place| place.words(0..place.sentence().words.len())).collect()
        })
    }

    #[getter]
    fn entities(&self, py: Python<'_>) -> PyResult<Py<PyList>> {
        kept(py, &self.lists[2], || self.places().flat_map(|place| Sentence::at(place).entities()).collect())
    }

    fn to_json(&self) -> String {
        self.shared.document.to_json()
    }

    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (self.to_json(),))
    }

    #[pyo3(signature = (id_prefix = ""))]
    fn to_conllu(&self, id_prefix: &str) -> String {
        self.shared.document.to_conllu_numbered(id_prefix)
    }

    fn to_table(&self) -> String {
        self.shared.document.to_table()
    }

    fn to_html(&self) -> String {
        self.shared.document.to_html()
    }

    fn _repr_html_(&self) -> String {
        self.to_html()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let document = &self.shared.document;
        let (text, sentences, words) =
            (quoted(py, &document.text)?, document.sentences.len(), document.words().count());
        Ok(format!("Document({text}, sentences={sentences}, words={words})"))
    }
}
