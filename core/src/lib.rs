//! All of nltp's behaviour. Bindings convert arguments and results, and hold no logic.
//!
//! Text flows one way: `text` (units and sentences), `analysis` (pieces and batches), `model` (the network's scores),
//! `decode`, `document`, `format`.

#![deny(missing_docs)]
#![forbid(unsafe_code)]

mod analysis;
mod cut;
mod decode;
mod dictionary;
mod document;
mod error;
mod format;
mod input;
mod ltp;
mod model;
mod options;
mod search;
mod staged;
mod stream;
#[cfg(test)]
mod testing;
mod text;
pub mod training;
mod values;
mod workers;

pub use dictionary::{Effect, Entry, FullEntry, LONGEST_ENTRY};
pub use document::{Dependents, Document, Edge, Frame, Sentence, Span, Text, Word};
pub use error::{Error, ErrorKind, Result};
pub use format::html::with_drawing_code;
pub use format::writer::{Format, Record, Writer};
pub use input::{Dated, Input};
pub use ltp::Ltp;
pub use model::location::{DEFAULT_MODEL, check_model_name};
pub use nltp_host::cache_folder;
pub use nltp_torch::look_for_libtorch_beside;
pub use options::{Device, Options, Request, Task};
pub use search::{
    Idf, IdfFitter, Keyword, KeywordMethod, KeywordOptions, LONGEST_TERM, StopWords, Token, TokenMode, jieba, term_of,
};
pub use staged::Hidden;
pub use stream::STREAM_BYTES_PER_WORKER;
pub use text::offsets::{OffsetUnit, Offsets};
pub use text::sentences::SplitOptions;
pub use text::{LONGEST_TEXT, length_fault, sentences};
pub use values::{Now, Reading, Value};
pub use workers::without_panic;
