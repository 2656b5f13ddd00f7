//! Reads a model's two files, and proves them whole before an engine sees them.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use nltp_engine::Source;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::location::{built_in, is_model_folder};
use super::manifest::{MANIFEST_FILE, Manifest, NETWORK_FILE};
use crate::{Error, Result};

/// The newest model format that this version reads, and the one that it writes.
pub const FORMAT: u64 = 1;
/// The newest revision of the networks' arithmetic. The native engine ignores a script's code, so it must be told.
const ARCHITECTURE: u64 = 1;

/// A model's files, checked against their checksum.
pub struct ModelFiles {
    /// The manifest, less its format and checksum.
    pub fields: Map<String, Value>,
    /// The TorchScript file.
    pub network: Source,
    /// Of both files, as the manifest states it.
    pub checksum: Option<Value>,
}

impl ModelFiles {
    /// Reads a built-in model or a folder.
    pub fn read(model: &Path) -> Result<Self> {
        if let Some(files) = built_in(model)? {
            let (fields, checksum) = parse(files.manifest.as_bytes(), model)?;
            return Ok(Self { fields, network: Source::Embedded(files.network), checksum });
        }
        if !is_model_folder(model) {
            return Err(Error::ModelNotFound { path: model.into() });
        }
        let [manifest, network] = [MANIFEST_FILE, NETWORK_FILE].map(|name| match model.join(name) {
            path if path.is_file() => Ok(path),
            _ => Err(damaged(model, format!("{name} is missing"))),
        });
        let (manifest, path) = (manifest?, network?);
        let manifest = fs::read(&manifest).map_err(|source| Error::Io { path: manifest, source })?;
        let (fields, expected) = parse(&manifest, model)?;
        let opened = File::open(&path).and_then(|file| Ok((checksum(&fields, &file)?, Source::File(file))));
        let (found, network) = opened.map_err(|source| Error::Io { path, source })?;
        if expected != Some(found.into()) {
            return Err(damaged(model, format!("{MANIFEST_FILE} and {NETWORK_FILE} do not match their checksum")));
        }
        Ok(Self { fields, network, checksum: expected })
    }

    pub(crate) fn manifest(&self, model: &Path) -> Result<Manifest> {
        match self.fields.get("architecture").map_or(Some(ARCHITECTURE), Value::as_u64) {
            Some(ARCHITECTURE) => Manifest::from_fields(&self.fields),
            Some(found) if found > ARCHITECTURE => return Err(Error::NewerArchitecture { path: model.into(), found }),
            _ => Err("the architecture is not a revision number".into()),
        }
        .map_err(|cause| damaged(model, format!("{MANIFEST_FILE}: {cause}")))
    }
}

/// The text of the manifest that goes with a network, with its format and checksum.
pub fn sealed_manifest(mut fields: Map<String, Value>, network: &[u8]) -> String {
    fields.insert("checksum".into(), checksum(&fields, network).expect("memory can be read").into());
    fields.insert("format".into(), FORMAT.into());
    format!("{}\n", Value::Object(fields))
}

pub(crate) fn damaged(model: &Path, cause: String) -> Error {
    Error::DamagedModel { path: model.into(), cause }
}

pub(crate) fn damaged_network(model: &Path, cause: &nltp_engine::Damaged) -> Error {
    damaged(model, format!("{NETWORK_FILE}: {cause}"))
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
fn checksum(fields: &Map<String, Value>, network: impl Read) -> io::Result<String> {
    let mut content = Value::Object(fields.clone());
    // A program that turns on serde_json's `preserve_order` must get the same sum.
    content.sort_all_objects();
    let (mut sum, mut network) =
        (Sha256::new_with_prefix(content.to_string()), BufReader::with_capacity(1 << 17, network));
    while let bytes @ [_, ..] = network.fill_buf()? {
        sum.update(bytes);
        let count = bytes.len();
        network.consume(count);
    }
    Ok(format!("sha256:{}", base16ct::lower::encode_string(&sum.finalize())))
}
