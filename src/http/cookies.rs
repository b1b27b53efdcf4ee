//! Cookies. All but the language's are written here, removals too: a browser ignores a `__Host-` cookie's removal
//! unless that is `Secure` as well.

use axum::http::HeaderMap;
use axum::http::header::{COOKIE, ORIGIN};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use duan_core::config::{Config, is_loopback};
use url::Url;

fn is_https(config: &Config) -> bool {
    config.base_url().scheme() == "https"
}

/// Under `__Host-`, browsers let no sibling subdomain and no plain-HTTP page set the cookie.
fn prefix(config: &Config) -> &'static str {
    if is_https(config) { "__Host-" } else { "" }
}

pub fn build(config: &Config, name: &str, value: String, lifetime: Duration) -> Cookie<'static> {
    let cookie = Cookie::build((format!("{}{name}", prefix(config)), value)).path("/").max_age(lifetime);
    cookie.http_only(true).secure(is_https(config)).same_site(SameSite::Lax).build()
}

/// A request's `Cookie` headers. They are read as UTF-8, since another site's cookie beside duan's may not be ASCII.
pub fn lines(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    headers.get_all(COOKIE).into_iter().filter_map(|line| str::from_utf8(line.as_bytes()).ok())
}

/// Each cookie's name, without the prefix, and its value. Browsers send the oldest first.
pub fn all(config: &Config, headers: &HeaderMap) -> Vec<(String, String)> {
    let prefix = prefix(config);
    let cookies =
        lines(headers).flat_map(Cookie::split_parse_encoded).flatten().filter(|cookie| !cookie.value().is_empty());
    cookies
        .filter_map(|cookie| Some((cookie.name().strip_prefix(prefix)?.to_owned(), cookie.value().to_owned())))
        .collect()
}

pub fn read(config: &Config, headers: &HeaderMap, wanted: &str) -> Option<String> {
    all(config, headers).into_iter().find_map(|(name, value)| (name == wanted).then_some(value))
}

/// Whether a form came from a page that cannot keep `Secure` cookies. Only its `Origin` can tell, since duan is spoken
/// to in plain HTTP either way. Browsers make an exception for their own machine.
pub fn would_be_dropped(config: &Config, headers: &HeaderMap) -> bool {
    let page = headers.get(ORIGIN).and_then(|origin| Url::parse(origin.to_str().ok()?).ok());
    is_https(config) && page.is_some_and(|page| page.scheme() == "http" && !is_loopback(&page))
}
