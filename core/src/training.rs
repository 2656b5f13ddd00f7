//! What training shares with inference, so that the two cannot drift apart.

pub use crate::model::files::{MANIFEST_FILE, ModelFiles, NETWORK_FILE};
pub use crate::model::network::precision;
pub use crate::model::vocabulary::{SHAPES, Vocabulary};
use crate::text::offsets::{OffsetUnit, Offsets};
use crate::text::units::units;

/// The encoder's input for one sentence.
#[derive(Debug)]
pub struct Features {
    /// A token per unit, between the start and end tokens.
    pub tokens: Vec<i64>,
    /// A shape per token.
    pub shapes: Vec<i64>,
    /// Where each unit starts, in code points.
    pub starts: Vec<usize>,
}

/// Text in the width and case that a vocabulary's tokens have.
pub fn fold(text: &str) -> String {
    crate::model::vocabulary::folded(text.chars()).collect()
}

/// What the encoder is given for `text`.
pub fn features(vocabulary: &Vocabulary, text: &str) -> Features {
    let units = units(text);
    let (mut tokens, mut shapes) = (Vec::new(), Vec::new());
    vocabulary.push_rows(units.iter(), text, &mut tokens, &mut shapes);
    let offsets = Offsets::new(text, OffsetUnit::CodePoint);
    Features { tokens, shapes, starts: units.iter().map(|unit| offsets.get(text, unit.start())).collect() }
}
