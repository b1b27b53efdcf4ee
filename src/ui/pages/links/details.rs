//! A link's settings, for someone who may not change them.

use duan_model::link::Link;
use duan_model::text::workspaces as text;
use serde_json::{Value, json};

use super::history::shown;
use super::options::field_name;
use crate::ui::kit::*;

const FIELDS: [&str; 13] = [
    "url",
    "code",
    "domain",
    "title",
    "tags",
    "starts_at",
    "expires_at",
    "max_clicks",
    "password",
    "fallback_url",
    "forward_query",
    "rules",
    "split",
];

/// Only what is set.
pub(super) fn card(link: &Link) -> AnyView {
    let mut values = json!(link);
    values["password"] = link.has_password.into();
    let is_set = |value: &Value| ![Value::Null, json!(false), json!([])].contains(value);
    let row = |field: &str| view! { <dt>{field_name(field)}</dt><dd>{shown(field, &values[field])}</dd> };
    let rows: Vec<_> = FIELDS.into_iter().filter(|field| is_set(&values[field])).map(row).collect();
    view! { <Card title=t(text::details())><dl class="link-details">{rows}</dl></Card> }.into_any()
}
