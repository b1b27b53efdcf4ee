//! duan, a link shortener: the doors and the pages. Only `ui` compiles for the browser too.
#![recursion_limit = "256"]

#[cfg(feature = "ssr")]
mod app;
#[cfg(feature = "ssr")]
pub mod cli;
#[cfg(feature = "ssr")]
pub mod http;
#[cfg(feature = "ssr")]
mod metrics;
#[cfg(feature = "ssr")]
mod startup;
pub mod ui;

#[cfg(feature = "ssr")]
pub use app::App;

/// Where the browser's half starts.
#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    leptos::mount::hydrate_body(ui::App);
}
