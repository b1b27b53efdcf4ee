//! A request for a code, reduced to what a redirect needs.

use std::borrow::Cow;
use std::net::IpAddr;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use crate::server::App;
use crate::server::clicks::Headers;
use crate::server::http::client;
use crate::server::links::{FILES, FOLDERS};

/// What chat programs sweep up with a link. No code ends in any of these, so they can go before the lookup.
const SWEPT_UP: &str = "/.,;:!?)]}>'\"。．，、；：！？）］｝＞】》〉〕」』”’…";
/// Longer than any code, in bytes.
const TOO_LONG: usize = 2048;

/// Whether `path` is for duan's own pages and APIs, and so no code.
pub fn is_routed(path: &str) -> bool {
    match path.strip_prefix('/').map(|rest| rest.split_once('/').ok_or(rest)) {
        Some(Ok((folder, _))) => FOLDERS.contains(&folder),
        Some(Err(name)) => name.is_empty() || FILES.contains(&name),
        None => true,
    }
}

pub struct Visit<'a> {
    /// In NFC. Empty if the path cannot be a code.
    pub code: Cow<'a, str>,
    pub preview: bool,
    pub domain_id: i32,
    pub query: &'a str,
    pub address: IpAddr,
    pub headers: Headers<'a>,
    pub accept_language: &'a [u8],
    /// Neither `HEAD` nor a prefetch.
    pub counts: bool,
    /// Unix seconds.
    pub at: u32,
}

impl<'a> Visit<'a> {
    pub fn new(
        app: &App,
        peer: IpAddr,
        is_head: bool,
        (path, query): (&'a str, &'a str),
        headers: impl Iterator<Item = (&'a str, &'a [u8])>,
    ) -> Self {
        let (code, preview) = code_in(path);
        let mut visit = Self {
            code,
            preview,
            domain_id: 0,
            query,
            address: peer,
            headers: Headers::default(),
            accept_language: &[],
            counts: !is_head,
            at: std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as u32,
        };
        let mut forwarded = Vec::new();
        for (name, value) in headers {
            let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
            if is("host") {
                visit.domain_id = str::from_utf8(value).map_or(0, |host| app.domains.id_for_host(host));
            } else if is("user-agent") {
                visit.headers.user_agent = value;
            } else if is("referer") {
                visit.headers.referer = value;
            } else if is("accept-language") {
                visit.accept_language = value;
            } else if is("x-forwarded-for") {
                forwarded.push(value);
            } else if is("sec-purpose") || is("purpose") || is("x-purpose") || is("x-moz") {
                visit.counts &= !value.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(b"pre"));
            }
        }
        visit.address = client::address(peer, forwarded.into_iter(), &app.config.trusted_proxies);
        visit
    }

    pub fn is_from_qr(&self) -> bool {
        self.query.split('&').any(|part| part == "qr")
    }
}

/// The code in a path, and whether its preview is asked for.
fn code_in(path: &str) -> (Cow<'_, str>, bool) {
    let path = &path[1..];
    if path.len() < TOO_LONG && path.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        return (path.into(), false);
    }
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    // Half a character is punctuation that a program cut in two.
    let trimmed = decoded.trim_end_matches(|last| SWEPT_UP.contains(last) || last == char::REPLACEMENT_CHARACTER);
    let code = trimmed.strip_suffix('+').unwrap_or(trimmed);
    let possible = code.len() < TOO_LONG && !code.contains(|inner: char| inner == '/' || inner.is_control());
    (if possible { code.nfc().collect() } else { Cow::default() }, code.len() < trimmed.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_gives_its_code() {
        let read =
            ["/abc", "/abc).", "/abc%E3%80%82/", "/abc+", "/v1.2+,", "/cafe%CC%81", "/a/b", "/a%00"].map(code_in);
        let codes = ["abc", "abc", "abc", "abc", "v1.2", "café", "", ""];
        assert_eq!(read.each_ref().map(|(code, _)| &**code), codes);
        assert_eq!(read.map(|(_, preview)| preview), [false, false, false, true, true, false, false, false]);
    }

    #[test]
    fn a_bare_folder_name_is_a_code() {
        assert_eq!(["/", "/app/", "/api/v1/links", "/readyz", "*"].map(is_routed), [true; 5]);
        assert_eq!(["/app", "/rest", "/apple/", "/login"].map(is_routed), [false; 4]);
    }
}
