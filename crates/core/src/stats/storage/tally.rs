//! Clicks gathered in memory, and the one step that adds them to the stored figures.
//!
//! Under load this shares a core with the redirects, so it costs the database one HOT update for each link. All the
//! detail goes into a few appended rows, which are settled later.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use duan_edge::journal::Click;
use duan_edge::visitor::Agent;
use duan_model::postgres::internal;
use duan_model::{LinkId, Result, WorkspaceId};
use foldhash::fast::RandomState;
use hashbrown::HashMap;
use sqlx::PgConnection;
use tokio::task::spawn_blocking;

use super::batches::Batches;
use super::counts::{Counts, Dimension};
use super::windows::Windows;
use super::{QUARTER_SECONDS, RANK_SLACK, Subject};
use crate::stats::reset::resets_after;

/// A flush of more links than this puts off keeping their ranks exact.
const BULK: usize = 1000;
/// Bounds the memory that a flush takes beside its clicks.
const LINKS_AT_ONCE: usize = 20_000;

#[derive(Default)]
pub struct Tally {
    clicks: Vec<CompactClick>,
    referrers: HashMap<Vec<u8>, u32, RandomState>,
}

/// A click in 24 bytes: pushing these and sorting them once is cheaper than finding each one's link in a table.
struct CompactClick {
    link: LinkId,
    at: u32,
    referrer: u32,
    agent: Agent,
    country: [u8; 2],
    target: Option<u8>,
}

/// What to add to `link_totals`, by column.
#[derive(Default)]
struct Increments {
    links: Vec<LinkId>,
    /// Clicks, robots, the clicks within each sliding window, and the Unix time of the last click or else 0.
    sums: [Vec<i64>; 6],
}

/// The links that have totals, and the workspace for which each is counted.
type Owners = Vec<(LinkId, Option<WorkspaceId>)>;

/// The entries of each link, and their sums by owner and quarter.
#[derive(Default)]
struct Itemised {
    batches: Batches,
    by_owner: HashMap<(WorkspaceId, i32), Counts, RandomState>,
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    spawn_blocking(work).await.map_err(internal)
}

impl Tally {
    pub fn with_capacity(clicks: usize) -> Self {
        Self { clicks: Vec::with_capacity(clicks), ..Self::default() }
    }

    pub fn add(&mut self, click: &Click) {
        let visitor = &click.visitor;
        let next = self.referrers.len() as u32;
        self.clicks.push(CompactClick {
            link: click.link_id,
            at: click.at,
            referrer: *self.referrers.entry_ref(visitor.referrer.as_bytes()).or_insert_with(|| next),
            agent: Agent { bot: visitor.bot, ..visitor.agent },
            country: visitor.country,
            target: click.target,
        });
    }

    /// Adds the tally to the stored figures, inside the flush's transaction. Clicks on a forgotten link are dropped.
    pub async fn store(mut self, txn: &mut PgConnection) -> Result<()> {
        if self.clicks.is_empty() {
            return Ok(());
        }
        super::lock(txn).await?;
        let windows = Windows::read(txn).await?;
        self.leave_out_reset(txn).await?;
        let (links, tally) = blocking(move || (self.sort(windows), Arc::new(self))).await?;
        let bulk = links > BULK;
        let (mut detail, mut next) = (Itemised::default(), 0);
        while next < tally.clicks.len() {
            let shared = tally.clone();
            let (totals, part) = blocking(move || shared.totals(next, windows)).await?;
            let (owners, shared) = (totals.store(txn, bulk).await?, tally.clone());
            next = part.end;
            detail = blocking(move || shared.add_detail(part, owners, detail)).await?;
        }
        drop(tally);
        blocking(move || detail.into_batches()).await?.store(txn, bulk).await
    }

    /// Drops the clicks from before their link's figures were reset.
    async fn leave_out_reset(&mut self, txn: &mut PgConnection) -> Result<()> {
        let oldest = self.clicks.iter().map(|click| i64::from(click.at)).min();
        let resets = resets_after(txn, oldest.unwrap_or_default()).await?;
        if !resets.is_empty() {
            self.clicks.retain(|click| resets.get(&click.link).is_none_or(|&reset| i64::from(click.at) >= reset));
        }
        Ok(())
    }

    /// Gives the number of links.
    fn sort(&mut self, windows: Windows) -> usize {
        // A node whose clock is ahead stamps clicks that no report would show, and that no ranking would forget.
        let latest = ((i64::from(windows.now) + 1) * QUARTER_SECONDS - 1) as u32;
        for click in &mut self.clicks {
            click.at = click.at.min(latest);
        }
        self.clicks.sort_unstable_by_key(|click| (click.link, click.quarter()));
        self.clicks.chunk_by(|a, b| a.link == b.link).count()
    }

