//! Results in jieba's shapes, for Python's `nltp.jieba`: white space comes back, and tags are jieba's.

use std::ops::Range;

use super::fold::term_of;
use super::idf::Idf;
use super::keywords::keywords;
use super::names::person_length;
use super::stretches::Stretches;
use super::tags::TagSet;
use super::tokens::push_sub_words;
use crate::text::characters::{is_letter, narrow};
use crate::text::units::units;
use crate::{Document, Keyword, KeywordOptions, Ltp, Request, Result, Task, Text, Word};

type Interrupted<'a> = Option<&'a dyn Fn() -> bool>;

/// jieba's three ways to cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Words.
    Precise,
    /// Each word after its sub-words.
    Search,
    /// Words, and those of their sub-words that are known as words, by start.
    Full,
}

/// The bytes of a text's words, and of the white space between them.
pub fn cut(ltp: &Ltp, text: &str, mode: Mode, interrupted: Interrupted) -> Result<Vec<Range<usize>>> {
    let words = ltp.word_ranges(&[text], interrupted)?.remove(0);
    let known = (mode == Mode::Full).then(Idf::built_in);
    let (mut stretches, mut found, mut end) = (Stretches::new(text), Vec::with_capacity(words.len()), 0);
    for word in words {
        found.extend(blanks(text, end..word.start));
        end = word.end;
        let first = found.len();
        if mode != Mode::Precise {
            stretches.enter(word.clone());
            push_sub_words(text, &stretches, &mut found);
        }
        found.push(word);
        if let Some(known) = &known {
            let inside = first..found.len() - 1;
            found.extract_if(inside, |part| !known.has_term(&term_of(&text[part.clone()]))).for_each(drop);
            found[first..].sort_unstable_by_key(|part| (part.start, part.end));
        }
    }
    found.extend(blanks(text, end..text.len()));
    Ok(found)
}

/// The bytes and tags of a text's words and white space. The scheme must be `pku`.
pub fn tag(ltp: &Ltp, text: &str, interrupted: Interrupted) -> Result<Vec<(Range<usize>, Text)>> {
    let tagged_blanks = |gap| blanks(text, gap).map(|blank| (blank, Text::const_new("x")));
    let (mut found, mut end) = (Vec::new(), 0);
    for word in tagged(ltp, text, interrupted)?.sentences.into_iter().flat_map(|sentence| sentence.words) {
        found.extend(tagged_blanks(end..word.start));
        end = word.end;
        found.push((word.start..word.end, word.pos.unwrap_or_default()));
    }
    found.extend(tagged_blanks(end..text.len()));
    Ok(found)
}

/// Keywords that have jieba's tags, and are chosen by them. The scheme must be `pku`.
pub fn extract(ltp: &Ltp, text: &str, options: &KeywordOptions, interrupted: Interrupted) -> Result<Vec<Keyword>> {
    keywords(&tagged(ltp, text, interrupted)?, TagSet::Pku, options)
}

/// The tag that the dictionary gives a word.
pub fn own_tag(ltp: &Ltp, word: &str) -> Option<Text> {
    let (dictionary, units) = (ltp.dictionary(), units(word));
    dictionary.find(word, &units).find(|found| found.units.len() == units.len())?.labels.pos.clone()
}

/// Each character of a gap between words, but CR LF as one.
fn blanks(text: &str, gap: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut end = gap.start;
    std::iter::from_fn(move || {
        let rest = &text[end..gap.end];
        let length = if rest.starts_with("\r\n") { 2 } else { rest.chars().next()?.len_utf8() };
        end += length;
        Some(end - length..end)
    })
}

/// The `pku` scheme has nearly jieba's tags, but it parts a surname from the given name.
fn tagged(ltp: &Ltp, text: &str, interrupted: Interrupted) -> Result<Document> {
    let mut document = ltp.analyze_batch(&[text], Request { interrupted, ..Request::tasks(&[Task::Pos]) })?.remove(0);
    for sentence in &mut document.sentences {
        let words = std::mem::take(&mut sentence.words);
        let classes: Vec<_> = words.iter().map(|word| TagSet::Pku.class(word.pos.as_deref())).collect();
        let mut at = 0;
        while let Some(first) = words.get(at) {
            at += person_length(&words[at..], &classes[at..]);
            let (start, end) = (first.start, words[at - 1].end);
            let written = &text[start..end];
            let pos = first.pos.as_deref().map(|tag| match in_jieba(written, tag) {
                Some(other) => own_tag(ltp, written).unwrap_or_else(|| other.into()),
                None => tag.into(),
            });
            sentence.words.push(Word { text: written.into(), start, end, pos, ..Word::default() });
        }
    }
    Ok(document)
}

/// jieba's tag for a word, where it differs from the `pku` scheme's.
fn in_jieba(word: &str, tag: &str) -> Option<&'static str> {
    let is_latin = word.contains(is_letter) && word.chars().all(|c| narrow(c).is_ascii());
    Some(match (tag, word) {
        ("w", _) => "x",
        ("nx", _) => "eng",
        _ if is_latin => "eng",
        ("u", "的") => "uj",
        ("u" | "y", "了") => "ul",
        ("u", "着" | "著") => "uz",
        ("u", "过" | "過") => "ug",
        ("u", "地") => "uv",
        ("u", "得") => "ud",
        ("Ag", _) => "ag",
        ("Bg", _) => "b",
        ("Dg", _) => "dg",
        ("Mg", _) => "mg",
        ("Ng", _) => "ng",
        ("Rg", _) => "rg",
        ("Tg", _) => "tg",
        ("Vg", _) => "vg",
        ("Yg", _) => "y",
        _ => return None,
    })
}
