//! Takes back all of a link's clicks.

use std::collections::BTreeMap;

use duan_model::{LinkId, Result, WorkspaceId};
use sqlx::PgConnection;

use super::Subject;
use super::batches::Batches;
use super::counts::Counts;
use super::read::read_as;

/// From its own figures, its workspace's and the site's. Gives the total that it had.
pub async fn erase(txn: &mut PgConnection, link: LinkId) -> Result<i64> {
    super::lock(txn).await?;
    let zero = sqlx::query_as(
        "UPDATE link_totals t SET clicks = 0, bots = 0, day = 0, week = 0, month = 0, last_clicked_at = NULL,
             ranked_clicks = 0, ranked_day = 0, ranked_week = 0, ranked_month = 0
         FROM link_totals before WHERE before.link_id = $1 AND t.link_id = $1 RETURNING before.clicks, t.counted_for",
    );
    let (had, counted_for): (i64, Option<WorkspaceId>) = zero.bind(link).fetch_one(&mut *txn).await?;
    let mut subjects = vec![Subject::link(link)];
    let mut quarters = BTreeMap::<_, Counts>::new();
    read_as(&mut *txn, &subjects, 0..i32::MAX, false, |entry| entry.add_to(quarters.entry(entry.quarter).or_default()))
        .await?;
    if let Some(workspace) = counted_for {
        subjects.extend([Subject::workspace(workspace), Subject::SITE]);
    }
    let mut batches = Batches::default();
    for (quarter, counts) in quarters {
        let mut taken = Counts::default();
        taken.add(&counts, -1);
        subjects.iter().for_each(|&subject| batches.push(subject, quarter, &taken));
    }
    batches.store(txn, false).await?;
    Ok(had)
}
