//! Compiles the shim on first use. An extra cannot change how a package is built, and only the shim depends on the
//! version of libtorch.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::Error;
use crate::locate::{Libtorch, file_name};

static SOURCE: &str = include_str!("../shim.cpp");

/// A compiled shim. One that is not in the cache is deleted when this is dropped.
pub struct Shim {
    pub path: PathBuf,
    pub(crate) _workshop: Option<TempDir>,
}

/// The cached shim for `libtorch`. Processes that need it at once take turns, and only the first compiles it.
pub fn shim_for(libtorch: &Libtorch) -> Result<Shim, Error> {
    let digest = Sha256::new().chain_update(SOURCE).chain_update(&libtorch.version).finalize();
    let stem = format!("nltp_shim-{ARCH}-{OS}-{}", base16ct::lower::encode_string(&digest[..8]));
    let cache = nltp_host::cache_folder().map(|cache| cache.join("shims"));
    let cached = cache.as_ref().map(|cache| cache.join(file_name(&stem)));
    let found = || cached.clone().filter(|path| path.is_file()).map(|path| Shim { path, _workshop: None });
    if let Some(shim) = found() {
        return Ok(shim);
    }
    let in_cache = cache.and_then(|cache| {
        fs::create_dir_all(&cache).ok()?;
        let lock = File::create(cache.join(format!("{stem}.lock"))).ok()?;
        lock.lock().ok()?;
        Some((Unlock(lock), tempfile::tempdir_in(cache).ok()?))
    });
    let built = || {
        if let (Some((_lock, workshop)), Some(path)) = (in_cache, &cached) {
            if !path.is_file() {
                fs::rename(compile(libtorch, workshop.path())?, path)?;
            }
            return Ok(Shim { path: path.clone(), _workshop: None });
        }
        // A service may have no home to write to.
        let workshop = tempfile::tempdir()?;
        Ok(Shim { path: compile(libtorch, workshop.path())?, _workshop: Some(workshop) })
    };
    built().map_err(|error: io::Error| {
        Error::Unavailable(format!(
            "cannot compile nltp's shim for {}: {error}\nIt needs a C++23 compiler, which $CXX may name, or a shim \
             that was built elsewhere, named by $NLTP_SHIM",
            libtorch.folder.display()
        ))
    })
}

/// Closing is not enough: a child that was forked meanwhile shares the open file, and would keep it locked.
struct Unlock(File);

impl Drop for Unlock {
    fn drop(&mut self) {
        drop(self.0.unlock());
    }
}

fn compile(libtorch: &Libtorch, workshop: &Path) -> io::Result<PathBuf> {
    let (include, lib) = (libtorch.folder.join("include"), libtorch.folder.join("lib"));
    if !include.is_dir() {
        return Err(io::Error::other("it has no `include` folder"));
    }
    eprintln!("nltp: compiling a small library for libtorch {}. This happens once.", libtorch.version);
    fs::write(workshop.join("shim.cpp"), SOURCE)?;
    let name = file_name("nltp_shim");
    let compiler = env::var_os("CXX").unwrap_or_else(|| if cfg!(windows) { "cl" } else { "c++" }.into());
    let mut command = Command::new(&compiler);
    if cfg!(windows) {
        command.args([
            "/nologo",
            "/std:c++latest",
            "/O1",
            "/EHsc",
            "/MD",
            "/LD",
            "/utf-8",
            "/bigobj",
            "shim.cpp",
            "/I",
        ]);
        command.arg(include).arg(format!("/Fe:{name}")).args(["c10.lib", "torch_cpu.lib"].map(|file| lib.join(file)));
    } else {
        command.args(["-std=c++23", "-O1", "-shared", "-fPIC", "-fvisibility=hidden", "shim.cpp", "-o", &name]);
        command.arg("-isystem").arg(include).arg("-L").arg(lib).args(["-lc10", "-ltorch_cpu"]);
    }
    let done = command.current_dir(workshop).stdin(Stdio::null()).output();
    let done = done.map_err(|error| io::Error::other(format!("cannot run {}: {error}", compiler.display())))?;
    if !done.status.success() {
        let report = [done.stdout, done.stderr].concat();
        let report = String::from_utf8_lossy(&report);
        let errors: Vec<_> = report.lines().filter(|line| line.contains("error")).take(5).collect();
        return Err(io::Error::other(format!(
            "{} ended with {}\n{}",
            compiler.display(),
            done.status,
            errors.join("\n")
        )));
    }
    Ok(workshop.join(name))
}
