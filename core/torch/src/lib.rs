//! Runs TorchScript. libtorch and a small C++ shim are opened at run time, so nothing links against them.

#![deny(missing_docs)]

mod exit;
mod fork;
mod locate;
mod runtime;
mod script;

pub use fork::hold_off_fork;
pub use runtime::{Runtime, cache_folder, look_for_libtorch_beside};
pub use script::{Floats, Script, Tensor};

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
