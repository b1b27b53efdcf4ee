//! Counts, switches, lists and blanks as files spell them.

use std::borrow::Cow;
use std::sync::LazyLock;

use duan_model::tag_list;
use quick_xml::escape::{resolve_xml_entity, unescape_with};
use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use crate::documents::cell_lists::json_list;

/// More clicks than any link has had, and few enough that their sums cannot overflow.
const MAX_COUNT: f64 = 1e12;

/// Full-width digits and no-break spaces as their ASCII twins.
pub fn narrow(cell: &str) -> Cow<'_, str> {
    if cell.is_ascii() { cell.into() } else { cell.nfkc().collect::<String>().into() }
}

/// A whole number. Since a count has no fraction, `1.204` can only be 1,204.
pub fn count(cell: &str) -> Option<i64> {
    let cell = narrow(cell);
    let (whole, cents) = cell.rsplit_once(['.', ',']).unwrap_or_default();
    let whole = if matches!(cents, "0" | "00") { whole } else { &cell };
    let groups: Vec<_> = whole.split([',', '.', ' ', '\'', '’']).collect();
    let is_grouped = groups.iter().enumerate().all(|(place, group)| {
        let lengths = if place == 0 { 1..=3 } else { 3..=3 };
        lengths.contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    });
    let number: f64 = if is_grouped { groups.concat().parse() } else { whole.parse() }.ok()?;
    (number.fract() == 0.0 && (0.0..=MAX_COUNT).contains(&number)).then_some(number as i64)
}

/// A sign that is typed where there is nothing to say.
pub fn is_blank_mark(cell: &str) -> bool {
    let is_word =
        ["n/a", "n.a.", "\\n", "(none)", "(blank)", "无", "無", "暂无"].contains(&&*cell.to_ascii_lowercase());
    is_word || cell.chars().all(|c| "-–—－?？".contains(c))
}

/// Such a sign, or a word that is used as one and might also be meant.
pub fn is_placeholder(cell: &str) -> bool {
    let words = ["none", "null", "nil", "na", "no", "tbd", "todo", "pending"];
    is_blank_mark(cell) || words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// What a spreadsheet shows for a formula that failed.
pub fn is_error(cell: &str) -> bool {
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"].contains(&cell)
}

pub fn switch(cell: &str) -> Option<bool> {
    match cell.to_ascii_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "1" | "是" => Some(true),
        "false" | "no" | "n" | "off" | "0" | "否" => Some(false),
        _ => None,
    }
}

/// A JSON list, or tags as they are typed on the pages, where a file may also part them in other ways.
pub fn tags(cell: &str) -> Vec<String> {
    json_list(cell).unwrap_or_else(|| {
        let parts: Vec<_> = cell.split('"').collect();
        let with_commas = parts.iter().enumerate().map(|(place, part)| {
            let is_quoted = place % 2 == 1 && place + 1 < parts.len();
            if is_quoted { (*part).to_owned() } else { part.replace(['|', ';', '；', '\n'], ",") }
        });
        tag_list::read(&with_commas.collect::<Vec<_>>().join("\""))
    })
}

/// Text that was stored as it stands in a web page. A reference that is not known is left as it is.
pub fn without_html_escapes(cell: &str) -> Cow<'_, str> {
    #[rustfmt::skip]
    const NAMED: [(&str, &str); 15] = [
        ("nbsp", " "), ("ndash", "–"), ("mdash", "—"), ("hellip", "…"), ("middot", "·"), ("bull", "•"), ("laquo", "«"),
        ("raquo", "»"), ("lsquo", "‘"), ("rsquo", "’"), ("ldquo", "“"), ("rdquo", "”"), ("copy", "©"), ("reg", "®"),
        ("trade", "™"),
    ];
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| Regex::new("&#?[0-9A-Za-z]+;").expect("the pattern is valid"));
    let named = |name: &str| match NAMED.iter().find(|(known, _)| *known == name) {
        Some(&(_, sign)) => Some(sign),
        None => resolve_xml_entity(name),
    };
    REFERENCE.replace_all(cell, |found: &Captures| {
        unescape_with(&found[0], named).map_or_else(|_| found[0].to_owned(), Cow::into_owned)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_may_be_spelt_as_any_spreadsheet_does() {
        let spellings =
            ["1204", "1,204", "1.204", "1 204", "1\u{202f}204", "1'204", "1204.0", "1.204,00", "1.204E+03", "１２０４"];
        for cell in spellings {
            assert_eq!(count(cell), Some(1204), "{cell}");
        }
        for cell in ["-1", "1.5", "12,04", "n/a", "NaN", "inf", "#REF!", "about 5", "9223372036854775807", ",0"] {
            assert_eq!(count(cell), None, "{cell}");
        }
    }
}
