//! Fails the build if Rust's wasm target is missing.

use std::env;
use std::error::Error;
use std::path::Path;
use std::process::Command;

const WASM_TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<(), Box<dyn Error>> {
    // Nothing else is watched, because each run recompiles all that depends on libc.
    println!("cargo::rerun-if-changed=build.rs");
    let libdir =
        Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", WASM_TARGET]).output()?;
    if env::var_os("DUAN_SKIP_WASM").is_none() && !Path::new(String::from_utf8(libdir.stdout)?.trim()).is_dir() {
        println!("cargo::error=duan's pages need Rust's wasm target. Add it with: rustup target add {WASM_TARGET}");
    }
    Ok(())
}
