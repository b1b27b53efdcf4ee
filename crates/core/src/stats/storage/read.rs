//! Reads entries from the days and the waiting batches, in one statement, so that settling hides and doubles none.

use std::collections::BTreeSet;
use std::ops::Range;

use duan_model::{LinkId, Result};
use foldhash::HashSet;
use futures::TryStreamExt;
use sqlx::postgres::PgArguments;
use sqlx::query::Query;
use sqlx::{PgExecutor, PgPool, Postgres, Row};

use super::counts::Counts;
use super::entries::{Packed, entries};
use super::owners::about_to_move;
use super::{DAY, Figures, Subject};
use crate::scope::Reach;

#[derive(Clone, Copy)]
pub enum Whose<'a> {
    /// All of them are within the reach.
    Links(Reach, &'a [LinkId]),
    AllOf(Reach),
}

/// Some of the clicks in one quarter of an hour. A quarter may have several, and one may take clicks back.
pub struct QuarterSum {
    /// Known when links were asked for.
    pub link: Option<LinkId>,
    pub quarter: i32,
    pub clicks: i64,
    pub bots: i64,
}

impl QuarterSum {
    fn of(entry: &Packed<'_>, sign: i64) -> Self {
        let (clicks, bots) = (sign * entry.clicks, sign * entry.bots);
        Self { link: entry.subject.link_id(), quarter: entry.quarter, clicks, bots }
    }
}

/// Gives `visit` the clicks within `quarters`, without the cost of their breakdowns.
pub async fn each_sum(
    pool: &PgPool,
    whose: Whose<'_>,
    quarters: Range<i32>,
    mut visit: impl FnMut(QuarterSum),
) -> Result<()> {
    read(pool, whose, quarters, |entry, sign| visit(QuarterSum::of(&entry, sign))).await
}

/// Adds up the clicks within `quarters`. `visit` is given what `each_sum` would give it.
pub async fn figures(
    pool: &PgPool,
    whose: Whose<'_>,
    quarters: Range<i32>,
    mut visit: impl FnMut(QuarterSum),
) -> Result<Figures> {
    let (mut counts, mut taken_back) = (Counts::default(), Counts::default());
    read(pool, whose, quarters, |entry, sign| {
        visit(QuarterSum::of(&entry, sign));
        entry.add_to(if sign < 0 { &mut taken_back } else { &mut counts });
    })
    .await?;
    counts.add(&taken_back, -1);
    Ok(Figures::new(counts))
}

/// Visits the entries that make up the figures, each with the sign that it counts with. Clicks and robots are in their
/// own quarter; the breakdowns of a day that lies wholly within the range may all be in one.
async fn read(
    pool: &PgPool,
    whose: Whose<'_>,
    quarters: Range<i32>,
    mut visit: impl FnMut(Packed<'_>, i64),
) -> Result<()> {
    let reach = match whose {
        Whose::AllOf(reach) => reach,
        Whose::Links(_, links) => {
            let subjects: Vec<_> = links.iter().copied().map(Subject::link).collect();
            return read_as(pool, &subjects, quarters, true, |entry| visit(entry, 1)).await;
        }
    };
    let whole = match reach {
        Reach::Workspace(workspace) => Subject::workspace(workspace),
        Reach::Site => Subject::SITE,
    };
    // Clicks follow a link that was moved or deleted a moment later. The reader makes up for that, in one snapshot.
    let mut snapshot = pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
    let mut signs = about_to_move(&mut snapshot, reach).await?;
    signs.insert(whole, 1);
    let subjects: Vec<_> = signs.keys().copied().collect();
    read_as(&mut *snapshot, &subjects, quarters, true, |entry| {
        let sign = signs[&entry.subject];
        visit(entry, sign);
    })
    .await?;
    Ok(snapshot.commit().await?)
}

/// Visits the entries of `subjects` within `quarters`. With `summaries`, a day that lies wholly within them is read
/// from its summary, if it has one.
pub(super) async fn read_as(
    db: impl PgExecutor<'_>,
    subjects: &[Subject],
    quarters: Range<i32>,
    summaries: bool,
    mut visit: impl FnMut(Packed<'_>),
) -> Result<()> {
    let shards: BTreeSet<_> = subjects.iter().map(|subject| subject.shard()).collect();
    // OFFSET keeps the planner to one walk of the primary key for each subject, whatever it guesses about the days.
    let query = sqlx::query(
        "SELECT days.subject, days.day, days.entries FROM unnest($1::bigint[]) AS wanted, LATERAL (
             SELECT subject, day, CASE WHEN $5 AND day * 96 >= $3 AND day * 96 + 96 <= $4
                                       THEN coalesce(summary, quarters) ELSE quarters END AS entries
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
    mut visit: impl FnMut(Packed<'_>),
) -> Result<()> {
    let mut rows = db.fetch(query);
    while let Some(row) = rows.try_next().await? {
        let origin = (Subject(row.try_get(0)?), row.try_get::<i32, _>(1)? * DAY);
        entries(origin, row.try_get(2)?).for_each(&mut visit);
    }
    Ok(())
}
