//! Opens libtorch and the shim, once in a process.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{env, fs};

use libloading::Library;
use sha2::{Digest, Sha256};

use crate::Error;
use crate::locate::{self, file_name};

/// A program's build folder does not travel with it, so the shim travels inside.
static SHIM: &[u8] = include_bytes!(env!("NLTP_SHIM_FILE"));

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
    pub(crate) prepare: unsafe extern "C" fn(Handle, *const c_char, *mut bool) -> bool,
    pub(crate) free_module: unsafe extern "C" fn(Handle),
    pub(crate) call: unsafe extern "C" fn(Handle, *const c_char, Handle, *const Indices, usize) -> Handle,
    pub(crate) floats: unsafe extern "C" fn(Handle, *mut usize) -> *const f32,
    pub(crate) free_tensor: unsafe extern "C" fn(Handle),
}

impl Runtime {
    /// The process's libtorch. `folder`, an explicit setting, counts only until one has been opened.
    pub fn get(folder: Option<&Path>) -> Result<&'static Self, Error> {
        static OPENED: Mutex<Option<&'static Runtime>> = Mutex::new(None);
        let _no_fork = crate::hold_off_fork();
        let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
        match *opened {
            Some(runtime) => Ok(runtime),
            None => Ok(*opened.insert(Box::leak(Box::new(Self::open(folder)?)))),
        }
    }

    fn open(folder: Option<&Path>) -> Result<Self, Error> {
        // A shim of the user's own is built for the user's own libtorch.
        let own_shim = env::var_os("NLTP_SHIM").map(PathBuf::from);
        let wanted = own_shim.is_none().then_some(env!("NLTP_TORCH_VERSION"));
        let libtorch = locate::find(folder.map(Path::to_owned), nearby(), wanted).map_err(Error::Unavailable)?;
        let part = |name| open_library(&libtorch.folder.join("lib").join(file_name(name)));
        let mut others = vec![part("c10")?];
        let torch = part("torch_cpu")?;
        // libtorch decides once, at first use, whether it has CUDA, and the host's own torch shares that verdict.
        if has_nvidia_driver() {
            others.extend(part("torch_cuda").ok());
        }
        let shim = match own_shim {
            Some(path) => open_library(&path)?,
            None => open_embedded_shim()?,
        };
        // SAFETY: the types are those in shim.cpp, and the library stays open as long as the pointers live.
        unsafe {
            Ok(Self {
                error: function(&shim, "nltp_shim_error")?,
                start_thread: function(&shim, "nltp_shim_start_thread")?,
                gpu_count: function(&shim, "nltp_shim_gpu_count")?,
                load: function(&shim, "nltp_shim_load")?,
                prepare: function(&shim, "nltp_shim_prepare")?,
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
    pub fn confine_to_this_thread(&self) {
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

/// Where nltp keeps files that it can make again: `$NLTP_CACHE`, or `nltp` in the user's cache folder.
pub fn cache_folder() -> Option<PathBuf> {
    env::var_os("NLTP_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("nltp")))
}

static CARRIER: OnceLock<PathBuf> = OnceLock::new();

/// Names the file, such as a jar, that this library was unpacked from, which then stands for it in the search.
pub fn look_for_libtorch_beside(carrier: PathBuf) {
    CARRIER.get_or_init(|| carrier);
}

/// `libtorch` beside this code's library or program or one folder up, and last the one that the build used.
fn nearby() -> Vec<PathBuf> {
    let library = CARRIER.get().cloned().or_else(process_path::get_dylib_path);
    // The loader reports the path as it was spelled, which may hold `..` or a link.
    let files = [library, env::current_exe().ok()].into_iter().flatten().map(locate::resolved);
    let mut folders: Vec<_> = files
        .flat_map(|file| file.ancestors().skip(1).take(2).map(|folder| folder.join("libtorch")).collect::<Vec<_>>())
        .collect();
    folders.push(env!("NLTP_BUILD_LIBTORCH").into());
    folders
}

fn has_nvidia_driver() -> bool {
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
    opened.map_err(|error| Error::Unavailable(format!("cannot open {}: {error}", path.display())))
}

unsafe fn function<F: Copy>(library: &Library, name: &str) -> Result<F, Error> {
    // SAFETY: the caller names the symbol's type.
    let symbol = unsafe { library.get::<F>(name.as_bytes()) };
    symbol.map(|symbol| *symbol).map_err(|error| Error::Unavailable(format!("the shim lacks {name}: {error}")))
}

/// Opens the shim from the cache or, for a service with no home to write to or run from, from a private temporary folder.
fn open_embedded_shim() -> Result<Library, Error> {
    let cached = cache_folder().and_then(|cache| unpack_shim(&cache.join("shims")).ok());
    if let Some(shim) = cached.and_then(|path| open_library(&path).ok()) {
        return Ok(shim);
    }
    let cannot =
        |error| Error::Unavailable(format!("cannot unpack nltp's shim: {error}. Set NLTP_CACHE to a writable folder"));
    let folder = tempfile::tempdir().map_err(cannot)?;
    open_library(&unpack_shim(folder.path()).map_err(cannot)?)
}

fn unpack_shim(folder: &Path) -> io::Result<PathBuf> {
    let path =
        folder.join(file_name(&format!("nltp_shim-{}", base16ct::lower::encode_string(&Sha256::digest(SHIM)[..8]))));
    if !fs::read(&path).is_ok_and(|bytes| bytes == SHIM) {
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(SHIM)?;
        file.persist(&path)?;
    }
    Ok(path)
}
