//! Single visits. The types here say what a store of them is asked: `postgres`, or else `stats::clickhouse`.

mod announce;
mod counter;
mod keeper;
mod postgres;
mod spread;

use std::ops::Range;
use std::time::Duration;

use chrono::{DateTime, Utc};
use duan_edge::journal::{Click, SEGMENT_BYTES};
use duan_model::{LinkId, Result, WorkspaceId};
use uuid::Uuid;

use super::clickhouse::Warehouse;
use super::range::Span;
use super::storage::{Numbering, quarter};
use crate::db::Db;
use crate::tasks::Tasks;

pub(super) use announce::{announce, anyone_listens};
pub(super) use counter::{Counter, PATIENCE, Piece, coded};
pub(super) use keeper::Keeper;
pub(super) use postgres::take_visits;
pub use postgres::{append, drop_old, follow_strays};
pub(super) use spread::Spread;

pub(super) fn start(db: &Db, keep: Duration, tasks: &Tasks) {
    tasks.every(Duration::from_secs(60), "drop old visits", db, move |db| async move { drop_old(&db, keep).await });
    tasks.every(Duration::from_secs(2), "move visits with their links", db, |db| async move {
        while follow_strays(&db).await? {}
        Ok(())
    });
}

pub(super) async fn count(
    db: &Db,
    keep: Duration,
    chosen: &Chosen,
    span: &Span,
    detail: Detail,
) -> Result<VisitCounts> {
    match Warehouse::of(db) {
        Some(house) => Box::pin(house.count(keep, chosen, span, detail)).await,
        None => postgres::count(db, keep, chosen, span, detail).await,
    }
}

pub(super) async fn list(db: &Db, keep: Duration, chosen: &Chosen, listing: &VisitListing) -> Result<Vec<StoredVisit>> {
    match Warehouse::of(db) {
        Some(house) => Box::pin(house.list(keep, chosen, listing)).await,
        None => postgres::list(db, keep, chosen, listing).await,
    }
}

/// How many the whole list has.
pub(super) async fn total(db: &Db, keep: Duration, chosen: &Chosen, listing: &VisitListing) -> Result<i64> {
    match Warehouse::of(db) {
        Some(house) => Box::pin(house.total(keep, chosen, listing)).await,
        None => postgres::total(db, keep, chosen, listing).await,
    }
}

/// No earlier visit is shown.
pub(super) fn oldest_kept(keep: Duration, now: DateTime<Utc>) -> DateTime<Utc> {
    if keep.is_zero() { now + Duration::from_secs(1) } else { now - keep }
}

/// Whether a click gets a visit. A person has no hash if the node kept no visits at the time.
pub(super) fn is_kept(Click { at, visitor, .. }: &Click, keep: Duration, now: DateTime<Utc>) -> bool {
    !keep.is_zero() && i64::from(*at) >= oldest_kept(keep, now).timestamp() && (visitor.bot || visitor.hash != 0)
}

/// As in the sums, a click from a clock that is ahead counts as of now.
pub(super) fn stamp_no_later(clicks: &mut [(u64, Click)], now: DateTime<Utc>) {
    let ahead = clicks.iter_mut().filter(|(_, click)| quarter(click.at.into()) > quarter(now.timestamp()));
    ahead.for_each(|(_, click)| click.at = now.timestamp() as u32);
}

/// In order, and each once.
pub(super) fn links_of<'a>(clicks: impl Iterator<Item = &'a Click>) -> Vec<LinkId> {
    let mut links: Vec<_> = clicks.map(|click| click.link_id).collect();
    links.sort_unstable();
    links.dedup();
    links
}

/// What a visit has, and a filter can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    Referrer,
    Country,
    Device,
    Browser,
    System,
}

impl Trait {
    pub(super) const ALL: [Self; 5] = [Self::Referrer, Self::Country, Self::Device, Self::Browser, Self::System];
}

/// Which visits are meant.
#[derive(Clone)]
pub(super) struct Chosen {
    pub workspace: WorkspaceId,
    /// None for all that the workspace has.
    pub links: Option<Vec<LinkId>>,
    /// Each must have one of its values.
    pub traits: Vec<(Trait, Vec<String>)>,
}

/// A stretch of one journal file.
pub struct Stretch {
    pub file: Uuid,
    /// From the position that is stored now, to the one that will be.
    pub positions: Range<u64>,
    /// Each with its own position.
    pub clicks: Vec<(u64, Click)>,
}

/// `file_number` is what the store calls the journal file.
pub(super) fn visit_id(file_number: i64, position: u64) -> i64 {
    file_number * SEGMENT_BYTES as i64 + position as i64
}

/// What to count by.
pub(super) enum Detail {
    Series,
    /// With the numbering of the link's split.
    All(Numbering),
}

/// The chosen visits of a span, counted.
#[derive(Default)]
pub(super) struct VisitCounts {
    /// People's visits to the chosen links, whatever their traits. If the sums have more clicks, some are missing.
    pub kept: i64,
    /// Earlier ones are not counted, or not all of them.
    pub since: DateTime<Utc>,
    pub visitors: i64,
    pub bots: i64,
    /// By place in the series.
    pub points: Spread<usize>,
    pub links: Spread<LinkId>,
    /// By place in the split.
    pub targets: Spread<Option<usize>>,
    pub(super) traits: [Spread<String>; 5],
}

impl VisitCounts {
    pub fn of(&self, kind: Trait) -> &Spread<String> {
        &self.traits[kind as usize]
    }
}

/// A part of the list of visits, which runs from the newest.
#[derive(Clone)]
pub(super) struct VisitListing {
    pub times: Range<DateTime<Utc>>,
    pub with_bots: bool,
    /// The time and the id of the visit before the first.
    pub after: Option<(DateTime<Utc>, i64)>,
    pub offset: i64,
    pub limit: i64,
}

#[derive(sqlx::FromRow)]
pub(super) struct StoredVisit {
    pub id: i64,
    pub at: DateTime<Utc>,
    pub link_id: LinkId,
    pub bot: bool,
    pub referrer: String,
    pub country: String,
    pub device: String,
    pub browser: String,
    pub system: String,
}
