//! Gives up the sums, for another store to have.

use duan_edge::journal::Click;
use duan_edge::visitor::{Agent, Referrer, Visitor};
use duan_model::{LinkId, Result};
use sqlx::{PgPool, PgTransaction};

use super::counts::{Counts, Dimension};
use super::read::each_entry;
use super::{QUARTER_SECONDS, settle_all};

/// How many days of links one step takes at most, and about how many bytes. Moving and deleting links waits for it.
const DAYS: i64 = 10_000;
const BYTES: i64 = 1 << 20;

/// Deletes some links' sums in a transaction that holds the lock, and gives them as clicks, each with the number of
/// its like. There are none once all is gone.
pub async fn take_sums(pool: &PgPool) -> Result<(PgTransaction<'static>, Vec<(Click, i64)>)> {
    let mut txn = loop {
        settle_all(pool).await?;
        let mut txn = super::begin(pool).await?;
        // A batch may take clicks back from a day.
        if sqlx::query_scalar("SELECT NOT EXISTS (SELECT FROM click_batches)").fetch_one(&mut *txn).await? {
            break txn;
        }
    };
    let take = sqlx::query(
        "DELETE FROM click_days WHERE ctid = ANY (ARRAY(
             SELECT place FROM (
                 SELECT ctid AS place,
                        sum(octet_length(quarters)) OVER (ORDER BY subject, day) - octet_length(quarters) AS before
                 FROM click_days WHERE subject > 0 ORDER BY subject, day LIMIT $1) AS sized
             WHERE before < $2))
         RETURNING subject, day, quarters",
    );
    let mut clicks = Vec::new();
    each_entry(&mut *txn, take.bind(DAYS).bind(BYTES), |entry| {
        let mut counts = Counts::default();
        entry.add_to(&mut counts);
        let at = (i64::from(entry.quarter) * QUARTER_SECONDS) as u32;
        as_clicks(LinkId(entry.subject.0), at, counts, &mut clicks);
    })
    .await?;
    if clicks.is_empty() {
        let of_owners =
            "DELETE FROM click_days WHERE subject <= 0 AND NOT EXISTS (SELECT FROM click_days WHERE subject > 0)";
        sqlx::query(of_owners).execute(&mut *txn).await?;
    }
    Ok((txn, clicks))
}

/// Sums do not say which device went with which country, so the breakdowns are laid side by side: each adds up as it
/// did, and no reader of sums asks for two at once.
fn as_clicks(link_id: LinkId, at: u32, mut counts: Counts, clicks: &mut Vec<(Click, i64)>) {
    let mut push = |target, visitor, count| clicks.push((Click { link_id, at, target, visitor }, count));
    if counts.bots > 0 {
        push(None, Visitor { bot: true, agent: Agent::ROBOT, ..Visitor::default() }, counts.bots);
    }
    counts.limit_referrers(usize::MAX);
    let mut referrers = Run::of(counts.referrers());
    let [mut devices, mut browsers, mut systems, mut countries, mut targets] =
        [Dimension::Device, Dimension::Browser, Dimension::System, Dimension::Country, Dimension::Target]
            .map(|dimension| Run::of(counts.of(dimension)));
    let mut left = counts.clicks;
    while left > 0 {
        let lengths = [&devices, &browsers, &systems, &countries, &targets].map(Run::length);
        let count = lengths.into_iter().chain([referrers.length()]).fold(left, i64::min);
        let [device, browser, system] =
            [&mut devices, &mut browsers, &mut systems].map(|run| run.take(count).unwrap_or(0) as u8);
        let visitor = Visitor {
            agent: Agent { bot: false, device, browser, system },
            country: countries.take(count).unwrap_or(0).to_be_bytes(),
            referrer: referrers.take(count).and_then(|name| Referrer::named(name.as_bytes())).unwrap_or_default(),
            ..Visitor::default()
        };
        push(targets.take(count).map(|mark| mark as u8), visitor, count);
        left -= count;
    }
}

/// What is left of a breakdown: values and their clicks.
struct Run<T>(Vec<(T, i64)>);

impl<T: Copy> Run<T> {
    fn of(values: impl Iterator<Item = (T, i64)>) -> Self {
        Self(values.filter(|&(_, clicks)| clicks > 0).collect())
    }

    /// For how many clicks its present value lasts.
    fn length(&self) -> i64 {
        self.0.last().map_or(i64::MAX, |&(_, clicks)| clicks)
    }

    fn take(&mut self, clicks: i64) -> Option<T> {
        let (value, had) = self.0.pop()?;
        self.0.extend((had > clicks).then_some((value, had - clicks)));
        Some(value)
    }
}
