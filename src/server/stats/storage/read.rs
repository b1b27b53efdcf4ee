//! Reads entries from the days and the waiting batches, in one statement, so that settling hides and doubles none.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashSet;
use futures::TryStreamExt;
use sqlx::postgres::PgArguments;
use sqlx::query::Query;
use sqlx::{PgExecutor, Postgres, Row};

use super::entries::{Entry, entries};
use super::{DAY, Subject};
use crate::model::Result;

/// Visits the entries of `subjects` within `quarters`. Clicks and robots are in their own quarter; the breakdowns
/// of a day that lies wholly within the range may all be in one.
pub async fn read(
    db: impl PgExecutor<'_>,
    subjects: &[Subject],
    quarters: Range<i32>,
    visit: impl FnMut(Entry<'_>),
) -> Result<()> {
    read_as(db, subjects, quarters, true, visit).await
}

pub(super) async fn read_as(
    db: impl PgExecutor<'_>,
    subjects: &[Subject],
    quarters: Range<i32>,
    summaries: bool,
    mut visit: impl FnMut(Entry<'_>),
) -> Result<()> {
    let shards: BTreeSet<_> = subjects.iter().map(|subject| subject.shard()).collect();
    // OFFSET keeps the planner to one walk of the primary key for each subject, whatever it guesses about the days.
    let query = sqlx::query(
        "SELECT days.* FROM unnest($1::bigint[]) AS wanted, LATERAL (
             SELECT subject, day, CASE WHEN $5 AND day * 96 >= $3 AND day * 96 + 96 <= $4
                                       THEN coalesce(summary, quarters) ELSE quarters END
             FROM click_days WHERE subject = wanted AND day BETWEEN $3 / 96 AND ($4 - 1) / 96 OFFSET 0) AS days
         UNION ALL
         SELECT 0, 0, entries FROM click_batches WHERE shard = ANY ($2) AND earliest < $4",
    )
    .bind(subjects.iter().map(|subject| subject.0).collect::<Vec<_>>())
    .bind(Vec::from_iter(shards))
    .bind(quarters.start)
    .bind(quarters.end)
    .bind(summaries);
    let wanted: HashSet<_> = subjects.iter().collect();
    each_entry(db, query, |entry| {
        if quarters.contains(&entry.quarter) && wanted.contains(&entry.subject) {
            visit(entry);
        }
    })
    .await
}

/// Visits the entries in rows of a subject, a day and the bytes. A batch has zeros for the first two.
pub(super) async fn each_entry(
    db: impl PgExecutor<'_>,
    query: Query<'static, Postgres, PgArguments>,
    mut visit: impl FnMut(Entry<'_>),
) -> Result<()> {
    let mut rows = db.fetch(query);
    while let Some(row) = rows.try_next().await? {
        let origin = (Subject(row.try_get(0)?), row.try_get::<i32, _>(1)? * DAY);
        entries(origin, row.try_get(2)?).for_each(&mut visit);
    }
    Ok(())
}
