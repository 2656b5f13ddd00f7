//! Opening a model, and what it is.

use std::ffi::{CString, c_char};
use std::ptr;

use nltp_core::{Ltp, Options, Task};

use crate::arguments::{Out, cleared, optional_name, optional_path, required};
use crate::status::{Outcome, Status, free, guarded, terminated};

/// `nltp_ltp`. It keeps the strings that it lends.
pub struct Model {
    pub ltp: Ltp,
    name: CString,
    scheme: CString,
    device: CString,
}

/// `NLTP_SEG` to `NLTP_SRL`.
pub fn flag(task: Task) -> u32 {
    1 << task as u32
}

/// `nltp_options`.
#[repr(C)]
struct RawOptions {
    model: *const c_char,
    scheme: *const c_char,
    device: *const c_char,
    threads: usize,
    libtorch: *const c_char,
}

impl RawOptions {
    unsafe fn read(&self) -> Outcome<Options> {
        let default = Options::default();
        // SAFETY: the caller's contract.
        unsafe {
            Ok(Options {
                model: optional_path(self.model, "model")?.unwrap_or(default.model),
                scheme: optional_name(self.scheme, "scheme")?.map_or(default.scheme, String::from),
                device: optional_name(self.device, "device")?.map_or(Ok(default.device), str::parse)?,
                threads: (self.threads > 0).then_some(self.threads),
                libtorch: optional_path(self.libtorch, "libtorch")?,
            })
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn nltp_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nltp_open(options: Option<&RawOptions>, out: Out<Option<Box<Model>>>) -> Status {
    guarded(|| {
        let out = cleared(out, None, "ltp")?;
        // SAFETY: the caller's contract.
        let options = options.map(|options| unsafe { options.read() }).transpose()?;
        let ltp = Ltp::with_options(&options.unwrap_or_default())?;
        let [name, scheme, device] = [ltp.name(), ltp.scheme(), &ltp.device().to_string()].map(terminated);
        *out = Some(Box::new(Model { ltp, name, scheme, device }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn nltp_close(model: Option<Box<Model>>) {
    free(model);
}

/// `nltp_info`.
#[repr(C)]
struct Info {
    name: *const c_char,
    scheme: *const c_char,
    device: *const c_char,
    tasks: u32,
    threads: usize,
    stream_batch_bytes: usize,
}

#[unsafe(no_mangle)]
extern "C" fn nltp_describe(model: Option<&Model>, out: Out<Info>) -> Status {
    guarded(|| {
        let null = ptr::null();
        let empty = Info { name: null, scheme: null, device: null, tasks: 0, threads: 0, stream_batch_bytes: 0 };
        let out = cleared(out, empty, "info")?;
        let Model { ltp, name, scheme, device } = required(model, "ltp")?;
        *out = Info {
            name: name.as_ptr(),
            scheme: scheme.as_ptr(),
            device: device.as_ptr(),
            tasks: ltp.tasks().into_iter().map(flag).sum(),
            threads: ltp.threads(),
            stream_batch_bytes: ltp.stream_batch_bytes(),
        };
        Ok(())
    })
}
