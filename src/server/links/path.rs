//! What the path of a request or of a pasted short URL means: a page, or a code.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::alias::{FILES, FOLDERS};

/// What chat programs sweep up with a link. No code ends in any of these, so they can go before the lookup.
const SWEPT_UP: &str = "/.,;:!?)]}>'\"。．，、；：！？）］｝＞】》〉〕」』”’…";
/// Longer than any code, in bytes.
const TOO_LONG: usize = 2048;

/// Whether `path` is for duan's own pages and APIs, and so no code.
pub fn is_routed(path: &str) -> bool {
    match path.strip_prefix('/').map(|rest| rest.split_once('/').ok_or(rest)) {
        Some(Ok((folder, _))) => FOLDERS.contains(&folder),
        Some(Err(name)) => name.is_empty() || FILES.contains(&name),
        None => true,
    }
}

/// The code in a path that is not routed, and whether its preview is asked for. Empty if it cannot be a code.
pub fn code_in(path: &str) -> (Cow<'_, str>, bool) {
    let path = &path[1..];
    if path.len() < TOO_LONG && path.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        return (path.into(), false);
    }
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    // Half a character is punctuation that a program cut in two.
    let trimmed = decoded.trim_end_matches(|last| SWEPT_UP.contains(last) || last == char::REPLACEMENT_CHARACTER);
    let code = trimmed.strip_suffix('+').unwrap_or(trimmed);
    let possible = code.len() < TOO_LONG && !code.contains(|inner: char| inner == '/' || inner.is_control());
    (if possible { code.nfc().collect() } else { Cow::default() }, code.len() < trimmed.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_gives_its_code() {
        let read =
            ["/abc", "/abc).", "/abc%E3%80%82/", "/abc+", "/v1.2+,", "/cafe%CC%81", "/a/b", "/a%00"].map(code_in);
        let codes = ["abc", "abc", "abc", "abc", "v1.2", "café", "", ""];
        assert_eq!(read.each_ref().map(|(code, _)| &**code), codes);
        assert_eq!(read.map(|(_, preview)| preview), [false, false, false, true, true, false, false, false]);
    }

    #[test]
    fn a_bare_folder_name_is_a_code() {
        assert_eq!(["/", "/app/", "/api/v1/links", "/readyz", "*"].map(is_routed), [true; 5]);
        assert_eq!(["/app", "/rest", "/apple/", "/login"].map(is_routed), [false; 4]);
    }
}
