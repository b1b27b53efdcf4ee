//! Brings a database to this version's schema.

use anyhow::{Context, Result, ensure};
use duan_migration::{MIGRATIONS, Migrator, MigratorTrait};
use sea_orm::{ConnectionTrait, DatabaseTransaction, TransactionTrait};
use sqlx::PgConnection;

use super::{Db, Lock, NO_DEADLINES, sql};

pub(super) const TAKE_TURN: &str = "SELECT pg_advisory_xact_lock($1, 0)";
/// A database has `pg_trgm` once, maybe in a schema that duan's user does not search.
pub(super) const FIND_EXTENSION: &str = "
    SELECT set_config('search_path', concat(current_setting('search_path'), ', ', extnamespace::regnamespace), true)
    FROM pg_extension WHERE extname = 'pg_trgm'";

/// The tables of the first release that later migrations alter, `links` first.
const TAKE_TABLES: &str = "LOCK links, users, api_keys, sessions, tickets, authenticators, domains, link_history,
    link_trash, link_totals, blocks, reports, audit_log, import_jobs";
const IN_FIRST_RELEASE: usize = 8;
const TRIES: usize = 10;

/// Applies what is missing, all or nothing. Nodes that start together take turns.
pub async fn migrate(db: &Db) -> Result<()> {
    let applied = applied(&mut *db.pool().acquire().await?).await?;
    ensure!(
        are_known(&applied),
        "this database belongs to a newer duan than {}, and was left untouched. Install the newer version again, or \
         restore a backup from before the upgrade into an empty database",
        env!("CARGO_PKG_VERSION")
    );
    // The migrator would write even so, which a read-only database refuses.
    if applied.len() == MIGRATIONS.len() {
        return Ok(());
    }
    let txn = begin(db, applied.len() >= IN_FIRST_RELEASE).await?;
    txn.execute_unprepared(FIND_EXTENSION).await?;
    Migrator::up(&txn, None).await.context("cannot make duan's tables; its user should own the database")?;
    Ok(txn.commit().await?)
}

/// Waits for this node's turn. Older nodes may be at work, and take their locks in any order. So all are taken
/// before any work is done, when a deadlock costs only another try.
async fn begin(db: &Db, may_be_in_use: bool) -> Result<DatabaseTransaction> {
    let mut tries = 0;
    loop {
        let txn = db.orm().begin().await?;
        txn.execute_unprepared(NO_DEADLINES).await?;
        txn.execute_raw(sql(TAKE_TURN, [(Lock::Migrations as i32).into()])).await?;
        if !may_be_in_use {
            return Ok(txn);
        }
        tries += 1;
        match txn.execute_unprepared(TAKE_TABLES).await {
            Ok(_) => return Ok(txn),
            Err(cause) if tries == TRIES => return Err(cause).context("cannot lock duan's tables to migrate them"),
            Err(_) => txn.rollback().await?,
        }
    }
}

/// The names of the migrations that duan's schema has had, in order. It writes nothing.
pub(super) async fn applied(connection: &mut PgConnection) -> sqlx::Result<Vec<String>> {
    let has_table = "SELECT to_regclass(quote_ident(current_schema()) || '.seaql_migrations') IS NOT NULL";
    if !sqlx::query_scalar::<_, bool>(has_table).fetch_one(&mut *connection).await? {
        return Ok(Vec::new());
    }
    sqlx::query_scalar("SELECT version FROM seaql_migrations ORDER BY version").fetch_all(connection).await
}

/// Whether this version's migrations start with these.
pub(super) fn are_known(names: &[String]) -> bool {
    names.iter().eq(MIGRATIONS.iter().take(names.len()).map(|migration| migration.name))
}
