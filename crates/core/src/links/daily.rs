//! The daily allowance that imports and batches share. It is counted in the database, so for all nodes together.

use std::time::Duration;

use duan_model::Result;
use sea_orm::ConnectionTrait;

use super::Remaining;
use crate::config::RateLimit;
use crate::db::{Db, sql};
use crate::scope::Scope;

pub const LINKS_A_DAY: i64 = 10_000;
const DAY: Duration = Duration::from_secs(86_400);

pub fn applies_to(scope: &Scope) -> bool {
    !scope.is_admin() && !matches!(scope.rate_limit, RateLimit::Off)
}

/// What counts now: how long each use still does, and its links. The oldest comes first.
pub struct DailyUses(Vec<(Duration, i64)>);

impl DailyUses {
    pub async fn of(db: &impl ConnectionTrait, scope: &Scope) -> Result<Self> {
        let query = "SELECT date_part('epoch', at + interval '24 hours' - now()), links FROM import_usage
            WHERE user_id = $1 AND at > now() - interval '24 hours' ORDER BY at";
        let mut uses = Vec::new();
        for row in db.query_all_raw(sql(query, [scope.user_id.into()])).await? {
            let (seconds, links) = row.try_get_many_by_index()?;
            uses.push((Duration::from_secs_f64(seconds), links));
        }
        Ok(Self(uses))
    }

    fn used(&self) -> i64 {
        self.0.iter().map(|(_, links)| links).sum()
    }

    pub fn left(&self) -> i64 {
        (LINKS_A_DAY - self.used()).max(0)
    }

    /// How long until there is room for so many.
    pub fn wait_for(&self, count: i64) -> Duration {
        let mut used = self.used();
        let mut wait = Duration::ZERO;
        for &(counts_for, links) in &self.0 {
            if used + count <= LINKS_A_DAY {
                break;
            }
            used -= links;
            wait = counts_for;
        }
        wait
    }
}

pub async fn spend(txn: &impl ConnectionTrait, scope: &Scope, links: usize) -> Result<()> {
    let values = [scope.user_id.into(), (links as i64).into()];
    txn.execute_raw(sql("INSERT INTO import_usage (user_id, links) VALUES ($1, $2)", values)).await?;
    Ok(())
}

/// None where it does not apply.
pub async fn left_today(db: &Db, scope: &Scope) -> Result<Option<Remaining>> {
    if !applies_to(scope) {
        return Ok(None);
    }
    let uses = DailyUses::of(&db.orm(), scope).await?;
    let (limit, left) = (LINKS_A_DAY as u64, uses.left() as u64);
    Ok(Some(Remaining { limit, per: DAY, left, whole_in: uses.wait_for(LINKS_A_DAY) }))
}
