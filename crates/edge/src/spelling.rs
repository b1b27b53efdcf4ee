//! One spelling for all the ways to write a host or a URL, so that a block cannot be dodged by another.

use std::fmt::Write;

use url::{Host, Url};

/// A destination, reduced to what blocks compare.
#[derive(Debug, PartialEq, Eq)]
pub struct CanonicalUrl {
    /// Empty for a URL without one, such as `mailto:`.
    pub host: String,
    /// Host, port, path and query: no fragment, and no scheme where there is a host.
    pub url: String,
}

impl CanonicalUrl {
    /// Reads a stored destination.
    pub fn of(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        let host = url.host_str().and_then(canonical_host).unwrap_or_default();
        let mut key = if host.is_empty() { format!("{}:", url.scheme()) } else { host.clone() };
        // `http` and `https` count as one, so the usual port of either counts as none.
        if let Some(port) = url.port().filter(|port| ![80, 443].contains(port)) {
            let _ = write!(key, ":{port}");
        }
        push_unescaped(&mut key, url.path());
        if let Some(query) = url.query().filter(|query| !query.is_empty()) {
            key.push('?');
            push_unescaped(&mut key, query);
        }
        Some(Self { host, url: key })
    }

    /// Reads a URL as an admin types it, with or without a scheme.
    pub fn typed(text: &str) -> Option<Self> {
        let text = text.trim();
        // In `example.com:8080/a` the part before the colon only looks like a scheme.
        let has_scheme = match Url::parse(text) {
            Ok(url) => url.has_host() || !(url.scheme().contains('.') || starts_with_port(url.path())),
            Err(cause) => cause != url::ParseError::RelativeUrlWithoutBase,
        };
        if has_scheme { Self::of(text) } else { Self::of(&format!("https://{text}")) }
    }

    /// The host and each domain above it: the host blocks that cover this address.
    pub fn covering_hosts(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(Some(self.host.as_str()), |host| host.split_once('.').map(|(_, parent)| parent))
    }

    /// The URL with and without its query: the URL blocks that cover this address.
    pub fn covering_urls(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.url.as_str()).chain(self.url.split_once('?').map(|(bare, _)| bare))
    }
}

/// Reads a host as an admin types it: alone, with a port, as `*.example.com`, or inside a URL.
pub fn typed_host(text: &str) -> Option<String> {
    let text = text.trim();
    let text = text.strip_prefix("*.").or_else(|| text.strip_prefix('.')).unwrap_or(text);
    let host = match text.parse::<std::net::Ipv6Addr>() {
        Ok(address) => canonical_host(&format!("[{address}]"))?,
        Err(_) => CanonicalUrl::typed(text)?.host,
    };
    let is_label = |label: &str| {
        !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    (host.starts_with('[') || (host.len() <= 253 && host.split('.').all(is_label))).then_some(host)
}

/// Lower case, punycode, no final dot, and an IPv4 address in its dotted form however it was wrapped.
fn canonical_host(host: &str) -> Option<String> {
    Some(match Host::parse(host).ok()? {
        Host::Domain(name) => name.trim_end_matches('.').to_owned(),
        Host::Ipv6(address) if let Some(inner) = address.to_ipv4_mapped() => inner.to_string(),
        address => address.to_string(),
    })
}

fn starts_with_port(path: &str) -> bool {
    path.split('/').next().is_some_and(|port| port.parse::<u16>().is_ok())
}

/// Appends `part` with the escapes that change nothing undone (RFC 3986, 6.2.2), so `%61` is `a` and `%2f` is `%2F`.
fn push_unescaped(key: &mut String, part: &str) {
    let mut pieces = part.split('%');
    key.push_str(pieces.next().unwrap_or_default());
    for piece in pieces {
        let digits = piece.get(..2).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let _ = match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => {
                write!(key, "{}{}", char::from(byte), &piece[2..])
            }
            Some(byte) => write!(key, "%{byte:02X}{}", &piece[2..]),
            None => write!(key, "%{piece}"),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_host_is_one() {
        let cases = [
            (
                "example.com",
                &["EXAMPLE.com", "example.com.", "example.com:8443", " *.example.com ", "ｅxample。com"][..],
            ),
            ("example.com", &["http://user@Example.com./a?b#c", "ftp://example.com", "app://EXAMPLE.com"]),
            ("xn--bcher-kva.example", &["bücher.example", "BÜCHER.example", "XN--bcher-kva.example"]),
            ("192.0.2.1", &["3221225985", "0xC0.0.2.1", "[::ffff:192.0.2.1]", "192.0.2.1:81"]),
            ("[2001:db8::1]", &["2001:DB8:0::1", "[2001:db8::1]:8080"]),
            ("localhost", &["localhost:3000"]),
        ];
        for (host, spellings) in cases {
            for spelling in spellings {
                assert_eq!(typed_host(spelling).as_deref(), Some(host), "{spelling}");
            }
        }
    }

    #[test]
    fn what_is_no_host_is_refused() {
        for text in [
            "",
            ".",
            "*",
            "https://",
            "http://a b/",
            "a b",
            "a..b",
            "mailto:a@example.com",
            "ex*mple.com",
            &"a.".repeat(200),
        ] {
            assert_eq!(typed_host(text), None, "{text}");
        }
    }

    #[test]
    fn a_url_is_the_same_whatever_its_scheme_fragment_or_needless_escapes() {
        for text in ["example.com/a%2fb", "http://EXAMPLE.com.:443/%61%2Fb#top", "https://example.com:80/x/../a%2Fb?"] {
            assert_eq!(CanonicalUrl::typed(text).unwrap().url, "example.com/a%2Fb", "{text}");
        }
        assert_eq!(CanonicalUrl::typed("example.com:8080/A?q=100%").unwrap().url, "example.com:8080/A?q=100%");
        assert_eq!(CanonicalUrl::typed("mailto:a@example.com").unwrap().url, "mailto:a@example.com");
    }

    #[test]
    fn an_address_is_covered_from_above_and_without_its_query() {
        let address = CanonicalUrl::of("https://a.example.com/p?q=1?2").unwrap();
        assert_eq!(address.covering_hosts().collect::<Vec<_>>(), ["a.example.com", "example.com", "com"]);
        assert_eq!(address.covering_urls().collect::<Vec<_>>(), ["a.example.com/p?q=1?2", "a.example.com/p"]);
    }
}
