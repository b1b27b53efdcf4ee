//! A link's row: reading it, its URLs and its derived columns.

use chrono::{DateTime, Utc};
use duan_edge::Policy;
use duan_model::code::fold;
use duan_model::{LinkId, Result};
use percent_encoding::percent_decode_str;
use sea_orm::{ConnectionTrait, FromQueryResult, QueryResult};
use serde_json::Value;
use url::Url;

use crate::db::entities::link;
use crate::db::{self, sql};

/// How much of each is searched, as `search_form` spells it. Each byte in the trigram index writes about 50 of log.
const SEARCHED_OF_URL: usize = 500;
const SEARCHED_OF_TITLE: usize = 1000;
/// The index's work grows with the length of a search, and the start of a long URL is as good as all of it.
const SEARCHED_OF_TERM: usize = 300;

/// SQL for `Counted::maker` and `Counted::health` of the row `l`.
pub(super) const BESIDE: &str = "(SELECT email FROM users WHERE id = coalesce(l.created_by, l.user_id)) AS maker,
    (SELECT health FROM link_checks WHERE link_id = l.id) AS health";
/// SQL for the title of the row `l`, unless duan filled that in. Such a title does not set a link apart.
pub const OWN_TITLE: &str = "nullif(l.title, (SELECT title FROM link_checks WHERE link_id = l.id))";

/// A row with what other tables say of it.
#[derive(sqlx::FromRow)]
pub(super) struct Counted {
    #[sqlx(flatten)]
    pub link: link::Model,
    pub clicks: i64,
    pub last_clicked_at: Option<DateTime<Utc>>,
    /// The email of whoever made it, while they have an account.
    pub maker: Option<String>,
    pub health: Option<String>,
}

impl Counted {
    /// With nothing from other tables.
    pub fn bare(link: link::Model) -> Self {
        Self { link, clicks: 0, last_clicked_at: None, maker: None, health: None }
    }

    /// From the link's columns and `BESIDE`.
    pub fn read(row: &QueryResult) -> Result<Self> {
        Ok(Self {
            link: link::Model::from_query_result(row, "")?,
            clicks: row.try_get("", "clicks")?,
            last_clicked_at: row.try_get("", "last_clicked_at")?,
            maker: row.try_get("", "maker")?,
            health: row.try_get("", "health")?,
        })
    }
}

/// The links that still exist among `ids`, in that order. There must be no more than a part of them: see `parts`.
pub(super) async fn fetch(db: &impl ConnectionTrait, ids: &[LinkId]) -> Result<Vec<Counted>> {
    let columns = db::columns::<link::Entity>();
    // OFFSET 0 keeps each id an index probe, even in a plan that was cached while the table was small.
    let query = format!(
        "SELECT {columns}, {BESIDE}, t.clicks, t.last_clicked_at
         FROM unnest($1::bigint[]) WITH ORDINALITY AS wanted (wanted_id, place),
              LATERAL (SELECT {columns} FROM links WHERE id = wanted_id OFFSET 0) l,
              LATERAL (SELECT clicks, last_clicked_at FROM link_totals WHERE link_id = wanted_id OFFSET 0) t
         ORDER BY place"
    );
    db.query_all_raw(sql(&query, [ids.to_vec().into()])).await?.iter().map(Counted::read).collect()
}

/// Every address that the link can lead to, or show.
pub(super) fn urls(link: &link::Model) -> Vec<&str> {
    let routes = [&link.rules, &link.split].into_iter().flatten().filter_map(Value::as_array).flatten();
    let own = [Some(link.url.as_str()), link.fallback_url.as_deref()].into_iter().flatten();
    let image = link.preview.as_ref().and_then(|card| card["image"].as_str());
    own.chain(routes.filter_map(|route| route["url"].as_str())).chain(image).filter(|url| !url.is_empty()).collect()
}

/// The bytes of the text that its owner gave the link.
pub(super) fn size(link: &link::Model) -> usize {
    let words = [&link.title, &link.notes, &link.external_id].into_iter().flatten().chain(&link.tags);
    let on_card = link.preview.iter().flat_map(|card| [&card["title"], &card["description"]]).filter_map(Value::as_str);
    urls(link).into_iter().chain(words.map(String::as_str)).chain(on_card).map(str::len).sum()
}

pub(super) fn is_blocked(policy: &Policy, link: &link::Model) -> bool {
    policy.stops(link.id, link.user_id, urls(link))
}

/// Fills in `host` and `search` from the code, the URL, the title and the notes.
pub fn derive_columns(link: &mut link::Model) {
    let url = Url::parse(&link.url);
    link.host = url.as_ref().ok().and_then(Url::host_str).unwrap_or_default().trim_end_matches('.').to_owned();
    let mut parts = vec![search_form(&link.code, SEARCHED_OF_URL), search_form(&link.url, SEARCHED_OF_URL)];
    if let Some(title) = &link.title {
        parts.push(search_form(title, SEARCHED_OF_TITLE));
    }
    if let Some(notes) = &link.notes {
        parts.push(search_form(notes, SEARCHED_OF_URL));
    }
    if link.host.contains("xn--") {
        let readable_host = url::quirks::domain_to_unicode(&link.host);
        parts.push(search_form(&readable_host, SEARCHED_OF_TERM));
    }
    link.search = parts.join("\n");
}

/// What to look for in the `search` column.
pub fn search_term(typed: &str) -> String {
    search_form(typed, SEARCHED_OF_TERM)
}

/// Text as search compares it: unescaped, case-folded, and with each character beyond printable ASCII spelt as five
/// capitals. The trigram index then serves a single Chinese character too, whatever the database's locale. Folded text
/// has no capitals of its own and only the first of the five is a `Z`, so a match never starts inside a character.
fn search_form(text: &str, most: usize) -> String {
    let mut form = String::with_capacity(text.len().min(most));
    for c in fold(&percent_decode_str(text).decode_utf8_lossy()).chars() {
        if form.len() >= most {
            break;
        }
        if matches!(c, ' '..='~') {
            form.push(c);
        } else {
            form.push('Z');
            form.extend([1, 25, 625, 15_625].map(|unit| char::from(b'A' + (u32::from(c) / unit % 25) as u8)));
        }
    }
    form
}
