//! Builds the shim against the libtorch that is found, for the crate to embed.

use std::env;
use std::path::PathBuf;
use std::process::{Command, exit};

#[path = "src/locate.rs"]
mod locate;

const SUPPORTED_VERSIONS: [&str; 6] = ["2.11", "2.12", "2.13", "2.14", "2.15", "2.16"];

/// A build may ask Python where its torch is, which finds pip's build environment and pyenv's versions.
fn torch_of_python() -> Option<PathBuf> {
    const QUESTION: &str = "import importlib.util as u; print(u.find_spec('torch').submodule_search_locations[0])";
    env::var_os("PYO3_PYTHON").into_iter().chain(["python3".into(), "python".into()]).find_map(|python| {
        let output = Command::new(python).args(["-c", QUESTION]).output().ok().filter(|o| o.status.success())?;
        Some(String::from_utf8(output.stdout).ok()?.trim().into())
    })
}

/// Names what is missing, where the compiler's or CMake's own failure would take pages.
fn check_prerequisites(libtorch: locate::Libtorch) -> Result<locate::Libtorch, String> {
    let (folder, version) = (libtorch.folder.display(), libtorch.version.as_str());
    if !SUPPORTED_VERSIONS.contains(&version) {
        let supported = SUPPORTED_VERSIONS.join(", ");
        return Err(format!(
            "{folder} has libtorch {version}, but nltp builds against {supported}. \
             Run `pip install 'torch=={}.*'`, or set LIBTORCH to one of those.",
            locate::USUAL_VERSION
        ));
    }
    if !libtorch.folder.join("include").is_dir() {
        return Err(format!("{folder} has no `include` folder. Set LIBTORCH to a whole libtorch or torch wheel."));
    }
    match Command::new(env::var_os("CMAKE").unwrap_or("cmake".into())).arg("--version").output() {
        Ok(_) => Ok(libtorch),
        Err(error) => Err(format!("nltp's build cannot run cmake: {error}. Install CMake 3.21 or later.")),
    }
}

fn main() {
    for input in ["shim.cpp", "kernels", "CMakeLists.txt", "src/locate.rs"] {
        println!("cargo::rerun-if-changed={input}");
    }
    println!("cargo::rerun-if-env-changed=LIBTORCH");
    let libtorch =
        locate::find(None, torch_of_python(), None).and_then(check_prerequisites).unwrap_or_else(|message| {
            eprintln!("{message}");
            exit(1)
        });
    // Upgrading torch in place must rebuild the shim.
    for file in locate::VERSION_FILES.map(|name| libtorch.folder.join(name)).iter().filter(|file| file.exists()) {
        println!("cargo::rerun-if-changed={}", file.display());
    }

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
