//! Pieces: the sentences that the encoder reads, with list markers set apart and long sentences cut up.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::dictionary::{Dictionary, Match};
use crate::text::characters::{is_digit, is_letter};
use crate::text::lists::marker_length;
use crate::text::sentences::{self, SplitOptions, cut_quality};
use crate::text::units::{Unit, units_of_part};
use crate::{Error, Result};

pub struct Piece {
    /// The index of its text in the call.
    pub text: usize,
    pub follows: Option<Follows>,
    pub units: Vec<Unit>,
    /// Units that the encoder reads after the piece's own, and that are not analysed here.
    pub context: Vec<Unit>,
    pub words: Words,
}

/// A marker is cut and tagged as one only if the start of its item is in sight. Other pieces need no context.
fn context(is_marker: bool, following: &[Unit]) -> Vec<Unit> {
    const UNITS: usize = 8; // with the longest marker, within the least window
    following.iter().take(if is_marker { UNITS } else { 0 }).copied().collect()
}

/// What comes before a piece in its sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Follows {
    /// Only a list marker, which the treebanks lack and a model would take for the root.
    Marker,
    Clause,
}

/// A sentence's ranges, with the marker, if `marker` items are one, apart from the rest, which `cut` divides.
fn with_marker_apart(
    sentence: Range<usize>,
    marker: usize,
    cut: impl FnOnce(Range<usize>) -> Vec<Range<usize>>,
) -> impl Iterator<Item = (Range<usize>, Option<Follows>)> {
    let body = sentence.start + marker;
    let follows =
        move |start| if start > body { Some(Follows::Clause) } else { (marker > 0).then_some(Follows::Marker) };
    let rest = cut(body..sentence.end).into_iter().map(move |range| (range.clone(), follows(range.start)));
    (marker > 0).then_some((sentence.start..body, None)).into_iter().chain(rest)
}

pub enum Words {
    /// To be found, given these dictionary matches.
    Open(Vec<Match>),
    /// The caller's, each as units of the piece and bytes of the text.
    Given(Vec<(Range<usize>, Range<usize>)>),
}

/// About how much text a worker cuts into pieces at a time.
pub const JOB_BYTES: usize = 1 << 15;

/// Whole lines of a text. No sentence or dictionary entry crosses a line break, so parts are independent.
pub struct Part {
    text: usize,
    bytes: Range<usize>,
}

/// The texts as jobs of about `JOB_BYTES`, so that even one huge text is shared among workers and can be interrupted.
pub fn jobs(texts: &[&str], split: bool) -> Vec<Vec<Part>> {
    let (mut jobs, mut filled): (Vec<Vec<Part>>, _) = (Vec::new(), 0);
    for (index, text) in texts.iter().enumerate() {
        let mut start = 0;
        while start < text.len() {
            let least = text.len().min(start + JOB_BYTES);
            let line_end = split.then(|| text.as_bytes()[least..].iter().position(|&byte| byte == b'\n')).flatten();
            let part = Part { text: index, bytes: start..line_end.map_or(text.len(), |more| least + more) };
            (start, filled) = (part.bytes.end, filled + part.bytes.len());
            match jobs.last_mut() {
                Some(job) if filled <= JOB_BYTES => job.push(part),
                _ => {
                    filled = part.bytes.len();
                    jobs.push(vec![part]);
                }
            }
        }
    }
    jobs
}

