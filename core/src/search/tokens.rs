//! Tokens for a search engine, and words with their sub-words.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::fold::{is_folded, term_of};
use super::stretches::{Stretch, Stretches};
use crate::{Error, Ltp, Result, Text};

/// The most positions in a sub-word of [`Ltp::cut_for_search`]. Longer ones would only weigh long words down further.
const LONGEST_SUB_WORD: usize = 3;

/// Which side of a search a text is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenMode {
    /// Words and all that lies inside them. The tokens overlap.
    #[default]
    Index,
    /// Words alone.
    Query,
}

impl TokenMode {
    /// Every mode, in the order of the bindings' constants.
    pub const ALL: &[Self] = &[Self::Index, Self::Query];

    /// The mode's name in every language.
    pub fn name(self) -> &'static str {
        ["index", "query"][self as usize]
    }
}

impl fmt::Display for TokenMode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for TokenMode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().copied().find(|mode| mode.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::InvalidOption {
            name: "mode",
            allowed: "index or query".into(),
            value: format!("{name:?}"),
        })
    }
}

/// What a search engine indexes or looks up. A text's tokens come by `start`, and then longest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Token {
    /// As in the input.
    pub text: Text,
    /// [`term_of`] the text.
    pub term: Text,
    /// Where it starts in the input.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    /// How many Han characters, emoji, runs of letters and numbers come before it.
    pub position: usize,
    /// How many positions it covers. In a query it is always 1, because Lucene would read more as a choice of paths,
    /// and close the gaps between a phrase's positions.
    pub position_length: usize,
}

/// Search tokens.
impl Ltp {
    /// A text's tokens, without its punctuation. Index articles in one mode, and look queries up in the other.
    pub fn tokenize(&self, text: &str, mode: TokenMode) -> Result<Vec<Token>> {
        Ok(self.tokenize_batch(&[text], mode, None)?.remove(0))
    }

    /// The tokens of each text. `interrupted` is as in [`Request`](crate::Request).
    pub fn tokenize_batch(
        &self,
        texts: &[impl AsRef<str>],
        mode: TokenMode,
        interrupted: Option<&dyn Fn() -> bool>,
    ) -> Result<Vec<Vec<Token>>> {
        self.after_cutting(texts, interrupted, |text, words| tokens(text, words, mode))
    }

    /// A text's words without its punctuation, each after its sub-words, for an engine that takes only strings.
    pub fn cut_for_search<'a>(&self, text: &'a str) -> Result<Vec<&'a str>> {
        Ok(self.search_ranges(&[text], None)?.into_iter().flatten().map(|bytes| &text[bytes]).collect())
    }

    /// For each text, the bytes of what [`Self::cut_for_search`] gives. `interrupted` is as in [`Request`](crate::Request).
    pub fn search_ranges(
        &self,
        texts: &[impl AsRef<str>],
        interrupted: Option<&dyn Fn() -> bool>,
    ) -> Result<Vec<Vec<Range<usize>>>> {
        self.after_cutting(texts, interrupted, |text, words| {
            let (mut stretches, mut found) = (Stretches::new(text), Vec::with_capacity(2 * words.len()));
            for word in words {
                stretches.enter(word.clone());
                push_sub_words(text, &stretches, &mut found);
                found.extend(stretches.whole().map(|whole| whole.bytes));
            }
            found
        })
    }

    /// Cuts texts, and hands each with its words to `then`.
    pub(super) fn after_cutting<R: Send>(
        &self,
        texts: &[impl AsRef<str>],
        interrupted: Option<&dyn Fn() -> bool>,
        then: impl Fn(&str, &[Range<usize>]) -> R + Sync,
    ) -> Result<Vec<R>> {
        let words = self.word_ranges(texts, interrupted)?;
        let cut: Vec<(&str, Vec<_>)> = texts.iter().map(AsRef::as_ref).zip(words).collect();
        self.share_out(&cut, |(text, _)| text.len(), interrupted, |(text, words)| Ok(then(text, words)))
    }

    /// Does `work` on each item, on the workers if the items have enough `bytes` of text to be worth waking them.
    pub(super) fn share_out<T: Sync, R: Send>(
        &self,
        items: &[T],
        bytes: impl Fn(&T) -> usize,
        interrupted: Option<&dyn Fn() -> bool>,
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        const JOB_BYTES: usize = 1 << 16;
        let mut filled = 0;
        let jobs: Vec<_> = items
            .split_inclusive(|item| {
                filled = if filled < JOB_BYTES { filled } else { 0 } + bytes(item);
                filled >= JOB_BYTES
            })
            .collect();
        let run = |job: &[T]| job.iter().map(&work).collect::<Result<Vec<_>>>();
        if jobs.len() <= 1 {
            return run(items);
        }
        Ok(self.workers.map(jobs, interrupted, run)?.into_iter().flatten().collect())
    }
}

pub(super) fn tokens(text: &str, words: &[Range<usize>], mode: TokenMode) -> Vec<Token> {
    let expected = if mode == TokenMode::Index { text.len() / 2 } else { words.len() };
    let (mut stretches, mut tokens) = (Stretches::new(text), Vec::with_capacity(expected));
    for word in words {
        stretches.enter(word.clone());
        let is_own_term = is_folded(&text[word.clone()]);
        let mut push = |bytes: Range<usize>, position, position_length| {
            let (start, end, written) = (bytes.start, bytes.end, &text[bytes]);
            let term = if is_own_term { written.into() } else { term_of(written) };
            tokens.push(Token { text: written.into(), term, start, end, position, position_length });
        };
        match mode {
            TokenMode::Index => stretches.each_indexed(|s| push(s.bytes, s.positions.start, s.positions.len())),
            TokenMode::Query => stretches.each_queried(|s| push(s.bytes, s.positions.start, 1)),
        }
    }
    tokens
}

/// Appends the short stretches inside the current word that have two characters or more, shortest first.
pub(super) fn push_sub_words(text: &str, stretches: &Stretches, found: &mut Vec<Range<usize>>) {
    let Some(whole) = stretches.whole() else { return };
    let is_one_character = |bytes: &Range<usize>| text[bytes.clone()].chars().nth(1).is_none();
    for length in 1..whole.positions.len().min(LONGEST_SUB_WORD + 1) {
        stretches.each_indexed(|Stretch { bytes, positions }| {
            if positions.len() == length && !is_one_character(&bytes) {
                found.push(bytes);
            }
        });
    }
}
