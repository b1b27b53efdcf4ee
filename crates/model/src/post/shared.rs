//! Telling a URL with words around it, as an app's Share button makes, from a URL alone.

use super::find::find_urls;
use crate::link::limits::URL_BYTES;

/// What a URL gets if it is typed with none.
const SCHEME: &str = "https://";

/// Splits `A title https://example.com/a` into the URL and the title, which may be empty. A URL alone gives nothing,
/// and nor does a text that is too long to be a URL and a title.
pub fn split_shared(text: &str) -> Option<(String, String)> {
    let text = Some(text.trim()).filter(|text| text.len() <= 2 * URL_BYTES)?;
    let scheme = if starts_with_host(text) { SCHEME } else { "" };
    let text = format!(" {scheme}{text}");
    let urls = find_urls(&text);
    let url = urls.first()?.clone();
    let (before, after) = (text[..url.start].trim_start(), &text[url.end..]);
    // A browser's address bar gives printable ASCII, whatever signs are in it.
    let is_alone = urls.len() == 1 && before.is_empty() && after.bytes().all(|byte| byte.is_ascii_graphic());
    let is_inside_another = before.ends_with(['=', '/']);
    if is_alone || is_inside_another {
        return None;
    }
    let glue = |c: char| c.is_whitespace() || "-–—|:：,，、;；".contains(c);
    let before = before.trim_end_matches(|c| glue(c) || "(（[<".contains(c));
    let after = after.trim_start_matches(|c| glue(c) || ")）]>.。~".contains(c));
    let mut title = before.split_whitespace().chain(after.split_whitespace()).collect::<Vec<_>>().join(" ");
    if !title.contains(char::is_alphanumeric) {
        title.clear();
    }
    Some((text[url].to_owned(), title))
}

/// As `example.com/a` does. A host with no path counts only if there is no other URL: a title may start `Node.js`.
fn starts_with_host(text: &str) -> bool {
    let with_scheme = format!("{SCHEME}{text}");
    let Some(url) = find_urls(&with_scheme).into_iter().find(|url| url.start == 0) else { return false };
    let address = &with_scheme[SCHEME.len()..url.end];
    let host = address.split(['/', '?', '#']).next().unwrap_or_default();
    let is_host = host.contains('.') && host.chars().all(|c| c.is_alphanumeric() || ".-:".contains(c));
    is_host && !host.ends_with(':') && (host != address || find_urls(text).is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_text_gives_a_url_and_a_title() {
        for (text, title) in [
            ("Big news - https://example.com/a", "Big news"),
            ("【新品】https://example.com/a，快来看", "【新品】 快来看"),
            ("https://example.com/a很不错", "很不错"),
            ("example.com/a is worth a look", "is worth a look"),
            ("https://example.com/a 🎉", ""),
            ("https://example.com/a;https://example.org/", "https://example.org/"),
            ("example.com/a~快来", "快来"),
            ("Node.js 22 is out https://example.com/a", "Node.js 22 is out"),
        ] {
            assert_eq!(split_shared(text), Some(("https://example.com/a".into(), title.into())), "{text}");
        }
        for (address, words) in [("example.com", "很不错"), ("example.com", " is good"), ("例子.中国/a", " 很好")]
        {
            let split = (format!("https://{address}"), words.trim().to_owned());
            assert_eq!(split_shared(&format!("{address}{words}")), Some(split));
        }
        for plain in [
            "example.com",
            "例子.中国/a",
            "www.例子.com",
            "shop.example.中国",
            " https://example.com/a. ",
            "example.com/go?to=https://example.org/",
            "https://example.com/a(b),c/#d#",
            "https://example.com/?urls=https://example.org/a,https://example.org/b",
            "https://archive.example/web/2020/https://example.org/",
            "https://example.com/短網址?q=你好",
            "no address",
        ] {
            assert_eq!(split_shared(plain), None, "{plain}");
        }
    }
}
