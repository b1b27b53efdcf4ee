//! Posts: finding the URLs in a text, and measuring it. The browser does both as one types.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;
use utoipa::ToSchema;

use super::link::Link;

/// The length that a post is measured against. A longer one is still shortened.
pub const TARGET_LENGTH: usize = 140;
/// The longest text that is taken.
pub const MOST_CHARS: usize = 20_000;

/// A text with short links in place of its URLs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Post {
    pub text: String,
    /// One for each different URL, in the order of the text.
    pub links: Vec<Link>,
    /// In characters as a reader sees them.
    pub length: usize,
}

/// Counts characters as a reader does: a flag or an accented letter is one.
pub fn length(text: &str) -> usize {
    text.graphemes(true).count()
}

/// Where the URLs in `text` are, in order.
pub fn find_urls(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (start, _) in text.char_indices() {
        if found.last().is_some_and(|url| start < url.end) {
            continue;
        }
        let (before, rest) = text.split_at(start);
        if let Some(prefix) = prefix_length(before, rest) {
            let body = body(&rest[prefix..], before.ends_with('\''));
            if !body.is_empty() {
                found.push(start..start + prefix + body.len());
            }
        }
    }
    found
}

/// Splits what an app's Share button makes, such as `A title https://example.com/a`, into the URL and the title.
pub fn split_shared(text: &str) -> Option<(String, String)> {
    let url = find_urls(text).into_iter().next()?;
    let (before, after) = (&text[..url.start], &text[url.end..]);
    // Here the URL is part of a longer one that has no scheme.
    if before.ends_with(['=', '/']) {
        return None;
    }
    let glue = |c: char| c.is_whitespace() || "-–—|:：,，、;；".contains(c);
    let before = before.trim_end_matches(|c| glue(c) || "(（[<".contains(c));
    let after = after.trim_start_matches(|c| glue(c) || ")）]>.。".contains(c));
    let title = before.split_whitespace().chain(after.split_whitespace()).collect::<Vec<_>>().join(" ");
    title.chars().any(char::is_alphanumeric).then(|| (text[url].to_owned(), title))
}

fn prefix_length(before: &str, rest: &str) -> Option<usize> {
    let starts = |prefix: &str| rest.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let prefix = ["http://", "https://", "www."].into_iter().find(|prefix| starts(prefix))?;
    let inside_a_word = before.ends_with(|c| is_latin(c) || c == '@') || before.ends_with("://");
    (prefix != "www." || !inside_a_word).then_some(prefix.len())
}

/// The part of `rest` that belongs to a URL whose prefix came just before it.
fn body(rest: &str, quoted: bool) -> &str {
    let mut open = Vec::new();
    let mut in_host = true;
    let mut end = rest.len();
    for (at, c) in rest.char_indices() {
        let (so_far, next) = (&rest[..at], &rest[at + c.len_utf8()..]);
        in_host &= !matches!(c, '/' | '?' | '#');
        let belongs = match c {
            '(' | '[' | '{' => {
                open.push(c);
                !in_host || so_far.is_empty() && c == '['
            }
            ')' => open.pop() == Some('('),
            ']' => open.pop() == Some('['),
            '}' => open.pop() == Some('{'),
            ',' | ';' | '!' => !in_host,
            // An apostrophe, as in /Moore's_law, and not a quotation mark.
            '\'' => !in_host && !quoted && next.starts_with(|c: char| c.is_ascii_alphanumeric()),
            '0'..='9' | '#' | '*' => !next.starts_with(['\u{fe0f}', '\u{20e3}']),
            _ if is_unspaced(c) => {
                let in_name = in_host && so_far.strip_suffix('.').is_some_and(|label| label.ends_with(is_unspaced));
                so_far.is_empty() || in_name || so_far.ends_with(|c| is_unspaced(c) || "/=#&_-+:@([".contains(c))
            }
            _ => !ends_url(c),
        };
        if !belongs {
            end = at;
            break;
        }
    }
    rest[..end].trim_end_matches(['.', ',', ';', ':', '!', '?', '(', '[', '{'])
}

