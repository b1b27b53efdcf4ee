//! The headers that protect pages, and the guard against cross-site posts.

use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderName, HeaderValue};
use axum::response::Response;
use duan_core::config::Config;
use tower_http::csrf::CsrfLayer;

/// For pages without scripts. It has no `form-action`, which Chrome would apply to the redirect after a password.
pub const WITHOUT_SCRIPTS: &str =
    "default-src 'none'; style-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";

/// The policy of a page whose inline scripts carry `nonce`.
pub fn with_scripts(nonce: &str) -> String {
    let scripts = format!("script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'");
    format!("{WITHOUT_SCRIPTS}; {scripts}; connect-src 'self'; form-action 'self'")
}

/// Adds each protecting header that the response has not set for itself.
pub fn protect(mut response: Response) -> Response {
    let headers = [
        (CONTENT_SECURITY_POLICY, WITHOUT_SCRIPTS),
        (CACHE_CONTROL, "no-store"),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // No page is for search engines, least of all a shared one.
        (HeaderName::from_static("x-robots-tag"), "noindex"),
    ];
    for (name, value) in headers {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// The base URL is trusted by name, for proxies that rewrite `Host` on plain HTTP, where browsers send no fetch
/// metadata.
pub fn same_site_only(config: &Config) -> CsrfLayer {
    let origin = config.base_url().origin().ascii_serialization();
    CsrfLayer::new().add_trusted_origin(origin).expect("the base URL has an origin")
}
