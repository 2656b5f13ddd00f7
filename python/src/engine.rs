//! The core's `Ltp`, which `nltp.LTP` wraps.

use std::path::PathBuf;

use nltp_core::{Entry, Ltp, Options, Request, Task, Text};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::convert::{self, Utf8, interruptibly, raised};
use crate::document::Document;
use crate::shapes::{Shape, shaped};

#[pyclass(frozen, module = "nltp._native")]
pub struct Engine(Ltp);

/// The encoder's output for a batch of sentences, which the other stages take.
#[pyclass(frozen, module = "nltp")]
pub struct Hidden(nltp_core::Hidden);

#[pymethods]
impl Hidden {
    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

type EntryTuple = (String, Option<String>, Option<String>);

impl Engine {
    /// `batch` is a `Hidden`, lists of words if `given`, or texts.
    fn documents(
        &self,
        batch: &Bound<'_, PyAny>,
        given: bool,
        tasks: Option<&[Task]>,
        split: bool,
    ) -> PyResult<Vec<nltp_core::Document>> {
        let py = batch.py();
        if let Ok(hidden) = batch.cast::<Hidden>() {
            let hidden = &hidden.get().0;
            interruptibly(py, |stop| self.0.finish(hidden, Request { tasks, split, interrupted: Some(stop) }))
        } else if given {
            let sentences = convert::word_lists(batch)?;
            interruptibly(py, |stop| {
                self.0.analyze_words(&sentences, Request { tasks, split, interrupted: Some(stop) })
            })
        } else {
            let texts = convert::texts(batch)?;
            interruptibly(py, |stop| self.0.analyze_batch(&texts, Request { tasks, split, interrupted: Some(stop) }))
        }
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        model: PathBuf,
        scheme: String,
        device: &str,
        threads: Option<usize>,
        libtorch: Option<PathBuf>,
    ) -> PyResult<Self> {
        let options = Options { model, scheme, device: device.parse().map_err(raised)?, threads, libtorch };
        py.detach(|| Ltp::with_options(&options)).map(Self).map_err(raised)
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn scheme(&self) -> &str {
        self.0.scheme()
    }

    #[getter]
    fn tasks(&self) -> Vec<&'static str> {
        self.0.tasks().into_iter().map(Task::name).collect()
    }

    #[getter]
    fn device(&self) -> String {
        self.0.device().to_string()
    }

    #[getter]
    fn threads(&self) -> usize {
        self.0.threads()
    }

    fn analyze(
        &self,
        batch: &Bound<'_, PyAny>,
        given: bool,
        tasks: Option<Vec<String>>,
        split: bool,
    ) -> PyResult<Vec<Document>> {
        let documents = self.documents(batch, given, convert::tasks(tasks)?.as_deref(), split)?;
        Ok(documents.into_iter().map(Document::from).collect())
    }

    /// For each of `shapes`, a list with an item per text.
    fn shaped<'py>(
        &self,
        batch: &Bound<'py, PyAny>,
        given: bool,
        shapes: Vec<Shape>,
        split: bool,
    ) -> PyResult<Vec<Bound<'py, PyList>>> {
        let tasks: Vec<_> = shapes.iter().map(|shape| shape.task()).collect();
        shaped(batch.py(), &self.documents(batch, given, Some(&tasks), split)?, &shapes)
    }

    fn seg<'py>(&self, batch: &Bound<'py, PyAny>, given: bool) -> PyResult<(Bound<'py, PyList>, Hidden)> {
        let py = batch.py();
        let hidden = if given {
            let sentences = convert::word_lists(batch)?;
            interruptibly(py, |stop| self.0.seg_words_until(&sentences, Some(stop)))?
        } else {
            let texts = convert::texts(batch)?;
            interruptibly(py, |stop| self.0.seg_until(&texts, Some(stop)))?
        };
        Ok((PyList::new(py, hidden.words())?, Hidden(hidden)))
    }

    fn add_words(
        &self,
        py: Python<'_>,
        words: &Bound<'_, PyAny>,
        pos: Option<&str>,
        entity: Option<&str>,
    ) -> PyResult<()> {
        let words = convert::texts(words)?;
        let entry = |word: &Utf8| Entry {
            word: word.as_ref().into(),
            pos: pos.map(Text::from),
            entity: entity.map(Text::from),
        };
        py.detach(|| self.0.add_words(words.iter().map(entry))).map_err(raised)
    }

    fn init_dict(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.init_dict(path)).map_err(raised)
    }

    fn remove_word(&self, py: Python<'_>, word: Utf8) -> bool {
        py.detach(|| self.0.remove_word(word.as_ref()))
    }

    fn entries(&self, py: Python<'_>) -> Vec<EntryTuple> {
        let tuple = |entry: Entry| (entry.word.into(), entry.pos.map(String::from), entry.entity.map(String::from));
        py.detach(|| self.0.entries().into_iter().map(tuple).collect())
    }

    fn add_entries(&self, py: Python<'_>, entries: Vec<EntryTuple>) -> PyResult<()> {
        let entry = |(word, pos, entity): EntryTuple| Entry {
            word: word.into(),
            pos: pos.map(Text::from),
            entity: entity.map(Text::from),
        };
        py.detach(|| self.0.add_words(entries.into_iter().map(entry))).map_err(raised)
    }
}
