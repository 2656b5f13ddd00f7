//! Runs an exported network on a CPU. It reads the tensors of a TorchScript file and ignores the script's code, so
//! this crate and `nltp.train.network` define the same arithmetic, and tests hold them together.
//!
//! Sentences lie end to end as rows. No row's result depends on another sentence.

#![deny(missing_docs)]

mod archive;
mod attention;
mod cpu;
mod dense;
mod encoder;
mod heads;
mod math;
mod matrix;
mod product;
mod table;

pub use archive::{Archive, Element, Source, Tensor};
pub use cpu::Cpu;
pub use encoder::{Encoder, EncoderKind, Limits};
pub use heads::{Head, HeadKind};
pub use matrix::Matrix;

/// Why a file cannot be run.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Damaged(String);

type Result<T> = std::result::Result<T, Damaged>;

/// How the linear layers of a quantised network are run. Those of an unquantised one are always floats.
#[derive(Clone, Copy, Debug)]
pub struct Arithmetic {
    /// The instructions to use.
    pub cpu: Cpu,
    /// Whether to turn int8 weights back into floats.
    pub in_floats: bool,
}

macro_rules! damaged {
    ($($message:tt)*) => { $crate::Damaged(format!($($message)*)) };
}
pub(crate) use damaged;
