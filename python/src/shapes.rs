//! Results as the plain lists, tuples and dicts that LTP's programs expect: spans include their end, arcs count from
//! 1, and head 0 is the root.

use std::ops::Range;

use nltp_core::{Document, Edge, Frame, Sentence, Task, Text};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use pyo3::{IntoPyObjectExt, intern};
use rustc_hash::FxHashMap;

use crate::words::Strings;

#[derive(Clone, Copy)]
pub enum Shape {
    Words,
    Tags,
    /// `(label, text, first, last)`
    Entities,
    /// `(label, first, last)`
    EntityRanges,
    EntityTags,
    /// `{"head": [...], "label": [...]}` of the task's tree.
    Columns(Task),
    /// `(word, head, label)` of the task's tree.
    Triples(Task),
    GraphTriples,
    /// `{"index", "predicate", "arguments": [(role, text, first, last)]}`
    Frames,
    /// For every word, its `(role, first, last)`s.
    RoleRanges,
    RoleTags,
}

impl FromPyObject<'_, '_> for Shape {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(match name.cast::<PyString>()?.to_str()? {
            "words" => Self::Words,
            "tags" => Self::Tags,
            "entities" => Self::Entities,
            "entity_ranges" => Self::EntityRanges,
            "entity_tags" => Self::EntityTags,
            "dep_columns" => Self::Columns(Task::Dep),
            "sdp_columns" => Self::Columns(Task::Sdp),
            "dep_triples" => Self::Triples(Task::Dep),
            "sdp_triples" => Self::Triples(Task::Sdp),
            "graph_triples" => Self::GraphTriples,
            "frames" => Self::Frames,
            "role_ranges" => Self::RoleRanges,
            "role_tags" => Self::RoleTags,
            other => return Err(PyValueError::new_err(format!("unknown shape {other:?}"))),
        })
    }
}

impl Shape {
    pub fn task(self) -> Task {
        match self {
            Self::Words => Task::Seg,
            Self::Tags => Task::Pos,
            Self::Entities | Self::EntityRanges | Self::EntityTags => Task::Ner,
            Self::Columns(task) | Self::Triples(task) => task,
            Self::GraphTriples => Task::Sdp,
            Self::Frames | Self::RoleRanges | Self::RoleTags => Task::Srl,
        }
    }
}

/// For each shape, a list with an item per document. Only `Words` looks past a document's first sentence.
pub fn shaped<'py>(py: Python<'py>, documents: &[Document], shapes: &[Shape]) -> PyResult<Vec<Bound<'py, PyList>>> {
    let mut builder = Builder { py, labels: FxHashMap::default(), strings: Strings::lock() };
    let _paused = CollectorPause::new(py);
    let mut column = |&shape: &Shape| {
        let items = PyList::empty(py);
        for document in documents {
            py.check_signals()?;
            items.append(builder.item(shape, document)?)?;
        }
        Ok(items)
    };
    shapes.iter().map(&mut column).collect()
}

/// None of these containers is garbage, and scanning them again and again would cost more than making them.
pub struct CollectorPause<'py> {
    _attached: Python<'py>,
    was_enabled: bool,
}

impl<'py> CollectorPause<'py> {
    pub fn new(py: Python<'py>) -> Self {
        // SAFETY: the thread is attached to the interpreter.
        Self { _attached: py, was_enabled: unsafe { pyo3::ffi::PyGC_Disable() } == 1 }
    }
}

impl Drop for CollectorPause<'_> {
    fn drop(&mut self) {
        if self.was_enabled {
            // SAFETY: as above.
            unsafe { pyo3::ffi::PyGC_Enable() };
        }
    }
}

struct Builder<'py> {
    py: Python<'py>,
    labels: FxHashMap<Text, Bound<'py, PyString>>,
    strings: Strings,
}

fn node(head: Option<usize>) -> usize {
    head.map_or(0, |head| head + 1)
}

fn tree(sentence: &Sentence, task: Task) -> Vec<Edge> {
    if task == Task::Dep { sentence.tree().collect() } else { sentence.semantic_tree().cloned().collect() }
}

