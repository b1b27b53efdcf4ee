//! Rows that come to count all at once, or never.

use std::time::Duration;

use duan_model::{Error, Result};
use sqlx::{AssertSqlSafe, PgConnection};

use super::Warehouse;
use super::schema::FiguresTable;
use crate::db::clickhouse::{ColumnBlock, Statement};

/// Changes when the database is restored, or a standby takes over.
const THIS_DATABASE: &str = "concat(date_part('epoch', pg_postmaster_start_time()), ' ', tableoid)";

#[derive(Clone, Copy, sqlx::FromRow)]
pub(super) struct Shipment {
    pub id: i64,
    /// It may have no visit from before this.
    pub closed_until: i64,
    /// How many had begun before it. The next one makes it void, unless it has been committed.
    pub tidyings: i64,
}

/// What a shipment has for `link_totals`.
#[derive(Clone, Copy)]
pub(super) struct Uncopied {
    pub rows: i64,
    pub earliest: i64,
}

impl Warehouse {
    pub(super) async fn begin_shipment(&self) -> Result<Shipment> {
        self.server.ready().await?;
        let begin = format!(
            "WITH next AS (
                 UPDATE clickhouse SET last_shipment = last_shipment + 1 WHERE checked_on = {THIS_DATABASE}
                 RETURNING last_shipment AS id, closed_until, tidyings, set_config('synchronous_commit', 'on', true)
             ), noted AS (INSERT INTO shipments (id, state) SELECT id, 'begun' FROM next)
             SELECT id, closed_until, tidyings FROM next"
        );
        let begin = async || sqlx::query_as(AssertSqlSafe(&*begin)).fetch_optional(&self.db.pool()).await;
        if let Some(shipment) = begin().await? {
            return Ok(shipment);
        }
        self.skip_unknown_shipments().await?;
        begin().await?.ok_or_else(Error::unavailable)
    }

    /// A database that has gone back in time has the journal's positions of then. What was shipped since must not count
    /// beside what is now shipped again, and its numbers must not be given out twice.
    async fn skip_unknown_shipments(&self) -> Result<()> {
        let last = self.server.guard(self.last_shipment()).await?;
        let skip = format!(
            "WITH known AS (SELECT last_shipment AS known FROM clickhouse FOR UPDATE),
             skipped AS (
                 UPDATE clickhouse SET last_shipment = greatest(known, $1), checked_on = {THIS_DATABASE} FROM known)
             INSERT INTO shipments (id, through, state) SELECT known + 1, $1, 'void' FROM known WHERE known < $1"
        );
        if sqlx::query(AssertSqlSafe(skip)).bind(last).execute(&self.db.pool()).await?.rows_affected() > 0 {
            tracing::warn!("ClickHouse has clicks from after the state that PostgreSQL is in; they are not counted");
        }
        Ok(())
    }

    /// Of all that ClickHouse has rows of, or 0.
    pub(super) async fn last_shipment(&self) -> anyhow::Result<i64> {
        let parts = FiguresTable::BOTH.map(|table| format!("SELECT max(shipment) FROM {}", self.table(table)));
        let found =
            self.server.select(Statement::new(parts.join(" UNION ALL "), Duration::from_secs(600), &[])).await?;
        Ok(found.iter().flat_map(ColumnBlock::each).map(|[last]| last).max().unwrap_or(0))
    }
}

impl Shipment {
    /// Makes its rows count, from the commit of `txn`. `uncopied` is none if the totals have them already.
    pub async fn commit(self, txn: &mut PgConnection, uncopied: Option<Uncopied>) -> Result<()> {
        let statement = match uncopied {
            Some(Uncopied { rows, earliest }) => sqlx::query(
                "UPDATE shipments SET state = 'stored', row_count = $2, earliest = $3 WHERE id = $1 AND state = 'begun'",
            )
            .bind(self.id)
            .bind(rows)
            .bind(earliest),
            None => sqlx::query("DELETE FROM shipments WHERE id = $1 AND state = 'begun'").bind(self.id),
        };
        if statement.execute(txn).await?.rows_affected() == 1 { Ok(()) } else { Err(Error::unavailable()) }
    }
}
