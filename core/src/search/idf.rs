//! Inverse document frequencies: how rare each term is.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::candidates::candidates;
use super::fold::term_of;
use super::lists::{self, invalid, unquoted};
use super::tags::TagSet;
use crate::text::characters::narrow;
use crate::{Document, Error, Ltp, Result, Text};

/// How many lines of title and header may stand above a file's weights.
const HEADING_LINES: usize = 5;

/// A weight for each term. One that is not listed gets the median, as in jieba. A clone takes no time.
///
/// It is displayed as its file, `term weight` on each line.
#[derive(Clone, PartialEq)]
pub struct Idf {
    weights: Arc<FxHashMap<Text, f64>>,
    median: f64,
}

impl Idf {
    /// These words' weights, which must be finite. Of words with one term, such as 計算 and 计算, the commoner counts.
    pub fn new(weights: impl IntoIterator<Item = (impl AsRef<str>, f64)>) -> Result<Self> {
        let mut by_term = FxHashMap::default();
        for (word, weight) in weights {
            let term = term_of(word.as_ref());
            if term.is_empty() || !weight.is_finite() {
                let (allowed, value) = ("a word and a finite number".into(), format!("{term:?} and {weight}"));
                return Err(Error::InvalidOption { name: "an IDF entry", allowed, value });
            }
            by_term.entry(term).and_modify(|known| *known = weight.min(*known)).or_insert(weight);
        }
        let mut all: Vec<f64> = by_term.values().copied().collect();
        let middle = all.len() / 2;
        let median = if all.is_empty() { 1.0 } else { *all.select_nth_unstable_by(middle, f64::total_cmp).1 };
        Ok(Self { weights: Arc::new(by_term), median })
    }

    /// The shipped weights, from text of many kinds, which are used by default. They are read on first use.
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<Idf> = LazyLock::new(|| {
            Idf::parse(include_bytes!("../../assets/search/idf.txt"), "idf.txt").expect("a test reads this file")
        });
        let _no_fork = nltp_host::hold_off_fork();
        BUILT_IN.clone()
    }

    /// Reads a file with `word weight` on each line, such as jieba's.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&lists::read(path.as_ref())?, path)
    }

    /// [`Self::read`] for a file that is already in memory. Errors call it `name`.
    pub fn parse(content: &[u8], name: impl AsRef<Path>) -> Result<Self> {
        let (name, mut weights) = (name.as_ref(), Vec::new());
        let text = lists::text_of(content, name)?;
        let is_row = |(_, line): &(usize, &str)| !line.chars().all(|c| is_separator(c) || c == '"');
        for (seen, (number, line)) in lists::lines(&text).filter(is_row).enumerate() {
            match word_and_weight(line) {
                Some(entry) => weights.push(entry),
                None if line.starts_with('#') || weights.is_empty() && seen < HEADING_LINES => {}
                None => return Err(invalid(name, number, "expected a word and then its weight, such as `云计算 7.5`")),
            }
        }
        if weights.is_empty() && !text.trim().is_empty() {
            return Err(invalid(name, 1, "no line has a word and then its weight, such as `云计算 7.5`"));
        }
        Self::new(weights)
    }

    /// A word's weight.
    pub fn weight(&self, word: &str) -> f64 {
        self.of_term(&term_of(word))
    }

    /// Each term and its weight, commonest first.
    pub fn weights(&self) -> Vec<(&str, f64)> {
        let mut weights: Vec<_> = self.weights.iter().map(|(term, &weight)| (term.as_str(), weight)).collect();
        weights.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(b.0)));
        weights
    }

    pub(super) fn has_term(&self, term: &str) -> bool {
        self.weights.contains_key(term)
    }

    pub(super) fn of_term(&self, term: &str) -> f64 {
        self.weights.get(term).copied().unwrap_or(self.median)
    }
}

impl fmt::Display for Idf {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.weights().into_iter().try_for_each(|(term, weight)| {
            let needs_quotes = term.contains(|c: char| c != ' ' && is_separator(c) || c == '"');
            if needs_quotes { writeln!(f, "\"{term}\" {weight}") } else { writeln!(f, "{term} {weight}") }
        })
    }
}

impl fmt::Debug for Idf {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Idf({} terms)", self.weights.len())
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(narrow(c), ',' | ';' | '|')
}

fn word_and_weight(line: &str) -> Option<(&str, f64)> {
    let line = line.trim_end_matches(is_separator);
    // A spreadsheet that writes decimal commas parts its cells with something else.
    let decimal_comma = line.rsplit_once([';', '\t', ' ']).filter(|(_, last)| {
        unquoted(last).split_once(',').is_some_and(|(a, b)| a.parse::<i32>().is_ok() && b.parse::<u64>().is_ok())
    });
    let (word, weight) = decimal_comma.or_else(|| line.rsplit_once(is_separator))?;
    let weight: Text = unquoted(weight).chars().map(|c| if c == ',' { '.' } else { narrow(c) }).collect();
    let word = Some(unquoted(word.trim_end_matches(is_separator))).filter(|word| !word.trim().is_empty())?;
    Some((word, weight.parse().ok().filter(|weight: &f64| weight.is_finite())?))
}

/// Counts the documents that hold each term, a batch at a time, to make an [`Idf`] of an archive of any size.
#[derive(Clone, Debug, Default)]
pub struct IdfFitter {
    counts: FxHashMap<Text, u64>,
    documents: u64,
}

impl IdfFitter {
    /// Counts each text as a document. `interrupted` is as in [`Request`](crate::Request).
    pub fn add(&mut self, ltp: &Ltp, texts: &[impl AsRef<str>], interrupted: Option<&dyn Fn() -> bool>) -> Result<()> {
        let tags = TagSet::of(ltp);
        let terms = |document: &Document| {
            let mut terms: Vec<_> = candidates(document, tags)?.into_iter().map(|found| found.term).collect();
            terms.sort_unstable();
            terms.dedup();
            Ok(terms)
        };
        for term in ltp.after_tagging(texts, interrupted, terms)?.into_iter().flatten() {
            *self.counts.entry(term).or_default() += 1;
        }
        self.documents += texts.len() as u64;
        Ok(())
    }

    /// ln((documents + 1) / documents with the term), for each term that is in at least `min_documents`.
    pub fn idf(&self, min_documents: u64) -> Result<Idf> {
        if self.documents == 0 {
            let (allowed, value) = ("at least one document".into(), "none".into());
            return Err(Error::InvalidOption { name: "the texts to fit IDF on", allowed, value });
        }
        let kept = self.counts.iter().filter(|&(_, &count)| count >= min_documents);
        Idf::new(kept.map(|(term, &count)| (term, ((self.documents + 1) as f64 / count as f64).ln())))
    }
}
