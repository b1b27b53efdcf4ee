//! duan, a link shortener. `model` and `ui` compile for the server and the browser, `server` for the server alone.
#![recursion_limit = "256"]

pub mod model;
#[cfg(feature = "ssr")]
pub mod server;
pub mod ui;

/// Where the browser's half starts.
#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    leptos::mount::hydrate_body(ui::App);
}
