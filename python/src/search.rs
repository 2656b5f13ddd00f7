//! Search tokens and keywords, which `nltp.search` wraps.

use std::path::PathBuf;

use nltp_core::{Keyword, KeywordOptions, OffsetUnit, Offsets};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::convert::{self, Utf8, interruptibly, raised};
use crate::document::Document;
use crate::engine::Engine;
use crate::shapes::CollectorPause;
use crate::words::Strings;

/// What a search engine indexes or looks up. `start` and `end` are indices into the text.
#[pyclass(frozen, eq, hash, module = "nltp")]
#[derive(PartialEq, Eq, Hash)]
pub struct Token(nltp_core::Token);

#[pymethods]
impl Token {
    #[new]
    fn new(text: &str, term: &str, start: usize, end: usize, position: usize, position_length: usize) -> Self {
        Self(nltp_core::Token { text: text.into(), term: term.into(), start, end, position, position_length })
    }

    fn __getnewargs__(&self) -> (&str, &str, usize, usize, usize, usize) {
        (&self.0.text, &self.0.term, self.0.start, self.0.end, self.0.position, self.0.position_length)
    }

    #[getter]
    fn text(&self) -> &str {
        &self.0.text
    }

    #[getter]
    fn term(&self) -> &str {
        &self.0.term
    }

    #[getter]
    fn start(&self) -> usize {
        self.0.start
    }

    #[getter]
    fn end(&self) -> usize {
        self.0.end
    }

    #[getter]
    fn position(&self) -> usize {
        self.0.position
    }

    #[getter]
    fn position_length(&self) -> usize {
        self.0.position_length
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let template = "Token({!r}, term={!r}, start={}, end={}, position={}, position_length={})";
        template.into_pyobject(py)?.call_method1("format", self.__getnewargs__())?.extract()
    }
}

/// The core's `Idf`, which `nltp.Idf` wraps.
#[pyclass(frozen, module = "nltp._native")]
pub struct Weights(nltp_core::Idf);

#[pymethods]
impl Weights {
    #[new]
    fn new(weights: Vec<(Utf8, f64)>) -> PyResult<Self> {
        nltp_core::Idf::new(weights).map(Self).map_err(raised)
    }

    /// A file's, or the built-in ones.
    #[staticmethod]
    fn read(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
        py.detach(|| path.map_or_else(|| Ok(nltp_core::Idf::built_in()), nltp_core::Idf::read))
            .map(Self)
            .map_err(raised)
    }

    fn weight(&self, word: Utf8) -> f64 {
        self.0.weight(word.as_ref())
    }

    fn items(&self) -> Vec<(&str, f64)> {
        self.0.weights()
    }

    fn to_text(&self) -> String {
        self.0.to_string()
    }
}

#[pyclass(module = "nltp._native")]
pub struct IdfFitter(nltp_core::IdfFitter);

#[pymethods]
impl IdfFitter {
    #[new]
    fn new() -> Self {
        Self(nltp_core::IdfFitter::default())
    }

    fn add(&mut self, engine: &Engine, texts: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, texts) = (texts.py(), convert::texts(texts)?);
        interruptibly(py, |stop| self.0.add(&engine.0, &texts, Some(stop)))
    }

    fn weights(&self, min_documents: u64) -> PyResult<Weights> {
        self.0.idf(min_documents).map(Weights).map_err(raised)
    }
}

/// The core's `StopWords`, which `nltp.StopWords` wraps.
#[pyclass(frozen, module = "nltp._native")]
pub struct StopList(nltp_core::StopWords);

#[pymethods]
impl StopList {
    #[new]
    fn new(words: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(nltp_core::StopWords::new(convert::texts(words)?)))
    }

    /// A file's, or the built-in ones.
    #[staticmethod]
    fn read(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
        py.detach(|| path.map_or_else(|| Ok(nltp_core::StopWords::built_in()), nltp_core::StopWords::read))
            .map(Self)
            .map_err(raised)
    }

    fn contains(&self, word: Utf8) -> bool {
        self.0.contains(word.as_ref())
    }

    fn terms(&self) -> Vec<&str> {
        self.0.terms()
    }
}

