//! Where a link may lead.

use url::{Host, Url};

use crate::link::limits::URL_BYTES;
use crate::text::links as text;
use crate::{ErrorCode, Result, Text};

/// A URL in the form that is stored and sent to visitors. Whether this site allows it is another matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination(Url);

impl Destination {
    /// Errors stand at the field `url`.
    pub fn parse(typed: &str, schemes: &[String]) -> Result<Self> {
        read(typed, schemes).map(Self).map_err(|detail| ErrorCode::InvalidUrl.because(detail).at("url"))
    }

    pub fn url(&self) -> &Url {
        &self.0
    }
}

impl From<Destination> for String {
    fn from(destination: Destination) -> Self {
        destination.0.into()
    }
}

fn read(typed: &str, schemes: &[String]) -> Result<Url, Text> {
    let typed = typed.trim_matches(|c: char| c.is_whitespace() || c < ' ');
    if typed.is_empty() {
        return Err(text::url_missing());
    }
    if typed.len() > URL_BYTES {
        return Err(text::url_too_long(URL_BYTES));
    }
    // The standard drops line breaks, which would glue two pasted addresses into one.
    if typed.contains(['\n', '\r']) {
        return Err(text::url_line_break());
    }
    if holds_two(typed) {
        return Err(text::url_twice());
    }
    let allowed = |url: &Url| schemes.iter().any(|scheme| scheme == url.scheme());
    let url = match Url::parse(typed) {
        Ok(url) if allowed(&url) || !is_host_and_port(&url) => Some(url),
        Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => without_scheme(typed),
        Err(_) => None,
    };
    let url = url.ok_or_else(text::url_malformed)?;
    if !allowed(&url) {
        return Err(text::url_scheme(url.scheme().chars().take(40).collect::<String>(), schemes.join(", ")));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(text::url_credentials());
    }
    if url.as_str().len() > URL_BYTES {
        return Err(text::url_too_long(URL_BYTES));
    }
    Ok(url)
}

/// Two addresses with a space between them, or one pasted after a typed `https://`. The standard reads either as one.
fn holds_two(typed: &str) -> bool {
    let after_scheme = |text| ["http://", "https://"].into_iter().find_map(|scheme| str::strip_prefix(text, scheme));
    let Some(rest) = after_scheme(typed) else { return false };
    rest.split_whitespace().any(|word| after_scheme(word).is_some())
}

/// To a parser, `example.com:8443/x` has the scheme `example.com`. `tel:110` really has a scheme.
fn is_host_and_port(url: &Url) -> bool {
    let port = url.path().split('/').next().unwrap_or_default();
    let has_path = url.path().contains('/');
    port.parse::<u16>().is_ok() && (has_path || url.scheme().contains('.') || url.scheme() == "localhost")
}

/// Reads `example.com/a` as an `https` address, if it looks like an address and not like a word or a number.
fn without_scheme(typed: &str) -> Option<Url> {
    let url = Url::parse(&format!("https://{typed}")).ok()?;
    let plausible = match url.host()? {
        Host::Domain(name) => name.trim_matches('.').contains('.') || name == "localhost" || url.port().is_some(),
        Host::Ipv4(address) => typed.contains(&address.to_string()),
        Host::Ipv6(_) => true,
    };
    plausible.then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn https(typed: &str) -> Result<String, Text> {
        read(typed, &["https".to_owned()]).map(String::from)
    }

    #[test]
    fn an_address_without_a_scheme_is_told_from_words_numbers_and_other_schemes() {
        for typed in ["wiki:8080/Home", "localhost:3000/", "192.0.2.1:81/a", "[2001:db8::1]/"] {
            assert_eq!(https(typed), Ok(format!("https://{typed}")));
        }
        for typed in ["hello.", "3.14", "42", "/pricing", "../a"] {
            assert_eq!(https(typed), Err(text::url_malformed()), "{typed}");
        }
        assert_eq!(https("tel:110"), Err(text::url_scheme("tel", "https")));
    }

    #[test]
    fn the_length_limit_holds_for_the_stored_form() {
        let of_length = |length: usize| format!("https://example.com/{}", "a".repeat(length - 20));
        assert!(https(&of_length(URL_BYTES)).is_ok());
        for typed in [of_length(URL_BYTES + 1), format!("https://example.com/{}", "短".repeat(4000))] {
            assert_eq!(https(&typed), Err(text::url_too_long(URL_BYTES)));
        }
    }
}
