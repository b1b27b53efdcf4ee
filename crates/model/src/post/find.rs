//! Where the URLs in a text start, and a guess at where they end.

use std::ops::Range;

/// How far a topic, a name or a remark is looked into, in characters.
const LOOK_AHEAD: usize = 100;
/// After an `@` these name a version, as in `/npm/leaflet@latest`, and not a person.
const VERSIONS: &str =
    "alpha beta canary dev develop edge experimental head latest legacy lts main master next nightly preview rc stable";
/// After a mix of scripts these end a file's name, where `.js` or `.org` is likelier to be in a sentence.
const DOCUMENTS: &str = "csv doc docx gif htm html jpeg jpg mp3 mp4 pdf png ppt pptx rar txt xls xlsx zip";
/// More than any host has, in any script.
const HOST_BYTES: usize = 1024;

/// Where the URLs in `text` are, in order.
pub fn find_urls(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (start, _) in text.char_indices() {
        if found.last().is_some_and(|url| start < url.end) {
            continue;
        }
        let (before, rest) = text.split_at(start);
        let Some(prefix) = prefix(rest) else { continue };
        let inside_a_word = before.ends_with(|c| is_latin(c) || c == '@') || before.ends_with("://");
        if prefix == "www." && inside_a_word {
            continue;
        }
        let body = body(before, &rest[prefix.len()..]);
        if !body.is_empty() {
            found.push(start..start + prefix.len() + body.len());
        }
    }
    found
}

/// How the URL at the start of `text` begins, if there is one.
pub fn prefix(text: &str) -> Option<&'static str> {
    let starts = |prefix: &str| text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    ["http://", "https://", "www."].into_iter().find(|prefix| starts(prefix))
}

/// The part of `rest` that belongs to a URL whose prefix stands between `before` and it.
fn body<'a>(before: &str, rest: &'a str) -> &'a str {
    if before.ends_with(char::is_whitespace) {
        let spaced = read(rest, Surroundings::BetweenSpaces);
        if rest[spaced.len()..].starts_with(char::is_whitespace) {
            return spaced;
        }
    }
    match before.chars().next_back() {
        Some(mark @ ('\'' | '*' | '_')) => read(rest, Surroundings::Marked(mark)),
        _ => read(rest, Surroundings::Plain),
    }
}

/// What stands around a URL.
#[derive(Clone, Copy, PartialEq)]
enum Surroundings {
    Plain,
    /// After a quotation mark, or one of Markdown's for emphasis.
    Marked(char),
    BetweenSpaces,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Host,
    Path,
    /// A parameter's name.
    Name,
    /// A parameter's value, or the fragment.
    Value,
    /// A value that starts with a URL, and so may list more.
    Urls,
}

impl Part {
    fn after(self, c: char, next: &str) -> Self {
        match (self, c) {
            (Self::Host, '/') => Self::Path,
            (Self::Host | Self::Path | Self::Value, '?') | (Self::Value | Self::Urls, '&') => Self::Name,
            (Self::Name | Self::Value, '=') if prefix(next).is_some() => Self::Urls,
            (Self::Name, '=') | (_, '#') => Self::Value,
            _ => self,
        }
    }
}

