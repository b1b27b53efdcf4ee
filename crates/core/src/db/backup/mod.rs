//! Backups, with no need of `pg_dump` or a superuser.
//!
//! A backup is one gzip stream: a `Contents` as a line of JSON, then each table's rows in COPY's text format, which
//! every version of PostgreSQL reads. It holds no schema: a restore runs the migrations that it names. Tables and
//! sequences come from the catalogue, so a new migration needs no change here.
//!
//! The installation's id and the journal positions are rows like any other, from the same snapshot as the figures. So
//! a journal file that meets the restored database is counted from just where those figures end.

mod restore;
mod unfinished;

use std::io::{BufWriter, Write};

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use flate2::Compression;
use flate2::write::GzEncoder;
use futures::TryStreamExt;
use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, PgConnection, PgTransaction};

use super::{Db, NO_DEADLINES, migrate};

pub use restore::{Archive, restore};
pub use unfinished::Unfinished;

const MAGIC: &str = "duan backup 1\n";
const END_OF_TABLE: &[u8] = b"\\.\n";
/// The feed's rows name transactions, which mean nothing on another server; nodes that find it empty reload everything.
/// And with a day's key, addresses could be tried against that day's visitors. The nodes and backups of the
/// old server would raise false alarms on the new one.
const LEFT_OUT: [&str; 4] = ["changes", "visitor_keys", "nodes", "daily_backup"];

#[derive(Serialize, Deserialize)]
struct Contents {
    version: String,
    taken_at: DateTime<Utc>,
    migrations: Vec<String>,
    sequences: Vec<(String, i64)>,
    tables: Vec<BackedUpTable>,
    /// No migration makes these.
    #[serde(default)]
    partitions: Vec<BackedUpPartition>,
}

#[derive(Serialize, Deserialize, sqlx::FromRow)]
struct BackedUpPartition {
    name: String,
    parent: String,
    /// `FOR VALUES …`
    bounds: String,
}

#[derive(Serialize, Deserialize, sqlx::FromRow)]
struct BackedUpTable {
    name: String,
    columns: Vec<String>,
}

impl BackedUpTable {
    fn column_list(&self) -> String {
        self.columns.iter().map(|column| quoted(column)).collect::<Vec<_>>().join(", ")
    }
}

/// Writes one snapshot of the database, and gives the number of rows in it.
pub async fn write(db: &Db, to: impl Write) -> Result<u64> {
    let mut txn = begin(db, "ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
    let migrations = migrate::applied(&mut txn).await?;
    ensure!(!migrations.is_empty(), "this database holds nothing of duan's. Check DATABASE_URL and DUAN_DATA_DIR");
    let mut tables = tables(&mut txn).await?;
    // A migration that rewrote a table now would hide its rows from the snapshot.
    run(&mut txn, format!("LOCK {} IN ACCESS SHARE MODE", name_list(&tables))).await?;
    tables.retain(|table| !LEFT_OUT.contains(&table.name.as_str()));
    let sequences = "SELECT sequencename::text, last_value FROM pg_sequences
                     WHERE schemaname = current_schema() AND last_value IS NOT NULL ORDER BY 1";
    let sequences = sqlx::query_as(sequences).fetch_all(&mut *txn).await?;
    let partitions = sqlx::query_as(
        "SELECT part.relname::text AS name, parent.relname::text AS parent,
                pg_get_expr(part.relpartbound, part.oid) AS bounds
         FROM pg_inherits JOIN pg_class part ON part.oid = inhrelid JOIN pg_class parent ON parent.oid = inhparent
                          JOIN pg_namespace ON pg_namespace.oid = parent.relnamespace
         WHERE nspname = current_schema() AND parent.relkind = 'p' AND to_regclass(part.oid::regclass::text) IS NOT NULL",
    );
    let partitions = partitions.fetch_all(&mut *txn).await?;
    let version = env!("CARGO_PKG_VERSION").into();
    let contents = Contents { version, taken_at: db.now(), migrations, sequences, tables, partitions };

    let mut out = BufWriter::with_capacity(1 << 16, GzEncoder::new(to, Compression::new(3)));
    writeln!(out, "{MAGIC}{}", serde_json::to_string(&contents)?)?;
    let mut count = 0;
    for table in &contents.tables {
        let copy = format!("COPY (SELECT {} FROM {}) TO STDOUT", table.column_list(), quoted(&table.name));
        let mut rows = txn.copy_out_raw(&copy).await?;
        while let Some(row) = rows.try_next().await? {
            out.write_all(&row)?;
            count += 1;
        }
        out.write_all(END_OF_TABLE)?;
    }
    txn.commit().await?;
    out.into_inner().map_err(std::io::Error::from)?.finish()?.flush()?;
    Ok(count)
}

/// Begins a transaction that no time limit cuts short.
async fn begin(db: &Db, mode: &str) -> sqlx::Result<PgTransaction<'static>> {
    let begin = format!("BEGIN {mode}; {NO_DEADLINES}; SET LOCAL idle_in_transaction_session_timeout = 0");
    db.pool().begin_with(AssertSqlSafe(begin)).await
}

/// The tables of duan's schema, with the columns that can be written.
async fn tables(connection: &mut PgConnection) -> sqlx::Result<Vec<BackedUpTable>> {
    let query = "SELECT relname::text AS name, array_agg(attname::text ORDER BY attnum) AS columns
                 FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
                               JOIN pg_attribute ON attrelid = pg_class.oid
                 WHERE nspname = current_schema() AND relkind IN ('r', 'p') AND NOT relispartition
                   AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
                 GROUP BY 1 ORDER BY 1";
    sqlx::query_as(query).fetch_all(connection).await
}

async fn run(connection: &mut PgConnection, statements: String) -> sqlx::Result<()> {
    sqlx::raw_sql(AssertSqlSafe(statements)).execute(connection).await.map(drop)
}

fn name_list(tables: &[BackedUpTable]) -> String {
    tables.iter().map(|table| quoted(&table.name)).collect::<Vec<_>>().join(", ")
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
