//! A link's settings, for someone who may not change them.

use duan_model::link::{Link, USUAL_REDIRECT};
use duan_model::text::workspaces as text;
use serde_json::{Map, Value, json};

use super::history::shown;
use super::options::field_name;
use crate::ui::kit::*;

/// The page says these in its own way.
const SHOWN_ELSEWHERE: [&str; 2] = ["disabled", "workspace_id"];

/// Only what is set.
pub(super) fn card(link: &Link) -> AnyView {
    let mut values = json!(link);
    values["password"] = link.has_password.into();
    if link.redirect_status == USUAL_REDIRECT {
        values["redirect_status"] = Value::Null;
    }
    let is_set = |value: &Value| ![Value::Null, json!(false), json!([])].contains(value);
    let row = |field: &str| view! { <dt>{field_name(field)}</dt><dd>{shown(field, &values[field])}</dd> };
    let names = values.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
    let settings = names.filter(|field| Link::is_setting(field) && !SHOWN_ELSEWHERE.contains(field));
    let fields: Vec<&str> = settings.filter(|field| is_set(&values[field])).collect();
    let fields = sorted_by(&fields, |field| Link::place_of_setting(field) as i64);
    let rows: Vec<_> = fields.into_iter().map(row).collect();
    view! { <Card title=t(text::details())><dl class="link-details">{rows}</dl></Card> }.into_any()
}
