//! A text's keywords.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::candidates::{Candidate, candidates};
use super::idf::Idf;
use super::lists::StopWords;
use super::tags::{Class, TagSet};
use super::text_rank::text_rank;
use crate::{Document, Error, Ltp, Request, Result, Task, Text};

/// How keywords are scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeywordMethod {
    /// A term's share of the text's candidates, times its [`Idf`] weight.
    #[default]
    TfIdf,
    /// PageRank over the terms that appear near each other, the best being 1. It uses no weights.
    TextRank,
}

impl KeywordMethod {
    /// Every method, in the order of the bindings' constants.
    pub const ALL: &[Self] = &[Self::TfIdf, Self::TextRank];

    /// The method's name in every language.
    pub fn name(self) -> &'static str {
        ["tfidf", "textrank"][self as usize]
    }
}

impl fmt::Display for KeywordMethod {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for KeywordMethod {
    type Err = Error;

    /// Also takes `TF-IDF` and `text_rank`.
    fn from_str(name: &str) -> Result<Self> {
        let plain = name.replace(['-', '_'], "").to_ascii_lowercase();
        Self::ALL.iter().copied().find(|method| method.name() == plain).ok_or_else(|| Error::InvalidOption {
            name: "method",
            allowed: "tfidf or textrank".into(),
            value: format!("{name:?}"),
        })
    }
}

/// How to choose keywords: `KeywordOptions::default().with_top(5)`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeywordOptions {
    /// The most keywords for a text: 20 by default.
    pub top: usize,
    /// How they are scored.
    pub method: KeywordMethod,
    /// In place of [`Idf::built_in`].
    pub idf: Option<Idf>,
    /// In place of [`StopWords::built_in`].
    pub stop_words: Option<StopWords>,
    /// The only tags that a keyword may have. By default any but those of grammar, numbers and times.
    pub tags: Option<Vec<Text>>,
}

impl Default for KeywordOptions {
    fn default() -> Self {
        Self { top: 20, method: KeywordMethod::default(), idf: None, stop_words: None, tags: None }
    }
}

impl KeywordOptions {
    /// Sets [`Self::top`].
    pub fn with_top(self, top: usize) -> Self {
        Self { top, ..self }
    }

    /// Sets [`Self::method`].
    pub fn with_method(self, method: KeywordMethod) -> Self {
        Self { method, ..self }
    }

    /// Sets [`Self::idf`].
    pub fn with_idf(self, idf: Idf) -> Self {
        Self { idf: Some(idf), ..self }
    }

    /// Sets [`Self::stop_words`].
    pub fn with_stop_words(self, stop_words: StopWords) -> Self {
        Self { stop_words: Some(stop_words), ..self }
    }

    /// Sets [`Self::tags`].
    pub fn with_tags(self, tags: impl IntoIterator<Item = impl Into<Text>>) -> Self {
        Self { tags: Some(tags.into_iter().map(Into::into).collect()), ..self }
    }
}

/// A word or a whole name that says what a text is about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keyword {
    /// As it is first written.
    pub text: Text,
    /// Higher is better.
    pub score: f64,
    /// Its tag where it first appears. A name of several words has the scheme's tag for its kind of name.
    pub pos: Option<Text>,
    /// Each place where it appears, in any case, width or script.
    pub spans: Vec<Range<usize>>,
}

/// Keywords.
impl Ltp {
    /// A text's keywords, best first. Of two with one score, the one that appears first comes first.
    pub fn keywords(&self, text: &str, options: &KeywordOptions) -> Result<Vec<Keyword>> {
        Ok(self.keywords_batch(&[text], options, None)?.remove(0))
    }

    /// The keywords of each text. `interrupted` is as in [`Request`].
    pub fn keywords_batch(
        &self,
        texts: &[impl AsRef<str>],
        options: &KeywordOptions,
        interrupted: Option<&dyn Fn() -> bool>,
    ) -> Result<Vec<Vec<Keyword>>> {
        let tags = TagSet::of(self);
        self.after_tagging(texts, interrupted, |document| keywords(document, tags, options))
    }

    /// The keywords of a document of this scheme, from the tags and entities that it has. The model is not run.
    pub fn keywords_of(&self, document: &Document, options: &KeywordOptions) -> Result<Vec<Keyword>> {
        keywords(document, TagSet::of(self), options)
    }

    /// Finds the texts' tags and entities, as far as the scheme has them, and hands each document to `then`.
    pub(super) fn after_tagging<R: Send>(
        &self,
        texts: &[impl AsRef<str>],
        interrupted: Option<&dyn Fn() -> bool>,
        then: impl Fn(&Document) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let tasks: Vec<_> = self.tasks().into_iter().filter(|task| matches!(task, Task::Pos | Task::Ner)).collect();
        let documents = self.analyze_batch(texts, Request { interrupted, ..Request::tasks(&tasks) })?;
        self.share_out(&documents, |document| document.text.len(), interrupted, then)
    }
}

pub(super) fn keywords(document: &Document, tags: TagSet, options: &KeywordOptions) -> Result<Vec<Keyword>> {
    if options.tags.is_some() && document.words().any(|word| word.pos.is_none()) {
        let (allowed, value) = ("analysed with the pos task".into(), "left without tags".into());
        return Err(Error::InvalidOption { name: "a document whose keywords are chosen by tag", allowed, value });
    }
    let stop_words = options.stop_words.clone().unwrap_or_else(StopWords::built_in);
    let is_wanted = |found: &&Candidate| {
        let is_among = |wanted: &Vec<Text>| wanted.iter().any(|tag| Some(tag.as_str()) == found.pos);
        options.tags.as_ref().map_or(found.class != Class::Function, is_among) && !stop_words.has_term(&found.term)
    };

    let all = candidates(document, tags)?;
    let wanted: Vec<_> = all.iter().filter(is_wanted).collect();
    // Terms are numbered as they first appear.
    let (mut numbers, mut firsts) = (FxHashMap::<&str, usize>::default(), Vec::<&Candidate>::new());
    let mut occurrences = Vec::with_capacity(wanted.len());
    for &found in &wanted {
        let number = *numbers.entry(&found.term).or_insert(firsts.len());
        if number == firsts.len() {
            firsts.push(found);
        }
        occurrences.push((found.place, number));
    }
    let scores = match options.method {
        KeywordMethod::TfIdf => {
            let (idf, mut counts) = (options.idf.clone().unwrap_or_else(Idf::built_in), vec![0.0; firsts.len()]);
            occurrences.iter().for_each(|&(_, number)| counts[number] += 1.0);
            let score = |(first, count): (&&Candidate, f64)| count / wanted.len() as f64 * idf.of_term(&first.term);
            firsts.iter().zip(counts).map(score).collect()
        }
        KeywordMethod::TextRank => text_rank(&occurrences, firsts.len()),
    };

    let mut best: Vec<_> = (0..firsts.len()).collect();
    best.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let (mut keywords, mut ranks) = (Vec::new(), vec![None; firsts.len()]);
    for number in best.into_iter().take(options.top) {
        let Candidate { bytes, pos, .. } = firsts[number];
        let text = document.text[bytes.clone()].into();
        ranks[number] = Some(keywords.len());
        keywords.push(Keyword { text, score: scores[number], pos: pos.map(Text::from), spans: Vec::new() });
    }
    for (found, &(_, number)) in wanted.iter().zip(&occurrences) {
        if let Some(rank) = ranks[number] {
            keywords[rank].spans.push(found.bytes.clone());
        }
    }
    Ok(keywords)
}