impl<'py> Builder<'py> {
    fn label(&mut self, label: &Text) -> Bound<'py, PyString> {
        if let Some(known) = self.labels.get(label) {
            return known.clone();
        }
        self.labels.entry(label.clone()).or_insert(PyString::new(self.py, label)).clone()
    }

    fn list<T: IntoPyObject<'py>>(&mut self, items: impl IntoIterator<Item = T>) -> PyResult<Bound<'py, PyAny>> {
        items.into_iter().collect::<Vec<_>>().into_bound_py_any(self.py)
    }

    fn labels<'a>(&mut self, labels: impl Iterator<Item = &'a Text>) -> PyResult<Bound<'py, PyAny>> {
        labels.map(|label| self.label(label)).collect::<Vec<_>>().into_bound_py_any(self.py)
    }

    fn triples(&mut self, edges: &[Edge]) -> PyResult<Bound<'py, PyAny>> {
        let mut triples: Vec<_> = edges.iter().map(|e| (e.dependent + 1, node(e.head), self.label(&e.label))).collect();
        triples.sort_by_key(|triple| (triple.0, triple.1));
        self.list(triples)
    }

    fn item(&mut self, shape: Shape, document: &Document) -> PyResult<Bound<'py, PyAny>> {
        let (py, blank) = (self.py, Sentence::default());
        let sentence = document.sentences.first().unwrap_or(&blank);
        let (words, frames) = (&sentence.words, sentence.frames.as_deref().unwrap_or_default());
        let text = |range: &Range<usize>| &document.text[words[range.start].start..words[range.end - 1].end];
        match shape {
            Shape::Words => {
                let words = document.words().map(|word| self.strings.word(py, &document.text, word.start..word.end));
                words.collect::<Vec<_>>().into_bound_py_any(py)
            }
            Shape::Tags => self.labels(words.iter().filter_map(|word| word.pos.as_ref())),
            Shape::Entities => {
                let entities =
                    sentence.word_entities().map(|(w, label)| (self.label(label), text(&w), w.start, w.end - 1));
                entities.collect::<Vec<_>>().into_bound_py_any(py)
            }
            Shape::EntityRanges => {
                self.list(sentence.word_entities().map(|(w, label)| (label.as_str(), w.start, w.end - 1)))
            }
            Shape::EntityTags => self.labels(sentence.entity_tags().iter()),
            Shape::Columns(task) => {
                let (edges, columns) = (tree(sentence, task), PyDict::new(py));
                columns.set_item(intern!(py, "head"), self.list(edges.iter().map(|edge| node(edge.head)))?)?;
                columns.set_item(intern!(py, "label"), self.labels(edges.iter().map(|edge| &edge.label))?)?;
                Ok(columns.into_any())
            }
            Shape::Triples(task) => self.triples(&tree(sentence, task)),
            Shape::GraphTriples => self.triples(sentence.edges.as_deref().unwrap_or_default()),
            Shape::Frames => frames
                .iter()
                .map(|frame| self.frame(frame, sentence))
                .collect::<PyResult<Vec<_>>>()?
                .into_bound_py_any(py),
            Shape::RoleRanges => {
                let mut rows = vec![Vec::new(); words.len()];
                for Frame { predicate, arguments } in frames {
                    rows[*predicate]
                        .extend(arguments.iter().map(|a| (self.label(&a.label), a.words.start, a.words.end - 1)));
                }
                self.list(rows)
            }
            Shape::RoleTags => self.role_tags(frames, words.len()),
        }
    }

    fn frame(&mut self, frame: &Frame, sentence: &Sentence) -> PyResult<Bound<'py, PyDict>> {
        let (py, fields) = (self.py, PyDict::new(self.py));
        let arguments =
            frame.arguments.iter().map(|a| (self.label(&a.label), a.text.as_str(), a.words.start, a.words.end - 1));
        fields.set_item(intern!(py, "index"), frame.predicate)?;
        fields.set_item(intern!(py, "predicate"), sentence.words[frame.predicate].text.as_str())?;
        fields.set_item(intern!(py, "arguments"), arguments.collect::<Vec<_>>())?;
        Ok(fields)
    }

    fn role_tags(&mut self, frames: &[Frame], words: usize) -> PyResult<Bound<'py, PyAny>> {
        const MOST_WORDS: usize = 4096;
        if words > MOST_WORDS {
            return Err(PyValueError::new_err(format!(
                "raw_format gives a role tag for every pair of words, so a sentence may have {MOST_WORDS} words, not \
                 {words}: split the text into sentences first"
            )));
        }
        let mut rows = vec![vec![self.label(&"O".into()); words]; words];
        for Frame { predicate, arguments } in frames {
            for argument in arguments {
                rows[*predicate][argument.words.clone()].fill(self.label(&format!("I-{}", argument.label).into()));
                rows[*predicate][argument.words.start] = self.label(&format!("B-{}", argument.label).into());
            }
        }
        self.list(rows)
    }
}
