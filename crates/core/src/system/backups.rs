//! The daily backup. It is a job, which one of the nodes that have a folder for it takes.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Context;
use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};
use duan_edge::journal::must_have_room;
use duan_model::Result;
use duan_model::postgres::internal;
use duan_model::system::{BackupState, WrittenBackup};
use sea_orm::{ConnectionTrait, TransactionTrait};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use tokio::runtime::Handle;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::nodes;
use crate::config::Config;
use crate::db::backup::{self, Unfinished};
use crate::db::{Db, Workload, sql};
use crate::jobs::{self, Jobs, Step, Work};
use crate::scope::Admin;
use crate::tasks::Tasks;

const LOOK_PAUSE: Duration = Duration::from_secs(60);
/// Only files with such a name are ever deleted.
const FILE_NAME: &str = "duan-%Y-%m-%dT%H%M%SZ.backup";

#[derive(Clone)]
pub struct Backups {
    db: Db,
    jobs: Jobs,
    folder: PathBuf,
    keep: usize,
    node: String,
}

impl Backups {
    /// Fails if the folder cannot be written.
    pub fn start(db: &Db, config: &Config, jobs: &Jobs, tasks: &Tasks) -> anyhow::Result<()> {
        let Some(folder) = &config.backup_dir else { return Ok(()) };
        let folder = std::path::absolute(folder)?;
        make(&folder).and_then(|()| tempfile::tempfile_in(&folder)).with_context(|| {
            format!("set DUAN_BACKUP_DIR to a folder that this user can write; {} is not one", folder.display())
        })?;
        let backups =
            Self { db: db.clone(), jobs: jobs.clone(), folder, keep: config.backup_keep, node: nodes::name(config) };
        jobs.serve::<DailyBackup>(tasks, &backups);
        // A restart may have mended what made the last one fail.
        let is_first = Arc::new(AtomicBool::new(true));
        tasks.every(LOOK_PAUSE, "begin the daily backup", &(backups, is_first), |(backups, is_first)| async move {
            let is_retry = is_first.load(Relaxed) && state(&backups.db).await?.failure.is_some();
            begin(&backups.db, &backups.jobs, is_retry).await?;
            is_first.store(false, Relaxed);
            Ok(())
        });
        Ok(())
    }

    /// Blocks its thread: compressing would hold up redirects on one of the runtime's.
    fn write(&self, cancelled: &CancellationToken) -> anyhow::Result<WrittenBackup> {
        let at = self.db.now();
        let path = self.folder.join(at.format(FILE_NAME).to_string());
        let cannot_write = || format!("cannot write into {}", self.folder.display());
        let earlier = make(&self.folder).and_then(|()| self.files()).with_context(cannot_write)?;
        let last_size = earlier.last().and_then(|(_, last)| fs::metadata(last).ok()).map_or(0, |last| last.len());
        must_have_room(&self.folder, last_size).with_context(cannot_write)?;

        let unfinished = Unfinished::at(&path).with_context(cannot_write)?;
        let writing = Workload::Background.run(backup::write(&self.db, unfinished.file()));
        Handle::current().block_on(cancelled.run_until_cancelled(writing)).context("it was broken off")??;
        let bytes = unfinished.file().metadata()?.len();
        unfinished.finish().with_context(cannot_write)?;
        // By days, so that backups on demand push no daily one out.
        let days: BTreeSet<_> = earlier.iter().map(|(day, _)| *day).chain([at.date_naive()]).collect();
        let first_kept = days.into_iter().rev().take(self.keep).min().unwrap_or_default().min(at.date_naive());
        for (_, old) in earlier.iter().filter(|(day, _)| *day < first_kept) {
            fs::remove_file(old).with_context(|| format!("cannot delete {}", old.display()))?;
        }
        Ok(WrittenBackup { at, node: self.node.clone(), file: path.display().to_string(), bytes })
    }

    /// With their days, the oldest first.
    fn files(&self) -> io::Result<Vec<(NaiveDate, PathBuf)>> {
        let mut files = Vec::new();
        for file in fs::read_dir(&self.folder)? {
            let file = file?;
            if let Ok(time) = NaiveDateTime::parse_from_str(&file.file_name().to_string_lossy(), FILE_NAME) {
                files.push((time.date(), file.path()));
            }
        }
        files.sort();
        Ok(files)
    }
}

fn make(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

pub async fn back_up_now(db: &Db, jobs: &Jobs, _: Admin<'_>) -> Result<()> {
    begin(db, jobs, true).await
}

/// Adds the job if it is due. One that fails is thereby due again in an hour.
async fn begin(db: &Db, jobs: &Jobs, even_if_early: bool) -> Result<()> {
    let claim = "INSERT INTO daily_backup AS known (due_at) VALUES (now() + interval '1 hour')
                 ON CONFLICT (only_row) DO UPDATE SET due_at = excluded.due_at WHERE $1 OR known.due_at <= now()";
    let txn = db.orm().begin().await?;
    if txn.execute_raw(sql(claim, [even_if_early.into()])).await?.rows_affected() == 0 {
        return Ok(());
    }
    jobs::add_once(&txn, &DailyBackup {}).await?;
    txn.commit().await?;
    jobs.wake::<DailyBackup>();
    Ok(())
}

pub(super) async fn state(db: &Db) -> Result<BackupState> {
    let query = sqlx::query_as::<_, (DateTime<Utc>, Option<Json<WrittenBackup>>, Option<String>, bool)>(
        "SELECT due_at, last, failure, EXISTS (SELECT FROM jobs WHERE kind = $1 AND ended_at IS NULL) FROM daily_backup",
    );
    let Some((due_at, last, failure, is_underway)) = query.bind(DailyBackup::KIND).fetch_optional(&db.pool()).await?
    else {
        return Ok(BackupState::default());
    };
    Ok(BackupState { last: last.map(|Json(last)| last), due_at: Some(due_at), failure, is_underway })
}

#[derive(Serialize, Deserialize)]
struct DailyBackup {}

impl Work for DailyBackup {
    const KIND: &'static str = "backup";
    const AT_ONCE: usize = 1;
    type Tools = Backups;
    type Output = ();

    fn lane(&self) -> String {
        String::new()
    }

    async fn step(&self, backups: &Backups, step: &Step) -> Result<()> {
        let (writer, cancelled) = (backups.clone(), CancellationToken::new());
        let _cancel_if_dropped = cancelled.clone().drop_guard();
        let outcome = match spawn_blocking(move || writer.write(&cancelled)).await.map_err(internal)? {
            Ok(written) => {
                tracing::info!(file = written.file, bytes = written.bytes, "the daily backup is written");
                let note = "UPDATE daily_backup SET last = $1, failure = NULL, due_at = $2 + interval '24 hours'";
                sql(note, [serde_json::json!(written).into(), written.at.into()])
            }
            Err(cause) => {
                tracing::error!("the daily backup failed, and is tried again in an hour: {cause:#}");
                sql("UPDATE daily_backup SET failure = $1", [format!("{cause:#}").into()])
            }
        };
        let txn = backups.db.orm().begin().await?;
        txn.execute_raw(outcome).await?;
        step.finish::<Self>(&txn, &()).await?;
        Ok(txn.commit().await?)
    }
}
