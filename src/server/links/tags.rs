//! A user's tags. A tag exists for as long as one of their links has it.

use sea_orm::TransactionTrait;

use super::fields;
use super::history::Edit;
use crate::model::link::Tag;
use crate::model::{Error, Result};
use crate::server::App;
use crate::server::accounts::Actor;

/// In alphabetical order.
pub async fn tags(app: &App, actor: &Actor) -> Result<Vec<Tag>> {
    let query = sqlx::query_as::<_, (String, i64)>(
        "SELECT tag, sum(count)::bigint
         FROM (SELECT tags, count(*) FROM links WHERE user_id = $1 AND tags <> '{}' GROUP BY tags) sets, unnest(tags) tag
         GROUP BY tag ORDER BY lower(tag), tag",
    );
    let rows = query.bind(actor.id).fetch_all(&app.db.pool()).await?;
    Ok(rows.into_iter().map(|(name, links)| Tag { name, links }).collect())
}

/// Renaming to a tag that exists merges the two. Says how many links had the tag.
pub async fn rename_tag(app: &App, actor: &Actor, from: &str, to: &str) -> Result<usize> {
    actor.must_write()?;
    let to = fields::tag(to).map_err(|error| error.at("to"))?;
    if to == from {
        let found = tags(app, actor).await?.into_iter().find(|tag| tag.name == from);
        return found.map(|tag| tag.links as usize).ok_or_else(Error::not_found);
    }
    let value = "CASE WHEN $3 = ANY (tags) THEN array_remove(tags, $2) ELSE array_replace(tags, $2, $3) END";
    retag(app, actor, value, &[from.into(), to.into()]).await
}

/// Takes the tag off its links, which stay. Says how many had it.
pub async fn delete_tag(app: &App, actor: &Actor, name: &str) -> Result<usize> {
    actor.must_write()?;
    retag(app, actor, "array_remove(tags, $2)", &[name.into()]).await
}

async fn retag(app: &App, actor: &Actor, value: &str, values: &[sea_orm::Value]) -> Result<usize> {
    let edit = Edit { column: "tags", value, condition: "user_id = $1 AND tags <> '{}' AND tags @> ARRAY[$2::text]" };
    let mut count = 0;
    loop {
        let txn = app.db.orm().begin().await?;
        let changed = edit.run(&txn, actor, values).await?.len();
        txn.commit().await?;
        match (changed, count) {
            (0, 0) => return Err(Error::not_found()),
            (0, _) => return Ok(count),
            _ => count += changed,
        }
    }
}