fn is_latin(c: char) -> bool {
    c.is_ascii_alphabetic() || matches!(c, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ɏ')
}

/// Scripts whose words follow a URL with no space: Chinese, Japanese, and Korean with its particles.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3005}'..='\u{3007}' | '\u{3041}'..='\u{30fa}' | '\u{30fc}'..='\u{31ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7a3}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Ranges stand in for Unicode's tables, which the browser would have to download.
fn ends_url(c: char) -> bool {
    let quotation = matches!(c, '"' | '`' | '<' | '>' | '«' | '»');
    let punctuation = matches!(c, '\u{200b}'..='\u{200f}' | '\u{2014}'..='\u{206f}' | '\u{3000}'..='\u{303f}' | '・'
        | '\u{fe10}'..='\u{fe6f}' | '\u{feff}'..='\u{ff65}' | '\u{ffe0}'..='\u{ffff}');
    let emoji = matches!(c, '©' | '®' | '™' | 'ℹ' | '㊗' | '㊙' | '\u{2190}'..='\u{2bff}' | '\u{fe0f}'
        | '\u{1f000}'..='\u{1faff}');
    c.is_whitespace() || c.is_control() || quotation || punctuation || emoji
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn urls(text: &str) -> Vec<&str> {
        find_urls(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn urls_end_where_a_reader_would_end_them() {
        for (text, expected) in [
            ("HTTPS://Example.com/A?", &["HTTPS://Example.com/A"][..]),
            ("awww.nice, me@www.example.com, ftp://www.example.com and http://", &[]),
            ("'https://example.com/a' or https://example.com's", &["https://example.com/a", "https://example.com"]),
            ("https://example.com/Moore's_law…", &["https://example.com/Moore's_law"]),
            ("[a](https://a.example/1),[b](https://b.example/2)", &["https://a.example/1", "https://b.example/2"]),
            ("www.a.example,www.b.example", &["www.a.example", "www.b.example"]),
            ("见https://例子.中国/搜索?q=你好吗。", &["https://例子.中国/搜索?q=你好吗"]),
            ("https://example.com/a,很好 https://example.com.好", &["https://example.com/a", "https://example.com"]),
            ("https://example.com/a1\u{fe0f}\u{20e3} http://[::1]:80/", &["https://example.com/a", "http://[::1]:80/"]),
        ] {
            assert_eq!(urls(text), expected, "{text}");
        }
    }

    #[test]
    fn length_counts_what_a_reader_sees() {
        assert_eq!(length("e\u{301}🇹🇼👨‍👩‍👧短\r\n"), 5);
    }

    #[test]
    fn shared_text_gives_a_url_and_a_title() {
        let split = |url: &str, title: &str| Some((url.to_owned(), title.to_owned()));
        assert_eq!(split_shared("Big news - https://example.com/a"), split("https://example.com/a", "Big news"));
        assert_eq!(
            split_shared("【新品】https://example.com/a，快来看"),
            split("https://example.com/a", "【新品】 快来看")
        );
        for plain in [" https://example.com/a. ", "example.com/go?to=https://example.org/", "no address"] {
            assert_eq!(split_shared(plain), None, "{plain}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(140), ..ProptestConfig::default() })]

        #[test]
        fn any_text_gives_ordered_urls_that_are_found_again_alone(
            text in r#"(https?://|WWW\.|[a-z0-9]{1,4}|[-/=?#.,'"()\[\] \n]|[短网，。🚀é\x{fe0f}]|\PC){0,40}"#
        ) {
            let mut end = 0;
            for range in find_urls(&text) {
                prop_assert!(end <= range.start);
                end = range.end;
                let url = &text[range];
                prop_assert!(!url.contains(char::is_whitespace));
                prop_assert_eq!(urls(url), [url]);
            }
        }
    }
}
