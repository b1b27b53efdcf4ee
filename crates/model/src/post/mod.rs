//! Posts: finding the URLs in a text, and measuring it. The browser does both as one types.

mod ends;
mod find;
mod shared;

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;
use utoipa::ToSchema;

use crate::link::Link;

pub use ends::{UrlInText, urls_in};
pub use shared::split_shared;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn length_counts_what_a_reader_sees() {
        assert_eq!(length("e\u{301}🇹🇼👨‍👩‍👧短\r\n"), 5);
    }
}
