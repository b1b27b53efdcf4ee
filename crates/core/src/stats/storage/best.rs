//! The links with the most clicks, from an index of ranks.

use std::cmp::Reverse;
use std::ops::Range;

use duan_model::stats::Period;
use duan_model::{LinkId, Result};
use foldhash::HashMap;
use sqlx::{AssertSqlSafe, PgPool};

use super::windows::{counter, hours_in};
use super::{QuarterSum, RANK_SLACK, Whose, each_sum, hour_end};
use crate::scope::Reach;

/// Bounds the links that are read for the ranking of a range.
const MOST_CANDIDATES: u32 = 160_000;

/// Their ids and clicks, best first. Those with none are left out.
pub async fn best(pool: &PgPool, reach: Reach, period: Period, limit: u32) -> Result<Vec<(LinkId, i64)>> {
    let clicks = counter(period).map_or("clicks", |(column, _)| column);
    let whose = match reach {
        Reach::Workspace(workspace) => format!("user_id = {workspace}"),
        Reach::Site => "user_id IS NOT NULL".to_owned(),
    };
    // Not prepared for reuse: the best plan depends on the workspace.
    let select = |condition: String, order: String| {
        let statement = format!(
            "SELECT link_id, {clicks} FROM link_totals WHERE {whose} AND {condition}
             ORDER BY {order} DESC, link_id DESC LIMIT {limit}"
        );
        sqlx::query_as::<_, (LinkId, i64)>(AssertSqlSafe(statement)).persistent(false).fetch_all(pool)
    };
    let by_rank = select(format!("ranked_{clicks} > 0"), format!("ranked_{clicks}")).await?;
    let ranks_are_behind = sqlx::query_scalar::<_, bool>("SELECT max(at) IS NOT NULL FROM click_batches WHERE bulk");
    if !ranks_are_behind.fetch_one(pool).await? {
        return Ok(by_rank);
    }
    // Ranks are behind, but only so far: no link below this rank can have overtaken the least of those found.
    let is_full = by_rank.len() == limit as usize;
    let least = if is_full { by_rank.iter().map(|&(_, clicks)| clicks).min() } else { None };
    let floor = (least.unwrap_or(0) - RANK_SLACK) / 2;
    Ok(select(format!("ranked_{clicks} >= {floor} AND {clicks} > 0"), clicks.to_owned()).await?)
}

/// The same within `quarters`, which have `total` clicks.
///
/// A sliding counter that holds them says how many a link can have at most. So links are read in the order of that
/// counter, until none of the rest could be among the best.
pub async fn best_within(
    pool: &PgPool,
    reach: Reach,
    quarters: Range<i32>,
    total: i64,
    limit: u32,
) -> Result<Vec<(LinkId, i64)>> {
    let holds = |period| hours_in(period).is_none_or(|hours| hour_end() - hours * 4 <= quarters.start);
    let period = [Period::Day, Period::Week, Period::Month].into_iter().find(|&it| holds(it)).unwrap_or(Period::All);
    let mut count = 2 * limit;
    loop {
        let candidates = best(pool, reach, period, count).await?;
        let ids: Vec<_> = candidates.iter().map(|&(id, _)| id).collect();
        let mut clicks = HashMap::<LinkId, i64>::default();
        let add = |sum: QuarterSum| {
            if let Some(link) = sum.link.filter(|_| sum.clicks > 0) {
                *clicks.entry(link).or_default() += sum.clicks;
            }
        };
        each_sum(pool, Whose::Links(Reach::Site, &ids), quarters.clone(), add).await?;
        let unseen = total - clicks.values().sum::<i64>();
        let mut best: Vec<_> = clicks.into_iter().collect();
        best.sort_unstable_by_key(|&(id, clicks)| Reverse((clicks, id)));
        best.truncate(limit as usize);
        let to_beat = best.get(limit as usize - 1).map_or(0, |&(_, clicks)| clicks);
        let most_of_rest = candidates.get(count as usize - 1).map_or(0, |&(_, clicks)| clicks.min(unseen));
        if most_of_rest <= to_beat || count >= MOST_CANDIDATES {
            return Ok(best);
        }
        count *= 8;
    }
}