impl Part {
    /// No cut, between sentences or within one, falls inside a dictionary entry. One line may take seconds, so the
    /// work ends early once `stopped` is set.
    pub fn pieces(
        self,
        texts: &[&str],
        split: bool,
        window: usize,
        dictionary: &Dictionary,
        stopped: &AtomicBool,
    ) -> Result<Vec<Piece>> {
        let go_on = || if stopped.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) };
        let (index, text) = (self.text, texts[self.text]);
        let mut units = Vec::with_capacity(self.bytes.len() / 3);
        for unit in units_of_part(&text[self.bytes.clone()], self.bytes.start) {
            go_on()?;
            units.push(unit);
        }
        let matches: Vec<_> =
            dictionary.find(text, &units).map(|found| go_on().map(|()| found)).collect::<Result<_>>()?;
        let mut in_entry = vec![false; units.len() + 1];
        matches.iter().for_each(|found| in_entry[found.units.start + 1..found.units.end].fill(true));
        let sentences = if split { sentences::split(text, &units, &SplitOptions::default()) } else { Vec::new() };
        let ends = sentences.iter().map(|sentence| sentence.end).filter(|&end| !in_entry[end]).chain([units.len()]);

        let (mut pieces, mut start, mut matches) = (Vec::new(), 0, matches.into_iter().peekable());
        for end in ends {
            let quality = |at: usize| if in_entry[at] { 0 } else { cut_quality(&units, at) };
            let marker =
                Some(marker_length(&units[start..end])).filter(|length| !in_entry[start + length]).unwrap_or(0);
            let cut = |body| sentences::pieces(body, window, |_| 1, quality);
            for (range, follows) in with_marker_apart(start..end, marker, cut) {
                go_on()?;
                let inside = std::iter::from_fn(|| matches.next_if(|found| found.units.start < range.end))
                    .filter(|found| found.units.end <= range.end)
                    .map(|found| Match {
                        units: found.units.start - range.start..found.units.end - range.start,
                        ..found
                    });
                let words = Words::Open(inside.collect());
                let context = context(range.end == start + marker, &units[range.end..end]);
                pieces.push(Piece { text: index, follows, units: units[range].to_vec(), context, words });
            }
            start = end;
        }
        Ok(pieces)
    }
}

/// The pieces in runs of about `units`, for a large call to analyse one after another.
pub fn rounds(mut pieces: &[Piece], units: usize) -> impl Iterator<Item = &[Piece]> {
    std::iter::from_fn(move || {
        let mut filled = 0;
        let last = pieces.iter().position(|piece| {
            filled += piece.units.len();
            filled >= units
        });
        pieces.split_off(..last.map_or(pieces.len(), |last| last + 1)).filter(|round| !round.is_empty())
    })
}

/// A sentence of given words as its text, with a space only between Latin words and numbers, and as pieces.
pub fn join_words(index: usize, words: &[impl AsRef<str>], window: usize) -> Result<(String, Vec<Piece>)> {
    let is_alphanumeric = |c: char| is_letter(c) || is_digit(c);
    let (mut text, mut units, mut spans) = (String::new(), Vec::new(), Vec::new());
    for (number, word) in words.iter().map(AsRef::as_ref).enumerate() {
        if text.ends_with(is_alphanumeric) && word.starts_with(is_alphanumeric) {
            text.push(' ');
        }
        let (first, start) = (units.len(), text.len());
        units.extend(units_of_part(word, start));
        if units.len() == first {
            return Err(Error::BlankWord { sentence: index, word: number });
        }
        // The encoder reads only the start of a word longer than its window. The result has all of it.
        units.truncate(first + window);
        text.push_str(word);
        spans.push((first..units.len(), start..text.len()));
    }
    let size = |word: usize| spans[word].0.len();
    let cut = |body| sentences::pieces(body, window, size, |word| cut_quality(&units, spans[word].0.start));
    let marker = spans.binary_search_by_key(&marker_length(&units), |(units, _)| units.start).unwrap_or(0);
    let pieces = with_marker_apart(0..spans.len(), marker, cut).map(|(range, follows)| {
        let (first, end) = (spans[range.start].0.start, spans[range.end - 1].0.end);
        let given =
            spans[range.clone()].iter().map(|(units, bytes)| (units.start - first..units.end - first, bytes.clone()));
        let context = context(range.end == marker, &units[end..]);
        Piece { text: index, follows, units: units[first..end].to_vec(), context, words: Words::Given(given.collect()) }
    });
    let pieces = pieces.collect();
    Ok((text, pieces))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str, stopped: bool) -> Result<Vec<Piece>> {
        Part { text: 0, bytes: 0..text.len() }.pieces(&[text], true, 8, &Dictionary::default(), &stopped.into())
    }

    #[test]
    fn a_part_can_be_stopped() {
        assert!(matches!(pieces("好。", true), Err(Error::Interrupted)));
    }

    #[test]
    fn rounds_hold_every_piece_once() {
        let pieces = pieces(&"你好。".repeat(5), false).unwrap();
        let sizes = |units| rounds(&pieces, units).map(<[_]>::len).collect::<Vec<_>>();
        assert_eq!([sizes(1), sizes(6), sizes(15), sizes(99)], [vec![1; 5], vec![2, 2, 1], vec![5], vec![5]]);
        assert_eq!(rounds(&[], 6).count(), 0);
    }
}
