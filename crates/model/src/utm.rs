//! The UTM parameters of a URL. Whatever else is in its query, and its fragment, stay byte for byte.

use crate::page::{decoded, encoded};

pub const PARAMETERS: [&str; 5] = ["utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content"];

/// One of the form's UTM fields, as it was sent.
#[derive(Clone, Debug, PartialEq)]
pub struct UtmField {
    pub name: &'static str,
    /// Empty to take the parameter off.
    pub value: String,
    /// If not, it is the value that the link had, which only new destinations need.
    pub changed: bool,
}

/// A `mailto:` or an app's address has no use for these parameters.
pub fn suits(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

/// Decoded; empty if the URL lacks it.
pub fn value(url: &str, name: &str) -> String {
    let (_, query, _) = parts(url);
    let written = query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    decoded(written.unwrap_or_default())
}

/// The different values that `urls` have for a parameter.
pub fn values<'a>(urls: impl Iterator<Item = &'a str>, name: &str) -> Vec<String> {
    let mut values = Vec::new();
    for value in urls.filter(|url| suits(url)).map(|url| value(url, name)) {
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values
}

/// Sets a parameter, or with an empty value takes it off.
pub fn with_value(url: &str, name: &str, value: &str) -> String {
    let (address, query, fragment) = parts(url);
    let is_kept = |pair: &&str| !pair.is_empty() && pair.split('=').next() != Some(name);
    let added = (!value.is_empty()).then(|| format!("{name}={}", encoded(value)));
    let pairs: Vec<_> = query.split('&').filter(is_kept).chain(added.as_deref()).collect();
    let mark = if pairs.is_empty() { "" } else { "?" };
    format!("{address}{mark}{}{fragment}", pairs.join("&"))
}

pub fn without_any(url: &str) -> String {
    PARAMETERS.iter().fold(url.to_owned(), |url, name| with_value(&url, name, ""))
}

/// What comes before the query, the query without its `?`, and the fragment with its `#`.
fn parts(url: &str) -> (&str, &str, &str) {
    let (rest, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let (address, query) = rest.split_once('?').unwrap_or((rest, ""));
    (address, query, fragment)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn campaign_parameters_join_the_query_and_replace_only_their_own() {
        let url = "https://example.com/p?flag&a=%2F+&utm_source=old&utm_medium=kept#/route?x";
        let made = with_value(url, "utm_source", "a&b 短");
        assert_eq!(made, "https://example.com/p?flag&a=%2F+&utm_medium=kept&utm_source=a%26b%20%E7%9F%AD#/route?x");
        assert_eq!(value(&made, "utm_source"), "a&b 短");
        assert_eq!(without_any("https://example.com/?utm_term=a#b"), "https://example.com/#b");
    }
}
