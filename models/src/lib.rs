//! The shipped models' files. A program carries only those that it uses.

#![no_std]

/// The default model's manifest.
pub static SMALL_MANIFEST: &str = include_str!("../small/manifest.json");
/// The default model's TorchScript file.
pub static SMALL_NETWORK: &[u8] = include_bytes!("../small/network.pt");
/// The LoRA weights and heads from which `base` is built.
pub static BASE_ADAPTER: &[u8] = include_bytes!("../base/adapter.safetensors");
