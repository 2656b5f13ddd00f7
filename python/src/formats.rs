//! Batches of documents as UTF-8, made without the GIL.

use nltp_core::Record;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::{Utf8, raised};
use crate::document::Document;

/// Turns batches of documents into the successive parts of one file.
#[pyclass(module = "nltp._native")]
pub struct Writer(nltp_core::Writer);

/// For each document, a row number, and its other fields' names and JSON.
type Records = Vec<(usize, Vec<(Utf8, Utf8)>)>;

impl Writer {
    fn write_batch(
        &mut self,
        documents: &[Py<Document>],
        records: Records,
        out: &mut String,
        mut drain: impl FnMut(&mut String),
    ) {
        for (document, (row, fields)) in documents.iter().zip(records) {
            let fields = fields.iter().map(|(name, json)| (name.as_ref().into(), json.as_ref().into())).collect();
            self.0.write_draining(document.get().core(), &Record { row, fields }, out, &mut drain);
            drain(out);
        }
    }
}

#[pymethods]
impl Writer {
    #[new]
    #[pyo3(signature = (format, fields_vary, scheme = ""))]
    fn new(format: &str, fields_vary: bool, scheme: &str) -> PyResult<Self> {
        Ok(Self(nltp_core::Writer::new(format.parse().map_err(raised)?, fields_vary).for_scheme(scheme)))
    }

    fn write<'py>(&mut self, py: Python<'py>, documents: Vec<Py<Document>>, records: Records) -> Bound<'py, PyBytes> {
        let mut out = String::new();
        py.detach(|| self.write_batch(&documents, records, &mut out, |_| {}));
        PyBytes::new(py, out.as_bytes())
    }

    /// The same into a binary file, a part at a time.
    fn write_to(&mut self, file: Bound<'_, PyAny>, documents: Vec<Py<Document>>, records: Records) -> PyResult<()> {
        const PART_BYTES: usize = 1 << 20;
        let (py, write) = (file.py(), file.getattr("write")?.unbind());
        let send = |py: Python<'_>, part: &str| write.call1(py, (PyBytes::new(py, part.as_bytes()),)).map(drop);
        let (mut out, mut sent) = (String::new(), Ok(()));
        let drain = |out: &mut String| {
            if out.len() >= PART_BYTES {
                if sent.is_ok() {
                    sent = Python::try_attach(|py| send(py, out)).unwrap_or(Ok(()));
                }
                out.clear();
            }
        };
        py.detach(|| self.write_batch(&documents, records, &mut out, drain));
        sent.and_then(|()| send(py, &out))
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
