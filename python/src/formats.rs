//! Batches of documents as UTF-8, made without the GIL.

use nltp_core::Record;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::{Utf8, raised};
use crate::document::Document;

/// Turns batches of documents into the successive parts of one file.
#[pyclass(module = "nltp._native")]
pub struct Writer(nltp_core::Writer);

#[pymethods]
impl Writer {
    #[new]
    fn new(format: &str, fields_vary: bool) -> PyResult<Self> {
        Ok(Self(nltp_core::Writer::new(format.parse().map_err(raised)?, fields_vary)))
    }

    /// A record is a row number, and its other fields' names and JSON.
    fn write<'py>(
        &mut self,
        py: Python<'py>,
        documents: Vec<Py<Document>>,
        records: Vec<(usize, Vec<(Utf8, Utf8)>)>,
    ) -> Bound<'py, PyBytes> {
        let mut out = String::new();
        py.detach(|| {
            for (document, (row, fields)) in documents.iter().zip(records) {
                let fields = fields.iter().map(|(name, json)| (name.as_ref().into(), json.as_ref().into())).collect();
                self.0.write(document.get().core(), &Record { row, fields }, &mut out);
            }
        });
        PyBytes::new(py, out.as_bytes())
    }

    fn finish<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let mut out = String::new();
        self.0.finish(&mut out);
        PyBytes::new(py, out.as_bytes())
    }
}

/// Each document's `to_json()`.
#[pyfunction]
pub fn json_bytes(py: Python<'_>, documents: Vec<Py<Document>>) -> Vec<Bound<'_, PyBytes>> {
    let texts: Vec<_> = py.detach(|| documents.iter().map(|document| document.get().core().to_json()).collect());
    texts.into_iter().map(|json| PyBytes::new(py, json.as_bytes())).collect()
}
