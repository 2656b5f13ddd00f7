//! From texts to documents: pieces, then batches, then the encoder, then each head's scores and decoder.

mod assembly;
mod batch;
mod layers;
mod names;
mod pieces;

pub use assembly::Assembly;
pub use batch::{Batch, batches, halving};
pub use layers::analyze;
pub use pieces::{JOB_BYTES, Part, Piece, jobs, join_words, rounds};
