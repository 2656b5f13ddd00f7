//! Safe owners of the shim's handles.

use std::ffi::{CString, c_void};
use std::ptr::{self, NonNull};

use crate::runtime::Indices;
use crate::{Error, Runtime, exit};

/// A loaded TorchScript module.
pub struct Script {
    runtime: &'static Runtime,
    handle: NonNull<c_void>,
}

/// A method's result, on the script's device.
pub struct Tensor {
    runtime: &'static Runtime,
    handle: NonNull<c_void>,
}

// SAFETY: after loading, a script and its results are only read, which libtorch allows from any thread.
unsafe impl Send for Script {}
// SAFETY: as above.
unsafe impl Sync for Script {}
// SAFETY: as above.
unsafe impl Send for Tensor {}
// SAFETY: as above.
unsafe impl Sync for Tensor {}

fn terminated(text: &str) -> Result<CString, Error> {
    CString::new(text).map_err(|error| Error::Raised(error.to_string()))
}

impl Script {
    /// Loads a script onto `device`, and calls its `prepare(precision)`.
    pub fn load(runtime: &'static Runtime, bytes: &[u8], device: &str, precision: &str) -> Result<Self, Error> {
        let (device, precision) = (terminated(device)?, terminated(precision)?);
        let _guard = exit::enter()?;
        runtime.confine_to_this_thread();
        // SAFETY: the pointers are valid during the call, and the shim keeps none.
        let handle = unsafe { (runtime.load)(bytes.as_ptr(), bytes.len(), device.as_ptr()) };
        let script = Self { runtime, handle: NonNull::new(handle).ok_or_else(|| runtime.last_error())? };
        // SAFETY: as above, and nothing else uses the script yet.
        let is_prepared = unsafe { (runtime.prepare)(handle, precision.as_ptr()) };
        if is_prepared { Ok(script) } else { Err(runtime.last_error()) }
    }

    /// Calls a method, named like `heads.ltp_dep.arcs`, with `state` if given and then a tensor for each of `indices`.
    pub fn call(&self, method: &str, state: Option<&Tensor>, indices: &[&[i64]]) -> Result<Tensor, Error> {
        let method = terminated(method)?;
        let state = state.map_or(ptr::null_mut(), |tensor| tensor.handle.as_ptr());
        let lists: Vec<_> = indices.iter().map(|list| Indices { data: list.as_ptr(), size: list.len() }).collect();
        let _guard = exit::enter()?;
        self.runtime.confine_to_this_thread();
        // SAFETY: the pointers are valid during the call. nltp's scripts neither change nor keep their arguments.
        let handle =
            unsafe { (self.runtime.call)(self.handle.as_ptr(), method.as_ptr(), state, lists.as_ptr(), lists.len()) };
        Ok(Tensor { runtime: self.runtime, handle: NonNull::new(handle).ok_or_else(|| self.runtime.last_error())? })
    }
}

impl Tensor {
    /// The values in row-major order.
    pub fn into_floats(self) -> Result<Vec<f32>, Error> {
        let mut size = 0;
        let _guard = exit::enter()?;
        // SAFETY: `self` is owned, so nothing else reads the handle while the shim replaces its content.
        let data = unsafe { (self.runtime.floats)(self.handle.as_ptr(), &mut size) };
        let data = NonNull::new(data.cast_mut()).ok_or_else(|| self.runtime.last_error())?;
        // SAFETY: the values live as long as `self`.
        Ok(unsafe { NonNull::slice_from_raw_parts(data, size).as_ref() }.to_vec())
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        if !exit::is_exiting() {
            // SAFETY: the handle came from the shim and is freed once.
            unsafe { (self.runtime.free_module)(self.handle.as_ptr()) }
        }
    }
}

impl Drop for Tensor {
    fn drop(&mut self) {
        if !exit::is_exiting() {
            // SAFETY: the handle came from the shim and is freed once.
            unsafe { (self.runtime.free_tensor)(self.handle.as_ptr()) }
        }
    }
}
