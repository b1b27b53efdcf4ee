//! Reads a link's stored rules, split and card, in which a newer duan may have put more than this one knows.

use duan_model::link::{PreviewCard, Rule, SplitTarget};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A rule with an unknown condition is left out: without that condition it would catch visitors it is not meant for.
pub fn rules(column: Value) -> Vec<Rule> {
    readable(column, &["when", "url"])
}

pub fn split(column: Value) -> Vec<SplitTarget> {
    readable(column, &["url", "weight"])
}

pub fn card(column: Value) -> Option<PreviewCard> {
    readable(vec![column].into(), &["title", "description", "image"]).pop()
}

fn readable<T: DeserializeOwned>(column: Value, known_keys: &[&str]) -> Vec<T> {
    let Value::Array(items) = column else { return Vec::new() };
    let read = |mut item: Value| {
        item.as_object_mut()?.retain(|key, _| known_keys.contains(&key.as_str()));
        serde_json::from_value(item).ok()
    };
    items.into_iter().filter_map(read).collect()
}
