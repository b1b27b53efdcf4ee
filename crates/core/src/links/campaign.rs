//! Lays the form's UTM fields over every destination of a link: its URL, its rules' and its split's.

use duan_model::Result;
use duan_model::utm::{self, UtmField};
use serde_json::Value;

use super::row;
use crate::db::entities::link;

/// `link` has the rest of the edit already. `check` makes a destination of each URL that changes.
pub(super) fn apply(
    fields: &[UtmField],
    before: &link::Model,
    link: &mut link::Model,
    check: impl Fn(&str) -> Result<String>,
) -> Result<()> {
    if fields.is_empty() {
        return Ok(());
    }
    let (former, present) = (row::urls(before), row::urls(link));
    let replaced = former.iter().filter(|url| !present.contains(url));
    let replaced: Vec<_> = replaced.map(|url| utm::without_any(url)).collect();
    let tag = |url: &mut String, field: &str| -> Result<()> {
        // A URL that replaces one with other UTM values has had them edited by hand, and is meant as it is.
        let is_new = !former.contains(&url.as_str()) && !replaced.contains(&utm::without_any(url));
        let tagged = tagged(url, fields, is_new);
        if tagged != *url {
            *url = check(&tagged).map_err(|error| error.at(field))?;
        }
        Ok(())
    };
    tag(&mut link.url, "url")?;
    for (field, column) in [("rules", &mut link.rules), ("split", &mut link.split)] {
        for route in column.iter_mut().filter_map(Value::as_array_mut).flatten() {
            if let Some(Value::String(url)) = route.get_mut("url") {
                tag(url, field)?;
            }
        }
    }
    Ok(())
}

/// A field that was changed holds for every URL. One that was not fills in what a new URL lacks.
fn tagged(url: &str, fields: &[UtmField], is_new: bool) -> String {
    let mut url = url.to_owned();
    for field in fields {
        let has = utm::value(&url, field.name);
        let applies = field.changed || is_new && has.is_empty();
        if applies && has != field.value && utm::suits(&url) {
            url = utm::with_value(&url, field.name, &field.value);
        }
    }
    url
}
