//! A model: its folder, its manifest, and the network that one of two engines runs.

pub(crate) mod files;
pub(crate) mod head;
mod libtorch;
pub(crate) mod location;
pub(crate) mod manifest;
pub(crate) mod native;
pub(crate) mod network;
pub(crate) mod scheme;
pub(crate) mod selection;
mod settings;
#[cfg(test)]
mod tests;
pub(crate) mod vocabulary;
