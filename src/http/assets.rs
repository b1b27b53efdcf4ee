//! The wasm, CSS and `public/` files that build.rs put inside the binary, served precompressed.

use std::sync::LazyLock;

use axum::Router;
use axum::extract::Path;
use axum::http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use leptos::config::{LeptosOptions, get_config_from_str};

use crate::App;

struct Asset {
    name: &'static str,
    plain: &'static [u8],
    gzip: &'static [u8],
    brotli: &'static [u8],
}

include!(concat!(env!("OUT_DIR"), "/assets.rs"));

static SETTINGS: LazyLock<LeptosOptions> =
    LazyLock::new(|| get_config_from_str(include_str!("../../Leptos.toml")).expect("Leptos.toml is valid"));

/// Leptos.toml, with this build's hash in the assets' folder.
pub fn leptos_options() -> LeptosOptions {
    let mut options = SETTINGS.clone();
    options.site_pkg_dir = format!("{}/{HASH}", options.site_pkg_dir).into();
    options
}

/// Where a browser finds the asset `name`, such as `duan.css` or `duan_bg.wasm`.
pub fn url(name: &str) -> String {
    format!("/{}/{HASH}/{name}", SETTINGS.site_pkg_dir)
}

pub fn is_asset(path: &str) -> bool {
    path.starts_with(&format!("/{}/", SETTINGS.site_pkg_dir))
}

pub fn routes() -> Router<App> {
    Router::new()
        .route(&format!("/{}/{{hash}}/{{*name}}", SETTINGS.site_pkg_dir), get(hashed))
        .route("/robots.txt", get(async |headers: HeaderMap| serve("robots.txt", "max-age=86400", &headers)))
        .route("/favicon.ico", get(async || Redirect::temporary(&url("favicon.svg"))))
}

/// Another build's assets are not found: its page, with this build's wasm, would not hydrate.
async fn hashed(Path((hash, name)): Path<(String, String)>, headers: HeaderMap) -> Response {
    if hash != HASH {
        return StatusCode::NOT_FOUND.into_response();
    }
    serve(&name, "public, max-age=31536000, immutable", &headers)
}

fn serve(name: &str, caching: &'static str, headers: &HeaderMap) -> Response {
    let Some(asset) = ASSETS.iter().find(|asset| asset.name == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let media_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "text/plain; charset=utf-8",
    };
    let head = [(CONTENT_TYPE, media_type), (CACHE_CONTROL, caching), (VARY, "accept-encoding")];
    let accepted = headers.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let offers = [("br", asset.brotli), ("gzip", asset.gzip)];
    match offers.into_iter().find(|(coding, _)| accepted.split(',').any(|item| item.trim() == *coding)) {
        Some((coding, bytes)) => (head, [(CONTENT_ENCODING, coding)], bytes).into_response(),
        None => (head, asset.plain).into_response(),
    }
}
