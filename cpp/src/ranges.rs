//! The calls that only say where to slice the caller's text.

use std::ptr;

use nltp_core::SplitOptions;

use crate::arguments::{Out, Str, cleared, required};
use crate::model::Model;
use crate::status::{Outcome, Status, free, guarded};

/// `nltp_ranges`.
#[repr(C)]
struct Ranges {
    items: *mut [usize; 2],
    count: usize,
}

const EMPTY: Ranges = Ranges { items: ptr::null_mut(), count: 0 };

/// `nltp_split_options`.
#[repr(C)]
struct RawSplitOptions {
    max_length: usize,
    hard_wrapped: bool,
}

unsafe fn slice_up(text: Str, out: Out<Ranges>, work: impl FnOnce(&str) -> Outcome<Box<[[usize; 2]]>>) -> Status {
    guarded(|| {
        let out = cleared(out, EMPTY, "ranges")?;
        // SAFETY: the caller's contract.
        let ranges = work(unsafe { text.read(|| "the text".into()) }?)?;
        *out = Ranges { count: ranges.len(), items: Box::into_raw(ranges).cast() };
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_sentences(text: Str, raw: Option<&RawSplitOptions>, out: Out<Ranges>) -> Status {
    let options = raw.map_or_else(SplitOptions::default, |&RawSplitOptions { max_length, hard_wrapped }| {
        SplitOptions { max_length: (max_length > 0).then_some(max_length), hard_wrapped, ..SplitOptions::default() }
    });
    let split = |text: &str| Ok(nltp_core::sentences(text, &options)?.iter().map(|at| [at.start, at.end]).collect());
    // SAFETY: the caller's contract.
    unsafe { slice_up(text, out, split) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_cut(model: Option<&Model>, text: Str, out: Out<Ranges>) -> Status {
    let cut = |text: &str| {
        let range = |word: &str| [0, word.len()].map(|offset| word.as_ptr().addr() - text.as_ptr().addr() + offset);
        Ok(required(model, "ltp")?.ltp.cut(text)?.into_iter().map(range).collect())
    };
    // SAFETY: the caller's contract.
    unsafe { slice_up(text, out, cut) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_ranges_free(ranges: Option<&mut Ranges>) {
    if let Some(ranges) = ranges.filter(|ranges| !ranges.items.is_null()) {
        // SAFETY: `slice_up` made these from a box.
        free(Some(unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(ranges.items, ranges.count)) }));
        *ranges = EMPTY;
    }
}
