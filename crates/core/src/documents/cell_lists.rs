//! A list in one cell of a spreadsheet, as exports write it and imports read it.

use serde::Deserialize;

/// What `list` reads back as `items`, given `|` as the separator.
pub fn joined(items: &[String]) -> String {
    let plain = items.join("|");
    if list(&plain, &['|']) == items { plain } else { serde_json::json!(items).to_string() }
}

/// A JSON list of strings or of objects with a `name`, or items joined with one of `separators`.
pub fn list(cell: &str, separators: &[char]) -> Vec<String> {
    let items = || cell.split(separators).map(str::trim).filter(|item| !item.is_empty()).map(Into::into).collect();
    json_list(cell).unwrap_or_else(items)
}

pub fn json_list(cell: &str) -> Option<Vec<String>> {
    #[derive(Deserialize)]
    struct Named {
        name: String,
    }
    if !cell.starts_with('[') {
        return None;
    }
    if let Ok(strings) = serde_json::from_str(cell) {
        return Some(strings);
    }
    let objects: Vec<Named> = serde_json::from_str(cell).ok()?;
    Some(objects.into_iter().map(|object| object.name).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_comes_back_whatever_its_items_hold() {
        for items in [&["a", "b, c"][..], &["a|b"], &["[\"a\"]"], &["[]"], &[]] {
            let items: Vec<_> = items.iter().map(ToString::to_string).collect();
            assert_eq!(list(&joined(&items), &['|']), items);
        }
    }
}
