//! A text to analyse, and what is passed with it.

use crate::{Now, Result};

/// What a batch or a stream is made of: any string, or a [`Dated`] one.
pub trait Input {
    /// The text.
    fn text(&self) -> &str;

    /// When it was written, if that is known.
    fn now(&self) -> Option<Now> {
        None
    }
}

impl<T: AsRef<str>> Input for T {
    fn text(&self) -> &str {
        self.as_ref()
    }
}

/// A text with the time at which it was written, which gives `昨天` its value in the scheme `detailed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dated<T> {
    text: T,
    now: Option<Now>,
}

impl<T> Dated<T> {
    /// `now` is a [`Now`], or `None` for a text of unknown date.
    pub fn new(text: T, now: impl Into<Option<Now>>) -> Self {
        Self { text, now: now.into() }
    }

    /// The same with `now` in writing. A blank one is unknown.
    pub fn parse(text: T, now: &str) -> Result<Self> {
        Ok(Self { text, now: (!now.trim().is_empty()).then(|| now.parse()).transpose()? })
    }
}

impl<T: AsRef<str>> Input for Dated<T> {
    fn text(&self) -> &str {
        self.text.as_ref()
    }

    fn now(&self) -> Option<Now> {
        self.now
    }
}