fn read(rest: &str, surroundings: Surroundings) -> &str {
    let mut open = Vec::new();
    let mut part = Part::Host;
    let mut end = rest.len();
    for (at, c) in rest.char_indices() {
        let (so_far, here) = rest.split_at(at);
        let next = &here[c.len_utf8()..];
        part = part.after(c, next);
        let in_host = part == Part::Host;
        let belongs = match c {
            _ if so_far.ends_with(is_unspaced) && prefix(here).is_some() => false,
            '(' | '[' | '{' => {
                open.push((at, c));
                if in_host { so_far.is_empty() && c == '[' } else { !is_remark(so_far, c, ahead(next), part) }
            }
            ')' | ']' | '}' => open.pop_if(|(_, bracket)| closing(*bracket) == c).is_some(),
            ',' | ';' | '|' if prefix(next).is_some() => part == Part::Urls,
            // Markdown's bold, and not the stars of `/**/a` or `2**8`.
            '*' if next.starts_with('*') => {
                let after = ahead(next).trim_start_matches('*');
                !in_host && (after.starts_with(is_ascii_word) || is_more_url(after))
            }
            ',' | ';' | '!' | '~' => !in_host,
            // An apostrophe, as in /Moore's_law, and not a quotation mark.
            '\'' => !in_host && surroundings != Surroundings::Marked(c) && next.starts_with(is_ascii_word),
            // The start of a keycap emoji.
            '0'..='9' | '#' | '*' if next.starts_with(['\u{fe0f}', '\u{20e3}']) => false,
            '#' => !is_topic(ahead(next)),
            // A repost quotes its source after `//@`.
            '/' => !next.starts_with("/@"),
            '@' => !is_mention(so_far, ahead(next), part),
            // These join the parts of a foreign name, as `·` does.
            '・' | '‧' => so_far.ends_with(is_unspaced) && next.starts_with(is_unspaced),
            _ if is_unspaced(c) && in_host => host_takes_unspaced(so_far, here),
            _ if is_unspaced(c) => takes_unspaced(so_far, here, surroundings),
            _ => !ends_url(c),
        };
        if !belongs {
            end = at;
            break;
        }
    }
    // A bracket left open starts a remark that goes on, as in `/a(see this)`. One far back does not, or the text after
    // it would be read again and again.
    let is_near = |at: usize| ahead(&rest[at..end]).len() == end - at;
    let remark = open.into_iter().find(|&(at, bracket)| may_open_remark(&rest[..at], bracket) && is_near(at));
    let end = remark.map_or(end, |(at, _)| at);
    rest[..end].trim_end_matches(|c| ".,;:!?'([{~·・‧".contains(c) || surroundings == Surroundings::Marked(c))
}

fn ahead(text: &str) -> &str {
    text.char_indices().nth(LOOK_AHEAD).map_or(text, |(end, _)| &text[..end])
}

/// Whether the Chinese, Japanese or Korean that starts `here` is part of the host, and not the sentence going on.
fn host_takes_unspaced(so_far: &str, here: &str) -> bool {
    if so_far.is_empty() || so_far.ends_with(|c| is_unspaced(c) || "-@".contains(c)) {
        return true;
    }
    let Some(labels) = so_far.strip_suffix('.') else {
        // A host with a dot in it is complete.
        let is_incomplete = so_far.len() < HOST_BYTES && !so_far.trim_start_matches("www.").contains('.');
        return is_incomplete && leads_to_more_url(ahead(here));
    };
    labels.ends_with(is_unspaced)
        || labels.eq_ignore_ascii_case("www")
        || ["中国", "中國"].iter().any(|country| here.starts_with(country))
        || leads_to_more_url(ahead(here))
}

/// The same question after the host.
fn takes_unspaced(so_far: &str, here: &str, surroundings: Surroundings) -> bool {
    if so_far.ends_with(|c| is_unspaced(c) || "/=#&_-+:@([·・‧".contains(c)) {
        return true;
    }
    // One character is no sentence: it finishes a word such as `哆啦A梦`.
    let finishes_a_word = so_far.trim_end_matches(is_ascii_word).ends_with(is_unspaced)
        && !here.chars().nth(1).is_some_and(char::is_alphanumeric);
    let is_set_apart = surroundings == Surroundings::BetweenSpaces && so_far.ends_with(is_ascii_word);
    finishes_a_word || is_set_apart || leads_to_more_url(ahead(here))
}

/// Whether more of a URL comes after the words that start `text`. After a Latin word it takes a whole parameter or a
/// document to tell, since a sentence may hold `iOS/Android` or `10/1`.
fn leads_to_more_url(text: &str) -> bool {
    for (at, c) in text.char_indices() {
        let (words, here) = text.split_at(at);
        let is_parameter = here.strip_prefix(['?', '&']).is_some_and(|next| after_name(next).starts_with('='));
        let is_document = here.strip_prefix('.').is_some_and(|next| is_one_of(DOCUMENTS, first_word(next)));
        if is_parameter || is_document || words.ends_with(is_unspaced) && is_more_url(here) {
            return true;
        }
        if prefix(here).is_some() || !(is_unspaced(c) || is_ascii_word(c) || "/-_+%·".contains(c)) {
            break;
        }
    }
    false
}

