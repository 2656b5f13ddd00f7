//! Where sentences end, and where a sentence that is too long is best cut.

use std::ops::Range;

use super::characters::is_line_break;
use super::marks::{closer_of, is_closer};
use super::stops::Paragraph;
pub use super::stops::SplitOptions;
use super::units::{Kind, Unit};

/// The sentences of a text, as ranges of its units.
pub fn split(text: &str, units: &[Unit], options: &SplitOptions) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for end in 1..=units.len() {
        let last = &units[end - 1];
        if units.get(end).is_none_or(|next| !last.touches(next) && ends_paragraph(last.gap(next, text), options)) {
            let paragraph = Paragraph::new(text, &units[start..end], options);
            let offset = start;
            for stop in paragraph.sentence_ends() {
                sentences.push(start..offset + stop);
                start = offset + stop;
            }
        }
    }
    let Some(limit) = options.max_length else { return sentences };
    let size = |index: usize| {
        let from = if index == 0 { units[0].start() } else { units[index - 1].end() };
        text[from..units[index].end()].chars().count()
    };
    sentences.into_iter().flat_map(|range| pieces(range, limit, size, |at| cut_quality(units, at))).collect()
}

fn ends_paragraph(gap: &str, options: &SplitOptions) -> bool {
    gap.matches(is_line_break).count() - gap.matches("\r\n").count() > usize::from(options.hard_wrapped)
}

/// How good a cut just before the unit `at` is: higher after stronger punctuation.
pub fn cut_quality(units: &[Unit], at: usize) -> u8 {
    let (before, after) = (&units[at - 1], &units[at]);
    if after.kind == Kind::Punctuation && closer_of(after.first).is_none() {
        return 1;
    }
    let mark = if is_closer(before.first) && at > 1 { units[at - 2].first } else { before.first };
    match mark {
        '。' | '!' | '?' | '…' => 8,
        ';' => 7,
        ',' | ':' => 6,
        _ if before.end() < after.start() => 5,
        _ if before.kind == Kind::Punctuation && closer_of(before.first).is_none() => 4,
        // These seldom begin a longer word, so a word most likely ends after them.
        '的' | '了' | '们' | '們' => 3,
        _ => 2,
    }
}

/// Cuts `items` into pieces whose sizes sum to at most `limit`, each time at the best place that leaves a piece of at
/// least a quarter of that. An item larger than the limit is a piece of its own.
pub fn pieces(
    items: Range<usize>,
    limit: usize,
    size: impl Fn(usize) -> usize,
    quality: impl Fn(usize) -> u8,
) -> Vec<Range<usize>> {
    let (mut pieces, mut start) = (Vec::new(), items.start);
    while start < items.end {
        let (mut end, mut total) = (start + 1, size(start));
        while end < items.end && total + size(end) <= limit {
            total += size(end);
            end += 1;
        }
        if end < items.end {
            end = (start + (end - start).div_ceil(4)..=end).max_by_key(|&at| quality(at)).unwrap_or(end);
        }
        pieces.push(start..end);
        start = end;
    }
    pieces
}
