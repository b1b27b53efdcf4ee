//! Reads a backup into an empty database, in one transaction.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use duan_migration::MIGRATIONS;
use flate2::read::GzDecoder;
use sqlx::{AssertSqlSafe, PgConnection};

use super::{BackedUpPartition, BackedUpTable, Contents, END_OF_TABLE, MAGIC, begin, name_list, quoted, run, tables};
use crate::db::{Db, Lock, migrate};

const DAMAGED: &str = "the backup is damaged or cut short";
const CHUNK_BYTES: usize = 1 << 18;

/// As SeaORM makes it. Its rows come from the backup.
const MIGRATIONS_TABLE: &str =
    "CREATE TABLE seaql_migrations (version varchar PRIMARY KEY, applied_at bigint NOT NULL)";

/// What stands in the way of loading tables one by one, each with the statement that removes it and the one that puts
/// it back: triggers would add rows that the backup has, and an index is built faster than it is kept up.
const OBSTACLES: &str = "
    WITH ours AS (
        SELECT pg_class.oid::regclass AS name FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
        WHERE nspname = current_schema() AND relkind IN ('r', 'p') AND NOT relispartition
    )
    SELECT remove, put_back FROM (
        SELECT 1, format('ALTER TABLE %s DROP CONSTRAINT %I', name, conname),
                  format('ALTER TABLE %s ADD CONSTRAINT %I %s', name, conname, pg_get_constraintdef(oid))
        FROM ours JOIN pg_constraint ON conrelid = name WHERE contype = 'f' AND conparentid = 0
        UNION ALL
        SELECT 2, format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
        FROM ours JOIN pg_index ON indrelid = name JOIN pg_class ON oid = indexrelid
        WHERE relkind = 'i' AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)
        UNION ALL
        SELECT 3, format('ALTER TABLE %s DISABLE TRIGGER USER', name),
                  format('ALTER TABLE %s ENABLE TRIGGER USER', name)
        FROM ours
    ) AS steps (step, remove, put_back) ORDER BY step";

/// A backup whose contents have been read, and whose rows have not.
pub struct Archive {
    contents: Contents,
    rows: TableRows,
}

struct TableRows(BufReader<GzDecoder<Box<dyn Read>>>);

impl Archive {
    pub fn open(source: Box<dyn Read>) -> Result<Self> {
        let mut reader = BufReader::new(GzDecoder::new(source));
        let mut start = [0; MAGIC.len()];
        let is_backup = reader.read_exact(&mut start).is_ok() && start == MAGIC.as_bytes();
        ensure!(is_backup, "this is not a file that `duan backup` wrote. For a file of links, use `duan import`");
        let mut line = String::new();
        reader.read_line(&mut line).context(DAMAGED)?;
        let contents: Contents = serde_json::from_str(&line).context(DAMAGED)?;
        let version = &contents.version;
        ensure!(
            migrate::are_known(&contents.migrations),
            "a newer duan made this backup. Restore it with {version} or later"
        );
        Ok(Self { contents, rows: TableRows(reader) })
    }

    pub fn taken_at(&self) -> DateTime<Utc> {
        self.contents.taken_at
    }
}

impl TableRows {
    /// Some whole rows of the current table, and whether they are its last.
    fn next_chunk(&mut self) -> Result<(Vec<u8>, bool)> {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        while chunk.len() < CHUNK_BYTES {
            let start = chunk.len();
            ensure!(self.0.read_until(b'\n', &mut chunk).context(DAMAGED)? > 0, DAMAGED);
            if &chunk[start..] == END_OF_TABLE {
                chunk.truncate(start);
                return Ok((chunk, true));
            }
        }
        Ok((chunk, false))
    }

    async fn load(&mut self, table: &BackedUpTable, connection: &mut PgConnection) -> Result<u64> {
        let statement = format!("COPY {} ({}) FROM STDIN", quoted(&table.name), table.column_list());
        let mut copy = connection.copy_in_raw(&statement).await?;
        loop {
            let (chunk, is_last) = self.next_chunk()?;
            copy.send(chunk).await?;
            if is_last {
                return Ok(copy.finish().await?);
            }
        }
    }

    fn skip_table(&mut self) -> Result<()> {
        loop {
            let (_, is_last) = self.next_chunk()?;
            if is_last {
                return Ok(());
            }
        }
    }

    /// Reading to the end is what checks gzip's checksum.
    fn finish(mut self) -> Result<()> {
        ensure!(self.0.fill_buf().context(DAMAGED)?.is_empty(), DAMAGED);
        Ok(())
    }
}

/// Leaves the database at the backup's own schema, and gives the number of rows.
pub async fn restore(db: &Db, Archive { contents, mut rows }: Archive) -> Result<u64> {
    let mut txn = begin(db, "READ WRITE").await?;
    sqlx::query(migrate::TAKE_TURN).bind(Lock::Migrations as i32).execute(&mut *txn).await?;
    ensure!(
        tables(&mut txn).await?.is_empty(),
        "this database is not empty. Name a new one in DATABASE_URL or, for a private cluster, stop duan and move the \
         `postgres` folder out of the data folder"
    );
    run(&mut txn, migrate::FIND_EXTENSION.into()).await?;
    run(&mut txn, MIGRATIONS_TABLE.into()).await?;
    for migration in &MIGRATIONS[..contents.migrations.len()] {
        run(&mut txn, migration.sql.into()).await?;
    }
    let ours = tables(&mut txn).await?;
    for BackedUpPartition { name, parent, bounds } in &contents.partitions {
        if ours.iter().any(|made| made.name == *parent) {
            let create = format!("CREATE TABLE {} PARTITION OF {} {bounds}", quoted(name), quoted(parent));
            sqlx::query(AssertSqlSafe(create)).execute(&mut *txn).await?;
        }
    }
    let obstacles: Vec<(String, String)> = sqlx::query_as(OBSTACLES).fetch_all(&mut *txn).await?;
    for (remove, _) in &obstacles {
        run(&mut txn, remove.clone()).await?;
    }
    // The migrations put rows in some.
    run(&mut txn, format!("TRUNCATE {}", name_list(&ours))).await?;

    let mut count = 0;
    for table in &contents.tables {
        if ours.iter().any(|made| made.name == table.name) {
            count += rows.load(table, &mut txn).await.with_context(|| format!("in the table {}", table.name))?;
        } else {
            tracing::warn!(table = table.name, "left out a table that is not duan's");
            rows.skip_table()?;
        }
    }
    rows.finish()?;
    for (name, value) in &contents.sequences {
        sqlx::query("SELECT setval(to_regclass($1), $2)").bind(quoted(name)).bind(value).execute(&mut *txn).await?;
    }
    for (_, put_back) in obstacles.into_iter().rev() {
        run(&mut txn, put_back).await?;
    }
    run(&mut txn, format!("ANALYZE {}", name_list(&ours))).await?;
    txn.commit().await?;
    Ok(count)
}
