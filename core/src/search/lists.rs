//! Files with a term on each line, and stop words.

use std::borrow::Cow;
use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;

use super::fold::term_of;
use crate::dictionary::file::decode;
use crate::text::characters::is_blank;
use crate::{Error, Result, Text};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|source| Error::Io { path: path.into(), source })
}

pub fn invalid(name: &Path, line: usize, cause: impl Into<String>) -> Error {
    Error::InvalidDictionary { path: name.into(), line, cause: cause.into() }
}

pub fn text_of<'a>(content: &'a [u8], name: &Path) -> Result<Cow<'a, str>> {
    let text = decode(content).map_err(|(line, cause)| invalid(name, line, cause))?;
    if text.contains('\0') {
        Err(invalid(name, 1, "the file is not UTF-8; save it in that encoding"))
    } else {
        Ok(text)
    }
}

/// The lines that are not blank, trimmed, with their numbers.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(|line| line.trim_matches(is_blank));
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

/// A spreadsheet's cell, without its quotes.
pub fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// Words that are never keywords, in any case, width or script. A clone takes no time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StopWords(Arc<FxHashSet<Text>>);

impl StopWords {
    /// These words, and no others.
    pub fn new(words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(Arc::new(words.into_iter().map(|word| term_of(word.as_ref())).collect()))
    }

    /// The shipped list of Chinese and English words, which is used by default.
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<StopWords> =
            LazyLock::new(|| StopWords::new(include_str!("../../assets/search/stop-words.txt").split_whitespace()));
        let _no_fork = nltp_host::hold_off_fork();
        BUILT_IN.clone()
    }

    /// Reads a file with a word on each line, or several that are parted by commas, semicolons or tabs.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&read(path.as_ref())?, path)
    }

    /// [`Self::read`] for a file that is already in memory. Errors call it `name`.
    pub fn parse(content: &[u8], name: impl AsRef<Path>) -> Result<Self> {
        let text = text_of(content, name.as_ref())?;
        let cells = lines(&text).flat_map(|(_, line)| line.split([',', '，', '、', ';', '\t']));
        Ok(Self::new(cells.map(|cell| unquoted(cell.trim())).filter(|word| !word.is_empty())))
    }

    /// The words of both lists.
    pub fn union(&self, other: &Self) -> Self {
        Self(Arc::new(self.0.union(&other.0).cloned().collect()))
    }

    /// Whether a word is one of them.
    pub fn contains(&self, word: &str) -> bool {
        self.has_term(&term_of(word))
    }

    /// The words as terms, in order.
    pub fn terms(&self) -> Vec<&str> {
        let mut terms: Vec<_> = self.0.iter().map(Text::as_str).collect();
        terms.sort_unstable();
        terms
    }

    pub(super) fn has_term(&self, term: &str) -> bool {
        self.0.contains(term)
    }
}
