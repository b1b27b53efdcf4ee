//! `duan visits`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use duan_core::stats::clickhouse::{Moved, Warehouse};

use crate::App;

const BETWEEN_REPORTS: Duration = Duration::from_secs(5);

#[derive(clap::Subcommand)]
pub enum VisitsCommand {
    /// Move the visits and sums that PostgreSQL has to DUAN_CLICKHOUSE_URL; it can be stopped and run again
    Move,
}

impl VisitsCommand {
    pub async fn run(self, app: &App) -> Result<()> {
        let house = Warehouse::of(&app.db).context("set DUAN_CLICKHOUSE_URL as the server has it")?;
        house.open().await?;
        let mut reported = Instant::now();
        let report = |Moved { clicks, visits }| {
            if reported.elapsed() > BETWEEN_REPORTS {
                eprintln!("So far {clicks} clicks and {visits} visits.");
                reported = Instant::now();
            }
        };
        let moved = house.bring_across(report).await;
        let Moved { clicks, visits } = moved.context("the move has stopped with nothing lost; run it again")?;
        eprintln!("Moved {clicks} clicks and {visits} visits. PostgreSQL has no more.");
        Ok(())
    }
}
