//! Starting a link's figures again.

use chrono::{DateTime, Utc};
use duan_model::{Error, LinkId, Result};
use foldhash::HashMap;
use sqlx::PgConnection;
use tokio::time::sleep;

use super::storage;
use crate::links::{self, LinkStore};
use crate::scope::Scope;

/// Erases its clicks, robots and visits, and what an import brought. Its click limit is not refilled.
pub async fn reset(store: &LinkStore, scope: &Scope, id: LinkId) -> Result<()> {
    let workspace = links::allow_reset(store, scope.writer()?, id).await?;
    let mut txn = store.db.pool().begin().await?;
    // This waits for a flush of clicks, which takes seconds on a busy site.
    sqlx::query("SET LOCAL lock_timeout = '10s'").execute(&mut *txn).await?;
    let forget_import = sqlx::query_scalar::<_, LinkId>(
        "UPDATE links SET imported_clicks = 0 WHERE id = $1 AND coalesce(workspace_id, user_id) = $2 RETURNING id",
    );
    let unmoved = forget_import.bind(id).bind(workspace).fetch_optional(&mut *txn).await?;
    unmoved.ok_or_else(Error::not_found)?;
    let had = storage::erase(&mut txn, id).await?;
    // Clicks are stamped to the second, so the new figures start with the next one.
    let note = sqlx::query_scalar::<_, DateTime<Utc>>(
        "WITH noted AS (
             INSERT INTO link_history (link_id, user_id, field, old, new) VALUES ($1, $2, 'clicks', to_jsonb($3), '0')
         ), reset AS (
             INSERT INTO link_resets (link_id, at) VALUES ($1, date_trunc('second', $4) + interval '1 second')
             ON CONFLICT (link_id) DO UPDATE SET at = excluded.at RETURNING at
         )
         SELECT at FROM reset, note_stray_visits($1, true)",
    );
    let starts = note.bind(id).bind(scope.user_id).bind(had).bind(store.db.now()).fetch_one(&mut *txn).await?;
    txn.commit().await?;
    // So that any click which follows the answer counts.
    sleep((starts - store.db.now()).to_std().unwrap_or_default()).await;
    Ok(())
}

/// The links that were reset after a Unix time, and when.
pub(super) async fn resets_after(db: &mut PgConnection, time: i64) -> Result<HashMap<LinkId, i64>> {
    let later = "SELECT link_id, date_part('epoch', at)::bigint FROM link_resets WHERE at > to_timestamp($1)";
    Ok(sqlx::query_as::<_, (LinkId, i64)>(later).bind(time).fetch_all(db).await?.into_iter().collect())
}
