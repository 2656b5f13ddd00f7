//! A document as the things that could be its keywords: its names, and its other words.

use std::ops::Range;

use super::fold::term_of;
use super::names::names;
use super::tags::{Class, TagSet};
use crate::text::characters::{is_han, is_letter};
use crate::text::units::{Kind, units_of_part};
use crate::{Document, Error, Result, Text};

pub struct Candidate<'a> {
    pub term: Text,
    pub bytes: Range<usize>,
    pub pos: Option<&'a str>,
    pub class: Class,
    /// How many names and words come before it, even those that are no candidates.
    pub place: usize,
}

/// The names and words that have two characters or more, and a letter or a Han character among them.
pub fn candidates(document: &Document, tags: TagSet) -> Result<Vec<Candidate<'_>>> {
    let (mut found, mut place) = (Vec::new(), 0);
    for sentence in &document.sentences {
        let (mut names, mut at) = (names(sentence, tags).into_iter().peekable(), 0);
        while let Some(first) = sentence.words.get(at) {
            let own = first.pos.as_deref();
            let (end, pos, class) = match names.next_if(|(words, _)| words.start == at) {
                Some((words, _)) if words.len() == 1 && tags.class(own) != Class::Function => {
                    (words.end, own, tags.class(own))
                }
                Some((words, class)) => (words.end, own.map(|_| tags.tag(class)), class),
                None => (at + 1, own, tags.class(own)),
            };
            let bytes = first.start..sentence.words[end - 1].end;
            let text = document.text.get(bytes.clone()).ok_or_else(|| Error::InvalidOption {
                name: "a word's offsets",
                allowed: "bytes of its document's text".into(),
                value: format!("{bytes:?}"),
            })?;
            if text.chars().nth(1).is_some() && text.contains(|c| is_han(c) || is_letter(c)) && !is_link_or_markup(text)
            {
                found.push(Candidate { term: term_of(text), bytes, pos, class, place });
            }
            (at, place) = (end, place + 1);
        }
    }
    Ok(found)
}

fn is_link_or_markup(text: &str) -> bool {
    !text.starts_with(is_han) && units_of_part(text, 0).all(|unit| matches!(unit.kind, Kind::Link | Kind::Markup))
}
