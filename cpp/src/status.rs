//! Errors and panics as status codes.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use nltp_core::{Error, ErrorKind, without_panic};

#[repr(C)]
pub enum Status {
    Ok,
    InvalidInput,
    NotFound,
    Io,
    InvalidModel,
    Runtime,
    Interrupted,
}

pub struct Failure {
    status: Status,
    message: String,
}

pub type Outcome<T> = Result<T, Failure>;

impl Failure {
    pub fn invalid(message: String) -> Self {
        Self { status: Status::InvalidInput, message }
    }

    pub fn null(name: &str) -> Self {
        Self::invalid(format!("{name} is null"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::InvalidInput => Status::InvalidInput,
            ErrorKind::NotFound => Status::NotFound,
            ErrorKind::Io => Status::Io,
            ErrorKind::InvalidModel => Status::InvalidModel,
            ErrorKind::Runtime => Status::Runtime,
            ErrorKind::Interrupted => Status::Interrupted,
        };
        Self { status, message: error.to_string() }
    }
}

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

/// The body of every function that can fail.
pub fn guarded(work: impl FnOnce() -> Outcome<()>) -> Status {
    let Err(failure) = without_panic(|| Ok(work())).unwrap_or_else(|panic| Err(panic.into())) else {
        return Status::Ok;
    };
    // A destructor may call in after this thread's own variables are gone.
    let _ = LAST_ERROR.try_with(|last| last.replace(terminated(&failure.message)));
    failure.status
}

/// The body of every function that frees.
pub fn free<T: ?Sized>(owned: Option<Box<T>>) {
    guarded(|| {
        drop(owned);
        Ok(())
    });
}

pub fn terminated(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

#[unsafe(no_mangle)]
extern "C" fn nltp_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
