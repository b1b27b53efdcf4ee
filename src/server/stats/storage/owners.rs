//! Keeps users' and the site's figures in step when a link changes hands, is deleted, or comes back.

use std::collections::BTreeMap;

use foldhash::HashMap;
use sqlx::{PgConnection, PgPool};

use super::read::read_as;
use super::{Batches, Counts, Subject};
use crate::model::Result;

/// How many links one transaction takes on. Folds wait for it.
const STEP: usize = 500;

/// Moves the clicks of some links that are still counted for someone else, and says whether there were any.
pub async fn follow_owners(pool: &PgPool) -> Result<bool> {
    let waiting =
        "SELECT link_id FROM link_totals WHERE counted_for IS DISTINCT FROM user_id ORDER BY link_id LIMIT $1";
    let links: Vec<i64> = sqlx::query_scalar(waiting).bind(STEP as i64).fetch_all(pool).await?;
    if !links.is_empty() {
        let mut txn = super::begin(pool).await?;
        move_clicks(&mut txn, &links).await?;
        txn.commit().await?;
    }
    Ok(!links.is_empty())
}

/// Erases the figures of deleted links, which can then no longer come back with them.
pub async fn forget(pool: &PgPool, links: &[i64]) -> Result<()> {
    for links in links.chunks(STEP) {
        let mut txn = super::begin(pool).await?;
        move_clicks(&mut txn, links).await?;
        sqlx::query(
            "WITH gone AS (DELETE FROM link_totals WHERE link_id = ANY ($1) AND user_id IS NULL RETURNING link_id)
             DELETE FROM click_days WHERE subject = ANY (ARRAY(SELECT link_id FROM gone))",
        )
        .bind(links)
        .execute(&mut *txn)
        .await?;
        txn.commit().await?;
    }
    Ok(())
}

async fn move_clicks(txn: &mut PgConnection, links: &[i64]) -> Result<()> {
    let moves: Vec<(i64, Option<i64>, Option<i64>)> = sqlx::query_as(
        "UPDATE link_totals t SET counted_for = t.user_id FROM link_totals before
         WHERE before.link_id = ANY ($1) AND t.link_id = before.link_id AND t.counted_for IS DISTINCT FROM t.user_id
         RETURNING t.link_id, before.counted_for, t.user_id",
    )
    .bind(links)
    .fetch_all(&mut *txn)
    .await?;
    let moves: HashMap<_, _> = moves.into_iter().map(|(link, from, to)| (Subject::link(link), (from, to))).collect();
    let subjects: Vec<_> = moves.keys().copied().collect();
    let mut moved = BTreeMap::<_, Counts>::new();
    read_as(&mut *txn, &subjects, 0..i32::MAX, false, |entry| {
        entry.add_to(moved.entry((moves[&entry.subject], entry.quarter)).or_default());
    })
    .await?;
    let mut batches = Batches::default();
    for (((from, to), quarter), counts) in moved {
        let mut taken = Counts::default();
        taken.add(&counts, -1);
        for (owner, other, counts) in [(from, to, &taken), (to, from, &counts)] {
            let Some(owner) = owner else { continue };
            batches.push(Subject::user(owner), quarter, counts);
            if other.is_none() {
                batches.push(Subject::SITE, quarter, counts);
            }
        }
    }
    batches.store(txn, false).await
}
