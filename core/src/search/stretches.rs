//! The stretches of a word that can be searched for, and the positions that they take.
//!
//! A position is a Han character, an emoji, a run of letters or a number. So it does not depend on how a text is cut,
//! and a phrase is found even where the query and the article are cut differently.

use std::iter;
use std::ops::Range;

use crate::text::characters::{is_common_han, is_decoration, is_digit, is_han, is_letter, narrow};
use crate::text::units::{Kind, units_of_part};

/// The most units in a stretch inside a word. Longer words are rare, and this keeps their cost linear.
const LONGEST_INSIDE: usize = 8;

#[derive(Clone, Debug)]
pub struct Stretch {
    pub bytes: Range<usize>,
    pub positions: Range<usize>,
}

/// A unit that is not punctuation.
struct Piece {
    stretch: Stretch,
    /// Whether it touches the piece before, within the word.
    follows: bool,
}

/// Walks over a text's words, in order.
pub struct Stretches<'a> {
    text: &'a str,
    pieces: Vec<Piece>,
    next_position: usize,
}

impl<'a> Stretches<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, pieces: Vec::new(), next_position: 0 }
    }

    /// Moves on to the next word, which is at `bytes`.
    pub fn enter(&mut self, bytes: Range<usize>) {
        let word = &self.text[bytes.clone()];
        self.pieces.clear();
        if word.chars().all(is_common_han) {
            bytes.step_by(3).for_each(|start| self.push(start..start + 3, 1));
        } else if !matches!(word, "，" | "。" | "、") {
            for unit in units_of_part(word, bytes.start) {
                let bytes = unit.start()..unit.end();
                match unit.kind {
                    Kind::Han | Kind::Emoji => self.push(bytes, 1),
                    // Such as Ⅲ and ②.
                    Kind::Symbol if unit.first.is_alphanumeric() => self.push(bytes, 1),
                    Kind::Word | Kind::Number | Kind::Link => self.push(bytes, parts(unit.text(self.text)).count()),
                    _ => {}
                }
            }
        }
    }

    #[inline]
    fn push(&mut self, bytes: Range<usize>, width: usize) {
        let follows = self.pieces.last().is_some_and(|last| last.stretch.bytes.end == bytes.start);
        let positions = self.next_position..self.next_position + width;
        self.next_position = positions.end;
        self.pieces.push(Piece { stretch: Stretch { bytes, positions }, follows });
    }

    /// The word, less any punctuation around it.
    pub fn whole(&self) -> Option<Stretch> {
        (!self.pieces.is_empty()).then(|| joined(&self.pieces))
    }

    /// The word and all that lies inside it, by start and then longest first.
    #[inline]
    pub fn each_indexed(&self, mut visit: impl FnMut(Stretch)) {
        for (at, piece) in self.pieces.iter().enumerate() {
            let rest = &self.pieces[at..];
            let reach = 1 + rest[1..].iter().take(LONGEST_INSIDE - 1).take_while(|next| next.follows).count();
            if at == 0 && reach < rest.len() {
                visit(joined(rest));
            }
            (1..=reach).rev().for_each(|count| visit(joined(&rest[..count])));
            let Stretch { bytes, positions } = &piece.stretch;
            if positions.len() > 1 {
                for (position, part) in positions.clone().zip(parts(&self.text[bytes.clone()])) {
                    if let Some(part) = part {
                        let bytes = bytes.start + part.start..bytes.start + part.end;
                        visit(Stretch { bytes, positions: position..position + 1 });
                    }
                }
            }
        }
    }

    /// The fewest stretches that cover the word, and that any longer word has inside it.
    #[inline]
    pub fn each_queried(&self, visit: impl FnMut(Stretch)) {
        let runs = self.pieces.chunk_by(|_, next| next.follows);
        runs.flat_map(|run| run.chunks(LONGEST_INSIDE)).map(joined).for_each(visit);
    }
}

#[inline]
fn joined(pieces: &[Piece]) -> Stretch {
    let (first, last) = (&pieces[0].stretch, &pieces[pieces.len() - 1].stretch);
    Stretch { bytes: first.bytes.start..last.bytes.end, positions: first.positions.start..last.positions.end }
}

/// An item for each position of a foreign word, number or link: the bytes of a run of letters or of a number, or `None`
/// for the signs at either end. Those count so that `C` and `C++`, which end apart, do not end at one position.
fn parts(unit: &str) -> impl Iterator<Item = Option<Range<usize>>> {
    let mut end = 0;
    iter::from_fn(move || {
        let rest = Some(&unit[end..]).filter(|rest| !rest.is_empty())?;
        let Some(skipped) = rest.find(|c| is_letter(c) || is_digit(c) || is_han(c)) else {
            end = unit.len();
            return Some(None);
        };
        let start = end + skipped;
        if end == 0 && skipped > 0 {
            end = start;
            return Some(None);
        }
        end = start + part_length(&unit[start..]);
        Some(Some(start..end))
    })
}

fn part_length(text: &str) -> usize {
    let (is_number, is_word) = (text.starts_with(is_digit), text.starts_with(is_letter));
    let goes_on = |&(at, c): &(usize, char)| {
        let parts_digits = || matches!(narrow(c), '.' | ',') && text[at + c.len_utf8()..].starts_with(is_digit);
        is_word && is_letter(c) || is_number && (is_digit(c) || parts_digits()) || is_decoration(c)
    };
    text.char_indices().skip(1).find(|next| !goes_on(next)).map_or(text.len(), |(at, _)| at)
}
