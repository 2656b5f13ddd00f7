//! The shipped models' files. A program carries only those that it uses.

#![no_std]

/// A model that is inside every package.
pub struct Files {
    /// What users call it.
    pub name: &'static str,
    /// Its manifest.
    pub manifest: &'static str,
    /// Its TorchScript file.
    pub network: &'static [u8],
}

macro_rules! files {
    ($name:literal) => {
        Files {
            name: $name,
            manifest: include_str!(concat!("../", $name, "/manifest.json")),
            network: include_bytes!(concat!("../", $name, "/network.pt")),
        }
    };
}

/// The models that need no folder.
pub static BUILT_IN: &[Files] = &[files!("small"), files!("fast")];
/// The LoRA weights and heads from which `base` is built.
pub static BASE_ADAPTER: &[u8] = include_bytes!("../base/adapter.safetensors");
