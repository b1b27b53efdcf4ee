//! The links with the most clicks, from an index of ranks.

use duan_model::stats::Period;
use duan_model::{LinkId, Result};
use sqlx::{AssertSqlSafe, PgPool};

use super::RANK_SLACK;
use super::windows::counter;
use crate::scope::Reach;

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
