//! The one rule by which libtorch is found.

use std::collections::HashSet;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use crate::Error;

/// The minor versions of libtorch 2 that the shim is known to compile against.
const SUPPORTED: RangeInclusive<u32> = 11..=16;
/// Where a libtorch archive and a wheel state their versions.
const VERSION_FILES: [&str; 2] = ["build-version", "version.py"];

pub struct Libtorch {
    /// Holds `lib`.
    pub folder: PathBuf,
    /// Such as `2.16.0+cu130`.
    pub version: String,
}

static CARRIER: OnceLock<PathBuf> = OnceLock::new();

/// Names the file, such as a jar, that this library was unpacked from, which then stands for it in the search.
pub fn look_for_libtorch_beside(carrier: PathBuf) {
    CARRIER.get_or_init(|| carrier);
}

pub fn file_name(library: &str) -> String {
    format!("{DLL_PREFIX}{library}{DLL_SUFFIX}")
}

/// Takes `explicit` or else `$LIBTORCH`. With neither, takes the first that suits of those nearby and then of the
/// installed torch wheels. The error says what was looked for and how to get it.
pub fn find(explicit: Option<&Path>, any_version: bool, needs_cuda: bool) -> Result<Libtorch, Error> {
    let explicit = explicit.map(Path::to_owned);
    let candidates = match explicit.or_else(|| env::var_os("LIBTORCH").filter(|v| !v.is_empty()).map(PathBuf::from)) {
        Some(folder) => vec![folder],
        None => nearby().into_iter().chain(wheels()).collect(),
    };
    let is_supported = |version: &str| SUPPORTED.into_iter().any(|minor| version.starts_with(&format!("2.{minor}.")));
    let mut findings = String::new();
    let mut seen = HashSet::new();
    for folder in candidates.into_iter().map(resolved).filter(|folder| seen.insert(folder.clone())) {
        let finding = match version_in(&folder) {
            Ok(version) if !any_version && !is_supported(&version) => format!("has version {version}"),
            Ok(_) if needs_cuda && !folder.join("lib").join(file_name("torch_cuda")).is_file() => {
                "is not a CUDA build".into()
            }
            Ok(version) => return Ok(Libtorch { folder, version }),
            Err(lack) => lack,
        };
        findings += &format!("\n  {}: {finding}", folder.display());
    }
    let (oldest, newest) = SUPPORTED.into_inner();
    Err(Error::Unavailable(format!(
        "libtorch 2.{oldest} to 2.{newest} was not found. It is looked for in an explicit setting, $LIBTORCH, beside \
         nltp's library, and in installed torch wheels, in that order.{findings}\nTo get it, run \
         `pip install 'torch>=2.{oldest},<2.{}'`, or unpack libtorch from pytorch.org and set LIBTORCH to the folder \
         that holds its `lib`.",
        newest + 1
    )))
}

/// An absolute path, without links if it exists. Not so on Windows, whose canonical paths few tools can read.
fn resolved(path: PathBuf) -> PathBuf {
    let canonical = if cfg!(windows) { None } else { path.canonicalize().ok() };
    canonical.or_else(|| std::path::absolute(&path).ok()).unwrap_or(path)
}

fn version_in(folder: &Path) -> Result<String, String> {
    let library = Path::new("lib").join(file_name("torch_cpu"));
    if !folder.join(&library).is_file() {
        return Err(format!("has no {}", library.display()));
    }
    let [plain, python] = VERSION_FILES.map(|name| fs::read_to_string(folder.join(name)).ok());
    let version = plain.or_else(|| Some(python?.split_once("__version__ = ")?.1.lines().next()?.into()));
    let version = version.ok_or("has neither build-version nor version.py to tell its version")?;
    Ok(version.trim().trim_matches(['\'', '"']).into())
}

/// `libtorch` beside this code's library or program, or one folder up.
fn nearby() -> Vec<PathBuf> {
    let library = CARRIER.get().cloned().or_else(process_path::get_dylib_path);
    // The loader reports the path as it was spelled, which may hold `..` or a link.
    let files = [library, env::current_exe().ok()].into_iter().flatten().map(resolved);
    let beside = |file: PathBuf| file.ancestors().skip(1).take(2).map(|up| up.join("libtorch")).collect::<Vec<_>>();
    files.flat_map(beside).collect()
}

/// Looks in the active environment, those of the programs on `PATH`, the user's and pyenv's. Starts no Python.
fn wheels() -> Vec<PathBuf> {
    const LAYOUTS: [&str; 6] = [
        "lib*/python3*/*-packages/torch",
        "Lib/site-packages/torch",
        ".local/lib/python3*/site-packages/torch",
        "Library/Python/3*/lib/python/site-packages/torch",
        "AppData/Roaming/Python/Python3*/site-packages/torch",
        "versions/*/lib/python3*/site-packages/torch",
    ];
    let active = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = env::split_paths(&path).filter(|bin| bin.is_absolute()).flat_map(|bin| [bin.join(".."), bin]);
    let mut found = Vec::new();
    for prefix in active.chain(on_path).chain(dirs::home_dir()) {
        let prefix = glob::Pattern::escape(&prefix.to_string_lossy());
        for layout in LAYOUTS {
            found.extend(glob::glob(&format!("{prefix}/{layout}")).into_iter().flatten().flatten());
        }
    }
    found
}
