//! Reads a model's two files and proves them whole before libtorch sees them.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::manifest::Manifest;
use crate::{Error, Result};

/// The newest model format that this version reads, and the one that it writes.
pub const FORMAT: u64 = 1;
/// The manifest's name in a model folder.
pub const MANIFEST_FILE: &str = "manifest.json";
/// The TorchScript file's name in a model folder.
pub const NETWORK_FILE: &str = "network.pt";

/// A model's files, checked against their checksum.
pub struct ModelFiles {
    /// The manifest, less its format and checksum.
    pub fields: Map<String, Value>,
    /// The TorchScript file.
    pub network: Cow<'static, [u8]>,
}

impl ModelFiles {
    /// Reads `small` or a folder.
    pub fn read(model: &Path) -> Result<Self> {
        if model.as_os_str() == "small" {
            let fields = parse(nltp_models::SMALL_MANIFEST.as_bytes(), model)?.0;
            return Ok(Self { fields, network: nltp_models::SMALL_NETWORK.into() });
        }
        if !model.join(MANIFEST_FILE).exists() && !model.join(NETWORK_FILE).exists() {
            return Err(Error::ModelNotFound { path: model.into() });
        }
        let read = |name: &str| match model.join(name) {
            path if path.is_file() => fs::read(&path).map_err(|source| Error::Io { path, source }),
            _ => Err(damaged(model, format!("{name} is missing"))),
        };
        let (fields, expected) = parse(&read(MANIFEST_FILE)?, model)?;
        let network = read(NETWORK_FILE)?;
        if expected != Some(checksum(&fields, &network).into()) {
            return Err(damaged(model, format!("{MANIFEST_FILE} and {NETWORK_FILE} do not match their checksum")));
        }
        Ok(Self { fields, network: network.into() })
    }

    /// The text of the manifest that goes with these files, with its format and checksum.
    pub fn sealed_manifest(&self) -> String {
        let mut fields = self.fields.clone();
        fields.insert("checksum".into(), checksum(&self.fields, &self.network).into());
        fields.insert("format".into(), FORMAT.into());
        format!("{}\n", Value::Object(fields))
    }

    pub(crate) fn manifest(&self, model: &Path) -> Result<Manifest> {
        Manifest::from_fields(&self.fields).map_err(|cause| damaged(model, format!("{MANIFEST_FILE}: {cause}")))
    }
}

pub(crate) fn damaged(model: &Path, cause: String) -> Error {
    Error::DamagedModel { path: model.into(), cause }
}

/// The manifest's fields, and its checksum.
pub(crate) fn parse(bytes: &[u8], model: &Path) -> Result<(Map<String, Value>, Option<Value>)> {
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut fields: Map<String, Value> =
        serde_json::from_slice(json).map_err(|error| damaged(model, format!("{MANIFEST_FILE}: {error}")))?;
    match fields.remove("format").as_ref().and_then(Value::as_u64) {
        Some(FORMAT) => {
            let checksum = fields.remove("checksum");
            Ok((fields, checksum))
        }
        Some(found) if found > FORMAT => Err(Error::NewerModel { path: model.into(), found, supported: FORMAT }),
        _ => Err(damaged(model, format!("{MANIFEST_FILE} has no format version"))),
    }
}

/// Covers the manifest's content but not its spelling, so that other line ends or indentation do no harm.
fn checksum(fields: &Map<String, Value>, network: &[u8]) -> String {
    let mut content = Value::Object(fields.clone());
    // A program that turns on serde_json's `preserve_order` must get the same sum.
    content.sort_all_objects();
    let sum = Sha256::new().chain_update(content.to_string()).chain_update(network).finalize();
    format!("sha256:{}", base16ct::lower::encode_string(&sum))
}
