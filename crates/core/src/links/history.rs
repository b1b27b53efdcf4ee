//! Who changed what in a link, and when. How much of that a link keeps is `history_start` in the schema.

use std::cmp::Reverse;

use chrono::{DateTime, Utc};
use duan_edge::Edge;
use duan_model::link::{Link, LinkInput, Revision, Revisions};
use duan_model::{Error, LinkId, Result, RevisionId};
use sea_orm::ActiveValue::Set;
use sea_orm::{ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, QueryFilter};
use serde_json::{Map, Value, json};

use super::fields::view;
use super::row::Counted;
use super::{LinkStore, access, update};
use crate::db::entities::{link, revision};
use crate::db::sql;
use crate::scope::{Scope, Writer};

/// How many links one transaction changes or deletes, so that none holds its locks for long.
pub const BATCH: usize = duan_model::mass_edit::MOST_SELECTED;
/// What a page shows of a long address: this many characters of its start, and of its end.
const SHOWN_OF_EACH_END: usize = 200;

#[derive(sqlx::FromRow)]
struct HistoryRow {
    id: RevisionId,
    at: DateTime<Utc>,
    email: Option<String>,
    field: String,
    old: Value,
    new: Value,
    is_after_cut: bool,
}

pub async fn history(store: &LinkStore, scope: &Scope, id: LinkId) -> Result<Revisions> {
    // A history from before there was a bound has rows before its start, until edits have dropped them.
    let query = sqlx::query_as::<_, HistoryRow>(
        "WITH kept AS MATERIALIZED (SELECT history_start($1) AS oldest)
         SELECT h.id, at, email, field, old, new,
             follows_cut OR EXISTS (SELECT FROM link_history WHERE link_id = $1 AND id < (SELECT oldest FROM kept))
                 AS is_after_cut
         FROM link_history h LEFT JOIN users ON users.id = user_id
         WHERE link_id = $1 AND h.id >= (SELECT oldest FROM kept) ORDER BY h.id DESC",
    );
    let reading = async {
        access::find(&store.db, scope, id).await?;
        Ok(query.bind(id).fetch_all(&store.db.pool()).await?)
    };
    let rows = store.turns.costly(scope, reading).await?;
    let truncated = rows.iter().any(|row| row.is_after_cut);
    let revision = |HistoryRow { id, at, email, field, old, new, .. }| Revision { id, at, by: email, field, old, new };
    Ok(Revisions { items: rows.into_iter().map(revision).collect(), truncated })
}

/// The history for a page, on which a long address loses its middle.
pub async fn history_in_brief(store: &LinkStore, scope: &Scope, id: LinkId) -> Result<Revisions> {
    let mut history = history(store, scope, id).await?;
    for revision in history.items.iter_mut().filter(|revision| !["title", "notes"].contains(&&*revision.field)) {
        abridge(&mut revision.old);
        abridge(&mut revision.new);
    }
    Ok(history)
}

fn abridge(value: &mut Value) {
    match value {
        Value::String(text) if text.len() > 3 * SHOWN_OF_EACH_END => {
            let start = &text[..text.floor_char_boundary(SHOWN_OF_EACH_END)];
            let end = &text[text.floor_char_boundary(text.len() - SHOWN_OF_EACH_END)..];
            *text = format!("{start} … {end}");
        }
        Value::Array(items) => items.iter_mut().for_each(abridge),
        Value::Object(fields) => fields.values_mut().for_each(abridge),
        _ => {}
    }
}

/// Leads the link back to where it led before a revision. That is an edit like any other.
pub async fn restore_destination(store: &LinkStore, scope: &Scope, id: LinkId, revision: RevisionId) -> Result<Link> {
    access::find(&store.db, scope, id).await?;
    let of_this_url = revision::Entity::find_by_id(revision)
        .filter(revision::Column::LinkId.eq(id))
        .filter(revision::Column::Field.eq("url"));
    let found = of_this_url.one(&store.db.orm()).await?.ok_or_else(Error::not_found)?;
    let url = found.old.as_str().ok_or_else(Error::not_found)?.to_owned();
    update(store, scope, id, LinkInput { url: Some(Some(url)), ..Default::default() }).await
}

/// Notes each difference, as the API would show it. So no password or hash can get in.
pub(super) async fn record(
    edge: &Edge,
    txn: &DatabaseTransaction,
    writer: Writer<'_>,
    before: &link::Model,
    after: &link::Model,
) -> Result<()> {
    let [old, new] = [before, after].map(|link| json!(view(edge, Counted::bare(link.clone()))));
    let names = new.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
    let mut changed: Vec<&str> = names.filter(|field| Link::is_setting(field) && old[field] != new[field]).collect();
    // The history is shown newest first.
    changed.sort_by_key(|field| Reverse(Link::place_of_setting(field)));
    let note = |field: &str, key: &str| revision::ActiveModel {
        link_id: Set(after.id),
        user_id: Set(Some(writer.user_id)),
        field: Set(field.to_owned()),
        old: Set(old[key].clone()),
        new: Set(new[key].clone()),
        ..Default::default()
    };
    let mut notes = Vec::new();
    if before.password_hash != after.password_hash {
        notes.push(note("password", "has_password"));
    }
    notes.extend(changed.into_iter().map(|field| note(field, field)));
    revision::Entity::insert_many(notes).exec_without_returning(txn).await?;
    Ok(())
}

/// A change to one column of many links, in SQL over the table `links`.
pub(super) struct Edit<'a> {
    pub column: &'a str,
    pub value: &'a str,
    /// Which links. It must leave out those that have the value already.
    pub condition: &'a str,
}

impl Edit<'_> {
    /// Changes up to `BATCH` links, notes it in their histories, and gives their ids. `$1` is the writer's id, and
    /// `values` follow it.
    pub async fn run(
        &self,
        txn: &DatabaseTransaction,
        writer: Writer<'_>,
        values: &[sea_orm::Value],
    ) -> Result<Vec<LinkId>> {
        let Self { column, value, condition } = self;
        let (field, shown) = match *column {
            "user_id" => ("owner", "(SELECT email FROM users WHERE id = links.user_id)"),
            "workspace_id" => ("workspace_id", link::WORKSPACE_OF_LINKS),
            _ => (*column, *column),
        };
        let statement = format!(
            "WITH chosen AS (
                SELECT id AS chosen_id, {shown} AS was FROM links WHERE {condition} LIMIT {BATCH} FOR UPDATE OF links
            ), changed AS (
                UPDATE links SET {column} = {value} FROM chosen WHERE id = chosen_id
                RETURNING id, was, {shown} AS is_now
            )
            INSERT INTO link_history (link_id, user_id, field, old, new)
            SELECT id, $1, '{field}', to_jsonb(was), to_jsonb(is_now) FROM changed RETURNING link_id"
        );
        let values = std::iter::once(writer.user_id.into()).chain(values.iter().cloned());
        let rows = txn.query_all_raw(sql(&statement, values)).await?;
        Ok(rows.iter().map(|row| row.try_get_by_index(0)).collect::<Result<_, _>>()?)
    }
}
