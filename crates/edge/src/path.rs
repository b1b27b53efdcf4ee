//! What the path of a request or of a pasted short URL means: a page, or a code.

use std::borrow::Cow;

use duan_model::code::{FILES, FOLDERS};
use duan_model::link::limits::ALIAS_SEGMENTS;
use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

/// What chat programs sweep up with a link. No code ends in any of these, so they can go before the lookup.
const SWEPT_UP: &str = "/.,;:!?)]}>'\"。．，、；：！？）］｝＞】》〉〕」』”’…";
/// Longer than any code, in bytes.
const TOO_LONG: usize = 2048;
/// Each shorter code may cost a question to the database.
const MOST_CUTS: usize = 12;

/// Whether `path` is for duan's own pages and APIs, and so no code.
pub fn is_routed(path: &str) -> bool {
    let Some(rest) = path.strip_prefix('/') else { return true };
    match rest.split_once('/') {
        Some((folder, _)) => FOLDERS.contains(&folder),
        None => rest.is_empty() || FILES.contains(&rest),
    }
}

/// The code in a path that is not routed, and whether its preview is asked for. Empty if it cannot be a code.
pub fn code_in(path: &str) -> (Cow<'_, str>, bool) {
    let path = &path[1..];
    if path.len() < TOO_LONG && path.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        return (path.into(), false);
    }
    let (code, is_preview) = read(&percent_decode_str(path).decode_utf8_lossy());
    (code.into(), is_preview)
}

/// Each way to read a path as a code, a slash and a rest, the longest code first. The rest is as it came.
pub fn codes_with_rest(path: &str) -> Vec<(String, &str)> {
    let path = &path[1..];
    let cut = |(at, _): (usize, &str)| (as_code(&percent_decode_str(&path[..at]).decode_utf8_lossy()), &path[at + 1..]);
    let mut readings: Vec<_> = path.match_indices('/').take(ALIAS_SEGMENTS).map(cut).collect();
    readings.retain(|(code, _)| !code.is_empty());
    readings.reverse();
    readings
}

/// What else a path may mean when its code is unknown, longest first: a code with chat text after it.
pub fn shorter_codes(path: &str) -> Vec<(String, bool)> {
    let decoded = percent_decode_str(&path[1..]).decode_utf8_lossy();
    let word = decoded.split(ends_word).next().unwrap_or_default();
    // By whole characters, so that a family's emoji is never read as the father's.
    let starts = word.grapheme_indices(true).filter(|(at, character)| *at > 0 && character.contains(may_follow_code));
    let mut cuts: Vec<usize> = starts.map(|(at, _)| at).take(MOST_CUTS).collect();
    cuts.push(word.len());
    let mut codes: Vec<_> = cuts.into_iter().rev().map(|end| read(word[..end].trim_end_matches('\u{200d}'))).collect();
    codes.dedup();
    let (whole, _) = read(&decoded);
    codes.retain(|(code, _)| !code.is_empty() && *code != whole);
    codes
}

/// Whether no code holds `c`: a space, something invisible, or punctuation beyond ASCII.
fn ends_word(c: char) -> bool {
    use GeneralCategoryGroup::{Other, Punctuation, Separator};
    match c {
        // These are parts of emoji.
        '\u{200d}' | '\u{e0020}'..='\u{e007f}' | '‼' | '⁉' | '〰' | '〽' => false,
        '～' => true,
        _ => !c.is_ascii_graphic() && matches!(c.general_category_group(), Other | Punctuation | Separator),
    }
}

/// Whether `c` may start text that follows a code with no space: Chinese, a sign or an emoji. Codes hold these too.
fn may_follow_code(c: char) -> bool {
    use GeneralCategoryGroup::{Punctuation, Symbol};
    match c {
        // `/sale-2`, `/sale.html` and `/sale/a` are other addresses, and `+` asks for the preview.
        '-' | '_' | '.' | '/' | '%' | '+' | char::REPLACEMENT_CHARACTER => false,
        // The frame of a keycap.
        '\u{20e3}' => true,
        _ => is_unspaced(c) || matches!(c.general_category_group(), Punctuation | Symbol),
    }
}

/// Chinese, Japanese or Korean.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn read(decoded: &str) -> (String, bool) {
    // Half a character is punctuation that a program cut in two.
    let trimmed = decoded.trim_end_matches(|last| SWEPT_UP.contains(last) || last == char::REPLACEMENT_CHARACTER);
    let code = trimmed.strip_suffix('+').unwrap_or(trimmed);
    (as_code(code), code.len() < trimmed.len())
}

/// In NFC, or empty if no code is like it.
fn as_code(text: &str) -> String {
    let has_segments = || text.split('/').count() <= ALIAS_SEGMENTS && !text.split('/').any(str::is_empty);
    let is_possible = text.len() < TOO_LONG && !text.contains(char::is_control) && has_segments();
    if is_possible { text.nfc().collect() } else { String::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_gives_its_code() {
        let read = ["/abc", "/abc).", "/abc%E3%80%82/", "/abc+", "/v1.2+,", "/cafe%CC%81", "/a/b.", "/a%00", "/a//b"]
            .map(code_in);
        let codes = ["abc", "abc", "abc", "abc", "v1.2", "café", "a/b", "", ""];
        assert_eq!(read.each_ref().map(|(code, _)| &**code), codes);
        assert_eq!(read.map(|(_, preview)| preview), [false, false, false, true, true, false, false, false, false]);
    }

    #[test]
    fn shorter_codes_come_longest_first_and_never_split_an_emoji() {
        let codes = |path| shorter_codes(path).into_iter().map(|(code, _)| code).collect::<Vec<_>>();
        assert_eq!(codes("/a~b(c)"), ["a~b", "a"]);
        assert_eq!(codes("/a👨‍👩‍👧👍🏽🇹🇼"), ["a👨‍👩‍👧👍🏽", "a👨‍👩‍👧", "a"]);
        assert_eq!(codes(&format!("/a{}", "~b".repeat(500))).len(), MOST_CUTS);
    }

    #[test]
    fn a_bare_folder_name_is_a_code() {
        assert_eq!(["/", "/app/", "/api/v1/links", "/readyz", "*"].map(is_routed), [true; 5]);
        assert_eq!(["/app", "/rest", "/apple/", "/login"].map(is_routed), [false; 4]);
    }
}
