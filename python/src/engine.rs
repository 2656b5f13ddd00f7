//! The core's `Ltp`, which `nltp.LTP` wraps.

use std::path::PathBuf;

use nltp_core::{Dated, Effect, Entry, FullEntry, Ltp, Options, Request, Task, Text};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::convert::{self, Utf8, interruptibly, raised};
use crate::document::Document;
use crate::shapes::{CollectorPause, Shape, shaped};
use crate::words::Strings;

#[pyclass(frozen, module = "nltp._native")]
pub struct Engine(pub Ltp);

/// The encoder's output for a batch of sentences, which the other stages take.
#[pyclass(frozen, module = "nltp")]
pub struct Hidden(nltp_core::Hidden);

#[pymethods]
impl Hidden {
    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

/// The word, tag, entity label and effect.
type EntryTuple = (String, Option<String>, Option<String>, String);

fn entry(word: &str, pos: Option<&str>, entity: Option<&str>, effect: Effect) -> FullEntry {
    Entry { word: word.into(), pos: pos.map(Text::from), entity: entity.map(Text::from) }.with_effect(effect)
}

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

    /// `nows` has one time for each text, in writing, or blank.
    fn analyze_dated(
        &self,
        batch: &Bound<'_, PyAny>,
        nows: Vec<Utf8>,
        tasks: Option<Vec<String>>,
        split: bool,
    ) -> PyResult<Vec<Document>> {
        let (texts, tasks) = (convert::texts(batch)?, convert::tasks(tasks)?);
        let documents = interruptibly(batch.py(), |stop| {
            let dated = texts.iter().zip(&nows).map(|(text, now)| Dated::parse(text, now.as_ref()));
            let request = Request { tasks: tasks.as_deref(), split, interrupted: Some(stop) };
            self.0.analyze_batch(&dated.collect::<nltp_core::Result<Vec<_>>>()?, request)
        })?;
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

    /// The words of a text, or of each text of a batch.
    fn cut<'py>(&self, texts: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, is_one) = (texts.py(), texts.is_instance_of::<PyString>());
        let texts = if is_one { vec![texts.extract()?] } else { convert::texts(texts)? };
        let ranges = interruptibly(py, |stop| self.0.word_ranges(&texts, Some(stop)))?;
        let _paused = CollectorPause::new(py);
        let mut strings = Strings::lock();
        let mut lists = texts.iter().zip(ranges).map(|(text, words)| {
            py.check_signals()?;
            PyList::new(py, words.into_iter().map(|word| strings.word(py, text.as_ref(), word)))
        });
        if is_one && let Some(words) = lists.next() {
            return Ok(words?.into_any());
        }
        Ok(PyList::new(py, lists.collect::<PyResult<Vec<_>>>()?)?.into_any())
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
        effect: &str,
    ) -> PyResult<()> {
        let (words, effect) = (convert::texts(words)?, effect.parse().map_err(raised)?);
        let entries = words.iter().map(|word| entry(word.as_ref(), pos, entity, effect));
        py.detach(|| self.0.add_words(entries)).map_err(raised)
    }

    fn init_dict(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.init_dict(path)).map_err(raised)
    }

    fn remove_word(&self, py: Python<'_>, word: Utf8) -> bool {
        py.detach(|| self.0.remove_word(word.as_ref()))
    }

    fn entries(&self, py: Python<'_>) -> Vec<EntryTuple> {
        let tuple = |FullEntry { word, pos, entity, effect, .. }| {
            (word.into(), pos.map(String::from), entity.map(String::from), effect.to_string())
        };
        py.detach(|| self.0.entries().into_iter().map(tuple).collect())
    }

    fn add_entries(&self, py: Python<'_>, entries: Vec<EntryTuple>) -> PyResult<()> {
        let read = |(word, pos, entity, effect): &EntryTuple| {
            Ok(entry(word, pos.as_deref(), entity.as_deref(), effect.parse()?))
        };
        py.detach(|| self.0.add_words(entries.iter().map(read).collect::<nltp_core::Result<Vec<_>>>()?)).map_err(raised)
    }

    /// Rises after each change to the dictionary.
    #[getter]
    fn revision(&self, py: Python<'_>) -> u64 {
        py.detach(|| self.0.dictionary_revision())
    }

    /// The same model, with a dictionary of its own that starts as this one's.
    fn copy(&self, py: Python<'_>) -> Self {
        Self(py.detach(|| self.0.clone()))
    }
}
