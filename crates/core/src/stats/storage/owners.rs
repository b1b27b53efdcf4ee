//! Keeps workspaces' and the site's figures in step when a link changes hands, is deleted, or comes back.

use std::collections::BTreeMap;

use duan_model::{LinkId, Result, WorkspaceId};
use foldhash::HashMap;
use sqlx::{PgConnection, PgPool};

use super::Subject;
use super::batches::Batches;
use super::counts::Counts;
use super::read::read_as;
use crate::scope::Reach;

/// How many links one transaction takes on. Flushes wait for it.
const STEP: usize = 500;

/// A link, the workspace whose figures hold its clicks, and the one that has the link. A deleted link has none.
type Move = (LinkId, Option<WorkspaceId>, Option<WorkspaceId>);

/// Moves the clicks of some links that are still counted for someone else, and says whether there were any.
pub async fn follow_owners(pool: &PgPool) -> Result<bool> {
    let waiting =
        "SELECT link_id FROM link_totals WHERE counted_for IS DISTINCT FROM user_id ORDER BY link_id LIMIT $1";
    let links: Vec<LinkId> = sqlx::query_scalar(waiting).bind(STEP as i64).fetch_all(pool).await?;
    if !links.is_empty() {
        let mut txn = super::begin(pool).await?;
        move_clicks(&mut txn, &links).await?;
        txn.commit().await?;
    }
    Ok(!links.is_empty())
}

/// The links whose clicks `follow_owners` is about to move: with -1 where they leave `reach`, and 1 where they join it.
pub(super) async fn about_to_move(txn: &mut PgConnection, reach: Reach) -> Result<HashMap<Subject, i64>> {
    let waiting = "SELECT link_id, counted_for, user_id FROM link_totals WHERE counted_for IS DISTINCT FROM user_id
        ORDER BY link_id LIMIT $1";
    let moves: Vec<Move> = sqlx::query_as(waiting).bind(STEP as i64).fetch_all(txn).await?;
    let holds = |workspace: Option<WorkspaceId>| match reach {
        Reach::Workspace(wanted) => workspace == Some(wanted),
        Reach::Site => workspace.is_some(),
    };
    let mut signs = HashMap::default();
    for (link, from, to) in moves {
        if holds(from) != holds(to) {
            signs.insert(Subject::link(link), if holds(to) { 1 } else { -1 });
        }
    }
    Ok(signs)
}

/// Erases the figures of deleted links, which can then no longer come back with them.
pub async fn forget(pool: &PgPool, links: &[LinkId]) -> Result<()> {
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

async fn move_clicks(txn: &mut PgConnection, links: &[LinkId]) -> Result<()> {
    let moves: Vec<Move> = sqlx::query_as(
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
        let (from, to) = moves[&entry.subject];
        entry.add_to(moved.entry((from, to, entry.quarter)).or_default());
    })
    .await?;
    let mut batches = Batches::default();
    for ((from, to, quarter), counts) in moved {
        let mut taken = Counts::default();
        taken.add(&counts, -1);
        for (owner, other, counts) in [(from, to, &taken), (to, from, &counts)] {
            let Some(owner) = owner else { continue };
            batches.push(Subject::workspace(owner), quarter, counts);
            if other.is_none() {
                batches.push(Subject::SITE, quarter, counts);
            }
        }
    }
    batches.store(txn, false).await
}
