//! What `nltp.train` shares with the core.

use std::borrow::Cow;
use std::path::PathBuf;

use nltp_core::training::{self, Element, MANIFEST_FILE, Matrix, ModelFiles, NETWORK_FILE, Native, Tensor};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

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

/// A model's manifest, less its format and checksum, and its network.
#[pyfunction]
pub fn model_files(model: PathBuf) -> PyResult<(String, Cow<'static, [u8]>)> {
    let files = ModelFiles::read(&model).map_err(raised)?;
    Ok((serde_json::Value::Object(files.fields).to_string(), files.network.bytes()?))
}

type Stored = (String, &'static str, Vec<usize>, Py<PyByteArray>);

/// Each tensor's path, type, shape and bytes.
#[pyfunction]
pub fn tensors(py: Python<'_>, model: PathBuf) -> PyResult<Vec<Stored>> {
    let stored = |(path, Tensor { element, shape, bytes })| {
        let element = match element {
            Element::Int8 => "int8",
            Element::Int64 => "int64",
            Element::Float16 => "float16",
            Element::Float32 => "float32",
        };
        (path, element, shape, PyByteArray::new(py, &bytes).unbind())
    };
    Ok(training::tensors(&model).map_err(raised)?.into_iter().map(stored).collect())
}

/// The CPU engine's own scores, as the bytes of floats: for teachers, and to hold the engine to the eager network.
#[pyclass(frozen, module = "nltp._native")]
pub struct Network(Native);

/// The encoder's output.
#[pyclass(frozen, module = "nltp._native")]
pub struct Vectors(Matrix, usize);

fn float_bytes<'py>(py: Python<'py>, floats: &[f32]) -> Bound<'py, PyByteArray> {
    PyByteArray::new(py, bytemuck::cast_slice(floats))
}

#[pymethods]
impl Vectors {
    fn floats<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        let mut floats = Vec::new();
        self.0.append_to(&mut floats, self.1);
        float_bytes(py, &floats)
    }
}

#[pymethods]
impl Network {
    #[new]
    fn new(model: PathBuf, with_heads: bool) -> PyResult<Self> {
        Native::open(&model, with_heads).map(Self).map_err(raised)
    }

    fn encode(&self, py: Python<'_>, tokens: Vec<i64>, shapes: Vec<i64>, lengths: Vec<usize>) -> Vectors {
        py.detach(|| Vectors(self.0.encoder.encode(&tokens, &shapes, &lengths), self.0.encoder.width))
    }

    /// A head's tags, arcs and labels, each empty unless its kind has them.
    fn scores<'py>(
        &self,
        py: Python<'py>,
        head: &str,
        vectors: &Vectors,
        rows: Vec<i64>,
        lengths: Vec<usize>,
        pairs: Vec<[usize; 2]>,
    ) -> [Bound<'py, PyByteArray>; 3] {
        let (head, vectors) = (&self.0.heads[head], &vectors.0);
        [head.tags(vectors, &rows, &lengths), head.arcs(vectors, &rows, &lengths), head.labels(vectors, &rows, &pairs)]
            .map(|scores| float_bytes(py, &scores))
    }
}

/// The weights that turn the public encoder into `base`.
#[pyfunction]
pub fn base_adapter() -> &'static [u8] {
    nltp_models::BASE_ADAPTER
}

/// The names and contents of a model folder's files.
#[pyfunction]
pub fn seal(manifest: &str, network: Vec<u8>) -> PyResult<[(&'static str, Vec<u8>); 2]> {
    let manifest = training::sealed_manifest(from_json(manifest)?, &network).into_bytes();
    Ok([(NETWORK_FILE, network), (MANIFEST_FILE, manifest)])
}
