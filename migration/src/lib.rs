//! duan's schema. Each migration is one file of SQL. A released one is never edited: add another.

use sea_orm_migration::prelude::*;
pub use sea_orm_migration::{DbErr, MigratorTrait};

pub struct Migrator;

impl MigratorTrait for Migrator {
    fn migrations() -> Vec<Box<dyn MigrationTrait>> {
        macro_rules! files {
            ($($name:literal),*) => {
                vec![$(Box::new(Sql { name: $name, text: include_str!(concat!("sql/", $name, ".sql")) })),*]
            };
        }
        files!["m0001_accounts", "m0002_links", "m0003_nodes", "m0004_stats", "m0005_moderation", "m0006_imports"]
    }
}

struct Sql {
    name: &'static str,
    text: &'static str,
}

impl MigrationName for Sql {
    fn name(&self) -> &str {
        self.name
    }
}

#[async_trait::async_trait]
impl MigrationTrait for Sql {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(self.text).await.map(drop)
    }
}
