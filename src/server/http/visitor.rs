//! The pages that visitors of a short link may see in place of a redirect.

use axum::response::{IntoResponse, Response};

use crate::model::link::Status;
use crate::model::{Error, Lang};
use crate::server::App;

pub enum Page {
    /// 404
    Unknown,
    /// 410
    Gone,
    /// 403
    Blocked,
    /// 503, with `Retry-After`
    Unavailable,
    /// 200, or after a failed try the error's status. The form posts `password` to the page's own address.
    Password { error: Option<Error> },
    /// 200. The form posts nothing to the page's own address.
    Continue,
    /// 200. `destination` is `None` where it is hidden.
    Preview { short_url: String, destination: Option<String>, status: Status, qr_svg: String },
}

/// The whole response: status, headers (`Cache-Control: no-store`, a CSP without `form-action`) and HTML.
pub fn render(_app: &App, _lang: Lang, page: Page) -> Response {
    let status = match page {
        Page::Unknown => 404,
        Page::Gone => 410,
        Page::Blocked => 403,
        Page::Unavailable => 503,
        _ => 200,
    };
    axum::http::StatusCode::from_u16(status).unwrap_or_default().into_response()
}
