//! Makes visits follow a link that was moved, reset or deleted for good.

use chrono::{DateTime, Utc};
use duan_model::{LinkId, Result};
use sqlx::{AssertSqlSafe, Executor};

use super::VisitsLock;
use crate::db::{Db, NO_STATEMENT_DEADLINE};

/// How many links one transaction takes on.
const STEP: i64 = 200;

/// Takes on some of the links that wait, and says whether it did.
pub async fn follow_strays(db: &Db) -> Result<bool> {
    let pool = db.pool();
    let waiting = sqlx::query_as("SELECT link_id, noted_at FROM stray_visits WHERE due ORDER BY noted_at LIMIT $1");
    let waiting: Vec<(LinkId, DateTime<Utc>)> = waiting.bind(STEP).fetch_all(&pool).await?;
    if waiting.is_empty() {
        return Ok(false);
    }
    let (links, noted): (Vec<_>, Vec<_>) = waiting.into_iter().unzip();
    // Waits for the writers that began before the change. Later ones know of it.
    pool.execute(AssertSqlSafe(format!("SELECT pg_advisory_xact_lock({})", VisitsLock::Writers.keys()))).await?;

    let mut txn = pool.begin().await?;
    let take = AssertSqlSafe(format!("SELECT pg_try_advisory_xact_lock({})", VisitsLock::Strays.keys()));
    if !sqlx::query_scalar::<_, bool>(take).fetch_one(&mut *txn).await? {
        return Ok(false);
    }
    txn.execute(NO_STATEMENT_DEADLINE).await?;
    for statement in [
        "DELETE FROM visits v
         USING unnest($1::bigint[]) AS stray (link_id)
               LEFT JOIN link_totals t USING (link_id) LEFT JOIN link_resets r USING (link_id)
         WHERE v.link_id = ANY ($1) AND v.link_id = stray.link_id AND (t.link_id IS NULL OR v.at < r.at)",
        "UPDATE visits v SET workspace_id = t.user_id FROM link_totals t
         WHERE v.link_id = ANY ($1) AND t.link_id = ANY ($1) AND t.link_id = v.link_id AND v.workspace_id <> t.user_id",
    ] {
        sqlx::query(statement).bind(&links).persistent(false).execute(&mut *txn).await?;
    }
    // A link that was changed again meanwhile keeps its row.
    let done = "DELETE FROM stray_visits WHERE (link_id, noted_at) IN (SELECT * FROM unnest($1::bigint[], $2))";
    sqlx::query(done).bind(links).bind(noted).execute(&mut *txn).await?;
    txn.commit().await?;
    Ok(true)
}
