//! Compiles the browser's half to wasm and leaves it, with the CSS and `public/`, where the server can embed it.
//!
//! This is the body of `build.rs`. As a crate it can be optimised, and Brotli's generic code is compiled here.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// A file's name under the assets' folder, and its content.
type NamedFile = (String, Vec<u8>);

pub fn make() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let release = env::var("PROFILE")? == "release";
    let manifest: toml::Table = fs::read_to_string(watched("Leptos.toml"))?.parse()?;
    let setting = |key: &str| -> Result<&str> {
        let value = manifest["package"]["metadata"]["leptos"].get(key);
        value.and_then(toml::Value::as_str).with_context(|| format!("Leptos.toml has no {key}"))
    };
    let name = setting("output-name")?;

    let mut assets = read_folder(watched(setting("assets-dir")?))?;
    let css = read_folder(watched(setting("style-dir")?))?.into_iter().flat_map(|(_, sheet)| sheet).collect();
    assets.push((format!("{name}.css"), css));
    // For a quick build while working on the server: pages work without the wasm.
    println!("cargo::rerun-if-env-changed=DUAN_SKIP_WASM");
    if env::var_os("DUAN_SKIP_WASM").is_none() {
        assets.extend(bind(&compile_wasm(&out, release)?, name, &out, release)?);
    }
    embed(&assets, &out, release)
}

fn watched(path: &str) -> &Path {
    println!("cargo::rerun-if-changed={path}");
    Path::new(path)
}

/// The files below `folder`, sorted by path.
fn read_folder(folder: &Path) -> Result<Vec<NamedFile>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("reading {}", folder.display()))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_dir() {
            for (file, bytes) in read_folder(&entry.path())? {
                files.push((format!("{name}/{file}"), bytes));
            }
        } else {
            files.push((name, fs::read(entry.path())?));
        }
    }
    files.sort();
    Ok(files)
}

fn compile_wasm(out: &Path, release: bool) -> Result<PathBuf> {
    for input in ["src/lib.rs", "crates/model", "src/ui", "Cargo.toml", "Cargo.lock"] {
        watched(input);
    }
    let libdir =
        Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", WASM_TARGET]).output()?;
    ensure!(
        Path::new(String::from_utf8(libdir.stdout)?.trim()).is_dir(),
        "duan's pages need Rust's wasm target. Add it with: rustup target add {WASM_TARGET}"
    );
    // OUT_DIR is <target>/<profile>/build/<package>/out. The outer cargo holds the lock on <target>/<profile>.
    let target_dir = out.ancestors().nth(4).context("OUT_DIR is not inside a target folder")?.join("wasm");
    let (profile, folder) = if release { ("wasm", "wasm") } else { ("dev", "debug") };
    let erased = env::var_os("CARGO_CFG_ERASE_COMPONENTS").is_some();
    // RUSTC_WORKSPACE_WRAPPER is inherited, so Clippy lints this half whenever it lints the server.
    let status = Command::new(env::var("CARGO")?)
        .args([
            "rustc",
            "--locked",
            "--lib",
            "--crate-type",
            "cdylib",
            "--no-default-features",
            "--features",
            "hydrate",
        ])
        .args(["--target", WASM_TARGET, "--profile", profile, "--target-dir"])
        .arg(&target_dir)
        .env("CARGO_ENCODED_RUSTFLAGS", if erased { "--cfg\x1ferase_components" } else { "" })
        .env_remove("CARGO_FEATURE_SSR")
        .status()?;
    ensure!(status.success(), "the browser's half did not compile");
    Ok(target_dir.join(WASM_TARGET).join(folder).join("duan.wasm"))
}

/// The wasm as a browser can load it, and the JavaScript that does so.
fn bind(wasm: &Path, name: &str, out: &Path, release: bool) -> Result<[NamedFile; 2]> {
    let folder = out.join("bound");
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm)
        .out_name(name)
        .web(true)?
        .demangle(false)
        .remove_name_section(true)
        .remove_producers_section(release)
        .generate(&folder)?;
    let read = |file: String| fs::read(folder.join(&file)).map(|bytes| (file, bytes));
    Ok([read(format!("{name}.js"))?, read(format!("{name}_bg.wasm"))?])
}

/// Writes `assets.rs`: each asset compressed both ways, and a hash of them all.
fn embed(assets: &[NamedFile], out: &Path, release: bool) -> Result<()> {
    let (gzip_level, brotli_level) = if release { (9, 11) } else { (1, 0) };
    let mut hash = Sha256::new();
    let mut table = String::new();
    for (index, (name, plain)) in assets.iter().enumerate() {
        hash.update(name);
        hash.update(plain);
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(gzip_level));
        gzip.write_all(plain)?;
        let mut brotli = brotli::CompressorWriter::new(Vec::new(), 4096, brotli_level, 22);
        brotli.write_all(plain)?;
        write!(table, "Asset {{ name: {name:?}, ")?;
        for (field, bytes) in [("plain", plain), ("gzip", &gzip.finish()?), ("brotli", &brotli.into_inner())] {
            let path = out.join(format!("{index}.{field}"));
            fs::write(&path, bytes)?;
            write!(table, "{field}: include_bytes!({path:?}), ")?;
        }
        table.push_str("},\n");
    }
    let hash: String = hash.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(fs::write(
        out.join("assets.rs"),
        format!("const HASH: &str = {hash:?};\nstatic ASSETS: &[Asset] = &[\n{table}];\n"),
    )?)
}
