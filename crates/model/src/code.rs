//! Codes that people choose, and when two codes count as the same.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeEmoji, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

use crate::link::limits::{ALIAS_CHARS, ALIAS_SEGMENTS};
use crate::text::links as text;
use crate::{Error, ErrorCode, Result, Text};

/// duan uses only the paths below these, so an imported code may be one of them.
pub const FOLDERS: [&str; 3] = ["app", "api", "rest"];
/// What duan serves at the root itself.
pub const FILES: [&str; 7] =
    ["healthz", "readyz", "create-short", "favicon.ico", "robots.txt", "swagger-ui.html", "yourls-api.php"];
/// After any short URL, this asks for its QR code, as it does in Shlink.
pub const QR_CODE_PATH: &str = "/qr-code";

/// The form in which codes that differ only in letter case or Unicode composition are equal.
pub fn fold(code: &str) -> Cow<'_, str> {
    if code.is_ascii() {
        let has_capitals = code.bytes().any(|byte| byte.is_ascii_uppercase());
        return if has_capitals { code.to_ascii_lowercase().into() } else { code.into() };
    }
    let decomposed: String = code.nfd().collect();
    caseless::default_case_fold_str(&decomposed).nfc().collect::<String>().into()
}

pub fn first_segment(code: &str) -> &str {
    code.split_once('/').map_or(code, |(first, _)| first)
}

pub fn is_reserved(code: &str) -> bool {
    let folded = fold(code);
    let first = first_segment(&folded);
    FOLDERS.contains(&first) || FILES.contains(&first) || folded.ends_with(QR_CODE_PATH)
}

/// A code that follows the rules, trimmed and in NFC. Whether it is free is another matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alias(String);

impl Alias {
    pub fn parse(typed: &str) -> Result<Self> {
        Self::read(typed, |c| c == '.')?.unless(is_reserved)
    }