/// Whether `text` goes on as only a URL would: with a segment, a parameter or a file's extension.
fn is_more_url(text: &str) -> bool {
    let Some((separator, next)) = text.split_at_checked(1) else { return false };
    prefix(next).is_none()
        && match separator {
            "/" => !next.starts_with("/@"),
            "=" => true,
            "&" => next.starts_with(char::is_alphanumeric),
            "?" => next.starts_with(is_ascii_word),
            // `.pdf`, `.PDF` and `.7z`, but not the start of a sentence or a number.
            "." => matches!(
                next.as_bytes(),
                [b'a'..=b'z', ..] | [b'A'..=b'Z', b'A'..=b'Z', ..] | [b'0'..=b'9', b'a'..=b'z', ..]
            ),
            _ => false,
        }
}

/// Whether a `#` opens a `#topic#`. In `#top#topic#` the first has no partner, so it starts a fragment.
fn is_topic(next: &str) -> bool {
    let Some((topic, after)) = next.split_once('#') else { return false };
    let opens = topic.starts_with(|c: char| !c.is_whitespace() && !c.is_ascii_punctuation());
    // As in ` #tag`, `issue#12` and `about C#`.
    let has_another_use = topic.ends_with(char::is_whitespace)
        || topic.ends_with(is_ascii_word) && after.starts_with(is_ascii_word) && prefix(after).is_none()
        || topic.contains(' ') && topic.ends_with(['C', 'F']);
    opens && !topic.contains(['/', '=', '&', '\n']) && !has_another_use && !is_topic(after)
}

/// Whether an `@` starts someone's name. One after a slash, a version, a mail address and a login are the URL's.
fn is_mention(so_far: &str, next: &str, part: Part) -> bool {
    if !so_far.ends_with(char::is_alphanumeric) {
        return false;
    }
    let is_login = part == Part::Host && !so_far.trim_end_matches(|c| c != '.' && c != '@').ends_with('.');
    let name = first_word(next);
    let is_commit = name.len() >= 7 && name.chars().all(|c| c.is_ascii_hexdigit());
    let is_number = name.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    let is_version = is_commit || is_number || is_one_of(VERSIONS, name);
    next.starts_with(is_unspaced) || !name.is_empty() && !is_login && !is_version && !is_more_url(after_name(next))
}

/// Whether a bracket opens an `[emoticon]` or a remark. Those of `Mercury_(planet)` and `ids[a]=1` do not.
fn is_remark(so_far: &str, bracket: char, next: &str, part: Part) -> bool {
    if !may_open_remark(so_far, bracket) {
        return false;
    }
    let Some((inside, mut after)) = next.split_once(closing(bracket)) else { return false };
    while let Some((_, further)) = after.strip_prefix('[').and_then(|pair| pair.split_once(']')) {
        after = further;
    }
    if is_more_url(after) || after.starts_with(['_', '-', '%']) {
        return false;
    }
    if inside.contains(is_unspaced) {
        // In `/wiki/苹果(水果)` the script does not change.
        return bracket == '[' || !so_far.ends_with(is_unspaced);
    }
    // As in `/a(b)c` and `?filter[name]`.
    if after.starts_with(is_ascii_word) && prefix(after).is_none() || part == Part::Name {
        return false;
    }
    // `[666]` is applause, and `[0]` an index.
    let is_applause = inside.len() >= 3 && inside.chars().all(|c| c.is_ascii_digit());
    // `/pages/[id]` is a route.
    let is_word = !inside.is_empty() && inside.chars().all(is_latin) && !so_far.ends_with(['/', ']']);
    // `/Products(abc)` has an argument, which a number cannot have.
    let follows_a_number = so_far.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('/');
    if bracket == '[' { is_word || is_applause } else { is_word && follows_a_number }
}

fn may_open_remark(so_far: &str, bracket: char) -> bool {
    bracket != '{' && so_far.ends_with(|c: char| c.is_alphanumeric() || "/)]".contains(c))
}

