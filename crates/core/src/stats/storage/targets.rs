//! Which of a split's targets the stored clicks belong to. The migration that makes `split_targets` tells how they are
//! marked.

use std::ops::Range;

use duan_model::{LinkId, Result};
use foldhash::HashMap;
use sqlx::PgPool;

use super::Subject;
use super::counts::Dimension;
use super::read::read_as;

/// A mark below this is a place in the split; from here up it is a target's number.
const FIRST_NUMBER: i16 = 20;

/// The clicks within `quarters` of each target that the link has now, by its place in the split.
pub async fn clicks_by_target(
    pool: &PgPool,
    link: LinkId,
    numbering: &Numbering,
    quarters: Range<i32>,
) -> Result<HashMap<usize, i64>> {
    let mut clicks = HashMap::default();
    // A mark's meaning depends on its quarter, which a day's summary does not keep.
    read_as(pool, &[Subject::link(link)], quarters, false, |entry| {
        for (mark, count) in entry.of(Dimension::Target) {
            if let Some(place) = numbering.present_place(mark as i16, entry.quarter) {
                *clicks.entry(place).or_default() += count;
            }
        }
    })
    .await?;
    Ok(clicks)
}

#[derive(Clone, Default)]
pub struct Numbering {
    /// Oldest first. None if the split's targets were never changed.
    orders: Vec<SplitOrder>,
    /// For each number, the first quarter in which it meant the target that has it now.
    since: HashMap<i16, i32>,
}

#[derive(Clone, sqlx::FromRow)]
struct SplitOrder {
    quarter: i32,
    numbers: Vec<i16>,
}

impl Numbering {
    pub async fn read(pool: &PgPool, link: LinkId) -> Result<Self> {
        let orders = "SELECT quarter, numbers FROM split_orders WHERE link_id = $1 ORDER BY quarter";
        let orders = sqlx::query_as(orders).bind(link).fetch_all(pool).await?;
        let since = "SELECT number, since FROM split_targets WHERE link_id = $1";
        let since: Vec<(i16, i32)> = sqlx::query_as(since).bind(link).fetch_all(pool).await?;
        Ok(Self { orders, since: since.into_iter().collect() })
    }

    /// Where the target that `mark` meant in `quarter` is now, unless it was removed.
    pub fn present_place(&self, mark: i16, quarter: i32) -> Option<usize> {
        let Some(present) = self.orders.last() else { return Some(mark as usize) };
        let number = if mark < FIRST_NUMBER { self.number_at(mark as usize, quarter)? } else { mark };
        if quarter < *self.since.get(&number)? {
            return None;
        }
        present.numbers.iter().position(|&other| other == number)
    }

    /// Goes by the order with which the quarter began, or for a place that was not in it, by the one that ended it.
    fn number_at(&self, place: usize, quarter: i32) -> Option<i16> {
        let at_start = self.orders.partition_point(|order| order.quarter < quarter).saturating_sub(1);
        let mut in_force = self.orders[at_start..].iter().take_while(|order| order.quarter <= quarter);
        in_force.find_map(|order| order.numbers.get(place).copied())
    }
}
