//! Merges waiting batches into days, and brings their links' ranks up to date.
//!
//! Rewriting a link's day costs the same for one click as for a thousand, so under load batches are left to pile up.

use std::collections::{BTreeMap, BTreeSet};

use duan_model::postgres::internal;
use duan_model::{LinkId, Result};
use foldhash::HashSet;
use sqlx::{PgConnection, PgPool};
use tokio::task::spawn_blocking;

use super::batches::ORIGIN;
use super::counts::Counts;
use super::entries::{Packed, Packer, entries};
use super::{DAY, REFERRERS, Subject};

/// How long a batch waits on a quiet server, and under load, in seconds.
const QUIET_WAIT: f64 = 60.0;
const BUSY_WAIT: f64 = 600.0;
/// Load has ended when the last bulk flush is this old.
const LULL: f64 = 15.0;
/// About how much one transaction takes on. Flushes wait for it.
const STEP_BYTES: i64 = 256 << 10;
/// Its first shard may be larger: that is more clicks on the same links, and taking it whole is how steps keep up.
const SHARD_BYTES: i64 = 8 << 20;
/// A day with more quarters than this gets a summary, which names this many referrers.
const SUMMARY_AFTER: usize = 8;
const SUMMARY_REFERRERS: usize = 200;

/// Settles what has waited long enough: all of it on a quiet server, one step under load.
pub async fn settle_due(pool: &PgPool) -> Result<()> {
    loop {
        let last_bulk = "SELECT date_part('epoch', now() - max(at)) FROM click_batches WHERE bulk";
        let wait = match sqlx::query_scalar::<_, Option<f64>>(last_bulk).fetch_one(pool).await? {
            Some(age) if age < LULL => return step(pool, BUSY_WAIT).await.map(drop),
            Some(_) => 0.0,
            None => QUIET_WAIT,
        };
        if !step(pool, wait).await? {
            return Ok(());
        }
    }
}

/// Settles every batch now.
pub async fn settle_all(pool: &PgPool) -> Result<()> {
    while step(pool, 0.0).await? {}
    Ok(())
}

/// Settles the shards whose batches have waited longest, and says whether there were any.
async fn step(pool: &PgPool, wait: f64) -> Result<bool> {
    let shards: Vec<i16> = sqlx::query_scalar(
        "SELECT shard FROM (SELECT id, at, shard FROM click_batches ORDER BY id LIMIT 256) AS oldest
         WHERE at <= clock_timestamp() - make_interval(secs => $1) GROUP BY shard ORDER BY min(id) LIMIT 64",
    )
    .bind(wait)
    .fetch_all(pool)
    .await?;
    if shards.is_empty() {
        return Ok(false);
    }
    let mut txn = super::begin(pool).await?;
    // A shard's batches go in order, so clicks are never taken back from a day before they were added to it.
    let batches: Vec<Vec<u8>> = sqlx::query_scalar(
        "DELETE FROM click_batches WHERE id = ANY (ARRAY(
             SELECT id FROM (
                 SELECT id, shard, sum(octet_length(entries)) OVER (ORDER BY array_position($1, shard), id)
                            - octet_length(entries) AS before
                 FROM click_batches WHERE shard = ANY ($1)) AS sized
             WHERE before < CASE WHEN shard = $1[1] THEN $3 ELSE $2 END))
         RETURNING entries",
    )
    .bind(shards)
    .bind(STEP_BYTES)
    .bind(SHARD_BYTES)
    .fetch_all(&mut *txn)
    .await?;
    merge(&mut txn, batches).await?;
    txn.commit().await?;
    Ok(true)
}

/// Rows of `click_days`: a subject, a day and its entries.
type Stored = Vec<(i64, i32, Vec<u8>)>;

async fn merge(txn: &mut PgConnection, batches: Vec<Vec<u8>>) -> Result<()> {
    let touched: BTreeSet<_> =
        batches.iter().flat_map(|batch| entries(ORIGIN, batch)).map(|entry| day_of(&entry)).collect();
    let mut last_quarters = BTreeMap::<LinkId, i32>::new();
    for entry in batches.iter().flat_map(|batch| entries(ORIGIN, batch)) {
        if let Some(link) = entry.subject.link_id() {
            let last = last_quarters.entry(link).or_default();
            *last = if entry.clicks > 0 { entry.quarter.max(*last) } else { *last };
        }
    }
    let known = rank(txn, last_quarters).await?;
    let (subjects, days): (Vec<_>, Vec<_>) = touched.into_iter().map(|(subject, day)| (subject.0, day)).unzip();
    let stored: Stored = sqlx::query_as(
        "SELECT subject, day, quarters FROM unnest($1::bigint[], $2::integer[]) AS touched (subject, day)
         JOIN click_days USING (subject, day)",
    )
    .bind(subjects)
    .bind(days)
    .fetch_all(&mut *txn)
    .await?;
    let rows = spawn_blocking(move || Days::merged(&stored, &batches, &known)).await.map_err(internal)?;
    sqlx::query(
        "WITH merged AS (
             SELECT subject, day, hours, summary, quarters
             FROM unnest($1::bigint[], $2::integer[], $3::integer[], $4::bytea[], $5::bytea[])
                 AS merged (subject, day, hours, summary, quarters)
         ), emptied AS (
             DELETE FROM click_days d USING merged m WHERE (d.subject, d.day) = (m.subject, m.day) AND m.quarters = ''
         )
         INSERT INTO click_days (subject, day, hours, summary, quarters)
         SELECT subject, day, hours, summary, quarters FROM merged WHERE quarters <> ''
         ON CONFLICT (subject, day) DO UPDATE
         SET hours = excluded.hours, summary = excluded.summary, quarters = excluded.quarters",
    )
    .bind(rows.subjects)
    .bind(rows.days)
    .bind(rows.hours)
    .bind(rows.summaries)
    .bind(rows.quarters)
    .execute(txn)
    .await?;
    Ok(())
}

