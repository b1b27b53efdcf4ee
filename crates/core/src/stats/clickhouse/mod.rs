//! The figures in ClickHouse. `docs/architecture.md` explains the whole; the migration `m0021_clickhouse` has
//! PostgreSQL's part, and `schema` has the tables.
//!
//! Rows are only ever appended, in *shipments*, and a shipment counts from the commit in PostgreSQL that also moves the
//! journal's position. So nothing depends on an insert being atomic, or on ClickHouse noticing a repeat.

mod bring_across;
mod count;
mod homes;
mod list;
mod pace;
mod rows;
mod schema;
mod select;
mod shipment;
mod shipper;
mod sums;
mod tidy;
mod totals;
mod watch;

use std::time::Duration;

use crate::db::Db;
use crate::db::clickhouse::{ClickHouse, ColumnBlock, Statement};
use crate::tasks::Tasks;

pub use bring_across::{Brought, has_figures_left_behind};
pub use shipper::{Parcel, Shipper};
pub use watch::{is_in_use, must_be_named};

/// Both databases. Cheap to clone.
#[derive(Clone)]
pub struct Warehouse {
    db: Db,
    server: ClickHouse,
}

impl Warehouse {
    /// None where the figures are in PostgreSQL.
    pub fn of(db: &Db) -> Option<Self> {
        Some(Self { db: db.clone(), server: db.clickhouse()?.clone() })
    }

    pub(super) fn start(&self, keep: Duration, tasks: &Tasks) {
        tasks.keep_running("watch ClickHouse", self, Self::keep_watching);
        tasks.every(Duration::from_millis(500), "copy totals", self, |house| async move { house.copy_totals().await });
        tasks.every(
            Duration::from_secs(10),
            "tidy ClickHouse",
            self,
            move |house| async move { house.tidy(keep).await },
        );
    }

    async fn select(&self, query: impl Into<Statement>) -> duan_model::Result<Vec<ColumnBlock>> {
        self.server.guard(self.server.select(query)).await
    }

    /// The rows of a query that has `N` numbers.
    async fn numbers<const N: usize>(&self, query: impl Into<Statement>) -> duan_model::Result<Vec<[i64; N]>> {
        Ok(self.select(query).await?.iter().flat_map(ColumnBlock::each).collect())
    }
}
