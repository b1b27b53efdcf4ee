//! Passes what follows a code on to the destination. The rest never changes the host, and never climbs.

use duan_model::link::limits::URL_BYTES;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode, utf8_percent_encode};

/// The second is how a parser stores the first in a path.
const PLACEHOLDERS: [&str; 3] = ["{path}", "%7Bpath%7D", "%7bpath%7d"];

const IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// Apps keep their routes there.
const IN_FRAGMENT: &AsciiSet = &IN_QUERY.remove(b'/');
#[rustfmt::skip]
const IN_PATH: &AsciiSet = &IN_FRAGMENT
    .remove(b'!').remove(b'$').remove(b'&').remove(b'\'').remove(b'(').remove(b')').remove(b'*').remove(b'+')
    .remove(b',').remove(b';').remove(b'=').remove(b':').remove(b'@');

pub fn has_placeholder(text: &str) -> bool {
    PLACEHOLDERS.iter().any(|placeholder| text.contains(placeholder))
}

/// `url` with `rest`, which is as it came in a path. None if that would climb, or make too long an address.
pub fn forward(url: &str, rest: &str) -> Option<String> {
    let (before_fragment, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let (before_query, query) = before_fragment.split_at(before_fragment.find('?').unwrap_or(before_fragment.len()));
    let (scheme, after_scheme) = before_query.split_once(':')?;
    let host = after_scheme.strip_prefix("//").map(|after| after.split('/').next().unwrap_or_default());
    let (origin, path) = before_query.split_at(scheme.len() + 1 + host.map_or(0, |host| 2 + host.len()));

    let decoded: Vec<u8> = percent_decode_str(rest).collect();
    let in_query = percent_encode(&decoded, IN_QUERY).to_string();
    // In an address with no host, slashes could make one.
    let in_path = if host.is_some() { escaped_for_path(rest) } else { in_query.clone() };
    let new_path = if rest.is_empty() || [path, query, fragment].into_iter().any(has_placeholder) {
        filled(path, &in_path)?
    } else {
        [path.strip_suffix('/').unwrap_or(path), "/", &in_path].concat()
    };
    if new_path != path && climbs(&new_path) {
        return None;
    }
    let fragment = filled(fragment, &percent_encode(&decoded, IN_FRAGMENT).to_string())?;
    let whole = [origin, &new_path, &filled(query, &in_query)?, if fragment == "#" { "" } else { &fragment }].concat();
    (whole.len() <= URL_BYTES).then_some(whole)
}

fn filled(part: &str, value: &str) -> Option<String> {
    let [plain, spellings @ ..] = PLACEHOLDERS;
    let part = spellings.iter().fold(part.to_owned(), |part, spelling| part.replace(spelling, plain));
    (part.matches(plain).count() * value.len() <= URL_BYTES).then(|| part.replace(plain, value))
}

/// Escapes stay as they came, since `%2F` is no slash to the destination.
fn escaped_for_path(rest: &str) -> String {
    let mut escaped = String::new();
    for (place, piece) in rest.split('%').enumerate() {
        let is_escape = piece.as_bytes().first_chunk::<2>().is_some_and(|two| two.iter().all(u8::is_ascii_hexdigit));
        if place > 0 {
            escaped.push_str(if is_escape { "%" } else { "%25" });
        }
        escaped.extend(utf8_percent_encode(piece, IN_PATH));
    }
    escaped
}

/// Some servers undo escapes first, take a backslash for a slash, or drop what follows a semicolon.
fn climbs(path: &str) -> bool {
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    decoded.split(['/', '\\']).any(|segment| segment.split(';').next() == Some(".."))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use url::Url;

    use super::*;

    #[test]
    fn the_rest_is_encoded_for_its_place() {
        for (url, rest, expected) in [
            ("https://a.example/browse", "ABC-1/", "https://a.example/browse/ABC-1/"),
            ("https://a.example/?x=1#y", "a%2Fb/100%", "https://a.example/a%2Fb/100%25?x=1#y"),
            ("https://a.example/p/", "", "https://a.example/p/"),
            ("https://a.example/%7Bpath%7D.html", "短 \\", "https://a.example/%E7%9F%AD%20%5C.html"),
            ("https://a.example/s?q={path}&n=1", "c++/a&b=%23", "https://a.example/s?q=c%2B%2B%2Fa%26b%3D%23&n=1"),
            ("https://a.example/s?q={path}", "..", "https://a.example/s?q=.."),
            ("https://a.example/#/i/{path}", "a/b%3F", "https://a.example/#/i/a/b%3F"),
            ("https://a.example/p#{path}", "", "https://a.example/p"),
            ("app:/{path}", "/b.example", "app:/%2Fb.example"),
        ] {
            assert_eq!(forward(url, rest).as_deref(), Some(expected));
        }
    }

    #[test]
    fn what_would_climb_or_swell_is_refused() {
        for rest in ["..", "a/../..", "%2e%2E/a", "..%2Fa", "a\\..\\b", "..;/a"] {
            assert_eq!(forward("https://a.example/p", rest), None, "{rest}");
        }
        assert_eq!(forward("https://a.example/p/.{path}", "."), None);
        assert_eq!(forward(&format!("https://a.example/?{}", "{path}".repeat(5000)), &"a".repeat(10)), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 4096,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn whatever_follows_the_code_a_browser_stays_on_the_host_and_under_the_path(
            ending in "|/|/%7Bpath%7D|/%7Bpath%7D[.]|/[.]%7Bpath%7D/x|/%2%7Bpath%7D|/[?]q=[{]path[}]&n=1|/#[{]path[}]",
            rest in r"([./\\@:?#%;&= \t\r\ne短]|%2[eEfF]|%5[cC]|%0[09ad]|%25|\.\.|//|b\.example|\{path\}){0,8}",
        ) {
            let stored = Url::parse(&format!("https://a.example:8443/under{ending}")).unwrap();
            if let Some(answer) = forward(stored.as_str(), &rest) {
                prop_assert!(answer.bytes().all(|byte| byte.is_ascii_graphic()));
                let reached = Url::parse(&answer).unwrap();
                prop_assert_eq!(reached.origin(), stored.origin());
                prop_assert!(reached.username().is_empty());
                prop_assert_eq!(reached.path_segments().unwrap().next(), Some("under"));
                let names = |url: &Url| url.query_pairs().map(|(name, _)| name.into_owned()).collect::<Vec<_>>();
                prop_assert_eq!(names(&reached), names(&stored));
            } else {
                prop_assert!(rest.contains('.') || rest.contains(['e', 'E']), "{} was refused", rest);
            }
        }
    }
}
