//! jieba's shapes, which `nltp.jieba` wraps.

use nltp_core::jieba::{self, Mode};
use nltp_core::{OffsetUnit, Offsets};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::convert::{Utf8, interruptibly, raised};
use crate::engine::Engine;
use crate::search::{KeywordChoice, KeywordTuple, keyword_tuples};
use crate::shapes::CollectorPause;
use crate::words::Strings;

#[pyclass(frozen, module = "nltp._native")]
pub struct Jieba(Py<Engine>);

#[pymethods]
impl Jieba {
    #[new]
    fn new(engine: Py<Engine>) -> Self {
        Self(engine)
    }

    fn cut<'py>(&self, py: Python<'py>, text: Utf8, search: bool, full: bool) -> PyResult<Bound<'py, PyList>> {
        let words = interruptibly(py, |stop| jieba::cut(self.ltp(), text.as_ref(), mode(search, full), Some(stop)))?;
        let (_paused, mut strings) = (CollectorPause::new(py), Strings::lock());
        PyList::new(py, words.into_iter().map(|word| strings.word(py, text.as_ref(), word)))
    }

    fn spans(&self, py: Python<'_>, text: Utf8, search: bool) -> PyResult<Vec<(usize, usize)>> {
        interruptibly(py, |stop| {
            let text = text.as_ref();
            let words = jieba::cut(self.ltp(), text, mode(search, false), Some(stop))?;
            let offsets = Offsets::new(text, OffsetUnit::CodePoint);
            Ok(words.into_iter().map(|word| (offsets.get(text, word.start), offsets.get(text, word.end))).collect())
        })
    }

    /// The words, and their tags.
    fn tag<'py>(&self, py: Python<'py>, text: Utf8) -> PyResult<(Bound<'py, PyList>, Bound<'py, PyList>)> {
        let tagged = interruptibly(py, |stop| jieba::tag(self.ltp(), text.as_ref(), Some(stop)))?;
        let (_paused, mut strings) = (CollectorPause::new(py), Strings::lock());
        let words = PyList::new(py, tagged.iter().map(|(word, _)| strings.word(py, text.as_ref(), word.clone())))?;
        Ok((words, PyList::new(py, tagged.iter().map(|(_, tag)| strings.word(py, tag, 0..tag.len())))?))
    }

    fn extract(&self, py: Python<'_>, text: Utf8, choice: &KeywordChoice) -> PyResult<Vec<KeywordTuple>> {
        let text = text.as_ref();
        interruptibly(py, |stop| Ok(keyword_tuples(text, jieba::extract(self.ltp(), text, &choice.0, Some(stop))?)))
    }

    fn own_tag(&self, py: Python<'_>, word: Utf8) -> Option<String> {
        py.detach(|| jieba::own_tag(self.ltp(), word.as_ref()).map(String::from))
    }

    fn load(&self, py: Python<'_>, content: &[u8], name: &str) -> PyResult<()> {
        py.detach(|| self.ltp().init_dict_from(content, name)).map_err(raised)
    }
}

impl Jieba {
    fn ltp(&self) -> &nltp_core::Ltp {
        &self.0.get().0
    }
}

fn mode(search: bool, full: bool) -> Mode {
    match (search, full) {
        (true, _) => Mode::Search,
        (_, true) => Mode::Full,
        _ => Mode::Precise,
    }
}
