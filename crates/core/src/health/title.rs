//! A page's title.

use encoding_rs::Encoding;
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use lol_html::{AsciiCompatibleEncoding, HtmlRewriter, Settings, text};
use mime::Mime;

/// How much of a page is read.
pub const PAGE_BYTES: usize = 256 << 10;
const TITLE_CHARS: usize = 200;

pub fn of(headers: &HeaderMap, page: &[u8]) -> Option<String> {
    let media: Mime = headers.get(CONTENT_TYPE)?.to_str().ok()?.parse().ok()?;
    if !matches!(media.subtype().as_str(), "html" | "xhtml") {
        return None;
    }
    let named = media.get_param(mime::CHARSET).and_then(|name| Encoding::for_label(name.as_str().as_bytes()));
    let named = named.and_then(AsciiCompatibleEncoding::new);
    let (mut raw, mut is_whole) = (String::new(), false);
    let gather = text!("title", |chunk| {
        if !is_whole {
            raw.push_str(chunk.as_str());
            is_whole = chunk.last_in_text_node();
        }
        Ok(())
    });
    let settings = Settings::new().append_element_content_handler(gather);
    let settings = settings.with_encoding(named.unwrap_or(AsciiCompatibleEncoding::utf_8()));
    let mut reader = HtmlRewriter::new(settings.with_adjust_charset_on_meta_tag(named.is_none()), |_: &[u8]| {});
    // What follows the title may be anything.
    reader.write(page).ok();
    drop(reader);
    let decoded = html_escape::decode_html_entities(&raw);
    let words: Vec<&str> =
        decoded.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    let title: String = words.join(" ").chars().take(TITLE_CHARS).collect();
    (is_whole && !title.is_empty()).then(|| title.trim_end().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn title(media: &str, page: &[u8]) -> Option<String> {
        of(&HeaderMap::from_iter([(CONTENT_TYPE, media.parse().unwrap())]), page)
    }

    #[test]
    fn a_title_reads_as_a_browser_shows_it() {
        let page = b"<!-- <title>no</title> --><TITLE>\n A &amp; <b>\tB&#33; </TITLE><svg><title>icon</title></svg>";
        assert_eq!(title("text/html", page).unwrap(), "A & <b> B!");
        assert_eq!(title("text/html", "<title>短</title>".as_bytes()).unwrap(), "短");
        assert_eq!(title("text/html; charset=GBK", b"<meta charset=utf-8><title>\xb6\xcc</title>").unwrap(), "短");
        assert_eq!(title("text/html", b"<meta charset=big5><title>\xb5\x75</title>").unwrap(), "短");
    }

    #[test]
    fn there_is_none_in_other_files_or_where_the_page_breaks_off() {
        assert_eq!(title("text/plain", b"<title>A</title>"), None);
        assert_eq!(title("text/html", b"<title> </title>"), None);
        assert_eq!(title("text/html", b"<title>Half a"), None);
    }
}
