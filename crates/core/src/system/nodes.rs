//! What each node tells the others of itself.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use chrono::{DateTime, Utc};
use duan_edge::Edge;
use duan_edge::journal::free_bytes;
use duan_edge::snapshot::SnapshotWriter;
use duan_model::Result;
use duan_model::system::{NodeReport, NodeState};
use sqlx::types::Json;

use crate::config::Config;
use crate::db::Db;
use crate::db::clickhouse::ClickHouse;
use crate::feed::Feed;
use crate::machine;
use crate::scope::Admin;
use crate::stats::Flusher;
use crate::tasks::Tasks;

const PAUSES: (Duration, Duration) = (Duration::from_secs(3), Duration::from_secs(30));
const SILENT_AFTER: Duration = Duration::from_secs(90);
const FORGOTTEN_AFTER: Duration = Duration::from_secs(86_400);

/// Cheap to clone.
#[derive(Clone)]
pub struct Heartbeat {
    pub config: Arc<Config>,
    pub edge: Arc<Edge>,
    pub feed: Feed,
    pub flusher: Flusher,
    pub snapshot: SnapshotWriter,
    pub started_at: DateTime<Utc>,
}

impl Heartbeat {
    pub fn start(&self, tasks: &Tasks) {
        tasks.paced(PAUSES, "report on this node", self, Self::beat);
    }

    /// For a clean stop, once the tasks have stopped.
    pub async fn leave(&self) {
        let db = &self.feed.db;
        let leave = sqlx::query("DELETE FROM nodes WHERE name = $1").bind(name(&self.config));
        db.guard(async { Ok(leave.execute(&db.pool()).await?) }).await.ok();
    }

    async fn beat(self) -> Result<()> {
        let mishaps = &self.flusher.journal.mishaps;
        let report = NodeReport {
            version: env!("CARGO_PKG_VERSION").into(),
            started_at: self.started_at,
            codes: self.edge.memory.count() as u64,
            feed_lag_seconds: self.feed.lag().as_secs(),
            backlog_bytes: self.flusher.backlog(),
            clicks_dropped: mishaps.clicks_dropped.load(Relaxed),
            damaged_bytes: mishaps.damaged_bytes.load(Relaxed),
            files_set_aside: mishaps.files_set_aside.load(Relaxed),
            free_bytes: free_bytes(&self.config.data_dir()).ok(),
            snapshot_failure: self.snapshot.failure(),
            writes_backups: self.config.backup_dir.is_some(),
            uses_clickhouse: self.feed.db.clickhouse().is_some(),
            clickhouse_trouble: self.feed.db.clickhouse().and_then(ClickHouse::trouble),
        };
        let beat = sqlx::query(
            "WITH forgotten AS (DELETE FROM nodes WHERE seen_at < now() - $3 AND name <> $1)
             INSERT INTO nodes (name, seen_at, report) VALUES ($1, now(), $2)
             ON CONFLICT (name) DO UPDATE SET seen_at = now(), report = $2",
        );
        let beat = beat.bind(name(&self.config)).bind(Json(report)).bind(FORGOTTEN_AFTER);
        beat.execute(&self.feed.db.pool()).await?;
        Ok(())
    }
}

/// The same after a restart, and no other node's.
pub(super) fn name(config: &Config) -> String {
    let address = config.listen();
    let is_own_address = !address.ip().is_unspecified() && !address.ip().is_loopback();
    if is_own_address { address.to_string() } else { format!("{}:{}", machine::host_name(), address.port()) }
}

pub(super) async fn all(db: &Db) -> Result<Vec<NodeState>> {
    let query = sqlx::query_as("SELECT name, seen_at, seen_at < now() - $1, report FROM nodes ORDER BY name");
    let rows = query.bind(SILENT_AFTER).fetch_all(&db.pool()).await?;
    let state = |(name, seen_at, is_silent, Json(report))| NodeState { name, seen_at, is_silent, report };
    Ok(rows.into_iter().map(state).collect())
}

/// The names of those that run, and keep their figures in PostgreSQL.
pub async fn nodes_without_clickhouse(db: &Db) -> Result<Vec<String>> {
    let without = all(db).await?.into_iter().filter(|node| !node.is_silent && !node.report.uses_clickhouse);
    Ok(without.map(|node| node.name).collect())
}

/// Takes a silent node off the list.
pub async fn forget_node(db: &Db, _: Admin<'_>, name: &str) -> Result<()> {
    let forget = sqlx::query("DELETE FROM nodes WHERE name = $1 AND seen_at < now() - $2");
    forget.bind(name).bind(SILENT_AFTER).execute(&db.pool()).await?;
    Ok(())
}
