//! Names the library, so that programs record its name and not the path that it had when they were linked.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "windows" => {}
        "macos" => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libnltp.dylib"),
        // Its worker threads outlive any `dlclose`, so its code must too.
        _ => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libnltp.so,-z,nodelete"),
    }
}
