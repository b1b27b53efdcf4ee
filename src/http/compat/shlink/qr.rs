//! The QR code that Shlink 4 serves below each short URL, and that pages and documents embed.

use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use duan_core::links;
use duan_model::Result;

use super::Params;
use crate::http::security;

/// As in Shlink, no parameter is refused: an odd one gives the nearest image that there is.
pub fn qr_code(short_url: &str, query: &str) -> Result<Response> {
    let params = Params::parse(query.as_bytes());
    let side = params.number("size").ok().flatten().unwrap_or(300).clamp(50, 1000) as usize;
    let image = if params.get("format").is_some_and(|format| format.eq_ignore_ascii_case("svg")) {
        ([(CONTENT_TYPE, "image/svg+xml")], links::sized_qr_svg(short_url, side)?).into_response()
    } else {
        ([(CONTENT_TYPE, "image/png")], links::sized_qr_png(short_url, side)?).into_response()
    };
    Ok(security::protect(image))
}
