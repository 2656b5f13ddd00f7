//! Opens libtorch and the shim, once in a process.

use std::cell::Cell;
use std::env;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use libloading::Library;
use nltp_host::hold_off_fork;

use crate::Error;
use crate::compile::{Shim, shim_for};
use crate::locate::{self, Libtorch, file_name};

#[repr(C)]
pub struct Indices {
    pub data: *const i64,
    pub size: usize,
}

type Handle = *mut c_void;

/// libtorch, opened for the life of the process, and the functions of `shim.cpp`.
pub struct Runtime {
    torch: Library,
    /// Windows does not look for a symbol in a library's dependencies.
    openmp: Option<Library>,
    _others: Vec<Library>,
    error: unsafe extern "C" fn(*mut bool) -> *const c_char,
    start_thread: unsafe extern "C" fn(),
    gpu_count: unsafe extern "C" fn() -> usize,
    pub(crate) load: unsafe extern "C" fn(*const u8, usize, *const c_char) -> Handle,
    pub(crate) prepare: unsafe extern "C" fn(Handle, *const c_char) -> bool,
    pub(crate) free_module: unsafe extern "C" fn(Handle),
    pub(crate) call: unsafe extern "C" fn(Handle, *const c_char, Handle, *const Indices, usize) -> Handle,
    pub(crate) floats: unsafe extern "C" fn(Handle, *mut usize) -> *const f32,
    pub(crate) free_tensor: unsafe extern "C" fn(Handle),
}

impl Runtime {
    /// The process's libtorch. `folder`, an explicit setting, counts only until one has been opened.
    pub fn get(folder: Option<&Path>, needs_cuda: bool) -> Result<&'static Self, Error> {
        static OPENED: Mutex<Option<&'static Runtime>> = Mutex::new(None);
        let lock = || (hold_off_fork(), OPENED.lock().unwrap_or_else(PoisonError::into_inner));
        let (no_fork, opened) = lock();
        if let Some(runtime) = *opened {
            return Ok(runtime);
        }
        drop((opened, no_fork));
        // A shim of the user's own is built for the user's own libtorch. Compiling is slow, and must not delay `fork`.
        let own_shim = env::var_os("NLTP_SHIM").map(|path| Shim { path: PathBuf::from(path), _workshop: None });
        let libtorch = locate::find(folder, own_shim.is_some(), needs_cuda)?;
        let shim = own_shim.map_or_else(|| shim_for(&libtorch), Ok)?;
        let (_no_fork, mut opened) = lock();
        match *opened {
            Some(runtime) => Ok(runtime),
            None => Ok(*opened.insert(Box::leak(Box::new(Self::open(&libtorch, &shim.path, needs_cuda)?)))),
        }
    }

    fn open(libtorch: &Libtorch, shim: &Path, needs_cuda: bool) -> Result<Self, Error> {
        let part = |name| open_library(&libtorch.folder.join("lib").join(file_name(name)));
        let mut others = vec![part("c10")?];
        let torch = part("torch_cpu")?;
        // libtorch decides once, at first use, whether it has CUDA, and the host's own torch shares that verdict.
        if needs_cuda {
            others.push(part("torch_cuda")?);
        } else if has_nvidia_driver() {
            others.extend(part("torch_cuda").ok());
        }
        let shim = open_library(shim)?;
        // SAFETY: the types are those in shim.cpp, and the library stays open as long as the pointers live.
        unsafe {
            Ok(Self {
                error: function(&shim, "nltp_shim_error")?,
                start_thread: function(&shim, "nltp_shim_start_thread")?,
                gpu_count: function(&shim, "nltp_shim_gpu_count")?,
                load: function(&shim, "nltp_shim_load")?,
                prepare: function(&shim, "nltp_shim_prepare_as")?,
                free_module: function(&shim, "nltp_shim_free_module")?,
                call: function(&shim, "nltp_shim_call")?,
                floats: function(&shim, "nltp_shim_floats")?,
                free_tensor: function(&shim, "nltp_shim_free_tensor")?,
                torch,
                openmp: if cfg!(windows) { part("libiomp5md").ok() } else { None },
                _others: others.into_iter().chain([shim]).collect(),
            })
        }
    }

    /// Makes operators run on the calling thread alone. Other threads, and so the host's torch, are not affected.
    pub(crate) fn confine_to_this_thread(&self) {
        thread_local!(static IS_CONFINED: Cell<bool> = const { Cell::new(false) });
        if IS_CONFINED.replace(true) {
            return;
        }
        // SAFETY: these are OpenMP's and MKL's per-thread setters; a build without them has no such threads.
        unsafe {
            (self.start_thread)();
            let openmp = self.openmp.as_ref().unwrap_or(&self.torch);
            if let Ok(set) = function::<unsafe extern "C" fn(c_int)>(openmp, "omp_set_num_threads") {
                set(1);
            }
            if let Ok(set) = function::<unsafe extern "C" fn(c_int) -> c_int>(&self.torch, "MKL_Set_Num_Threads_Local")
            {
                set(1);
            }
        }
    }

    /// How many CUDA devices libtorch can use.
    pub fn gpu_count(&self) -> usize {
        // SAFETY: takes no arguments and catches its exceptions.
        unsafe { (self.gpu_count)() }
    }

    /// Why the last shim call on this thread returned null.
    pub(crate) fn last_error(&self) -> Error {
        let mut is_out_of_memory = false;
        // SAFETY: the text is terminated, and lives until this thread's next shim call.
        let text = unsafe { CStr::from_ptr((self.error)(&mut is_out_of_memory)) }.to_string_lossy();
        // The cause comes after the script's traceback.
        let cause = text.rsplit("RuntimeError: ").next().unwrap_or_default().trim().to_owned();
        if is_out_of_memory { Error::OutOfMemory(cause) } else { Error::Raised(cause) }
    }
}

/// Whether an NVIDIA driver is installed.
pub fn has_nvidia_driver() -> bool {
    open_library(Path::new(if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" })).is_ok()
}

fn open_library(path: &Path) -> Result<Library, Error> {
    // SAFETY: libtorch, its driver and the shim are made to be opened at run time.
    #[cfg(not(windows))]
    let opened = unsafe { Library::new(path) };
    // SAFETY: as above. The flag finds a library's dependencies beside it.
    #[cfg(windows)]
    let opened = unsafe {
        use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library as Dll};
        Dll::load_with_flags(path, LOAD_WITH_ALTERED_SEARCH_PATH).map(Library::from)
    };
    opened.map_err(|error| {
        let cause = std::error::Error::source(&error).unwrap_or(&error);
        Error::Unavailable(format!("cannot open {}: {cause}", path.display()))
    })
}

unsafe fn function<F: Copy>(library: &Library, name: &str) -> Result<F, Error> {
    // SAFETY: the caller names the symbol's type.
    let symbol = unsafe { library.get::<F>(name.as_bytes()) };
    symbol
        .map(|symbol| *symbol)
        .map_err(|_| Error::Unavailable(format!("the shim lacks {name}: build it again from this nltp's source")))
}
