//! Sentences, words, spans, frames and edges, which refer to one another.

use std::hash::{Hash, Hasher};

use nltp_core::{Reading, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

use super::objects::{kept_list, kept_text, quoted};
use super::pickling::Reduced;
use super::place::Place;

impl Place {
    pub(super) fn word(&self, index: usize) -> Word {
        Word { place: self.clone(), index }
    }

    pub(super) fn words(&self, indices: impl Iterator<Item = usize>) -> Vec<Word> {
        indices.map(|index| self.word(index)).collect()
    }

    pub(super) fn frame(&self, index: usize) -> Frame {
        Frame { place: self.clone(), index }
    }

    pub(super) fn edge(&self, index: usize) -> Edge {
        Edge { place: self.clone(), index }
    }

    pub(super) fn span(&self, frame: Option<usize>, index: usize) -> Span {
        Span { place: self.clone(), frame, index }
    }

    /// The arguments of a frame or, with none, the entities.
    pub(super) fn spans_of(&self, frame: Option<usize>) -> &[nltp_core::Span] {
        let entities = self.sentence().entities.as_deref().unwrap_or_default();
        frame.map_or(entities, |frame| &self.frames()[frame].arguments)
    }

    pub(super) fn spans(&self, frame: Option<usize>) -> Vec<Span> {
        (0..self.spans_of(frame).len()).map(|index| self.span(frame, index)).collect()
    }

    fn frames(&self) -> &[nltp_core::Frame] {
        self.sentence().frames.as_deref().unwrap_or_default()
    }

    fn edges(&self) -> &[nltp_core::Edge] {
        self.sentence().edges.as_deref().unwrap_or_default()
    }
}

/// A sentence. The lists of tasks that were not asked for are empty.
#[pyclass(frozen, eq, hash, module = "nltp")]
pub struct Sentence {
    place: Place,
    text: PyOnceLock<Py<PyString>>,
    lists: [PyOnceLock<Py<PyAny>>; 4],
}

impl PartialEq for Sentence {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl Hash for Sentence {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.place.hash(state);
    }
}

impl Sentence {
    pub(super) fn at(place: Place) -> Self {
        Self { place, text: PyOnceLock::new(), lists: [const { PyOnceLock::new() }; 4] }
    }

    fn slice(&self) -> &str {
        let sentence = self.place.sentence();
        &self.place.shared.document.text[sentence.start..sentence.end]
    }
}

#[pymethods]
impl Sentence {
    #[getter]
    fn text(&self, py: Python<'_>) -> Py<PyString> {
        kept_text(py, &self.text, self.slice())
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
    fn words<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        kept_list(py, &self.lists[0], || self.place.words(0..self.place.sentence().words.len()))
    }

    #[getter]
    fn root(&self) -> Option<Word> {
        self.place.sentence().tree().find(|edge| edge.head.is_none()).map(|edge| self.place.word(edge.dependent))
    }

    #[getter]
    fn entities<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        kept_list(py, &self.lists[1], || self.place.spans(None))
    }

    #[getter]
    fn frames<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        kept_list(py, &self.lists[2], || (0..self.place.frames().len()).map(|index| self.place.frame(index)).collect())
    }

    #[getter]
    fn edges<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        kept_list(py, &self.lists[3], || (0..self.place.edges().len()).map(|index| self.place.edge(index)).collect())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        self.place.reduced(py, "sentence", &[])
    }

    fn __str__(&self) -> &str {
        self.slice()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Sentence({}, start={}, end={})", quoted(py, self.slice())?, self.start(), self.end()))
    }
}

/// A word. It also serves as its own index in its sentence.
#[pyclass(frozen, eq, hash, module = "nltp")]
#[derive(PartialEq, Hash)]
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
        self.place.words(self.place.dependents().children(self.index).iter().copied())
    }

    #[getter]
    fn subtree(&self) -> Vec<Word> {
        self.place.words(self.place.dependents().subtree(self.index))
    }

    #[getter]
    fn sentence(&self) -> Sentence {
        Sentence::at(self.place.clone())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        self.place.reduced(py, "word", &[self.index])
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
#[pyclass(frozen, eq, hash, module = "nltp")]
pub struct Span {
    place: Place,
    /// The frame of an argument.
    frame: Option<usize>,
    index: usize,
}

/// Two predicates may share an argument.
impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.span() == other.span() && self.place == other.place
    }
}

