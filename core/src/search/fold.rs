//! Terms: text with its case, width and script folded.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::Text;
use crate::text::characters::{is_blank, is_common_han, narrow};

/// The most characters in a term. Search engines refuse very long ones, so the rest is dropped.
pub const LONGEST_TERM: usize = 255;

const TABLED: Range<usize> = 0x3400..0xa000;

/// The simplified form of each of `TABLED`, or 0. The file has a pair of three-byte characters on each line.
static SIMPLIFIED: [u16; TABLED.end - TABLED.start] = {
    const fn decode(lead: u8, middle: u8, last: u8) -> u16 {
        (lead as u16 & 0xf) << 12 | (middle as u16 & 0x3f) << 6 | last as u16 & 0x3f
    }
    let mut table = [0; _];
    let mut pairs: &[u8] = include_bytes!("../../assets/search/simplified.txt");
    while let &[a, b, c, x, y, z, b'\n', ref rest @ ..] = pairs {
        table[decode(a, b, c) as usize - TABLED.start] = decode(x, y, z);
        pairs = rest;
    }
    assert!(pairs.is_empty());
    table
};

#[inline]
fn simplified(c: char) -> char {
    match SIMPLIFIED.get((c as usize).wrapping_sub(TABLED.start)) {
        None | Some(0) => c,
        Some(&code) => char::from_u32(code.into()).unwrap_or(c),
    }
}

/// Whether a text is plainly its own term, as most words are.
#[inline]
pub fn is_folded(text: &str) -> bool {
    let is_kept = |c: char| if is_common_han(c) { simplified(c) == c } else { matches!(c, 'a'..='z' | '0'..='9') };
    text.len() <= LONGEST_TERM && text.chars().all(is_kept)
}

/// The term under which a text is indexed: in lower case, NFKC and simplified characters, with single spaces.
pub fn term_of(text: &str) -> Text {
    if is_folded(text) {
        return text.into();
    } else if text.chars().all(|c| is_common_han(c) || c.is_ascii_graphic()) {
        return text.chars().take(LONGEST_TERM).map(|c| simplified(c).to_ascii_lowercase()).collect();
    }
    let is_selector = |c: char| matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    let spaced = text.trim_matches(is_blank).split_whitespace().flat_map(|run| [' '].into_iter().chain(run.chars()));
    let usual = spaced.skip(1).filter(|&c| !is_selector(c)).map(narrow).nfkc();
    // A Greek word in capitals does not show which of its sigmas is final.
    let lower = usual.flat_map(char::to_lowercase).map(|c| if c == 'ς' { 'σ' } else { c });
    lower.map(simplified).take(LONGEST_TERM).collect()
}