    /// Of the next links from the click `start` on, and where their clicks are.
    fn totals(&self, start: usize, windows: Windows) -> (Increments, Range<usize>) {
        let (mut totals, mut end) = (Increments::default(), start);
        for of_link in self.clicks[start..].chunk_by(|a, b| a.link == b.link).take(LINKS_AT_ONCE) {
            end += of_link.len();
            let since =
                |edge| of_link.iter().filter(|click| !click.agent.bot && click.quarter() >= edge).count() as i64;
            let clicks = since(i32::MIN);
            let bots = of_link.len() as i64 - clicks;
            let [day, week, month] = windows.since.map(since);
            let last = of_link.iter().filter(|click| !click.agent.bot).map(|click| click.at).max().unwrap_or(0);
            totals.links.push(of_link[0].link);
            for (column, sum) in totals.sums.iter_mut().zip([clicks, bots, day, week, month, last.into()]) {
                column.push(sum);
            }
        }
        (totals, start..end)
    }

    fn add_detail(&self, part: Range<usize>, mut owners: Owners, mut detail: Itemised) -> Itemised {
        owners.sort_unstable();
        let mut names = vec![""; self.referrers.len()];
        for (name, &number) in &self.referrers {
            names[number as usize] = str::from_utf8(name).unwrap_or_default();
        }
        let Itemised { batches, by_owner } = &mut detail;
        for of_quarter in self.clicks[part].chunk_by(|a, b| (a.link, a.quarter()) == (b.link, b.quarter())) {
            let (link, quarter) = (of_quarter[0].link, of_quarter[0].quarter());
            let Ok(place) = owners.binary_search_by_key(&link, |&(id, _)| id) else { continue };
            let (_, owner) = owners[place];
            let mut counts = Counts::default();
            for click in of_quarter {
                click.count_in(&mut counts, names[click.referrer as usize]);
            }
            counts.limit_referrers(super::REFERRERS);
            batches.push(Subject::link(link), quarter, &counts);
            if let Some(owner) = owner {
                by_owner.entry((owner, quarter)).or_default().add(&counts, 1);
            }
        }
        detail
    }
}

impl Itemised {
    /// With the sums for each owner and for the site.
    fn into_batches(self) -> Batches {
        let Self { mut batches, by_owner } = self;
        let mut site = BTreeMap::<_, Counts>::new();
        for ((owner, quarter), counts) in by_owner {
            batches.push(Subject::workspace(owner), quarter, &counts);
            site.entry(quarter).or_default().add(&counts, 1);
        }
        for (quarter, counts) in site {
            batches.push(Subject::SITE, quarter, &counts);
        }
        batches
    }
}

impl CompactClick {
    fn quarter(&self) -> i32 {
        super::quarter(self.at.into())
    }

    fn count_in(&self, counts: &mut Counts, referrer: &str) {
        if self.agent.bot {
            counts.bots += 1;
            return;
        }
        counts.clicks += 1;
        counts.count_referrer(referrer, 1);
        counts.count(Dimension::Device, self.agent.device.into());
        counts.count(Dimension::Browser, self.agent.browser.into());
        counts.count(Dimension::System, self.agent.system.into());
        counts.count(Dimension::Country, u16::from_be_bytes(self.country));
        if let Some(target) = self.target {
            counts.count(Dimension::Target, target.into());
        }
    }
}

impl Increments {
    async fn store(self, txn: &mut PgConnection, bulk: bool) -> Result<Owners> {
        const UPDATE: &str = "WITH updated AS (
                 UPDATE link_totals t SET
                     clicks = t.clicks + a.clicks, ranked_clicks = rank_for(ranked_clicks, t.clicks + a.clicks, $1),
                     day = t.day + a.day, ranked_day = rank_for(ranked_day, t.day + a.day, $1),
                     week = t.week + a.week, ranked_week = rank_for(ranked_week, t.week + a.week, $1),
                     month = t.month + a.month, ranked_month = rank_for(ranked_month, t.month + a.month, $1),
                     bots = t.bots + a.bots,
                     last_clicked_at = CASE WHEN a.last = 0 THEN last_clicked_at
                                            ELSE greatest(last_clicked_at, least(to_timestamp(a.last), now())) END
                 FROM (SELECT unnest($2::bigint[]), unnest($3::bigint[]), unnest($4::bigint[]), unnest($5::bigint[]),
                              unnest($6::bigint[]), unnest($7::bigint[]), unnest($8::bigint[]))
                     AS a (link_id, clicks, bots, day, week, month, last)
                 WHERE t.link_id = a.link_id
                 RETURNING t.link_id, t.counted_for)
             SELECT coalesce(array_agg(link_id), '{}'), coalesce(array_agg(counted_for), '{}') FROM updated";
        let mut query = sqlx::query_as(UPDATE).bind(bulk.then_some(RANK_SLACK)).bind(self.links);
        for column in self.sums {
            query = query.bind(column);
        }
        let (links, workspaces): (Vec<LinkId>, Vec<Option<WorkspaceId>>) = query.fetch_one(txn).await?;
        Ok(links.into_iter().zip(workspaces).collect())
    }
}
