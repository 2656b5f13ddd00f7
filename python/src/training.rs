//! What `nltp.train` shares with the core.

use std::borrow::Cow;
use std::path::PathBuf;

use nltp_core::training::{self, MANIFEST_FILE, ModelFiles, NETWORK_FILE};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{Utf8, raised};

fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|error| PyValueError::new_err(error.to_string()))
}

#[pyclass(frozen, module = "nltp._native")]
pub struct Vocabulary(training::Vocabulary);

#[pymethods]
impl Vocabulary {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        from_json(json).map(Self)
    }

    /// The tokens, their shapes, and where each unit starts.
    fn features(&self, text: Utf8) -> (Vec<i64>, Vec<i64>, Vec<usize>) {
        let features = training::features(&self.0, text.as_ref());
        (features.tokens, features.shapes, features.starts)
    }
}

#[pyfunction]
pub fn fold(text: Utf8) -> String {
    training::fold(text.as_ref())
}

/// What the core gives a script's `prepare`.
#[pyfunction]
pub fn precision(is_on_gpu: bool) -> PyResult<String> {
    training::precision(is_on_gpu).map_err(raised)
}

/// A model's manifest, less its format and checksum, and its network.
#[pyfunction]
pub fn model_files(model: PathBuf) -> PyResult<(String, Cow<'static, [u8]>)> {
    let files = ModelFiles::read(&model).map_err(raised)?;
    Ok((serde_json::Value::Object(files.fields).to_string(), files.network))
}

/// The weights that turn the public encoder into `base`.
#[pyfunction]
pub fn base_adapter() -> &'static [u8] {
    nltp_models::BASE_ADAPTER
}

/// The names and contents of a model folder's files.
#[pyfunction]
pub fn seal(manifest: &str, network: Vec<u8>) -> PyResult<[(&'static str, Vec<u8>); 2]> {
    let files = ModelFiles { fields: from_json(manifest)?, network: network.into() };
    let manifest = files.sealed_manifest().into_bytes();
    Ok([(NETWORK_FILE, files.network.into_owned()), (MANIFEST_FILE, manifest)])
}
