//! Runs TorchScript. libtorch and a small C++ shim are opened at run time, so nothing links against them.

#![deny(missing_docs)]

mod compile;
mod exit;
mod locate;
mod runtime;
mod script;

pub use locate::look_for_libtorch_beside;
pub use runtime::{Runtime, has_nvidia_driver};
pub use script::{Script, Tensor};

/// Why libtorch could not do something.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// libtorch or the shim could not be found or opened.
    #[error("{0}")]
    Unavailable(String),
    /// A device ran out of memory.
    #[error("{0}")]
    OutOfMemory(String),
    /// libtorch raised an exception.
    #[error("{0}")]
    Raised(String),
}
