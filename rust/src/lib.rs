//! Fast Chinese words, tags, entities, syntax, semantic graphs and semantic roles.
//!
//! ```
//! let ltp = nltp::Ltp::new()?;
//! let document = ltp.analyze("他叫汤姆去拿外衣。")?;
//! for word in document.words() {
//!     assert_eq!(word.text, &document.text[word.start..word.end]);
//! }
//! println!("{}", document.to_json());
//! # Ok::<(), nltp::Error>(())
//! ```
//!
//! Start from [`Ltp`], which is `Send + Sync`: open one and share it. The default model is part of the crate. Only a
//! GPU needs libtorch, which is opened at run time,
//! from [`Options::libtorch`], `$LIBTORCH`, beside the program, or an installed torch wheel.
//!
//! Many texts in one call are much faster than a call for each, and fewer tasks are faster than all:
//!
//! ```
//! use nltp::{Ltp, Request, Task};
//!
//! let documents = Ltp::new()?.analyze_batch(&["他叫汤姆。", "北京下雪了。"], Request::tasks(&[Task::Pos]))?;
//! assert!(documents[1].words().all(|word| word.pos.is_some() && word.deprel.is_none()));
//! # Ok::<(), nltp::Error>(())
//! ```

#![deny(missing_docs)]
#![forbid(unsafe_code)]

pub use nltp_core::{
    Dated, Dependents, Device, Document, Edge, Effect, Entry, Error, ErrorKind, Frame, FullEntry, Hidden, Idf,
    IdfFitter, Input, Keyword, KeywordMethod, KeywordOptions, LONGEST_ENTRY, LONGEST_TERM, LONGEST_TEXT, Ltp, Now,
    Options, Reading, Request, Result, Sentence, Span, SplitOptions, StopWords, Task, Text, Token, TokenMode, Value,
    Word, sentences, term_of,
};
