//! A document and views of its parts. A view is made when it is asked for, so unread results cost nothing.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use nltp_core::{OffsetUnit, Offsets};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString};

struct Shared {
    document: nltp_core::Document,
    offsets: OnceLock<Offsets>,
}

/// A sentence of a document.
#[derive(Clone)]
struct Place {
    shared: Arc<Shared>,
    sentence: usize,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared) && self.sentence == other.sentence
    }
}

impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.shared), self.sentence).hash(state);
    }
}

impl Place {
    fn sentence(&self) -> &nltp_core::Sentence {
        &self.shared.document.sentences[self.sentence]
    }

    fn offset(&self, byte: usize) -> usize {
        let text = &self.shared.document.text;
        self.shared.offsets.get_or_init(|| Offsets::new(text, OffsetUnit::CodePoint)).get(text, byte)
    }

    fn word(&self, index: usize) -> Word {
        Word { place: self.clone(), index }
    }

    fn words(&self, indices: impl Iterator<Item = usize>) -> Vec<Word> {
        indices.map(|index| self.word(index)).collect()
    }

    fn spans(&self, spans: &[nltp_core::Span]) -> Vec<Span> {
        let span = |span: &nltp_core::Span| Span {
            label: span.label.to_string(),
            text: span.text.to_string(),
            start: self.offset(span.start),
            end: self.offset(span.end),
            words: self.words(span.words.clone()),
        };
        spans.iter().map(span).collect()
    }
}

fn quoted(py: Python<'_>, text: &str) -> PyResult<String> {
    const LONGEST: usize = 40;
    let shown = text.char_indices().nth(LONGEST).map_or(text.into(), |(cut, _)| format!("{}…", &text[..cut]));
    Ok(PyString::new(py, &shown).repr()?.to_string())
}

/// A list that is made once, so that indexing it in a loop is not quadratic.
fn kept<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    cell: &PyOnceLock<Py<PyList>>,
    make: impl FnOnce() -> Vec<T>,
) -> PyResult<Py<PyList>> {
    Ok(cell.get_or_try_init(py, || PyList::new(py, make()).map(Bound::unbind))?.clone_ref(py))
}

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
        Self {
            shared: Arc::new(Shared { document, offsets: OnceLock::new() }),
            lists: [const { PyOnceLock::new() }; 3],
        }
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

/// A sentence. The lists of tasks that were not asked for are empty.
#[pyclass(frozen, module = "nltp")]
pub struct Sentence {
    place: Place,
    words: PyOnceLock<Py<PyList>>,
}

impl Sentence {
    fn at(place: Place) -> Self {
        Self { place, words: PyOnceLock::new() }
    }
}

#[pymethods]
impl Sentence {
    #[getter]
    fn text(&self) -> &str {
        let sentence = self.place.sentence();
        &self.place.shared.document.text[sentence.start..sentence.end]
    }

    #[getter]
    fn start(&self) -> usize {
        self.place.offset(self.place.sentence().start)
    }

    #[getter]
    fn end(&self) -> usize {
        self.place.offset(self.place.sentence().end)
    }

    #[getter]
    fn words(&self, py: Python<'_>) -> PyResult<Py<PyList>> {
        kept(py, &self.words, || self.place.words(0..self.place.sentence().words.len()))
    }

    #[getter]
    fn root(&self) -> Option<Word> {
        self.place.sentence().tree().find(|edge| edge.head.is_none()).map(|edge| self.place.word(edge.dependent))
    }

    #[getter]
    fn entities(&self) -> Vec<Span> {
        self.place.spans(self.place.sentence().entities.as_deref().unwrap_or_default())
    }

    #[getter]
    fn frames(&self) -> Vec<Frame> {
        let frames = self.place.sentence().frames.iter().flatten();
        frames
            .map(|f| Frame { predicate: self.place.word(f.predicate), arguments: self.place.spans(&f.arguments) })
            .collect()
    }

