//! Sentences, words, spans, frames and edges, which refer to one another.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;

use super::objects::{kept, quoted};
use super::place::Place;

impl Place {
    fn word(&self, index: usize) -> Word {
        Word { place: self.clone(), index }
    }

    pub(super) fn words(&self, indices: impl Iterator<Item = usize>) -> Vec<Word> {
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

/// A sentence. The lists of tasks that were not asked for are empty.
#[pyclass(frozen, module = "nltp")]
pub struct Sentence {
    place: Place,
    words: PyOnceLock<Py<PyList>>,
}

impl Sentence {
    pub(super) fn at(place: Place) -> Self {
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
    pub(super) fn entities(&self) -> Vec<Span> {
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
