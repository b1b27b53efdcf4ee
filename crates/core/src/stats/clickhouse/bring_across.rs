//! Brings the visits and sums that PostgreSQL has across. Each step deletes there what it ships, in one commit.

use duan_edge::journal::Click;
use duan_model::{ErrorCode, Result};
use sqlx::PgTransaction;

use super::Warehouse;
use super::homes::LinkHomes;
use super::rows::Freight;
use super::shipment::Shipment;
use crate::db::Db;
use crate::stats::{storage, visits};

/// A tidying that begins makes the step that is under way void.
const TRIES: usize = 3;

/// How much has been brought across.
#[derive(Clone, Copy, Default)]
pub struct Brought {
    /// Robots' too.
    pub clicks: i64,
    pub visits: i64,
}

/// Whether PostgreSQL has figures that no page shows until they are brought across.
pub async fn has_figures_left_behind(db: &Db) -> Result<bool> {
    let query = sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM click_days WHERE subject > 0) OR EXISTS (SELECT FROM click_batches WHERE shard >= 0)
             OR EXISTS (SELECT FROM visits)",
    );
    Ok(db.clickhouse().is_some() && query.fetch_one(&db.pool()).await?)
}

impl Warehouse {
    /// It can be cut off and run again. `progress` is told of each step.
    pub async fn bring_across(&self, mut progress: impl FnMut(Brought)) -> Result<Brought> {
        let (mut moved, mut homes, mut failures) = (Brought::default(), LinkHomes::default(), 0);
        let mut has_sums = true;
        loop {
            // The sums go first, so that no visit is ever seen without its click.
            let step = if has_sums { self.move_sums(&mut homes).await } else { self.move_visits(&mut homes).await };
            match step {
                Ok(Some(Brought { clicks, visits })) => {
                    (moved, failures) = (Brought { clicks: moved.clicks + clicks, visits: moved.visits + visits }, 0);
                    progress(moved);
                }
                Ok(None) if has_sums => has_sums = false,
                Ok(None) => return Ok(moved),
                Err(error) if error.code == ErrorCode::Unavailable && failures + 1 < TRIES => failures += 1,
                Err(error) => return Err(error),
            }
        }
    }

    async fn move_sums(&self, homes: &mut LinkHomes) -> Result<Option<Brought>> {
        let shipment = self.begin_shipment().await?;
        let (mut txn, sums) = storage::take_sums(&self.db.pool()).await?;
        learn(homes, &mut txn, shipment, sums.iter().map(|(click, _)| click)).await?;
        let (mut freight, mut moved) = (Freight::new(shipment), Brought::default());
        for &(mut click, clicks) in &sums {
            // What PostgreSQL has of the quarter of a reset came after it.
            click.at = click.at.max(homes.counts_from(click.link_id));
            if let Some(home) = homes.home(click.link_id, click.at) {
                freight.add_sum(home, &click, clicks);
                moved.clicks += clicks;
            }
        }
        self.finish_step(txn, shipment, freight).await?;
        Ok((!sums.is_empty()).then_some(moved))
    }

    async fn move_visits(&self, homes: &mut LinkHomes) -> Result<Option<Brought>> {
        let shipment = self.begin_shipment().await?;
        let (mut txn, visits) = visits::take_visits(&self.db).await?;
        learn(homes, &mut txn, shipment, visits.iter().map(|(_, click)| click)).await?;
        let (mut freight, mut moved) = (Freight::new(shipment), Brought::default());
        for (id, click) in visits.iter().filter(|(_, click)| i64::from(click.at) >= shipment.closed_until) {
            if let Some(home) = homes.home(click.link_id, click.at) {
                freight.add_visit(home, click, *id, false);
                moved.visits += 1;
            }
        }
        self.finish_step(txn, shipment, freight).await?;
        Ok((!visits.is_empty()).then_some(moved))
    }

    async fn finish_step(&self, mut txn: PgTransaction<'_>, shipment: Shipment, freight: Freight) -> Result<()> {
        self.send(freight).await?;
        shipment.commit(&mut txn, None).await?;
        Ok(txn.commit().await?)
    }
}

async fn learn(
    homes: &mut LinkHomes,
    txn: &mut PgTransaction<'_>,
    shipment: Shipment,
    clicks: impl Iterator<Item = &Click> + Clone,
) -> Result<()> {
    let earliest = clicks.clone().map(|click| click.at).min().unwrap_or(u32::MAX);
    homes.learn(txn, shipment, &visits::links_of(clicks), earliest.into()).await
}
