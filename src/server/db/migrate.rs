//! Brings a database to this version's schema.

use duan_migration::{Migrator, MigratorTrait};
use sea_orm::{ConnectionTrait, DbErr, TransactionTrait};

use super::{Db, Lock, sql};

/// Applies what is missing, all or nothing. Nodes that start together take turns.
pub async fn migrate(db: &Db) -> Result<(), DbErr> {
    let txn = db.orm().begin().await?;
    txn.execute_raw(sql("SELECT pg_advisory_xact_lock($1, 0)", [(Lock::Migrations as i32).into()])).await?;
    Migrator::up(&txn, None).await?;
    txn.commit().await
}
