//! A workspace's tags. A tag exists for as long as one of its links has it.
//!
//! Triggers on `links` note each change, so that no page has to count.

use std::cmp::Reverse;

use duan_model::Result;
use duan_model::link::limits;
use duan_model::link_list::{LinkQuery, Tag};

use super::{LinkStore, fields};
use crate::db::Db;
use crate::scope::Scope;

/// How many noted changes one statement adds up.
const STEP: i64 = 20_000;
const MOST_OFFERED: usize = 5;

/// In alphabetical order. Of more than `limits::TAGS_LISTED`, the most used.
pub async fn tags(store: &LinkStore, scope: &Scope) -> Result<Vec<Tag>> {
    find_tags(store, scope, "").await
}

/// The same among the tags that have `words` in their name.
pub async fn find_tags(store: &LinkStore, scope: &Scope, words: &str) -> Result<Vec<Tag>> {
    let query = sqlx::query_as::<_, (String, i64)>(
        "SELECT tag, links FROM (
             SELECT tag, sum(links)::bigint AS links
             FROM (SELECT tag, links FROM tag_counts WHERE workspace_id = $1
                   UNION ALL SELECT tag, links FROM tag_changes WHERE workspace_id = $1) AS noted
             WHERE strpos(lower(tag), lower($2)) > 0
             GROUP BY tag HAVING sum(links) > 0 ORDER BY 2 DESC, tag LIMIT $3
         ) AS most_used ORDER BY lower(tag), tag",
    );
    let query = query.bind(scope.workspace()).bind(words.trim()).bind(limits::TAGS_LISTED as i64);
    let rows = store.turns.costly(scope, async { Ok(query.fetch_all(&store.db.pool()).await?) }).await?;
    Ok(rows.into_iter().map(|(name, links)| Tag { name, links }).collect())
}

/// The most used of the tags that have a list's search words in their name, unless it is filtered by a tag already.
pub async fn tags_to_offer(store: &LinkStore, scope: &Scope, list: &LinkQuery) -> Result<Vec<String>> {
    let words = list.q.as_deref().unwrap_or_default();
    if fields::tag(words).is_err() || list.tag.is_some() {
        return Ok(Vec::new());
    }
    let mut tags = find_tags(store, scope, words).await?;
    tags.sort_by_key(|tag| Reverse(tag.links));
    Ok(tags.into_iter().take(MOST_OFFERED).map(|tag| tag.name).collect())
}

/// How many of the scope's own links have this tag.
pub async fn links_with_tag(db: &Db, scope: &Scope, tag: &str) -> Result<i64> {
    let query = sqlx::query_scalar(
        "SELECT coalesce(sum(links), 0)::bigint
         FROM (SELECT links FROM tag_counts WHERE workspace_id = $1 AND tag = $2
               UNION ALL SELECT links FROM tag_changes WHERE workspace_id = $1 AND tag = $2) AS noted",
    );
    Ok(query.bind(scope.workspace()).bind(tag).fetch_one(&db.pool()).await?)
}

/// Adds the noted changes to the counts. Nodes take different changes and lock counts in order, so all may run it.
pub(super) async fn add_up(db: Db) -> Result<()> {
    let pool = db.pool();
    let add = "WITH changes AS (
            DELETE FROM tag_changes
            WHERE ctid = ANY (ARRAY(SELECT ctid FROM tag_changes LIMIT $1 FOR UPDATE SKIP LOCKED))
            RETURNING workspace_id, tag, links
        ), added AS (
            INSERT INTO tag_counts AS counted (workspace_id, tag, links)
            SELECT workspace_id, tag, sum(links) FROM changes GROUP BY workspace_id, tag ORDER BY workspace_id, tag
            ON CONFLICT (workspace_id, tag) DO UPDATE SET links = counted.links + excluded.links
        )
        SELECT count(*) FROM changes";
    while sqlx::query_scalar::<_, i64>(add).bind(STEP).fetch_one(&pool).await? == STEP {}
    let drop_unused = "DELETE FROM tag_counts
        WHERE ctid = ANY (ARRAY(SELECT ctid FROM tag_counts WHERE links = 0 LIMIT $1 FOR UPDATE SKIP LOCKED))";
    sqlx::query(drop_unused).bind(STEP).execute(&pool).await?;
    Ok(())
}
