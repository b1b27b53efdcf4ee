//! Bounds each webhook's events: those that wait, of which the dropped ones are counted, and those that are over.

use duan_model::webhook::{DAYS_WAITING, MOST_WAITING};
use duan_model::{Result, WebhookId};

use crate::db::Db;

const MOST_KEPT: i64 = 1000;
const DAYS_KEPT: i64 = 7;
/// For the waiting and for the others, as stored. It matters only where links have very long addresses.
const MOST_BYTES: i64 = 256 << 20;

pub async fn trim(db: Db) -> Result<()> {
    let grown_or_aged = sqlx::query_scalar::<_, WebhookId>(
        "SELECT id FROM webhooks hook
         WHERE (SELECT at FROM deliveries WHERE webhook_id = hook.id ORDER BY id DESC LIMIT 1) > now() - interval '2 minutes'
            OR (SELECT at FROM deliveries WHERE webhook_id = hook.id ORDER BY id LIMIT 1) < now() - $2 * interval '1 day'
            OR (SELECT min(at) FROM deliveries WHERE webhook_id = hook.id AND due_at IS NOT NULL) < now() - $1 * interval '1 day'",
    );
    for id in grown_or_aged.bind(DAYS_WAITING).bind(DAYS_KEPT).fetch_all(&db.pool()).await? {
        trim_one(&db, id, true, (MOST_WAITING, DAYS_WAITING)).await?;
        trim_one(&db, id, false, (MOST_KEPT, DAYS_KEPT)).await?;
    }
    Ok(())
}

async fn trim_one(db: &Db, id: WebhookId, waiting: bool, (most, days): (i64, i64)) -> Result<()> {
    // The webhook is locked first, as by whoever deletes it.
    let trim = sqlx::query(
        "WITH ranked AS (
             SELECT id, at, count(*) OVER newer AS place, sum(pg_column_size(data)) OVER newer AS bytes FROM deliveries
             WHERE webhook_id = $1 AND (due_at IS NOT NULL) = $2 WINDOW newer AS (ORDER BY id DESC)
         ), surplus AS (
             SELECT id FROM deliveries
             WHERE id = ANY (ARRAY(SELECT id FROM ranked WHERE place > $3 OR bytes > $4 OR at < now() - $5 * interval '1 day'))
               AND (due_at IS NOT NULL) = $2 AND EXISTS (SELECT FROM webhooks WHERE id = $1 FOR KEY SHARE)
             FOR UPDATE SKIP LOCKED
         ), gone AS (
             DELETE FROM deliveries WHERE id = ANY (ARRAY(SELECT id FROM surplus)) RETURNING id
         )
         UPDATE webhooks SET dropped = dropped + (SELECT count(*) FROM gone) WHERE id = $1 AND $2 AND EXISTS (SELECT FROM gone)",
    );
    trim.bind(id).bind(waiting).bind(most).bind(MOST_BYTES).bind(days).execute(&db.pool()).await?;
    Ok(())
}
