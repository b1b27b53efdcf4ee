//! Gets ClickHouse ready, and keeps looking whether it and all its shards are there.

use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use duan_model::postgres::warn_seldom;
use sqlx::Executor;
use tokio::time::sleep;

use super::Warehouse;
use super::schema::FiguresTable;
use crate::db::clickhouse::Statement;
use crate::db::{self, Db, Workload};

const PAUSE: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(3);
/// How ClickHouse says that it, or a shard, lacks a table or the database.
const MISSING: [&str; 3] = ["Code: 60", "Code: 81", "There is no table"];
const NOT_THE_ONE: &str = "that database does not have this installation's figures. Correct DUAN_CLICKHOUSE_URL, or \
    restore its backup. If they are lost for good, run: duan visits start-over";

/// Whether the installation's figures are in ClickHouse, whatever this process was told. It need not be migrated.
pub async fn is_in_use(db: &Db) -> sqlx::Result<bool> {
    let holds = async |query: &'static str| sqlx::query_scalar::<_, bool>(query).fetch_one(&db.pool()).await;
    Ok(holds("SELECT to_regclass('clickhouse') IS NOT NULL").await?
        && holds("SELECT EXISTS (SELECT FROM clickhouse)").await?)
}

/// Refuses a server that would count clicks in PostgreSQL, when the figures have left it.
pub async fn must_be_named(db: &Db) -> anyhow::Result<()> {
    ensure!(
        db.clickhouse().is_some() || !is_in_use(db).await?,
        "this installation keeps its statistics in ClickHouse. Set DUAN_CLICKHOUSE_URL as its other nodes have it"
    );
    Ok(())
}

impl Warehouse {
    /// Makes the tables if they are missing. From its first success on, the figures are in ClickHouse.
    pub async fn open(&self) -> anyhow::Result<()> {
        self.open_as(false).await
    }

    /// The same, and takes an empty database in place of one that was lost.
    pub async fn start_over(&self) -> anyhow::Result<()> {
        self.open_as(true).await
    }

    async fn open_as(&self, may_be_empty: bool) -> anyhow::Result<()> {
        let prepared = self.prepare(may_be_empty).await;
        prepared.with_context(|| format!("cannot use ClickHouse at {}", self.server.address()))?;
        self.server.note(Ok(()));
        Ok(())
    }

    pub(super) async fn keep_watching(self) {
        self.db.until_reachable().await;
        let mut is_open = false;
        loop {
            let looked = if is_open { self.ping().await } else { Workload::Background.run(self.prepare(false)).await };
            let (looked, address) = (looked.map_err(|cause| format!("{cause:#}")), self.server.address());
            match &looked {
                Err(cause) => warn_seldom(
                    "ClickHouse cannot be used; clicks wait in the journal",
                    format_args!("{address}: {cause}"),
                ),
                Ok(()) if !is_open => tracing::info!(%address, "ClickHouse is ready"),
                Ok(()) => {}
            }
            is_open = looked.is_ok();
            self.server.note(looked);
            sleep(PAUSE).await;
        }
    }

    /// Reaches every shard, and reads no rows.
    async fn ping(&self) -> anyhow::Result<()> {
        let parts = FiguresTable::BOTH
            .map(|table| format!("SELECT count() FROM {} WHERE at = toDateTime(1)", self.table(table)));
        self.server.select(Statement::new(parts.join(" UNION ALL "), PATIENCE, &[])).await.map(drop)
    }

    async fn prepare(&self, may_be_empty: bool) -> anyhow::Result<()> {
        let is_whole = match self.ping().await {
            Err(cause) if MISSING.iter().any(|words| cause.to_string().contains(words)) => false,
            outcome => outcome.map(|()| true)?,
        };
        let claiming = self.db.guard(async { Ok(self.claim(is_whole, may_be_empty).await) });
        claiming.await.map_err(|_| anyhow!("PostgreSQL is away, and says which of its rows count"))?
    }

    async fn claim(&self, is_whole: bool, may_be_empty: bool) -> anyhow::Result<()> {
        let was_in_use = is_in_use(&self.db).await?;
        let may_be_empty = may_be_empty || !was_in_use;
        ensure!(self.has_tables().await? || may_be_empty, NOT_THE_ONE);
        if !is_whole {
            tracing::info!(address = %self.server.address(), "making tables in ClickHouse");
            self.make_tables().await?;
            self.ping().await?;
        }
        let (owners, own) = (self.owners().await?, db::installation(&self.db).await?.to_string());
        ensure!(
            owners.iter().all(|owner| *owner == own),
            "that database has the figures of another installation. Correct DUAN_CLICKHOUSE_URL"
        );
        if owners.is_empty() {
            ensure!(may_be_empty, NOT_THE_ONE);
            // The totals must not wait for rows that are lost.
            self.db.pool().execute("UPDATE shipments SET row_count = 0").await?;
            self.note_owner(&own).await?;
        }
        if was_in_use { Ok(()) } else { self.adopt().await }
    }

    async fn adopt(&self) -> anyhow::Result<()> {
        // Another node may have begun meanwhile.
        ensure!(
            self.last_shipment().await? == 0 || is_in_use(&self.db).await?,
            "that database has figures from after the backup that PostgreSQL was restored from. Name an empty one in \
             DUAN_CLICKHOUSE_URL"
        );
        let adopt = "LOCK link_totals IN SHARE MODE;
             INSERT INTO link_homes (link_id, home)
             SELECT link_id, 0 FROM link_totals WHERE user_id IS NULL AND NOT EXISTS (SELECT FROM clickhouse)
             ON CONFLICT DO NOTHING;
             INSERT INTO clickhouse DEFAULT VALUES ON CONFLICT DO NOTHING";
        self.db.pool().execute(adopt).await?;
        Ok(())
    }
}
