//! What the pages and APIs know of who sent a request: the address, and the language to answer in.

use std::net::IpAddr;

use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_LANGUAGE, COOKIE};
use cookie::Cookie;
use duan_edge::client::wanted_languages;
use duan_model::Lang;

/// The cookie that the language switch sets, to a `Lang::tag`.
pub const LANGUAGE_COOKIE: &str = "duan_lang";

/// The client's address. Every request carries one: `Extension(Address(address))`.
#[derive(Clone, Copy, Debug)]
pub struct Address(pub IpAddr);

/// An extension of requests whose `X-Forwarded-For` was ignored, with the peer that sent it.
#[derive(Clone, Copy, Debug)]
pub struct UntrustedProxy(pub IpAddr);

/// The language to answer in: the one chosen with the switch, or else the browser's.
pub fn language(headers: &HeaderMap) -> Lang {
    let cookies = headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok()).flat_map(Cookie::split_parse);
    let cookie = cookies.flatten().find(|cookie| cookie.name() == LANGUAGE_COOKIE);
    let chosen = cookie.and_then(|cookie| Lang::from_tag(cookie.value()));
    let wanted = || wanted_languages(headers.get(ACCEPT_LANGUAGE)?.as_bytes()).into_iter().find_map(Lang::from_tag);
    chosen.or_else(wanted).unwrap_or_default()
}