/// The text, score, spans and tag.
pub type KeywordTuple = (String, f64, Vec<(usize, usize)>, Option<String>);

pub fn keyword_tuples(text: &str, keywords: Vec<Keyword>) -> Vec<KeywordTuple> {
    let offsets = Offsets::new(text, OffsetUnit::CodePoint);
    let tuple = |Keyword { text: written, score, pos, spans }| {
        let spans = spans.into_iter().map(|span| (offsets.get(text, span.start), offsets.get(text, span.end)));
        (written.into(), score, spans.collect(), pos.map(String::from))
    };
    keywords.into_iter().map(tuple).collect()
}

/// The core's `KeywordOptions`.
#[pyclass(frozen, module = "nltp._native")]
pub struct KeywordChoice(pub KeywordOptions);

#[pymethods]
impl KeywordChoice {
    #[new]
    fn new(
        top: Option<usize>,
        method: &str,
        idf: Option<&Weights>,
        stop_words: Option<&StopList>,
        tags: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let method = method.parse().map_err(raised)?;
        let mut options = KeywordOptions::default().with_top(top.unwrap_or(usize::MAX)).with_method(method);
        options.idf = idf.map(|idf| idf.0.clone());
        options.stop_words = stop_words.map(|words| words.0.clone());
        options.tags = tags.map(|tags| tags.into_iter().map(Into::into).collect());
        Ok(Self(options))
    }

    fn of_texts(&self, engine: &Engine, texts: &Bound<'_, PyAny>) -> PyResult<Vec<Vec<KeywordTuple>>> {
        let (py, texts) = (texts.py(), convert::texts(texts)?);
        interruptibly(py, |stop| {
            let found = engine.0.keywords_batch(&texts, &self.0, Some(stop))?;
            Ok(texts.iter().zip(found).map(|(text, keywords)| keyword_tuples(text.as_ref(), keywords)).collect())
        })
    }

    fn of_document(&self, py: Python<'_>, engine: &Engine, document: &Document) -> PyResult<Vec<KeywordTuple>> {
        let document = document.core();
        py.detach(|| Ok(keyword_tuples(&document.text, engine.0.keywords_of(document, &self.0).map_err(raised)?)))
    }
}

#[pyfunction]
pub fn tokenize<'py>(engine: &Engine, texts: &Bound<'py, PyAny>, mode: &str) -> PyResult<Vec<Bound<'py, PyList>>> {
    let (py, texts, mode) = (texts.py(), convert::texts(texts)?, mode.parse().map_err(raised)?);
    let found = interruptibly(py, |stop| engine.0.tokenize_batch(&texts, mode, Some(stop)))?;
    let list = |(text, tokens): (&Utf8, Vec<nltp_core::Token>)| {
        py.check_signals()?;
        // Starts never go back, so each character is counted once.
        let (mut byte, mut index) = (0, 0);
        let in_code_points = |mut token: nltp_core::Token| {
            index += text.as_ref()[byte..token.start].chars().count();
            (byte, token.start, token.end) = (token.start, index, index + token.text.chars().count());
            Token(token)
        };
        PyList::new(py, tokens.into_iter().map(in_code_points))
    };
    texts.iter().zip(found).map(list).collect()
}

#[pyfunction]
pub fn cut_for_search<'py>(engine: &Engine, texts: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyList>>> {
    let (py, texts) = (texts.py(), convert::texts(texts)?);
    let found = interruptibly(py, |stop| engine.0.search_ranges(&texts, Some(stop)))?;
    let (_paused, mut strings) = (CollectorPause::new(py), Strings::lock());
    let lists = texts.iter().zip(found).map(|(text, words)| {
        py.check_signals()?;
        PyList::new(py, words.into_iter().map(|word| strings.word(py, text.as_ref(), word)))
    });
    lists.collect()
}

#[pyfunction]
pub fn fingerprint(py: Python<'_>, engine: &Engine) -> String {
    py.detach(|| engine.0.fingerprint())
}

#[pyfunction]
pub fn term_of(text: Utf8) -> String {
    nltp_core::term_of(text.as_ref()).into()
}
