//! Builds the shim against the libtorch that is found, for the crate to embed.

use std::env;
use std::path::PathBuf;
use std::process::{Command, exit};

#[path = "src/locate.rs"]
mod locate;

/// A build may ask Python where its torch is, which finds pip's build environment and pyenv's versions.
fn torch_of_python() -> Option<PathBuf> {
    const QUESTION: &str = "import importlib.util as u; print(u.find_spec('torch').submodule_search_locations[0])";
    env::var_os("PYO3_PYTHON").into_iter().chain(["python3".into(), "python".into()]).find_map(|python| {
        let output = Command::new(python).args(["-c", QUESTION]).output().ok().filter(|o| o.status.success())?;
        Some(String::from_utf8(output.stdout).ok()?.trim().into())
    })
}

fn main() {
    for input in ["shim.cpp", "CMakeLists.txt", "src/locate.rs"] {
        println!("cargo::rerun-if-changed={input}");
    }
    println!("cargo::rerun-if-env-changed=LIBTORCH");
    let libtorch = locate::find(None, torch_of_python(), None).unwrap_or_else(|message| {
        eprintln!("{message}");
        exit(1)
    });

    let werror = if env::var_os("NLTP_WERROR").is_some() { "ON" } else { "OFF" };
    let installed = cmake::Config::new(".")
        .profile("Release")
        .define("LIBTORCH", &libtorch.folder)
        .define("NLTP_WERROR", werror)
        .build();
    println!(
        "cargo::rustc-env=NLTP_SHIM_FILE={}",
        installed.join("shim").join(locate::file_name("nltp_shim")).display()
    );
    println!("cargo::rustc-env=NLTP_TORCH_VERSION={}", libtorch.version);
    println!("cargo::rustc-env=NLTP_BUILD_LIBTORCH={}", libtorch.folder.display());
}