fn closing(bracket: char) -> char {
    match bracket {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

fn first_word(text: &str) -> &str {
    text.split(|c| !is_ascii_word(c)).next().unwrap_or_default()
}

/// What follows the name of a person or a parameter.
fn after_name(text: &str) -> &str {
    text.trim_start_matches(|c| is_ascii_word(c) || "_-".contains(c))
}

fn is_one_of(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

fn is_ascii_word(c: char) -> bool {
    c.is_ascii_alphanumeric()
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
            ("https://example.com/a(see", &["https://example.com/a"]),
            ("*https://a.example/1* _https://b.example/2_", &["https://a.example/1", "https://b.example/2"]),
            ("https://a.example?id=1@alice http://me@localhost", &["https://a.example?id=1", "http://me@localhost"]),
            ("https://www.例子.com，https://abc中文.com:很好", &["https://www.例子.com", "https://abc中文.com"]),
            (
                "见https://a.example.中国，https://b.example/手机5G很好",
                &["https://a.example.中国", "https://b.example/手机5G"],
            ),
            (
                "https://a.example/苹果[笑] https://b.example?a[b][笑]",
                &["https://a.example/苹果", "https://b.example?a[b]"],
            ),
            ("www.a.example,www.b.example", &["www.a.example", "www.b.example"]),
            ("见https://例子.中国/搜索?q=你好吗。", &["https://例子.中国/搜索?q=你好吗"]),
            ("https://example.com/a,很好 https://example.com.好", &["https://example.com/a", "https://example.com"]),
            ("https://example.com/a1\u{fe0f}\u{20e3} http://[::1]:80/", &["https://example.com/a", "http://[::1]:80/"]),
        ] {
            assert_eq!(urls(text), expected, "{text}");
        }
    }

    #[test]
    fn what_a_microblog_puts_straight_after_a_url_is_left_out() {
        let url = "https://example.com/v/1";
        for after in [
            "#launch#",
            "#你好，世界#",
            "#新品##发布#",
            "@小红",
            "@alice: look",
            "//@alice",
            "[doge][笑]",
            "(photo)",
            "(see the photo)",
            "(附图，很好)",
            "(the 'new' one)",
            "(附图)//@小红",
            "好吗?",
            "很好//@小红",
            "#新品 发布#",
            "#new launch# #tag",
            "#新品#快来看#话题#",
            "#《电影》#",
            "[666]",
            "[2333][笑]",
            "~",
            "~~快来",
            "**",
            "**快来",
            "**.",
            "·",
            "支持iOS/Android",
            "截止2024/12/31",
            "基于Node.js",
            "很好.Then",
        ] {
            assert_eq!(urls(&format!("看{url}{after}")), [url], "{after}");
        }
        for after in ["#话题#", "#新品 发布#", " 看看#话题#", " #tag", " about C#", " and issue#12", "\n话题#"]
        {
            assert_eq!(urls(&format!("{url}#top{after}")), [format!("{url}#top")], "{after}");
        }
        for between in [",", ";", "|", "和"] {
            assert_eq!(urls(&format!("看 {url}{between}{url} 吧")), [url, url], "{between}");
        }
    }

    #[test]
    fn the_same_signs_stay_where_a_url_has_them() {
        for path in [
            "/@小红/1",
            "/npm/leaflet@1.9",
            "/npm/leaflet@latest",
            "/logo@2x.png",
            "?to=team@example.com",
            "?filter[a][b]=1&ids[]=2",
            "?select=count(id)",
            "/pages/[id]",
            "/wiki/水星_(行星)",
            "/#/route#anchor",
            "/a#简介",
            "/map/1,2;3",
            "/2024年/1",
            "/2024年报告.pdf",
            "/2024年Q1.PDF",
            "/2024年-报告/1",
            "/v2中文版1/index.html",
            "?q=iPhone手机5G&page_size=2",
            "/wiki/哆啦A梦",
            "/wiki/约翰·F·肯尼迪",
            "/wiki/スティーブ・ジョブズ",
            "/vue@alpha",
            "/gh/a/b@c0ffee1",
            "/backup(old).7z",
            "/report2024(final)",
            "/items[0]",
            "?a=1&sort[by][name]",
            "#a#b",
            "/~alice",
            "/src/**/a?q=2**8&r=b*",
        ] {
            let url = format!("https://example.com{path}");
            assert_eq!(urls(&format!("看{url}。")), [url]);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(140),
            failure_persistence: None,
            ..Default::default()
        })]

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
                let alone = format!(" {url} ");
                prop_assert_eq!(urls(&alone), [url]);
            }
        }
    }
}
