//! A model: its folder, its manifest, and the network that libtorch runs.

pub(crate) mod files;
pub(crate) mod manifest;
pub(crate) mod network;
pub(crate) mod scheme;
#[cfg(test)]
mod tests;
pub(crate) mod vocabulary;
