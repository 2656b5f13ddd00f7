//! What training shares with inference, so that the two cannot drift apart.

use std::path::Path;

pub use nltp_engine::{Element, Matrix, Tensor};

use crate::model::files::damaged_network;
pub use crate::model::files::{ModelFiles, sealed_manifest};
pub use crate::model::manifest::{MANIFEST_FILE, NETWORK_FILE};
pub use crate::model::native::Native;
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

/// Every tensor of an exported model, by its path.
pub fn tensors(model: &Path) -> crate::Result<Vec<(String, Tensor)>> {
    let files = ModelFiles::read(model)?;
    let read = || {
        let archive = nltp_engine::Archive::open(&files.network)?;
        archive.tensors().map(|found| found.map(|(path, tensor)| (path.to_owned(), tensor))).collect::<Result<_, _>>()
    };
    read().map_err(|cause| damaged_network(model, &cause))
}
