//! Words as Python strings. A few thousand words make up most of any text, and finding a string again takes a fraction
//! of the time to make and free one.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use pyo3::prelude::*;
use pyo3::types::PyString;

const SLOT_BITS: u32 = 15;
const KEY_BYTES: usize = 16;

type Slots = Vec<Option<(u128, Py<PyString>)>>;

/// The latest short word with each hash. A thread that finds another using them does without.
pub struct Strings(Option<MutexGuard<'static, Slots>>);

impl Strings {
    pub fn lock() -> Self {
        static SLOTS: Mutex<Slots> = Mutex::new(Vec::new());
        let mut slots = SLOTS.try_lock().ok();
        slots.iter_mut().for_each(|slots| slots.resize_with(1 << SLOT_BITS, || None));
        Self(slots)
    }

    #[inline]
    pub fn word<'py>(&mut self, py: Python<'py>, text: &str, word: Range<usize>) -> Bound<'py, PyString> {
        let (Some(slots), Some(key)) = (&mut self.0, key(text, &word)) else { return PyString::new(py, &text[word]) };
        let hash = (key as u64 ^ ((key >> 64) as u64).rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        match &mut slots[(hash >> (u64::BITS - SLOT_BITS)) as usize] {
            Some((known, string)) if *known == key => string.bind(py).clone(),
            slot => {
                let string = PyString::new(py, &text[word]);
                slot.replace((key, string.clone().unbind())).into_iter().for_each(|(_, old)| old.drop_ref(py));
                string
            }
        }
    }
}

/// A short word's bytes, under a bit that marks their end.
#[inline]
fn key(text: &str, word: &Range<usize>) -> Option<u128> {
    let end = 1_u128.checked_shl(8 * word.len().min(KEY_BYTES) as u32)?;
    let rest = &text.as_bytes()[word.start..];
    let bytes = rest.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|at| *rest.get(at).unwrap_or(&0)));
    Some(u128::from_le_bytes(bytes) & (end - 1) | end)
}
