//! What the pages and APIs know of who sent a request: the address, and the language to answer in.

use std::net::IpAddr;

use axum::http::HeaderMap;
use axum::http::header::ACCEPT_LANGUAGE;
use cookie::Cookie;
use duan_edge::client::wanted_languages;
use duan_model::Lang;

use super::cookies;

/// The cookie that the language switch sets, to a `Lang::tag`.
pub const LANGUAGE_COOKIE: &str = "duan_lang";

/// The client's address. Every routed request carries one: `Extension(Address(address))`.
#[derive(Clone, Copy, Debug)]
pub struct Address(pub IpAddr);

/// The other end of a request's connection, which may be a proxy.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

/// An extension of requests whose `X-Forwarded-For` was ignored, with the peer that sent it.
#[derive(Clone, Copy, Debug)]
pub struct UntrustedProxy(pub IpAddr);

/// The language to answer in: the one chosen with the switch, or else the browser's.
pub fn language(headers: &HeaderMap) -> Lang {
    let mut sent = cookies::lines(headers).flat_map(Cookie::split_parse).flatten();
    let cookie = sent.find(|cookie| cookie.name() == LANGUAGE_COOKIE);
    let chosen = cookie.and_then(|cookie| Lang::from_tag(cookie.value()));
    let wanted = || wanted_languages(headers.get(ACCEPT_LANGUAGE)?.as_bytes()).into_iter().find_map(Lang::from_tag);
    chosen.or_else(wanted).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderValue;
    use axum::http::header::COOKIE;

    use super::*;

    #[test]
    fn the_chosen_language_holds_beside_a_cookie_that_is_not_ascii() {
        let line = HeaderValue::from_bytes("city=台北; duan_lang=zh-Hant".as_bytes()).unwrap();
        assert_eq!(language(&HeaderMap::from_iter([(COOKIE, line)])), Lang::Hant);
    }
}
