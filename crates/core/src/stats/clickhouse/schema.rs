//! ClickHouse's tables. On a cluster each is a `Distributed` one, over a replicated one whose name ends in `_local`.

use std::time::Duration;

use anyhow::ensure;

use super::Warehouse;
use crate::db::clickhouse::{Statement, quoted};

/// What a row of either table has after its workspace, link, time, shipment and clicks. Devices, browsers and systems
/// are places in the lists of `duan_edge::visitor`. A direct visit has an empty referrer.
pub(super) const TRAITS: &str = "bot, target, device, browser, system, country, referrer";
const COLUMNS: &str = "workspace_id UInt64, link_id UInt64, at DateTime, shipment UInt64, bot UInt8, target Int16,
    device UInt8, browser UInt8, system UInt8, country FixedString(2), referrer String";
/// A statement for a whole cluster waits this long for its servers.
pub(super) const CLUSTER_DEADLINE: Duration = Duration::from_secs(200);

/// Each click is in the `clicks` of just one row of the two.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FiguresTable {
    /// `clicks` is 1, or 0 where the click is in `sums`.
    Visits,
    /// Clicks that have no visit. A row's lie within one quarter of an hour, and all before or all after any reset.
    Sums,
}

impl FiguresTable {
    pub const BOTH: [Self; 2] = [Self::Visits, Self::Sums];

    fn name(self) -> &'static str {
        match self {
            Self::Visits => "visits",
            Self::Sums => "sums",
        }
    }

    /// Its own columns, and its partitions.
    fn layout(self) -> (&'static str, &'static str) {
        match self {
            Self::Visits => ("clicks UInt8, id Int64, visitor Int64", "toMonday(at, 'UTC')"),
            Self::Sums => ("clicks UInt64", "toYear(at, 'UTC')"),
        }
    }
}

impl Warehouse {
    /// For reading and inserting.
    pub(super) fn table(&self, table: FiguresTable) -> String {
        format!("`{}`.{}", self.server.database(), table.name())
    }

    /// For altering the tables that have the rows.
    pub(super) fn stored(&self, table: FiguresTable) -> String {
        let local = if self.server.cluster().is_some() { "_local" } else { "" };
        format!("{}{local}{}", self.table(table), self.on_cluster())
    }

    fn on_cluster(&self) -> String {
        self.server.cluster().map(|name| format!(" ON CLUSTER {}", quoted(name))).unwrap_or_default()
    }

    /// Makes what is missing.
    pub(super) async fn make_tables(&self) -> anyhow::Result<()> {
        let (database, on_cluster) = (self.server.database(), self.on_cluster());
        let mut statements = vec![format!("CREATE DATABASE IF NOT EXISTS `{database}`{on_cluster}")];
        // The journal forgets what ClickHouse has taken, so that must outlast a power cut. Version 18 cannot promise it.
        let durable =
            "SELECT name FROM system.merge_tree_settings WHERE name IN ('fsync_after_insert', 'fsync_part_directory')";
        let durable = self.server.select(durable.to_owned()).await?;
        let durable: String =
            durable.iter().flat_map(|found| found.text.each()).map(|name| format!(", {name} = 1")).collect();
        for table in FiguresTable::BOTH {
            let (name, (own, partitions)) = (table.name(), table.layout());
            let engine = match self.server.cluster() {
                Some(_) => {
                    format!("ReplicatedMergeTree('/clickhouse/tables/{{shard}}/{database}/{name}', '{{replica}}')")
                }
                None => "MergeTree()".to_owned(),
            };
            let create = |what: String, engine| {
                format!("CREATE TABLE IF NOT EXISTS {what} ({COLUMNS}, {own}) ENGINE = {engine}")
            };
            // A link has few rows in each partition, and ClickHouse reads a whole granule for them.
            let order = "ORDER BY (workspace_id, link_id, at) SETTINGS index_granularity = 2048";
            statements.push(create(self.stored(table), format!("{engine} PARTITION BY {partitions} {order}{durable}")));
            if let Some(cluster) = self.server.cluster().map(quoted) {
                let engine = format!("Distributed({cluster}, '{database}', '{name}_local', intHash64(link_id))");
                statements.push(create(self.table(table) + &on_cluster, engine));
            }
        }
        for statement in statements {
            self.server.execute(Statement::new(statement, CLUSTER_DEADLINE, &[])).await?;
        }
        Ok(())
    }

    /// The ids of the installations that have claimed the database.
    pub(super) async fn owners(&self) -> anyhow::Result<Vec<String>> {
        let owners =
            format!("SELECT referrer FROM {} WHERE workspace_id = 0 AND link_id = 0", self.table(FiguresTable::Sums));
        Ok(self.server.select(owners).await?.into_iter().flat_map(|block| block.text.names).collect())
    }

    /// That is a row of the sums with no link and no clicks, so that it is replicated and backed up with them.
    pub(super) async fn note_owner(&self, installation: &str) -> anyhow::Result<()> {
        let insert =
            format!("INSERT INTO {} (referrer) SELECT {}", self.table(FiguresTable::Sums), quoted(installation));
        self.server.execute(insert).await
    }

    /// Whether the server that answers has tables. Refuses those that were made for a cluster if none is named now,
    /// and the other way round.
    pub(super) async fn has_tables(&self) -> anyhow::Result<bool> {
        let database = self.server.database();
        let engine = format!("SELECT engine FROM system.tables WHERE database = '{database}' AND name = 'visits'");
        let found = self.server.select(engine).await?;
        let is_distributed = found.iter().flat_map(|block| block.text.each()).next().map(|name| name == "Distributed");
        ensure!(
            is_distributed.is_none_or(|is_distributed| is_distributed == self.server.cluster().is_some()),
            "its tables were made for {}. Set DUAN_CLICKHOUSE_CLUSTER as it was then",
            if is_distributed == Some(true) { "a cluster" } else { "one server" }
        );
        Ok(is_distributed.is_some())
    }
}
