//! The encoders, which give a vector for each row.

mod bert;
mod convolutional;
mod local;

use bert::Bert;
use convolutional::Convolutional;
use local::Local;

use crate::{Archive, Arithmetic, Matrix, Result};

/// What the manifest says of the encoder.
#[derive(Clone, Copy, Debug)]
pub enum EncoderKind {
    /// `small`'s.
    Local,
    /// `fast`'s.
    Convolutional,
    /// BERT, RoBERTa or ELECTRA.
    Pretrained {
        /// Of layer normalisation. The script has it only in its code.
        epsilon: f32,
    },
}

/// The inputs that a network must have room for.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How many tokens there are.
    pub tokens: usize,
    /// How many shapes there are.
    pub shapes: usize,
    /// The most rows in a sentence.
    pub longest: usize,
}

enum Network {
    Local(Local),
    Convolutional(Convolutional),
    Bert(Bert),
}

/// A loaded encoder.
pub struct Encoder {
    network: Network,
    /// How many values a row of its output has.
    pub width: usize,
}

impl Encoder {
    /// Checks every shape, and packs the weights.
    pub fn load(archive: &Archive, kind: EncoderKind, limits: Limits, arithmetic: Arithmetic) -> Result<Self> {
        let module = archive.module("encoder");
        let width = module.count("width")?;
        let network = match kind {
            EncoderKind::Local => Network::Local(Local::load(&module, width, limits, arithmetic)?),
            EncoderKind::Convolutional => {
                Network::Convolutional(Convolutional::load(&module, width, limits, arithmetic)?)
            }
            EncoderKind::Pretrained { epsilon } => {
                Network::Bert(Bert::load(&module, width, epsilon, limits, arithmetic)?)
            }
        };
        module.check_all_read()?;
        Ok(Self { network, width })
    }

    /// For sentences of `lengths` rows, each of which starts and ends with a row of shape 0.
    pub fn encode(&self, tokens: &[i64], shapes: &[i64], lengths: &[usize]) -> Matrix {
        match &self.network {
            Network::Local(local) => local.encode(tokens, shapes, lengths),
            Network::Convolutional(convolutional) => convolutional.encode(tokens, shapes),
            Network::Bert(bert) => bert.encode(tokens, lengths),
        }
    }
}

/// A boundary row is its own neighbour, which keeps sentences apart.
#[inline(always)]
fn neighbours(shapes: &[i64], row: usize) -> [usize; 2] {
    if shapes[row] == 0 { [row, row] } else { [row - 1, row + 1] }
}
