//! Arguments and errors across the border.

use std::cell::RefCell;

use nltp_core::{Error, ErrorKind, Task};
use pyo3::exceptions::{
    PyFileNotFoundError, PyKeyboardInterrupt, PyOSError, PyRuntimeError, PyTypeError, PyValueError,
};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyString};

pyo3::create_exception!(nltp, ModelError, PyValueError, "A model is damaged, or newer than this version of nltp.");

pub fn raised(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::InvalidInput => PyValueError::new_err(message),
        ErrorKind::NotFound => PyFileNotFoundError::new_err(message),
        ErrorKind::Io => PyOSError::new_err(message),
        ErrorKind::InvalidModel => ModelError::new_err(message),
        ErrorKind::Runtime => PyRuntimeError::new_err(message),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

/// Runs `work` without the GIL. It is given a test for Ctrl-C, and what a signal handler raises is raised here.
pub fn interruptibly<R: Send>(
    py: Python<'_>,
    work: impl FnOnce(&dyn Fn() -> bool) -> nltp_core::Result<R> + Send,
) -> PyResult<R> {
    // Only the main thread runs signal handlers. Any other must not enter Python from here: if it is a daemon, the
    // interpreter may be gone by then.
    let hears_signals = is_main_thread(py).unwrap_or(false);
    py.detach(|| {
        let caught = RefCell::new(None);
        let check = |py: Python<'_>| py.check_signals().map_err(|error| caught.replace(Some(error))).is_err();
        let result = work(&|| hears_signals && Python::try_attach(check).unwrap_or(false));
        result.map_err(|error| caught.take().unwrap_or_else(|| raised(error)))
    })
}

fn is_main_thread(py: Python<'_>) -> PyResult<bool> {
    static MAIN_THREAD: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    static GET_IDENT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let main = MAIN_THREAD.import(py, "threading", "main_thread")?.call0()?;
    main.getattr(intern!(py, "ident"))?.eq(GET_IDENT.import(py, "threading", "get_ident")?.call0()?)
}

/// A `str` as UTF-8. A lone surrogate becomes one U+FFFD, so offsets stay true.
pub struct Utf8(String);

impl AsRef<str> for Utf8 {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl Utf8 {
    fn named(object: &Bound<'_, PyAny>, name: impl FnOnce() -> String) -> PyResult<Self> {
        let Ok(text) = object.cast::<PyString>() else {
            return Err(PyTypeError::new_err(format!("{} is {}, not str", name(), object.get_type().name()?)));
        };
        // `to_str` would leave a UTF-8 copy inside the caller's string for as long as that lives.
        if let Ok(bytes) = text.encode_utf8() {
            return Ok(Self(String::from_utf8(bytes.as_bytes().to_vec())?));
        }
        let wide = text.call_method1("encode", ("utf-32-le", "surrogatepass"))?;
        let (points, _) = wide.cast::<PyBytes>()?.as_bytes().as_chunks();
        Ok(Self(points.iter().map(|&point| char::from_u32(u32::from_le_bytes(point)).unwrap_or('\u{fffd}')).collect()))
    }
}

impl FromPyObject<'_, '_> for Utf8 {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Self::named(&object, || "the text".into())
    }
}

/// The items of a list, tuple, Series or other iterable. A string or bytes is a mistake here, not a list.
fn items<'py>(batch: &Bound<'py, PyAny>, name: &str, content: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let is_string = batch.is_instance_of::<PyString>() || batch.is_instance_of::<PyBytes>();
    // Iterating a table or a mapping would give its column names or keys.
    match batch.try_iter() {
        Ok(iterator) if !is_string && !batch.hasattr("columns")? && !batch.is_instance_of::<pyo3::types::PyDict>() => {
            iterator.collect()
        }
        _ => Err(PyTypeError::new_err(format!("{name} is {}, not a list of {content}", batch.get_type().name()?))),
    }
}

pub fn texts(batch: &Bound<'_, PyAny>) -> PyResult<Vec<Utf8>> {
    let items = items(batch, "the input", "str")?;
    items.iter().enumerate().map(|(index, item)| Utf8::named(item, || format!("item {index}"))).collect()
}

pub fn word_lists(batch: &Bound<'_, PyAny>) -> PyResult<Vec<Vec<Utf8>>> {
    let sentence = |(index, sentence): (usize, &Bound<'_, PyAny>)| {
        let words = items(sentence, &format!("sentence {index}"), "words")?;
        words
            .iter()
            .enumerate()
            .map(|(at, word)| Utf8::named(word, || format!("word {at} of sentence {index}")))
            .collect()
    };
    items(batch, "the input", "lists of words")?.iter().enumerate().map(sentence).collect()
}

pub fn tasks(names: Option<Vec<String>>) -> PyResult<Option<Vec<Task>>> {
    names.map(|names| names.iter().map(|name| name.parse().map_err(raised)).collect()).transpose()
}