/// Makes the ranks of `links` exact, and gives those of them that have not been forgotten. Each comes with the quarter
/// of its last click, or 0, which stands in for the time that a flush of 0.1.0 did not note.
async fn rank(txn: &mut PgConnection, links: BTreeMap<LinkId, i32>) -> Result<HashSet<LinkId>> {
    let known: Vec<LinkId> = sqlx::query_scalar(
        "WITH ranked AS (
             UPDATE link_totals SET ranked_clicks = clicks, ranked_day = day, ranked_week = week, ranked_month = month,
                 last_clicked_at = CASE WHEN clicks > 0 THEN greatest(last_clicked_at, clicked_at) END
             FROM unnest($1::bigint[], $2::integer[]) AS settled (id, quarter),
                  to_timestamp(nullif(quarter, 0) * 900::bigint) AS clicked_at
             WHERE link_id = id
               AND ((ranked_clicks, ranked_day, ranked_week, ranked_month) <> (clicks, day, week, month)
                    OR clicked_at > coalesce(last_clicked_at, '-infinity')))
         SELECT link_id FROM link_totals WHERE link_id = ANY ($1)",
    )
    .bind(Vec::from_iter(links.keys().copied()))
    .bind(Vec::from_iter(links.into_values()))
    .fetch_all(txn)
    .await?;
    Ok(known.into_iter().collect())
}

fn day_of(entry: &Packed<'_>) -> (Subject, i32) {
    (entry.subject, entry.quarter / DAY)
}

/// Rows of `click_days`, by column.
#[derive(Default)]
struct Days {
    subjects: Vec<i64>,
    days: Vec<i32>,
    hours: Vec<i32>,
    summaries: Vec<Option<Vec<u8>>>,
    quarters: Vec<Vec<u8>>,
}

impl Days {
    fn merged(stored: &Stored, batches: &[Vec<u8>], known_links: &HashSet<LinkId>) -> Self {
        let old = stored.iter().flat_map(|(subject, day, bytes)| entries((Subject(*subject), day * DAY), bytes));
        let mut all: Vec<_> = old.chain(batches.iter().flat_map(|batch| entries(ORIGIN, batch))).collect();
        all.retain(|entry| entry.subject.link_id().is_none_or(|link| known_links.contains(&link)));
        all.sort_unstable_by_key(day_of);
        let mut rows = Self::default();
        for day in all.chunk_by(|a, b| day_of(a) == day_of(b)) {
            let mut quarters = BTreeMap::<_, Counts>::new();
            for entry in day {
                entry.add_to(quarters.entry(entry.quarter).or_default());
            }
            quarters.retain(|_, counts| counts.clicks > 0 || counts.bots > 0);
            quarters.values_mut().for_each(|counts| counts.limit_referrers(REFERRERS));
            rows.push(day_of(&day[0]), &quarters);
        }
        rows
    }

    fn push(&mut self, (subject, day): (Subject, i32), quarters: &BTreeMap<i32, Counts>) {
        let mut packer = Packer::new((subject, day * DAY));
        let mut hours = 0;
        for (&quarter, counts) in quarters {
            packer.push(subject, quarter, counts);
            hours |= i32::from(counts.clicks > 0) << (quarter % DAY / 4);
        }
        self.subjects.push(subject.0);
        self.days.push(day);
        self.hours.push(hours);
        self.summaries.push((quarters.len() > SUMMARY_AFTER).then(|| summary(subject, day, quarters)));
        self.quarters.push(packer.finish());
    }
}

fn summary(subject: Subject, day: i32, quarters: &BTreeMap<i32, Counts>) -> Vec<u8> {
    let mut whole = Counts::default();
    quarters.values().for_each(|counts| whole.add(counts, 1));
    whole.limit_referrers(SUMMARY_REFERRERS);
    let mut packer = Packer::new((subject, day * DAY));
    for (&quarter, counts) in quarters {
        let breakdowns = std::mem::take(&mut whole);
        packer.push(subject, quarter, &Counts { clicks: counts.clicks, bots: counts.bots, ..breakdowns });
    }
    packer.finish()
}
