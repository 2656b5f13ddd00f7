//! C's pointers as checked Rust values.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::{ptr, slice};

use crate::status::{Failure, Outcome};

/// Where a function puts a result. The caller need not have initialised it.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// Sets a result to `empty`, which is what the caller finds there after a failure.
pub fn cleared<'a, T>(out: Out<'a, T>, empty: T, name: &str) -> Outcome<&'a mut T> {
    Ok(required(out, name)?.write(empty))
}

pub fn required<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Failure::null(name))
}

/// `nltp_string`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Str {
    data: *const u8,
    size: usize,
}

impl Str {
    pub const ABSENT: Self = Self { data: ptr::null(), size: 0 };

    /// An empty Rust string's pointer dangles, and C may read through this one.
    pub fn of(text: &str) -> Self {
        Self { data: if text.is_empty() { c"".as_ptr().cast() } else { text.as_ptr() }, size: text.len() }
    }

    pub unsafe fn read<'a>(self, name: impl Fn() -> String) -> Outcome<&'a str> {
        // SAFETY: the caller's contract.
        utf8(unsafe { array(self.data, self.size, &name) }?, name)
    }

    pub unsafe fn read_optional<'a>(self, name: impl Fn() -> String) -> Outcome<Option<&'a str>> {
        // SAFETY: the caller's contract.
        (!self.data.is_null()).then(|| unsafe { self.read(name) }).transpose()
    }
}

/// `nltp_words`.
#[repr(C)]
pub struct Words {
    words: *const Str,
    count: usize,
}

fn utf8(bytes: &[u8], name: impl Fn() -> String) -> Outcome<&str> {
    str::from_utf8(bytes)
        .map_err(|error| Failure::invalid(format!("{} is not UTF-8 at byte {}", name(), error.valid_up_to())))
}

/// Refuses null, and the sizes that a negative number or `npos` turns into.
pub fn check_array<T>(data: *const T, count: usize, name: impl Fn() -> String) -> Outcome<()> {
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::invalid(format!("{} has the impossible size {count}", name())));
    }
    if data.is_null() && count > 0 { Err(Failure::null(&name())) } else { Ok(()) }
}

pub unsafe fn array<'a, T>(data: *const T, count: usize, name: impl Fn() -> String) -> Outcome<&'a [T]> {
    check_array(data, count, name)?;
    // SAFETY: not null, and the rest is the caller's contract.
    Ok(if count == 0 { &[] } else { unsafe { slice::from_raw_parts(data, count) } })
}

pub unsafe fn texts<'a>(texts: *const Str, count: usize) -> Outcome<Vec<&'a str>> {
    // SAFETY: the caller's contract.
    unsafe {
        let texts = array(texts, count, || "texts".into())?.iter().enumerate();
        texts.map(|(index, text)| text.read(|| format!("text {index}"))).collect()
    }
}

pub unsafe fn word_lists<'a>(sentences: *const Words, count: usize) -> Outcome<Vec<Vec<&'a str>>> {
    // SAFETY: the caller's contract.
    unsafe {
        let read = |(index, sentence): (usize, &Words)| {
            let words = array(sentence.words, sentence.count, || format!("sentence {index}"))?.iter().enumerate();
            words.map(|(at, word)| word.read(|| format!("word {at} of sentence {index}"))).collect()
        };
        array(sentences, count, || "sentences".into())?.iter().enumerate().map(read).collect()
    }
}

pub unsafe fn optional_name<'a>(text: *const c_char, name: &str) -> Outcome<Option<&'a str>> {
    // SAFETY: not null, and the rest is the caller's contract.
    (!text.is_null()).then(|| utf8(unsafe { CStr::from_ptr(text) }.to_bytes(), || name.into())).transpose()
}

/// Any bytes on Unix, and UTF-8 elsewhere.
pub unsafe fn optional_path(path: *const c_char, name: &str) -> Outcome<Option<PathBuf>> {
    #[cfg(unix)]
    if !path.is_null() {
        use std::os::unix::ffi::OsStrExt;
        // SAFETY: not null, and the rest is the caller's contract.
        return Ok(Some(std::ffi::OsStr::from_bytes(unsafe { CStr::from_ptr(path) }.to_bytes()).into()));
    }
    // SAFETY: the caller's contract.
    Ok(unsafe { optional_name(path, name) }?.map(PathBuf::from))
}
