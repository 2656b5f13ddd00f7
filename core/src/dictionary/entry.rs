//! Entries, as callers give them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::characters::{is_blank, narrow};
use crate::text::units::{runs, units};
use crate::{Error, Result, Text};

/// The most characters in an entry.
pub const LONGEST_ENTRY: usize = 128;

/// A dictionary entry. It matches text of either width, and any white space within a line where it has a space.
///
/// Programs may name every field, so it gets no more: further settings are [`FullEntry`]'s.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// What comes out as one word.
    pub word: Text,
    /// Its tag, in place of the model's.
    pub pos: Option<Text>,
    /// Makes it an entity with this label.
    pub entity: Option<Text>,
}

impl From<&str> for Entry {
    fn from(word: &str) -> Self {
        Self { word: word.into(), ..Self::default() }
    }
}

impl Entry {
    /// This entry with another effect than [`Effect::Prefer`]: `Entry::from("国企").with_effect(Effect::Force)`.
    pub fn with_effect(self, effect: Effect) -> FullEntry {
        FullEntry { word: self.word, pos: self.pos, entity: self.entity, effect }
    }
}

/// What an entry does where its text appears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effect {
    /// It is one word, unless that would cut a word that the model is sure of. It leaves a longer name whole.
    #[default]
    Prefer,
    /// It is one word, whatever the model says.
    Force,
    /// It is written with spaces, as `中 将`, matches the text without them, and is cut there.
    Split,
    /// It is never one word.
    Forbid,
}

impl Effect {
    /// Every effect, in the order of the bindings' constants.
    pub const ALL: &[Self] = &[Self::Prefer, Self::Force, Self::Split, Self::Forbid];

    /// The effect's name in every language, and in files.
    pub fn name(self) -> &'static str {
        ["prefer", "force", "split", "forbid"][self as usize]
    }

    pub(crate) fn makes_a_word(self) -> bool {
        matches!(self, Self::Prefer | Self::Force)
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Effect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|effect| effect.name() == name).ok_or_else(|| Error::InvalidOption {
            name: "an entry's effect",
            allowed: "prefer, force, split or forbid".into(),
            value: format!("{name:?}"),
        })
    }
}

/// An [`Entry`] with all of its settings, as [`Entry::with_effect`] makes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FullEntry {
    /// The text that it is about.
    pub word: Text,
    /// Its tag, in place of the model's.
    pub pos: Option<Text>,
    /// Makes it an entity with this label.
    pub entity: Option<Text>,
    /// What it does.
    #[serde(default)]
    pub effect: Effect,
}

impl<T: Into<Entry>> From<T> for FullEntry {
    fn from(entry: T) -> Self {
        entry.into().with_effect(Effect::default())
    }
}

/// The characters by which a word is looked up.
pub(super) fn key(word: &str) -> impl Iterator<Item = char> {
    runs(word).flat_map(|run| [' '].into_iter().chain(word[run].chars().map(narrow))).skip(1)
}

impl FullEntry {
    /// What is wrong with the entry, if anything.
    fn fault(&self) -> Option<String> {
        let mut labels = [&self.pos, &self.entity].into_iter().flatten().peekable();
        match key(&self.word).take(LONGEST_ENTRY + 1).count() {
            0 => Some("is empty or only white space".into()),
            length if length > LONGEST_ENTRY => Some(format!("is longer than the limit of {LONGEST_ENTRY} characters")),
            _ if !self.effect.makes_a_word() && labels.peek().is_some() => {
                Some(format!("has a label, but the effect `{}` makes no word to give it to", self.effect))
            }
            _ if self.effect == Effect::Split => self.split_fault().map(String::from),
            _ => labels
                .find(|label| label.is_empty() || label.contains(|c| is_blank(c) || c == '|'))
                .map(|label| format!("has the label {label:?}, which is empty or holds white space or `|`")),
        }
    }

    fn split_fault(&self) -> Option<&'static str> {
        let parts: Vec<_> = runs(&self.word).map(|run| &self.word[run]).collect();
        let joined = parts.concat();
        let starts: Vec<_> = units(&joined).iter().map(|unit| unit.start()).collect();
        let mut cuts = (1..parts.len()).map(|count| parts[..count].iter().map(|part| part.len()).sum());
        if parts.len() < 2 {
            Some("is a split, which needs two parts or more")
        } else {
            cuts.any(|cut| !starts.contains(&cut)).then_some("would split a number, a Latin word or one character")
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let word = || self.word.chars().take(40).collect();
        self.fault().map_or(Ok(()), |cause| Err(Error::InvalidEntry { word: word(), cause }))
    }
}
