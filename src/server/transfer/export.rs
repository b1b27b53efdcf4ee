//! A user's links as a stream of CSV or JSON. Either carries everything but passwords.

use std::collections::HashMap;

use bytes::Bytes;
use chrono::{DateTime, SecondsFormat, Utc};
use futures::{Stream, stream};
use serde::Serialize;

use super::spreadsheet::Spreadsheet;
use super::values;
use crate::model::Result;
use crate::model::link::Link;
use crate::model::transfer::ExportFormat;
use crate::server::accounts::Actor;
use crate::server::{App, internal, links};

const PAGE: i64 = 1000;

#[derive(Serialize)]
struct Exported {
    #[serde(flatten)]
    link: Link,
    /// Of `max_clicks`.
    clicks_used: i64,
    /// Its other codes, each as `host/code` unless it is on the default domain.
    old_codes: Vec<String>,
}

type Cell = fn(&Exported) -> String;

const COLUMNS: [(&str, Cell); 20] = [
    ("code", |e| e.link.code.clone()),
    ("short_url", |e| e.link.short_url.clone()),
    ("url", |e| e.link.url.clone()),
    ("title", |e| e.link.title.clone().unwrap_or_default()),
    ("tags", |e| values::joined(&e.link.tags)),
    ("clicks", |e| e.link.clicks.to_string()),
    ("status", |e| serde_json::json!(e.link.status).as_str().unwrap_or_default().into()),
    ("created_at", |e| time(Some(e.link.created_at))),
    ("expires_at", |e| time(e.link.expires_at)),
    ("starts_at", |e| time(e.link.starts_at)),
    ("disabled", |e| e.link.disabled.to_string()),
    ("has_password", |e| e.link.has_password.to_string()),
    ("max_clicks", |e| e.link.max_clicks.map(|limit| limit.to_string()).unwrap_or_default()),
    ("clicks_used", |e| e.clicks_used.to_string()),
    ("forward_query", |e| e.link.forward_query.to_string()),
    ("fallback_url", |e| e.link.fallback_url.clone().unwrap_or_default()),
    ("domain", |e| e.link.domain.clone().unwrap_or_default()),
    ("old_codes", |e| values::joined(&e.old_codes)),
    ("rules", |e| json(&e.link.rules)),
    ("split", |e| json(&e.link.split)),
];

fn time(instant: Option<DateTime<Utc>>) -> String {
    instant.map(|instant| instant.to_rfc3339_opts(SecondsFormat::AutoSi, true)).unwrap_or_default()
}

fn json(list: &[impl Serialize]) -> String {
    if list.is_empty() { String::new() } else { serde_json::json!(list).to_string() }
}

/// Oldest first. No connection is held between pieces, so a slow reader costs the database nothing.
pub fn export(app: &App, actor: &Actor, format: ExportFormat) -> impl Stream<Item = Result<Bytes>> + use<> {
    let encoder = match format {
        ExportFormat::Csv => Encoder::Csv(Box::new(Spreadsheet::new(COLUMNS.map(|column| column.0)))),
        ExportFormat::Json => Encoder::Json { started: false },
    };
    let (app, owner) = (app.clone(), actor.id);
    stream::try_unfold(Some((encoder, None)), move |state| piece(app.clone(), owner, state))
}

/// The last link given so far.
type Cursor = Option<(DateTime<Utc>, i64)>;
type Progress = Option<(Encoder, Cursor)>;

async fn piece(app: App, owner: i64, progress: Progress) -> Result<Option<(Bytes, Progress)>> {
    let Some((mut encoder, cursor)) = progress else { return Ok(None) };
    let (links, next) = app.db.guard(page(&app, owner, cursor)).await?;
    let bytes = encoder.encode(&links, next.is_none()).map_err(internal)?;
    Ok(Some((bytes, next.is_some().then_some((encoder, next)))))
}

async fn page(app: &App, owner: i64, after: Cursor) -> Result<(Vec<Exported>, Cursor)> {
    let rows: Vec<(i64, DateTime<Utc>, i64, Vec<String>)> = sqlx::query_as(
        "SELECT id, created_at, clicks_used, ARRAY(
             SELECT concat_ws('/', nullif(d.host, ''), c.code) FROM codes c JOIN domains d ON d.id = c.domain_id
             WHERE c.link_id = l.id AND (c.domain_id, c.code) <> (l.domain_id, l.code) ORDER BY c.claimed_at, c.code)
         FROM links l WHERE user_id = $1 AND (created_at, id) > (coalesce($2, '-infinity'::timestamptz), $3)
         ORDER BY created_at, id LIMIT $4",
    )
    .bind(owner)
    .bind(after.map(|after| after.0))
    .bind(after.map_or(0, |after| after.1))
    .bind(PAGE)
    .fetch_all(&app.db.pool())
    .await?;
    let next = rows.last().filter(|_| rows.len() == PAGE as usize).map(|last| (last.1, last.0));
    let ids: Vec<_> = rows.iter().map(|row| row.0).collect();
    let mut extras: HashMap<_, _> = rows.into_iter().map(|(id, _, used, old_codes)| (id, (used, old_codes))).collect();
    let links = links::by_ids(app, &ids).await?.into_iter().map(|link| {
        let (clicks_used, old_codes) = extras.remove(&link.id).unwrap_or_default();
        Exported { link, clicks_used, old_codes }
    });
    Ok((links.collect(), next))
}

enum Encoder {
    Csv(Box<Spreadsheet>),
    Json { started: bool },
}

impl Encoder {
    fn encode(&mut self, links: &[Exported], last: bool) -> serde_json::Result<Bytes> {
        const OPENING: &[u8] = b"{\"links\": [\n";
        match self {
            Self::Csv(sheet) => {
                for link in links {
                    sheet.row(COLUMNS.map(|column| column.1(link)));
                }
                Ok(sheet.take())
            }
            Self::Json { started } => {
                let mut bytes = Vec::new();
                for link in links {
                    bytes.extend_from_slice(if std::mem::replace(started, true) { b",\n" } else { OPENING });
                    serde_json::to_writer(&mut bytes, link)?;
                }
                if last {
                    bytes.extend_from_slice(if *started { b"\n" } else { OPENING });
                    bytes.extend_from_slice(b"]}\n");
                }
                Ok(bytes.into())
            }
        }
    }
}
