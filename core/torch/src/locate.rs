//! The one rule by which libtorch is found, when building and when running.

use std::collections::HashSet;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The version that the docs tell users to install.
pub const USUAL_VERSION: &str = "2.16";
/// Where a libtorch archive and a wheel state their versions.
pub const VERSION_FILES: [&str; 2] = ["build-version", "version.py"];

pub struct Libtorch {
    /// Holds `lib`.
    pub folder: PathBuf,
    /// Major and minor, which is what a shim must match.
    #[allow(dead_code, reason = "only the build script reads it")]
    pub version: String,
}

pub fn file_name(library: &str) -> String {
    format!("{DLL_PREFIX}{library}{DLL_SUFFIX}")
}

/// Takes `explicit` or else `$LIBTORCH`. With neither, takes the first of `nearby` and then of the installed torch
/// wheels that has the `wanted` version. The error says what was looked for and how to get it.
pub fn find(
    explicit: Option<PathBuf>,
    nearby: impl IntoIterator<Item = PathBuf>,
    wanted: Option<&str>,
) -> Result<Libtorch, String> {
    let candidates = match explicit.or_else(|| env::var_os("LIBTORCH").filter(|v| !v.is_empty()).map(PathBuf::from)) {
        Some(folder) => vec![folder],
        None => nearby.into_iter().chain(wheels()).collect(),
    };
    let mut findings = String::new();
    let mut seen = HashSet::new();
    for folder in candidates.into_iter().map(resolved).filter(|folder| seen.insert(folder.clone())) {
        let finding = match version_in(&folder) {
            Ok(version) if wanted.is_none_or(|wanted| wanted == version) => {
                return Ok(Libtorch { folder, version });
            }
            Ok(version) => format!("has version {version}"),
            Err(lack) => lack,
        };
        findings += &format!("\n  {}: {finding}", folder.display());
    }
    let version = wanted.unwrap_or(USUAL_VERSION);
    Err(format!(
        "libtorch {version} was not found. It is looked for in an explicit setting, $LIBTORCH, beside nltp's library, \
         and in installed torch wheels, in that order.{findings}\nTo get it, run `pip install 'torch=={version}.*'` or \
         unpack libtorch {version} from pytorch.org, and set LIBTORCH to the folder that holds its `lib`."
    ))
}

/// An absolute path, without links if it exists. Not so on Windows, whose canonical paths CMake cannot read.
pub fn resolved(path: PathBuf) -> PathBuf {
    let canonical = if cfg!(windows) { None } else { path.canonicalize().ok() };
    canonical.or_else(|| std::path::absolute(&path).ok()).unwrap_or(path)
}

fn version_in(folder: &Path) -> Result<String, String> {
    let library = Path::new("lib").join(file_name("torch_cpu"));
    if !folder.join(&library).is_file() {
        return Err(format!("has no {}", library.display()));
    }
    let [plain, python] = VERSION_FILES.map(|name| fs::read_to_string(folder.join(name)).ok());
    let full = plain
        .or_else(|| Some(python?.split_once("__version__ = ")?.1.trim_start_matches(['\'', '"']).into()))
        .ok_or("has neither build-version nor version.py to tell its version")?;
    Ok(full.trim().split('.').take(2).collect::<Vec<_>>().join("."))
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