    /// A code from another shortener. It may hold most ASCII punctuation inside, and be `app`, `api` or `rest`.
    pub fn imported(typed: &str) -> Result<Self> {
        let alias = Self::read(typed, |c| c.is_ascii_graphic() && !"/?#%".contains(c))?;
        alias.unless(|code| is_reserved(code) && !FOLDERS.contains(&&*fold(code)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn read(typed: &str, may_be_inside: fn(char) -> bool) -> Result<Self> {
        let alias: String = typed.trim().nfc().take(ALIAS_CHARS + 1).collect();
        if !(1..=ALIAS_CHARS).contains(&alias.chars().count()) {
            return Err(invalid(text::alias_length(ALIAS_CHARS)));
        }
        if alias.split('/').count() > ALIAS_SEGMENTS {
            return Err(invalid(text::alias_segments(ALIAS_SEGMENTS)));
        }
        for segment in alias.split('/') {
            check_segment(segment, may_be_inside)?;
        }
        Ok(Self(alias))
    }

    fn unless(self, reserved: fn(&str) -> bool) -> Result<Self> {
        if reserved(&self.0) {
            return Err(ErrorCode::AliasTaken.because(text::alias_reserved(&self.0)).at("alias"));
        }
        Ok(self)
    }
}

impl From<Alias> for String {
    fn from(alias: Alias) -> Self {
        alias.0
    }
}

fn check_segment(segment: &str, may_be_inside: fn(char) -> bool) -> Result<()> {
    if segment.is_empty() {
        return Err(invalid(text::alias_slash()));
    }
    for (at, cluster) in segment.grapheme_indices(true).filter(|(_, cluster)| !is_emoji(cluster)) {
        for (offset, c) in cluster.char_indices() {
            let is_first = at + offset == 0;
            let is_last = at + offset + c.len_utf8() == segment.len();
            if !may_be_inside(c) && !is_word_character(c) {
                return Err(invalid(text::alias_character(name(c))));
            }
            let is_mark = c.general_category_group() == GeneralCategoryGroup::Mark;
            if (is_first || is_last) && !is_word_character(c) || is_first && is_mark {
                return Err(invalid(text::alias_edge(name(c))));
            }
        }
    }
    Ok(())
}

fn invalid(detail: Text) -> Error {
    ErrorCode::InvalidAlias.because(detail).at("alias")
}

fn is_word_character(c: char) -> bool {
    use GeneralCategoryGroup::{Letter, Mark, Number};
    // Letters and marks that draw nothing would let one alias pose as another.
    let invisible = matches!(c, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
        | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{e0100}'..='\u{e01ef}');
    matches!(c, '-' | '_') || matches!(c.general_category_group(), Letter | Mark | Number) && !invisible
}

/// Whether a grapheme cluster is an emoji: alone, a keycap, a flag, or several joined.
fn is_emoji(cluster: &str) -> bool {
    if let Some(key) = cluster.strip_suffix('\u{20e3}') {
        return matches!(key.strip_suffix('\u{fe0f}').unwrap_or(key).as_bytes(), [b'0'..=b'9' | b'*']);
    }
    if let Some(tags) = cluster.strip_prefix('🏴').and_then(|rest| rest.strip_suffix('\u{e007f}')) {
        return !tags.is_empty() && tags.chars().all(|c| matches!(c, '\u{e0030}'..='\u{e007a}'));
    }
    cluster.split('\u{200d}').all(|part| {
        let part = part.strip_suffix('\u{fe0f}').unwrap_or(part);
        !part.is_empty() && part.chars().all(|c| !c.is_ascii() && c.is_emoji_char())
    })
}

/// A character as an error names it: by its number if it cannot be seen.
fn name(c: char) -> Text {
    use GeneralCategoryGroup::{Punctuation, Symbol};
    match c.general_category_group() {
        _ if c == ' ' => text::a_space(),
        Punctuation | Symbol => text::quoted(c),
        _ => text::quoted(format!("U+{:04X}", u32::from(c))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(result: Result<Alias>) -> Option<ErrorCode> {
        result.err().map(|error| error.code)
    }

    #[test]
    fn emoji_of_every_kind_are_aliases() {
        let scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
        for typed in ["👨‍👩‍👧", "🇹🇼", "👍🏽", "❤️", "🏳️‍🌈", "1\u{fe0f}\u{20e3}", "go-🚀", scotland]
        {
            assert_eq!(Alias::parse(typed).map(String::from).as_deref(), Ok(typed));
        }
    }

    #[test]
    fn nothing_invisible_can_hide_in_an_alias() {
        for typed in
            ["a\u{200d}b", "🍕\u{200d}", "a\u{fe0f}", "\u{3164}", "a\u{202e}b", "🍕\u{e0067}", "\u{301}a", "a\0"]
        {
            assert_eq!(refusal(Alias::parse(typed)), Some(ErrorCode::InvalidAlias), "{typed:?}");
        }
    }

    #[test]
    fn length_is_counted_in_characters() {
        let lengths = [0, 1, 200, 201].map(|length| Alias::parse(&"短".repeat(length)).is_ok());
        assert_eq!(lengths, [false, true, true, false]);
    }

    #[test]
    fn each_of_up_to_eight_segments_follows_the_rules() {
        for typed in ["docs/api/v1.2", "手册/🍕", "a/b/c/d/e/f/g/h", "docs/app", "qr-code"] {
            assert_eq!(Alias::parse(typed).map(String::from).as_deref(), Ok(typed));
        }
        for typed in ["/a", "a/", "a//b", "a/../b", "a/.b", "a/ b", "a/b/c/d/e/f/g/h/i"] {
            assert_eq!(refusal(Alias::parse(typed)), Some(ErrorCode::InvalidAlias), "{typed}");
        }
        for typed in ["App/login", "healthz/a", "sale/qr-code"] {
            assert_eq!([Alias::parse(typed), Alias::imported(typed)].map(refusal), [Some(ErrorCode::AliasTaken); 2]);
        }
    }

    #[test]
    fn an_import_keeps_codes_that_could_not_be_typed_here() {
        for typed in ["a+b", "a~(1)b", "app", "API"] {
            assert!(Alias::imported(typed).is_ok() && Alias::parse(typed).is_err(), "{typed}");
        }
        for typed in ["a+", "~a", "a//b", "a%20b", "a b"] {
            assert_eq!(refusal(Alias::imported(typed)), Some(ErrorCode::InvalidAlias), "{typed}");
        }
        assert_eq!(refusal(Alias::imported("Healthz")), Some(ErrorCode::AliasTaken));
    }
}
