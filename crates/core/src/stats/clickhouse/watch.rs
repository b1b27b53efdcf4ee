//! Gets ClickHouse ready, and keeps looking whether it and all its shards are there.

use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use sqlx::Executor;
use tokio::time::sleep;

use super::Warehouse;
use super::schema::Table;
use crate::db::clickhouse::Statement;
use crate::db::{Db, Workload};

const PAUSE: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(3);
/// How ClickHouse says that it, or a shard, lacks a table or the database.
const MISSING: [&str; 3] = ["Code: 60", "Code: 81", "There is no table"];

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
        self.prepare().await.with_context(|| format!("cannot use ClickHouse at {}", self.server.address()))?;
        self.server.note(Ok(()));
        Ok(())
    }

    pub(super) async fn keep_watching(self) {
        self.db.until_reachable().await;
        let mut is_open = false;
        loop {
            let looked = if is_open { self.ping().await } else { Workload::Background.run(self.prepare()).await };
            let (looked, address) = (looked.map_err(|cause| format!("{cause:#}")), self.server.address());
            match (&looked, self.server.trouble()) {
                (Err(cause), None) => tracing::warn!(%address, cause, "ClickHouse is away; clicks wait in the journal"),
                (Ok(()), _) if !is_open => tracing::info!(%address, "ClickHouse is ready"),
                _ => {}
            }
            is_open = looked.is_ok();
            self.server.note(looked);
            sleep(PAUSE).await;
        }
    }

    /// Reaches every shard, and reads no rows.
    async fn ping(&self) -> anyhow::Result<()> {
        let parts =
            Table::BOTH.map(|table| format!("SELECT count() FROM {} WHERE at = toDateTime(1)", self.table(table)));
        self.server.select(Statement::new(parts.join(" UNION ALL "), PATIENCE, &[])).await.map(drop)
    }

    async fn prepare(&self) -> anyhow::Result<()> {
        let is_whole = match self.ping().await {
            Err(cause) if MISSING.iter().any(|words| cause.to_string().contains(words)) => false,
            outcome => outcome.map(|()| true)?,
        };
        self.check_layout().await?;
        if !is_whole {
            tracing::info!(address = %self.server.address(), "making tables in ClickHouse");
            self.make_tables().await?;
            self.ping().await?;
        }
        let adopting = self.db.guard(async { Ok(self.adopt().await) });
        adopting.await.map_err(|_| anyhow!("PostgreSQL is away, and says which of its rows count"))?
    }

    async fn adopt(&self) -> anyhow::Result<()> {
        if !is_in_use(&self.db).await? {
            // Another node may have begun meanwhile.
            ensure!(
                self.last_shipment().await? == 0 || is_in_use(&self.db).await?,
                "that database has the figures of another installation, or of this one from after its backup. Name \
                 an empty database in DUAN_CLICKHOUSE_URL"
            );
            self.db
                .pool()
                .execute(
                    "LOCK link_totals IN SHARE MODE;
                 INSERT INTO link_homes (link_id, home)
                 SELECT link_id, 0 FROM link_totals WHERE user_id IS NULL AND NOT EXISTS (SELECT FROM clickhouse)
                 ON CONFLICT DO NOTHING;
                 INSERT INTO clickhouse DEFAULT VALUES ON CONFLICT DO NOTHING",
                )
                .await?;
        }
        Ok(())
    }
}
