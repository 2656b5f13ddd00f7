//! The user's dictionary.

use std::ffi::c_char;

use nltp_core::{Effect, Entry, Text};

use crate::arguments::{Out, Str, array, optional_path, required};
use crate::model::Model;
use crate::status::{Failure, Outcome, Status, guarded};

/// `nltp_entry`.
#[repr(C)]
struct RawEntry {
    word: Str,
    pos: Str,
    entity: Str,
}

impl RawEntry {
    unsafe fn read(&self, index: usize) -> Outcome<Entry> {
        let name = |field: &'static str| move || format!("the {field} of entry {index}");
        // SAFETY: the caller's contract.
        unsafe {
            Ok(Entry {
                word: self.word.read(name("word"))?.into(),
                pos: self.pos.read_optional(name("pos"))?.map(Text::from),
                entity: self.entity.read_optional(name("entity"))?.map(Text::from),
            })
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_add_words(model: Option<&Model>, entries: *const RawEntry, count: usize) -> Status {
    // SAFETY: the same contract.
    unsafe { nltp_add_entries(model, entries, count, Effect::Prefer as u32) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_add_entries(
    model: Option<&Model>,
    entries: *const RawEntry,
    count: usize,
    effect: u32,
) -> Status {
    guarded(|| {
        let Some(&effect) = Effect::ALL.get(effect as usize) else {
            return Err(Failure::invalid(format!("effect is {effect}, not one of NLTP_PREFER to NLTP_FORBID")));
        };
        // SAFETY: the caller's contract.
        let entries: Outcome<Vec<_>> = unsafe {
            let raw = array(entries, count, || "entries".into())?;
            raw.iter().enumerate().map(|(index, entry)| Ok(entry.read(index)?.with_effect(effect))).collect()
        };
        Ok(required(model, "ltp")?.ltp.add_words(entries?)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_init_dict(model: Option<&Model>, path: *const c_char) -> Status {
    guarded(|| {
        // SAFETY: the caller's contract.
        let path = required(unsafe { optional_path(path, "path") }?, "path")?;
        Ok(required(model, "ltp")?.ltp.init_dict(path)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_remove_word(model: Option<&Model>, word: Str, out: Out<bool>) -> Status {
    guarded(|| {
        let out = out.map(|out| out.write(false));
        // SAFETY: the caller's contract.
        let removed = required(model, "ltp")?.ltp.remove_word(unsafe { word.read(|| "the word".into()) }?);
        if let Some(out) = out {
            *out = removed;
        }
        Ok(())
    })
}
