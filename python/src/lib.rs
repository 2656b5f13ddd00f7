//! `nltp._native`: the core's types as Python's. `nltp/_native.pyi` describes it, and the package wraps it.

mod convert;
mod document;
mod engine;
mod formats;
mod jieba;
mod search;
mod shapes;
mod training;
mod words;

use std::path::PathBuf;

use nltp_core::{OffsetUnit, Offsets, SplitOptions};
use pyo3::prelude::*;

use convert::{Utf8, raised};

/// Each sentence's start and end. The switches are `SplitOptions`' five, in its order.
#[pyfunction]
fn sentence_spans(
    py: Python<'_>,
    text: Utf8,
    max_length: Option<usize>,
    hard_wrapped: bool,
    switches: [bool; 5],
) -> PyResult<Vec<(usize, usize)>> {
    let [chinese_stops, western_stops, keep_chinese_quotes, keep_western_quotes, keep_brackets] = switches;
    let options = SplitOptions {
        max_length,
        hard_wrapped,
        chinese_stops,
        western_stops,
        keep_chinese_quotes,
        keep_western_quotes,
        keep_brackets,
    };
    py.detach(|| {
        let text = text.as_ref();
        let spans = nltp_core::sentences(text, &options).map_err(raised)?;
        let offsets = Offsets::new(text, OffsetUnit::CodePoint);
        Ok(spans.into_iter().map(|span| (offsets.get(text, span.start), offsets.get(text, span.end))).collect())
    })
}

#[pyfunction]
fn check_now(now: Utf8) -> PyResult<()> {
    nltp_core::Dated::parse((), now.as_ref()).map(drop).map_err(raised)
}

#[pyfunction]
fn length_fault(text: Utf8) -> Option<String> {
    nltp_core::length_fault(text.as_ref())
}

#[pyfunction]
fn cache_folder() -> Option<PathBuf> {
    nltp_core::cache_folder()
}

#[pyfunction]
fn check_model_name(name: &str) -> PyResult<()> {
    nltp_core::check_model_name(name).map_err(raised)
}

#[pyfunction]
fn with_drawing_code(template: &str) -> String {
    nltp_core::with_drawing_code(template)
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::convert::ModelError;
    #[pymodule_export]
    use super::document::{Document, Edge, Frame, Sentence, Span, Word, document_part};
    #[pymodule_export]
    use super::engine::{Engine, Hidden};
    #[pymodule_export]
    use super::formats::{Writer, json_bytes};
    #[pymodule_export]
    use super::jieba::Jieba;
    #[pymodule_export]
    use super::search::{
        IdfFitter, KeywordChoice, StopList, Token, Weights, cut_for_search, fingerprint, term_of, tokenize,
    };
    #[pymodule_export]
    use super::training::{Network, Vectors, Vocabulary, base_adapter, fold, model_files, seal, tensors};
    #[pymodule_export]
    use super::{cache_folder, check_model_name, check_now, length_fault, sentence_spans, with_drawing_code};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const DEFAULT_MODEL: &str = nltp_core::DEFAULT_MODEL;
    #[pymodule_export]
    const SHAPES: usize = nltp_core::training::SHAPES;
    #[pymodule_export]
    const LONGEST_TEXT: usize = nltp_core::LONGEST_TEXT;
    #[pymodule_export]
    const STREAM_BYTES_PER_WORKER: usize = nltp_core::STREAM_BYTES_PER_WORKER;

    #[pymodule_init]
    fn add_tasks(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("TASKS", nltp_core::Task::ALL.map(nltp_core::Task::name))
    }
}
