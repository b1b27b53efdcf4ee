//! A workspace's links as a stream of CSV or JSON. Either carries everything but passwords.

use bytes::Bytes;
use duan_model::Result;
use duan_model::import::ExportFormat;
use duan_model::link::Link;
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt, stream};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::documents::LongList;
use crate::documents::cell_lists::joined;
use crate::documents::spreadsheet::Spreadsheet;
use crate::links::{self, LinkStore, Listed};
use crate::scope::Scope;

#[derive(Default, Serialize)]
struct Exported {
    #[serde(flatten)]
    link: Link,
    clicks_used: i64,
    old_codes: Vec<String>,
}

impl From<Listed> for Exported {
    fn from(Listed { link, clicks_used, old_codes, .. }: Listed) -> Self {
        Self { link, clicks_used, old_codes }
    }
}

/// The first columns of the CSV, whose places scripts may count on. A link's other fields follow by themselves.
const FIRST_COLUMNS: [&str; 20] = [
    "code",
    "short_url",
    "url",
    "title",
    "tags",
    "clicks",
    "status",
    "created_at",
    "expires_at",
    "starts_at",
    "disabled",
    "has_password",
    "max_clicks",
    "clicks_used",
    "forward_query",
    "fallback_url",
    "domain",
    "old_codes",
    "rules",
    "split",
];

fn columns() -> Vec<String> {
    let fields = json!(Exported::default());
    let names = fields.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
    let others = names.filter(|name| *name != "id" && !FIRST_COLUMNS.contains(name));
    FIRST_COLUMNS.into_iter().chain(others).map(str::to_owned).collect()
}

/// A field of the JSON export as a cell.
fn cell(field: Value) -> String {
    match field {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Array(items) if items.iter().all(Value::is_string) => {
            joined(&items.into_iter().map(cell).collect::<Vec<_>>())
        }
        other => other.to_string(),
    }
}

/// Oldest first.
pub fn export(store: &LinkStore, scope: &Scope, format: ExportFormat) -> BoxStream<'static, Result<Bytes>> {
    match format {
        ExportFormat::Csv => export_csv(store, scope),
        ExportFormat::Json => export_json(store, scope, &[]),
    }
}

fn export_csv(store: &LinkStore, scope: &Scope) -> BoxStream<'static, Result<Bytes>> {
    let columns = columns();
    let mut sheet = Spreadsheet::new(&columns);
    let head = sheet.take();
    let rows = links::all_in_parts(store, scope).map_ok(move |part| {
        for listed in part {
            let mut fields = json!(Exported::from(listed));
            sheet.row(columns.iter().map(|name| cell(fields[name].take())));
        }
        sheet.take()
    });
    stream::iter([Ok(head)]).chain(rows).boxed()
}

/// An object with these `members` in front of its `links`.
pub(crate) fn export_json(
    store: &LinkStore,
    scope: &Scope,
    members: &[(&str, Value)],
) -> BoxStream<'static, Result<Bytes>> {
    let members: Vec<_> = members.iter().map(|(name, value)| format!("\"{name}\": {value},\n")).collect();
    let opening = format!("{{{}\"links\": [\n", members.concat());
    let list = LongList { opening, separator: ",\n", closing: "\n]}\n".into() };
    let write = |listed: Listed| serde_json::to_string(&Exported::from(listed)).expect("a link's keys are all text");
    list.stream(links::all_in_parts(store, scope), write).boxed()
}
