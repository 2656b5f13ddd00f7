//! Text before any model sees it: characters, units and sentences.

pub(crate) mod characters;
mod clusters;
mod links;
pub(crate) mod lists;
mod marks;
mod markup;
mod numbers;
pub(crate) mod offsets;
pub(crate) mod sentences;
mod stops;
pub(crate) mod units;
mod words;

use std::ops::Range;

use crate::{Error, Result, SplitOptions};

/// The most bytes of UTF-8 in one text: 128 MiB.
pub const LONGEST_TEXT: usize = 128 << 20;

pub(crate) fn check_length(index: usize, bytes: usize) -> Result<()> {
    if bytes > LONGEST_TEXT { Err(Error::TextTooLong { index, bytes, limit: LONGEST_TEXT }) } else { Ok(()) }
}

/// Why a call would refuse `text`, if it would. With this a reader can blame one row, and not the batch that holds it.
pub fn length_fault(text: &str) -> Option<String> {
    let fault = |_| format!("the text is over the limit of {} MiB: cut it into parts", LONGEST_TEXT >> 20);
    check_length(0, text.len()).err().map(fault)
}

/// The byte ranges of a text's sentences, without the white space around them. Needs no model.
pub fn sentences(text: &str, options: &SplitOptions) -> Result<Vec<Range<usize>>> {
    check_length(0, text.len())?;
    if options.max_length == Some(0) {
        return Err(Error::InvalidOption { name: "max_length", allowed: "at least 1".into(), value: "0".into() });
    }
    let units = units::units(text);
    let ranges = sentences::split(text, &units, options);
    Ok(ranges.into_iter().map(|range| units[range.start].start()..units[range.end - 1].end()).collect())
}

#[cfg(test)]
mod tests;
