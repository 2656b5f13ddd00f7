//! What the encoder is told of a unit: a token and a shape.

use std::collections::BTreeMap;

use compact_str::CompactString;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::text::characters::{COMMON_HAN, is_digit, narrow};
use crate::text::units::{Kind, Unit};

/// The shape of the rows that frame a sentence or fill a batch.
const BOUNDARY_SHAPE: i64 = 0;
/// One more than the largest shape.
pub const SHAPES: usize = 16;
const LONGEST_TOKEN: usize = 16;

#[derive(Deserialize)]
struct Listing {
    tokens: Vec<CompactString>,
    /// Other spellings of tokens, such as traditional characters.
    aliases: BTreeMap<CompactString, CompactString>,
}

/// Maps units to the rows of a model's embedding table.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Listing")]
pub struct Vocabulary {
    ids: FxHashMap<CompactString, u32>,
    /// The id of each of `COMMON_HAN`, which saves hashing nearly every unit.
    common_han: Box<[u32]>,
    /// How many tokens there are.
    pub(crate) size: usize,
    start: i64,
    end: i64,
    unknown: i64,
}

impl TryFrom<Listing> for Vocabulary {
    type Error = String;

    fn try_from(listing: Listing) -> Result<Self, String> {
        let size = listing.tokens.len();
        let mut ids: FxHashMap<_, _> = listing.tokens.into_iter().zip(0..).collect();
        let id = |ids: &FxHashMap<CompactString, u32>, token: &str| {
            ids.get(token).copied().ok_or_else(|| format!("the vocabulary lacks the token {token:?}"))
        };
        for (alias, token) in listing.aliases {
            ids.insert(alias, id(&ids, &token)?);
        }
        let special = |token| id(&ids, token).map(i64::from);
        let (start, end, unknown) = (special("[CLS]")?, special("[SEP]")?, id(&ids, "[UNK]")?);
        let common_han =
            COMMON_HAN.map(|c| ids.get(&*c.encode_utf8(&mut [0; 4])).copied().unwrap_or(unknown)).collect();
        Ok(Self { size, start, end, unknown: unknown.into(), common_han, ids })
    }
}

impl Vocabulary {
    /// Appends a sentence's rows: the start token, which stands for the root, a row per unit, and the end token.
    pub(crate) fn push_rows<'a>(
        &self,
        units: impl Iterator<Item = &'a Unit> + Clone,
        text: &str,
        tokens: &mut Vec<i64>,
        shapes: &mut Vec<i64>,
    ) {
        tokens.push(self.start);
        tokens.extend(units.clone().map(|unit| self.token(unit, text)));
        tokens.push(self.end);
        shapes.push(BOUNDARY_SHAPE);
        shapes.extend(units.map(|unit| shape(unit, text)));
        shapes.push(BOUNDARY_SHAPE);
    }

    /// The longest token that the unit starts with, ignoring width and case.
    fn token(&self, unit: &Unit, text: &str) -> i64 {
        if unit.kind == Kind::Han && COMMON_HAN.contains(&unit.first) {
            return self.common_han[unit.first as usize - *COMMON_HAN.start() as usize].into();
        }
        let mut prefix: CompactString = match spelling(unit, text) {
            "" => folded([unit.first].into_iter()).collect(),
            spelling => folded(spelling.chars().take(LONGEST_TOKEN)).collect(),
        };
        loop {
            if let Some(&id) = self.ids.get(&prefix) {
                return id.into();
            }
            if prefix.pop().is_none() {
                return self.unknown;
            }
        }
    }
}

/// What the encoder reads of a unit's text: a number from its first digit. Empty if it reads `first` instead.
fn spelling<'a>(unit: &Unit, text: &'a str) -> &'a str {
    match unit.kind {
        Kind::Han | Kind::Markup | Kind::Symbol => "",
        Kind::Number => unit.text(text).trim_start_matches(|c| !is_digit(c)),
        Kind::Word => unit.text(text).trim_start_matches(|c: char| !c.is_alphanumeric()),
        Kind::Link | Kind::Emoji | Kind::Punctuation => unit.text(text),
    }
}

pub(crate) fn folded(characters: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    characters.map(narrow).flat_map(char::to_lowercase)
}

/// What a token loses of a unit: its class, its letter case and a number's form.
fn shape(unit: &Unit, text: &str) -> i64 {
    let written = spelling(unit, text);
    match unit.kind {
        Kind::Han => 1,
        Kind::Punctuation | Kind::Markup => 2,
        Kind::Symbol | Kind::Emoji => 3,
        Kind::Link => 4,
        Kind::Word if written.contains(is_digit) => 5,
        Kind::Word if !written.starts_with(char::is_uppercase) => 4,
        Kind::Word if written.contains(char::is_lowercase) => 6,
        Kind::Word => 7,
        Kind::Number if written.ends_with(['%', '％', '‰']) => 8,
        Kind::Number if written.contains([':', '：', '-', '/']) => 9,
        Kind::Number if written.contains(['.', '．', ',', '，']) => 10,
        // An amount in financial numerals.
        Kind::Number if written.is_empty() => 15,
        Kind::Number => 10 + written.chars().take(5).count() as i64,
    }
}