    #[getter]
    fn edges(&self) -> Vec<Edge> {
        let edge = |edge: &nltp_core::Edge| Edge {
            dependent: self.place.word(edge.dependent),
            head: edge.head.map(|head| self.place.word(head)),
            label: edge.label.to_string(),
        };
        self.place.sentence().edges.iter().flatten().map(edge).collect()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.place == other.place
    }

    fn __hash__(&self) -> usize {
        self.place.sentence().start
    }

    fn __str__(&self) -> &str {
        self.text()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Sentence({}, start={}, end={})", quoted(py, self.text())?, self.start(), self.end()))
    }
}

/// A word. It also serves as its own index in its sentence.
#[pyclass(frozen, eq, hash, module = "nltp")]
#[derive(Clone, PartialEq, Hash)]
pub struct Word {
    place: Place,
    #[pyo3(get)]
    index: usize,
}

impl Word {
    fn word(&self) -> &nltp_core::Word {
        &self.place.sentence().words[self.index]
    }
}

#[pymethods]
impl Word {
    #[getter]
    fn text(&self) -> &str {
        &self.word().text
    }

    #[getter]
    fn start(&self) -> usize {
        self.place.offset(self.word().start)
    }

    #[getter]
    fn end(&self) -> usize {
        self.place.offset(self.word().end)
    }

    #[getter]
    fn pos(&self) -> Option<&str> {
        self.word().pos.as_deref()
    }

    #[getter]
    fn deprel(&self) -> Option<&str> {
        self.word().deprel.as_deref()
    }

    #[getter]
    fn head(&self) -> Option<Word> {
        self.word().head.map(|head| self.place.word(head))
    }

    #[getter]
    fn children(&self) -> Vec<Word> {
        self.place.words(self.place.sentence().children(self.index))
    }

    #[getter]
    fn subtree(&self) -> Vec<Word> {
        self.place.words(self.place.sentence().subtree(self.index))
    }

    #[getter]
    fn sentence(&self) -> Sentence {
        Sentence::at(self.place.clone())
    }

    fn __index__(&self) -> usize {
        self.index
    }

    fn __str__(&self) -> &str {
        self.text()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let labels = [("pos", self.pos()), ("deprel", self.deprel())].into_iter();
        let labels: String = labels.filter_map(|(name, label)| Some(format!(", {name}='{}'", label?))).collect();
        Ok(format!("Word({}{labels})", quoted(py, self.text())?))
    }
}

/// An entity or an argument. `words` are the fewest that cover it.
#[pyclass(frozen, eq, hash, get_all, module = "nltp")]
#[derive(Clone, PartialEq, Hash)]
pub struct Span {
    label: String,
    text: String,
    start: usize,
    end: usize,
    words: Vec<Word>,
}

#[pymethods]
impl Span {
    fn __str__(&self) -> &str {
        &self.text
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Span({}, label='{}', start={}, end={})", quoted(py, &self.text)?, self.label, self.start, self.end))
    }
}

/// A predicate and its arguments.
#[pyclass(frozen, eq, get_all, module = "nltp")]
#[derive(PartialEq)]
pub struct Frame {
    predicate: Word,
    arguments: Vec<Span>,
}

#[pymethods]
impl Frame {
    fn __repr__(&self) -> String {
        let arguments: String = self.arguments.iter().map(|span| format!(" {}[{}]", span.label, span.text)).collect();
        format!("Frame({}:{arguments})", self.predicate.text())
    }
}

/// An edge of the semantic graph. The root's `head` is None.
#[pyclass(frozen, eq, get_all, module = "nltp")]
#[derive(PartialEq)]
pub struct Edge {
    dependent: Word,
    head: Option<Word>,
    label: String,
}

#[pymethods]
impl Edge {
    fn __repr__(&self) -> String {
        let head = self.head.as_ref().map(|head| format!(" ← {}", head.text())).unwrap_or_default();
        format!("Edge({} {}{head})", self.dependent.text(), self.label)
    }
}
