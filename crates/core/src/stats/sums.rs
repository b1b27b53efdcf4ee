//! What can be asked of the sums, wherever they are: in `storage`, or else in `clickhouse`.

use std::ops::Range;

use duan_model::stats::Period;
use duan_model::{LinkId, Result};
use foldhash::HashMap;

use super::clickhouse::Warehouse;
use super::storage::{self, Numbering, QuarterSum, Whose, hour_end};
use super::visits::Trait;
use crate::db::Db;
use crate::scope::Reach;

#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub clicks: i64,
    pub bots: i64,
}

impl Sum {
    fn add(&mut self, clicks: i64, bots: i64) {
        *self = Self { clicks: self.clicks + clicks, bots: self.bots + bots };
    }
}

/// What is needed beside the sum of each quarter.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    /// Only of named links.
    pub links: bool,
    pub breakdowns: bool,
}

impl Wanted {
    pub const BREAKDOWNS: Self = Self { links: false, breakdowns: true };
}

/// For each of `Trait::ALL`, names and their clicks. A name may come twice.
pub type Breakdowns = [Vec<(String, i64)>; 5];

#[derive(Default)]
pub struct Summed {
    pub by_quarter: HashMap<i32, Sum>,
    /// These two are there if they were wanted, or cost nothing.
    pub by_link: Option<HashMap<LinkId, Sum>>,
    pub breakdowns: Option<Breakdowns>,
}

impl Summed {
    pub fn has(&self, wanted: Wanted) -> bool {
        (self.by_link.is_some() || !wanted.links) && (self.breakdowns.is_some() || !wanted.breakdowns)
    }

    pub fn breakdown(&self, kind: Trait) -> Vec<(String, i64)> {
        self.breakdowns.as_ref().map(|all| all[kind as usize].clone()).unwrap_or_default()
    }

    pub fn total(&self) -> Sum {
        let mut total = Sum::default();
        self.by_quarter.values().for_each(|sum| total.add(sum.clicks, sum.bots));
        total
    }

    /// The first of those whose sum is as `has` asks.
    pub fn first_quarter(&self, has: impl Fn(Sum) -> bool) -> Option<i32> {
        self.by_quarter.iter().filter(|(_, sum)| has(**sum)).map(|(&quarter, _)| quarter).min()
    }
}

pub async fn sum(db: &Db, whose: Whose<'_>, quarters: Range<i32>, wanted: Wanted) -> Result<Summed> {
    if let Some(house) = Warehouse::of(db) {
        return Box::pin(house.sum(whose, quarters, wanted)).await;
    }
    let mut summed = Summed { by_link: matches!(whose, Whose::Links(..)).then(HashMap::default), ..Summed::default() };
    let add = |QuarterSum { link, quarter, clicks, bots }| {
        summed.by_quarter.entry(quarter).or_default().add(clicks, bots);
        if let (Some(by_link), Some(link)) = (&mut summed.by_link, link) {
            by_link.entry(link).or_default().add(clicks, bots);
        }
    };
    if wanted.breakdowns {
        let figures = storage::figures(&db.pool(), whose, quarters, add).await?;
        summed.breakdowns = Some(Trait::ALL.map(|kind| figures.of(kind)));
    } else {
        storage::each_sum(&db.pool(), whose, quarters, add).await?;
    }
    Ok(summed)
}

/// For each link, its clicks within `quarters` in so many `steps`.
pub async fn lines(
    db: &Db,
    ids: &[LinkId],
    quarters: Range<i32>,
    steps: usize,
    step_of: impl Fn(i32) -> usize,
) -> Result<HashMap<LinkId, Vec<i64>>> {
    let mut lines: HashMap<_, _> = ids.iter().map(|&id| (id, vec![0; steps])).collect();
    let add = |sum: QuarterSum| {
        if let Some(line) = sum.link.and_then(|id| lines.get_mut(&id)) {
            line[step_of(sum.quarter)] += sum.clicks;
        }
    };
    match Warehouse::of(db) {
        Some(house) => Box::pin(house.of_links(ids, quarters)).await?.into_iter().for_each(add),
        None => storage::each_sum(&db.pool(), Whose::Links(Reach::Site, ids), quarters, add).await?,
    }
    Ok(lines)
}

/// The clicks within `quarters` of each target that the link has now, by its place in the split.
pub async fn by_target(
    db: &Db,
    link: LinkId,
    numbering: &Numbering,
    quarters: Range<i32>,
) -> Result<HashMap<usize, i64>> {
    match Warehouse::of(db) {
        Some(house) => Box::pin(house.clicks_by_target(link, numbering, quarters)).await,
        None => storage::clicks_by_target(&db.pool(), link, numbering, quarters).await,
    }
}

/// The ids and clicks of the links with the most in a period, best first. Those with none are left out.
pub async fn best(db: &Db, reach: Reach, period: Period, limit: u32) -> Result<Vec<(LinkId, i64)>> {
    match Warehouse::of(db).zip(storage::hours_in(period)) {
        Some((house, hours)) => Box::pin(house.best(reach, hour_end() - hours * 4..i32::MAX, limit)).await,
        // All time holds imported clicks, which only the totals have.
        None => storage::best(&db.pool(), reach, period, limit).await,
    }
}

/// The same within `quarters`, which have `total` clicks.
pub async fn best_within(
    db: &Db,
    reach: Reach,
    quarters: Range<i32>,
    total: i64,
    limit: u32,
) -> Result<Vec<(LinkId, i64)>> {
    match Warehouse::of(db) {
        Some(house) => Box::pin(house.best(reach, quarters, limit)).await,
        None => storage::best_within(&db.pool(), reach, quarters, total, limit).await,
    }
}
