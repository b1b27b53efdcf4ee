//! `duan backup` and `duan restore`.

use std::fs::{self, File};
use std::io::{IsTerminal, Read, stdin, stdout};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use duan_core::db::backup::{self, Archive, Unfinished};
use duan_core::db::{self, Db};
use duan_core::stats::clickhouse;

const STANDARD_STREAM: &str = "-";

pub async fn backup(db: Db, file: &Path) -> Result<()> {
    if file == STANDARD_STREAM {
        ensure!(!stdout().is_terminal(), "a backup is not text. Name a file, or redirect standard output");
        backup::write(&db, stdout()).await?;
        return say_what_it_lacks(&db).await;
    }
    let cannot_write = || format!("cannot write {}", file.display());
    // Renaming over a device or a pipe would replace it.
    ensure!(fs::metadata(file).ok().is_none_or(|found| found.is_file()), "{}: it is not a file", cannot_write());
    let unfinished = Unfinished::at(file).with_context(cannot_write)?;
    let rows = backup::write(&db, unfinished.file()).await?;
    unfinished.finish().with_context(cannot_write)?;
    eprintln!("Wrote {rows} rows to {}.", file.display());
    say_what_it_lacks(&db).await
}

async fn say_what_it_lacks(db: &Db) -> Result<()> {
    if clickhouse::is_in_use(db).await? {
        eprintln!(
            "Visits and statistics are in ClickHouse. Of them, this backup holds only each link's total. Back up \
             ClickHouse next, as docs/clickhouse.md says."
        );
    }
    Ok(())
}

pub fn open(file: &Path) -> Result<Archive> {
    let source: Box<dyn Read> = if file == STANDARD_STREAM {
        Box::new(stdin())
    } else {
        Box::new(File::open(file).with_context(|| format!("cannot read {}", file.display()))?)
    };
    Archive::open(source)
}

pub async fn restore(db: Db, archive: Archive) -> Result<()> {
    let taken_at = archive.taken_at();
    let rows = backup::restore(&db, archive).await.context("nothing was restored")?;
    eprintln!("Restored {rows} rows, as they were at {}.", taken_at.format("%F %T UTC"));
    db::migrate(&db).await
}
