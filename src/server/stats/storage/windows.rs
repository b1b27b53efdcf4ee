//! The sliding counters that rank links by the last day, week and month: folds add to them, and this takes away.

use std::collections::BTreeMap;

use sqlx::{AssertSqlSafe, PgConnection, PgPool};

use super::DAY;
use super::read::each_entry;
use crate::model::Result;

/// The columns of `link_totals`, and how many hours each holds, this one included.
pub const COUNTERS: [(&str, i32); 3] = [("day", 24), ("week", 7 * 24), ("month", 30 * 24)];

#[derive(Clone, Copy)]
pub struct Windows {
    /// The first quarter that each of `COUNTERS` holds.
    pub since: [i32; 3],
}

impl Windows {
    pub async fn read(db: &mut PgConnection) -> Result<Self> {
        let query =
            sqlx::query_scalar("SELECT array_agg(since ORDER BY array_position($1, counter)) FROM click_windows");
        Ok(Self { since: query.bind(COUNTERS.map(|counter| counter.0)).fetch_one(db).await? })
    }
}

/// Moves each window on until it ends with the hour that holds the quarter `now`.
pub async fn slide_windows(pool: &PgPool, now: i32) -> Result<()> {
    let windows = Windows::read(&mut *pool.acquire().await?).await?;
    for (which, (counter, hours)) in COUNTERS.into_iter().enumerate() {
        let (mut since, goal) = (windows.since[which], (now / 4 + 1 - hours) * 4);
        while since < goal {
            let mut txn = super::begin(pool).await?;
            // Another node may have got there first.
            since = Windows::read(&mut txn).await?.since[which];
            if since < goal {
                let until = goal.min((since / DAY + 1) * DAY);
                take_away(&mut txn, counter, since, until).await?;
                since = until;
            }
            txn.commit().await?;
        }
    }
    Ok(())
}

/// Takes whole hours of one day out of a counter.
async fn take_away(txn: &mut PgConnection, counter: &str, since: i32, until: i32) -> Result<()> {
    let hours = (since..until).fold(0i32, |hours, quarter| hours | 1 << (quarter % DAY / 4));
    let query = sqlx::query(
        "SELECT subject, day, coalesce(summary, quarters) FROM click_days WHERE day = $1 AND hours & $2 <> 0
         UNION ALL
         SELECT 0, 0, entries FROM click_batches WHERE earliest < $3",
    );
    let mut gone = BTreeMap::<i64, i64>::new();
    each_entry(&mut *txn, query.bind(since / DAY).bind(hours).bind(until), |entry| {
        if let Some(link) = entry.subject.link_id().filter(|_| (since..until).contains(&entry.quarter)) {
            *gone.entry(link).or_default() += entry.clicks;
        }
    })
    .await?;
    let (links, clicks): (Vec<_>, Vec<_>) = gone.into_iter().unzip();
    let statement = format!(
        "WITH moved AS (UPDATE click_windows SET since = $3 WHERE counter = '{counter}')
         UPDATE link_totals t SET {counter} = {counter} - gone.clicks, ranked_{counter} = {counter} - gone.clicks
         FROM unnest($1::bigint[], $2::bigint[]) AS gone (link_id, clicks) WHERE t.link_id = gone.link_id"
    );
    sqlx::query(AssertSqlSafe(statement)).bind(links).bind(clicks).bind(until).execute(txn).await?;
    Ok(())
}
