//! The sliding counters that rank links by the last day, week and month. Flushes add to them; this moves their edges.

use std::collections::BTreeMap;
use std::ops::Range;

use duan_model::stats::Period;
use duan_model::{LinkId, Result};
use sqlx::{AssertSqlSafe, Executor, PgConnection, PgPool};

use super::DAY;
use super::read::each_entry;
use crate::db::NO_DEADLINES;

/// The columns of `link_totals`, and how many hours each holds, this one included.
const COUNTERS: [(&str, i32); 3] = [("day", 24), ("week", 7 * 24), ("month", 30 * 24)];

/// The column that counts a period's clicks, and its hours; none for all time.
pub(super) fn counter(period: Period) -> Option<(&'static str, i32)> {
    let [day, week, month] = COUNTERS;
    match period {
        Period::Day => Some(day),
        Period::Week => Some(week),
        Period::Month => Some(month),
        Period::All => None,
    }
}

/// How many hours a period's ranking holds, this one included; none for all time.
pub fn hours_in(period: Period) -> Option<i32> {
    counter(period).map(|(_, hours)| hours)
}

/// A counter holds exactly the clicks from its edge on, wherever that is. So an edge can be moved either way.
#[derive(Clone, Copy, sqlx::FromRow)]
pub(super) struct Windows {
    /// The first quarter that each of `COUNTERS` holds.
    pub since: [i32; 3],
    /// This quarter, by the database's clock.
    pub now: i32,
}

impl Windows {
    pub async fn read(db: &mut PgConnection) -> Result<Self> {
        let query = sqlx::query_as(
            "SELECT array_agg(since ORDER BY array_position($1, counter)) AS since, quarter_of(clock_timestamp()) AS now
             FROM click_windows",
        );
        Ok(query.bind(COUNTERS.map(|(column, _)| column)).fetch_one(db).await?)
    }
}

/// Where the window `which` begins when it ends with the hour that holds the quarter `now`.
fn edge(which: usize, now: i32) -> i32 {
    let (_, hours) = COUNTERS[which];
    ((now / 4 + 1 - hours) * 4).max(0)
}

/// Moves each window on to the present.
pub async fn advance_windows(pool: &PgPool) -> Result<()> {
    let windows = Windows::read(&mut *pool.acquire().await?).await?;
    slide_windows(pool, windows.now).await
}

/// Moves each window on until it ends with the hour that holds the quarter `now`.
pub async fn slide_windows(pool: &PgPool, now: i32) -> Result<()> {
    move_windows(pool, |windows, which| {
        let since = windows.since[which];
        edge(which, now).clamp(since, (since / DAY + 1) * DAY)
    })
    .await
}

/// Brings back the windows that a wrong clock has moved into the future, with the clicks that they lost.
pub async fn rewind_windows(pool: &PgPool) -> Result<()> {
    move_windows(pool, |windows, which| {
        let since = windows.since[which];
        edge(which, windows.now).clamp((since - 1) / DAY * DAY, since)
    })
    .await
}

/// Moves each edge to where `step` says, which is within one day, until it says to stay.
async fn move_windows(pool: &PgPool, step: impl Fn(Windows, usize) -> i32) -> Result<()> {
    let at_first = Windows::read(&mut *pool.acquire().await?).await?;
    for (which, (counter, _)) in COUNTERS.into_iter().enumerate() {
        let mut windows = at_first;
        while step(windows, which) != windows.since[which] {
            let mut txn = super::begin(pool).await?;
            txn.execute(NO_DEADLINES).await?;
            // Another node may have got there first.
            windows = Windows::read(&mut txn).await?;
            let to = step(windows, which);
            move_edge(&mut txn, counter, windows.since[which], to).await?;
            txn.commit().await?;
            windows.since[which] = to;
        }
    }
    Ok(())
}

/// Takes the hours that an edge passes out of its counter or, if it goes back, puts them in again.
async fn move_edge(txn: &mut PgConnection, counter: &str, from: i32, to: i32) -> Result<()> {
    let (passed, sign) = if from < to { (from..to, -1) } else { (to..from, 1) };
    let clicks = clicks_within(txn, passed).await?;
    let (links, changes): (Vec<_>, Vec<_>) = clicks.into_iter().map(|(link, clicks)| (link, sign * clicks)).unzip();
    let statement = format!(
        "WITH moved AS (UPDATE click_windows SET since = $3 WHERE counter = '{counter}')
         UPDATE link_totals t SET {counter} = {counter} + change, ranked_{counter} = {counter} + change
         FROM unnest($1::bigint[], $2::bigint[]) AS passed (link_id, change) WHERE t.link_id = passed.link_id"
    );
    sqlx::query(AssertSqlSafe(statement)).bind(links).bind(changes).bind(to).execute(txn).await?;
    Ok(())
}

/// Each link's clicks in whole hours of one day.
async fn clicks_within(txn: &mut PgConnection, quarters: Range<i32>) -> Result<BTreeMap<LinkId, i64>> {
    let hours = quarters.clone().fold(0i32, |hours, quarter| hours | 1 << (quarter % DAY / 4));
    let query = sqlx::query(
        "SELECT subject, day, coalesce(summary, quarters) FROM click_days WHERE day = $1 AND hours & $2 <> 0
         UNION ALL
         SELECT 0, 0, entries FROM click_batches WHERE earliest < $3",
    );
    let mut clicks = BTreeMap::new();
    each_entry(txn, query.bind(quarters.start / DAY).bind(hours).bind(quarters.end), |entry| {
        if let Some(link) = entry.subject.link_id()
            && quarters.contains(&entry.quarter)
        {
            *clicks.entry(link).or_default() += entry.clicks;
        }
    })
    .await?;
    Ok(clicks)
}
