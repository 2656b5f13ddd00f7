//! What nltp needs of the process that it runs in.

#![deny(missing_docs)]

mod fork;

use std::env;
use std::path::PathBuf;

pub use fork::{hold_off_fork, is_fork_held_off};

/// Where nltp keeps files that it can make again: `$NLTP_CACHE`, or `nltp` in the user's cache folder.
pub fn cache_folder() -> Option<PathBuf> {
    env::var_os("NLTP_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("nltp")))
}
