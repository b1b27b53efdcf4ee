//! `duan visits`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use duan_core::stats::clickhouse::{Brought, Warehouse};
use duan_core::system::nodes_without_clickhouse;

use crate::App;

const BETWEEN_REPORTS: Duration = Duration::from_secs(5);

#[derive(clap::Subcommand)]
pub enum VisitsCommand {
    /// Move the visits and sums that PostgreSQL has to DUAN_CLICKHOUSE_URL; it can be stopped and run again
    Move,
    /// Go on with an empty database in ClickHouse, when the one that had the figures is lost
    StartOver,
}

impl VisitsCommand {
    pub async fn run(self, app: &App) -> Result<()> {
        let house = Warehouse::of(&app.db).context("set DUAN_CLICKHOUSE_URL as the server has it")?;
        let others = nodes_without_clickhouse(&app.db).await?.join(", ");
        ensure!(others.is_empty(), "first restart these nodes with DUAN_CLICKHOUSE_URL: {others}");
        match self {
            Self::Move => bring_across(&house).await,
            Self::StartOver => {
                house.start_over().await?;
                eprintln!("ClickHouse is ready. Nothing was erased, and each link keeps its total.");
                Ok(())
            }
        }
    }
}

async fn bring_across(house: &Warehouse) -> Result<()> {
    house.open().await?;
    let mut reported = Instant::now();
    let report = |Brought { clicks, visits }| {
        if reported.elapsed() > BETWEEN_REPORTS {
            eprintln!("So far {clicks} clicks and {visits} visits.");
            reported = Instant::now();
        }
    };
    let moved = house.bring_across(report).await;
    let Brought { clicks, visits } = moved.context("the move has stopped with nothing lost; run it again")?;
    eprintln!("Moved {clicks} clicks and {visits} visits. PostgreSQL has no more.");
    Ok(())
}
