//! The short names that people give to things: a tag, a key, a workspace, the site.

/// Whether `text` is one line of 1 to `most` characters.
pub fn is_label(text: &str, most: usize) -> bool {
    (1..=most).contains(&text.chars().count()) && !text.contains(char::is_control)
}
