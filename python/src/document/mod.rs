//! A document and views of its parts. A view is made when it is asked for, so unread results cost nothing.

mod objects;
mod pickling;
mod place;
mod views;

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

use objects::{kept_list, kept_text, quoted};
pub use pickling::document_part;
use place::{Place, Shared};
pub use views::{Edge, Frame, Sentence, Span, Word};

/// An analysed text. Offsets are indices into `text`.
#[pyclass(frozen, eq, weakref, module = "nltp")]
pub struct Document {
    shared: Arc<Shared>,
    text: PyOnceLock<Py<PyString>>,
    lists: [PyOnceLock<Py<PyAny>>; 3],
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.shared.document == other.shared.document
    }
}

impl From<nltp_core::Document> for Document {
    fn from(document: nltp_core::Document) -> Self {
        Self::sharing(Shared::new(document))
    }
}

impl Document {
    fn sharing(shared: Arc<Shared>) -> Self {
        Self { shared, text: PyOnceLock::new(), lists: [const { PyOnceLock::new() }; 3] }
    }

    pub fn core(&self) -> &nltp_core::Document {
        &self.shared.document
    }

    /// The list with this index among `lists`, which has the `views` of each sentence.
    fn list<'py, T: IntoPyObject<'py>>(
        this: &Bound<'py, Self>,
        index: usize,
        views: impl Fn(Place) -> Vec<T>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let Self { shared, lists, .. } = this.get();
        if lists[index].get(this.py()).is_none() {
            shared.set_owner(this)?;
        }
        let places = (0..shared.document.sentences.len()).map(|sentence| Place { shared: shared.clone(), sentence });
        kept_list(this.py(), &lists[index], || places.flat_map(views).collect())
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
    fn text(&self, py: Python<'_>) -> Py<PyString> {
        kept_text(py, &self.text, &self.shared.document.text)
    }

    #[getter]
    fn sentences<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::list(this, 0, |place| vec![Sentence::at(place)])
    }

    #[getter]
    fn words<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::list(this, 1, |place| place.words(0..place.sentence().words.len()))
    }

    #[getter]
    fn entities<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::list(this, 2, |place| place.spans(None))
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
