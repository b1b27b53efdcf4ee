//! A request for a code, reduced to what a redirect needs.

use std::borrow::Cow;
use std::net::IpAddr;

use duan_model::DomainId;

use crate::Domains;
use crate::client::{self, Proxies};
use crate::path::code_in;
use crate::visitor::Headers;

/// The part of a query by which a QR code's scans are told from other visits.
pub const QR_MARKER: &str = "qr";

pub struct Visit<'a> {
    pub path: &'a str,
    /// In NFC. Empty if the path cannot be a code.
    pub code: Cow<'a, str>,
    pub wish: Wish,
    /// What follows the code of a link that forwards paths, as it came.
    pub rest: &'a str,
    /// The visitor has signed in, and is a member of the link's workspace.
    pub is_member: bool,
    pub domain_id: DomainId,
    /// How many `Host` headers came.
    pub hosts: u8,
    pub query: &'a str,
    pub address: IpAddr,
    pub headers: Headers<'a>,
    pub accept_language: &'a [u8],
    /// Neither `HEAD` nor a prefetch.
    pub counts: bool,
    /// It posts the form of the password page or the Continue page.
    pub posts_form: bool,
    /// That form names the page whose button was pressed.
    pub names_press: bool,
    /// Unix seconds.
    pub at: u32,
}

/// What a visitor asks of a code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    Follow,
    Preview,
    QrCode,
}

impl Wish {
    pub fn of_path(is_preview: bool) -> Self {
        if is_preview { Self::Preview } else { Self::Follow }
    }
}

impl<'a> Visit<'a> {
    pub fn new(
        domains: &Domains,
        proxies: Proxies<'_>,
        peer: IpAddr,
        is_head: bool,
        (path, query): (&'a str, &'a str),
        headers: impl Iterator<Item = (&'a str, &'a [u8])>,
    ) -> Self {
        let (code, is_preview) = code_in(path);
        let mut visit = Self {
            path,
            code,
            wish: Wish::of_path(is_preview),
            rest: "",
            is_member: false,
            domain_id: DomainId::DEFAULT,
            hosts: 0,
            query,
            address: peer,
            headers: Headers::default(),
            accept_language: &[],
            counts: !is_head,
            posts_form: false,
            names_press: false,
            at: std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as u32,
        };
        let mut forwarded = Vec::new();
        for (name, value) in headers {
            let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
            if is("host") {
                visit.hosts = visit.hosts.saturating_add(1);
                visit.domain_id = str::from_utf8(value).map_or(DomainId::DEFAULT, |host| domains.id_for_host(host));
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
            } else if proxies.country_header.is_some_and(is) && client::is_trusted(peer, proxies.trusted) {
                visit.headers.country = value;
            }
        }
        visit.address = client::address(peer, forwarded.into_iter(), proxies.trusted);
        visit
    }

    pub fn is_from_qr(&self) -> bool {
        self.query.split('&').any(|part| part == QR_MARKER)
    }
}
