//! Makes the assets that the server embeds. The browser's half is one of them, so its own build has nothing to do here.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "ssr")]
    duan_assets::make()?;
    Ok(())
}
