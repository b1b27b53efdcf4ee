//! duan's schema. Each migration is one file of SQL. A released one is never edited: add another.

use sea_orm_migration::prelude::*;
pub use sea_orm_migration::{DbErr, MigratorTrait};

macro_rules! files {
    ($($name:literal),*) => {
        &[$(Sql { name: $name, sql: include_str!(concat!("sql/", $name, ".sql")) }),*]
    };
}

/// In order. A restore runs these itself, in the transaction that loads the rows.
pub const MIGRATIONS: &[Sql] = files![
    "m0001_accounts",
    "m0002_links",
    "m0003_nodes",
    "m0004_stats",
    "m0005_moderation",
    "m0006_imports",
    "m0007_reported_codes",
    "m0008_stopped_reports",
    "m0009_jobs",
    "m0010_tag_counts_and_history",
    "m0011_split_targets",
    "m0012_free_codes",
    "m0013_signing_in",
    "m0014_repeats",
    "m0015_bans_and_reports",
    "m0016_workspaces",
    "m0017_visits",
    "m0018_serving",
    "m0019_link_options",
    "m0020_automation",
    "m0021_clickhouse"
];

pub struct Migrator;

impl MigratorTrait for Migrator {
    fn migrations() -> Vec<Box<dyn MigrationTrait>> {
        MIGRATIONS.iter().map(|&migration| Box::new(migration) as _).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Sql {
    pub name: &'static str,
    pub sql: &'static str,
}

impl MigrationName for Sql {
    fn name(&self) -> &str {
        self.name
    }
}

#[async_trait::async_trait]
impl MigrationTrait for Sql {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(self.sql).await.map(drop)
    }
}