impl Hash for Span {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.place, self.span().start, self.span().end).hash(state);
    }
}

impl Span {
    fn span(&self) -> &nltp_core::Span {
        &self.place.spans_of(self.frame)[self.index]
    }

    fn value_of<'py>(
        &self,
        py: Python<'py>,
        field: fn(&Reading) -> &Option<Value>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let convert = |value: &Value| match value {
            Value::Integer(number) => number.into_bound_py_any(py),
            Value::Decimal(number) => number.into_bound_py_any(py),
            Value::Iso(text) => text.as_str().into_bound_py_any(py),
        };
        self.span().reading.as_deref().and_then(|reading| field(reading).as_ref()).map(convert).transpose()
    }
}

#[pymethods]
impl Span {
    #[getter]
    fn label(&self) -> &str {
        &self.span().label
    }

    #[getter]
    fn text(&self) -> &str {
        &self.span().text
    }

    #[getter]
    fn start(&self) -> usize {
        self.place.offset(self.span().start)
    }

    #[getter]
    fn end(&self) -> usize {
        self.place.offset(self.span().end)
    }

    #[getter]
    fn words(&self) -> Vec<Word> {
        self.place.words(self.span().words.clone())
    }

    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.value_of(py, |reading| &reading.value)
    }

    #[getter]
    fn low<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.value_of(py, |reading| &reading.low)
    }

    #[getter]
    fn high<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.value_of(py, |reading| &reading.high)
    }

    #[getter]
    fn unit(&self) -> Option<&str> {
        self.span().reading.as_ref()?.unit.as_deref()
    }

    #[getter]
    fn per(&self) -> Option<&str> {
        self.span().reading.as_ref()?.per.as_deref()
    }

    #[getter]
    fn date(&self) -> Option<&str> {
        self.span().reading.as_ref()?.date.as_deref()
    }

    #[getter]
    fn approximate(&self) -> bool {
        self.span().reading.as_ref().is_some_and(|reading| reading.approximate)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        self.place.reduced(py, "span", &[self.frame.as_slice(), &[self.index]].concat())
    }

    fn __str__(&self) -> &str {
        self.text()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (text, label) = (quoted(py, self.text())?, self.label());
        Ok(format!("Span({text}, label='{label}', start={}, end={})", self.start(), self.end()))
    }
}

/// A predicate and its arguments.
#[pyclass(frozen, eq, hash, module = "nltp")]
#[derive(PartialEq, Hash)]
pub struct Frame {
    place: Place,
    index: usize,
}

#[pymethods]
impl Frame {
    #[getter]
    fn predicate(&self) -> Word {
        self.place.word(self.place.frames()[self.index].predicate)
    }

    #[getter]
    fn arguments(&self) -> Vec<Span> {
        self.place.spans(Some(self.index))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        self.place.reduced(py, "frame", &[self.index])
    }

    fn __repr__(&self) -> String {
        let arguments: String =
            self.arguments().iter().map(|span| format!(" {}[{}]", span.label(), span.text())).collect();
        format!("Frame({}:{arguments})", self.predicate().text())
    }
}

/// An edge of the semantic graph. The root's `head` is None.
#[pyclass(frozen, eq, hash, module = "nltp")]
#[derive(PartialEq, Hash)]
pub struct Edge {
    place: Place,
    index: usize,
}

#[pymethods]
impl Edge {
    #[getter]
    fn dependent(&self) -> Word {
        self.place.word(self.place.edges()[self.index].dependent)
    }

    #[getter]
    fn head(&self) -> Option<Word> {
        self.place.edges()[self.index].head.map(|head| self.place.word(head))
    }

    #[getter]
    fn label(&self) -> &str {
        &self.place.edges()[self.index].label
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        self.place.reduced(py, "edge", &[self.index])
    }

    fn __repr__(&self) -> String {
        let head = self.head().map(|head| format!(" ← {}", head.text())).unwrap_or_default();
        format!("Edge({} {}{head})", self.dependent().text(), self.label())
    }
}
