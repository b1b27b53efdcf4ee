//! Imports that run in the background for the import page. A user has one job: a file, checked and then imported.

mod files;

use std::fs::File;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use bytes::Bytes;
pub use files::Kind;
use futures::Stream;
use sqlx::types::Json;

use super::read::excerpt;
use super::turn::busy;
use super::{Sheet, Ticket, import};
use crate::model::transfer::{DateOrder, ImportOptions, Job, Rejected, Stage};
use crate::model::{Error, Lang, Result};
use crate::server::accounts::Actor;
use crate::server::{App, internal};

/// The page lists this many rejected rows. The download has them all.
const SHOWN_REJECTED: usize = 50;
const HEARTBEAT: Duration = Duration::from_millis(500);
/// How long a job that ends quickly is waited for, so that the next page shows its result and not its start.
const QUICK: Duration = Duration::from_secs(1);

/// The user's job and its id.
pub async fn current(app: &App, actor: &Actor) -> Result<Option<(i64, Job)>> {
    let select = "SELECT id, job, heard_at < now() - interval '15 seconds' FROM import_jobs WHERE user_id = $1";
    let found: Option<(i64, Json<Job>, bool)> =
        sqlx::query_as(select).bind(actor.id).fetch_optional(&app.db.pool()).await?;
    Ok(found.map(|(id, Json(job), silent)| match job.stage {
        Stage::Running { .. } if silent => (id, Job { stage: Stage::Interrupted, ..job }),
        _ => (id, job),
    }))
}

/// Keeps `file` in place of the user's last one, and starts a dry run of it.
pub async fn check(ticket: Ticket, lang: Lang, file_name: &str, file: File) -> Result<()> {
    let (tz, stage) = (ticket.actor.time_zone.name().into(), Stage::Running { percent: 0 });
    let job = Job { file_name: excerpt(file_name), dry_run: true, tz, dates: None, stage };
    let mut txn = ticket.app.db.pool().begin().await?;
    // Two uploads at once take turns here.
    sqlx::query("SELECT FROM users WHERE id = $1 FOR NO KEY UPDATE").bind(ticket.actor.id).execute(&mut *txn).await?;
    sqlx::query("DELETE FROM import_jobs WHERE user_id = $1").bind(ticket.actor.id).execute(&mut *txn).await?;
    let insert = sqlx::query_scalar("INSERT INTO import_jobs (user_id, job) VALUES ($1, $2) RETURNING id");
    let id = insert.bind(ticket.actor.id).bind(Json(&job)).fetch_one(&mut *txn).await?;
    files::store(&mut txn, id, Kind::Upload, file).await?;
    txn.commit().await?;
    launch(ticket, lang, id, job).await
}

/// Runs the file of job `id` again: another dry run, or the import itself.
pub async fn run(
    ticket: Ticket,
    lang: Lang,
    id: i64,
    dry_run: bool,
    tz: String,
    dates: Option<DateOrder>,
) -> Result<()> {
    import::zone(&ticket.actor, Some(&tz))?;
    let found = current(&ticket.app, &ticket.actor).await?;
    let (_, job) = found.filter(|found| found.0 == id).ok_or_else(Error::not_found)?;
    if matches!(job.stage, Stage::Running { .. }) {
        return Err(busy());
    }
    launch(ticket, lang, id, Job { dry_run, tz, dates, stage: Stage::Running { percent: 0 }, ..job }).await
}

/// Forgets the user's file. A job that is running stops; what it has imported stays.
pub async fn discard(app: &App, actor: &Actor) -> Result<()> {
    sqlx::query("DELETE FROM import_jobs WHERE user_id = $1").bind(actor.id).execute(&app.db.pool()).await?;
    Ok(())
}

pub async fn download(app: App, actor: Actor, kind: Kind) -> Result<impl Stream<Item = Result<Bytes>>> {
    match current(&app, &actor).await? {
        Some((id, Job { stage: Stage::Done { .. }, .. })) => Ok(files::stream(app, id, kind)),
        _ => Err(Error::not_found()),
    }
}

/// Starts the sweep of files and allowances that are a day old.
pub fn start(app: &App) {
    app.every(Duration::from_secs(3600), "sweep imports", |app| async move {
        let sweep = "DELETE FROM import_jobs WHERE heard_at < now() - interval '1 day';
                     DELETE FROM import_usage WHERE at < now() - interval '1 day'";
        sqlx::raw_sql(sweep).execute(&app.db.pool()).await?;
        Ok(())
    });
}

async fn launch(ticket: Ticket, lang: Lang, id: i64, job: Job) -> Result<()> {
    let app = ticket.app.clone();
    save(&app, id, &job).await?;
    let task = tokio::spawn(async move {
        let percent = AtomicU8::new(0);
        let ended = tokio::select! {
            ended = app.db.guard(work(&ticket, lang, id, &job, &percent)) => ended,
            error = keep_in_touch(&app, id, job.clone(), &percent) => Err(error),
        };
        drop(ticket);
        // If this fails, the job's silence tells the page.
        app.db.guard(save(&app, id, &Job { stage: ended.unwrap_or_else(Stage::Failed), ..job })).await.ok();
    });
    tokio::time::timeout(QUICK, task).await.ok();
    Ok(())
}

async fn save(app: &App, id: i64, job: &Job) -> Result<()> {
    let update =
        sqlx::query("UPDATE import_jobs SET job = $2, heard_at = now() WHERE id = $1").bind(id).bind(Json(job));
    update.execute(&app.db.pool()).await?;
    Ok(())
}

/// Reports progress until that fails, as it does once the job was discarded or replaced.
async fn keep_in_touch(app: &App, id: i64, mut job: Job, percent: &AtomicU8) -> Error {
    loop {
        tokio::time::sleep(HEARTBEAT).await;
        job.stage = Stage::Running { percent: percent.load(Ordering::Relaxed) };
        // A beat that is still on its way when the job ends must not replace the result.
        let beat = "UPDATE import_jobs SET job = $2, heard_at = now() WHERE id = $1 AND job->'stage' ? 'Running'";
        match sqlx::query(beat).bind(id).bind(Json(&job)).execute(&app.db.pool()).await {
            Ok(done) if done.rows_affected() == 1 => {}
            Ok(_) => return Error::not_found(),
            Err(error) => return error.into(),
        }
    }
}

async fn work(ticket: &Ticket, lang: Lang, id: i64, job: &Job, percent: &AtomicU8) -> Result<Stage> {
    let app = &ticket.app;
    let file = files::fetch(app, id, Kind::Upload).await?;
    let mut results = Sheet::results(app, tempfile::tempfile().map_err(internal)?);
    let mut rejected = Sheet::rejected(lang, tempfile::tempfile().map_err(internal)?);
    let mut first_rejected = Vec::new();
    let options = ImportOptions { dry_run: job.dry_run, tz: Some(job.tz.clone()), dates: job.dates };
    let summary = import(ticket, file, &options, |batch| {
        percent.store(batch.percent, Ordering::Relaxed);
        let room = SHOWN_REJECTED - first_rejected.len();
        let shown = batch.rejected().take(room);
        first_rejected.extend(shown.map(|(row, error)| Rejected { row, detail: (*error.detail).clone() }));
        // A dry run's generated codes are not the ones that the links will get.
        if !job.dry_run {
            results.add(batch)?;
        }
        rejected.add(batch)
    })
    .await?;
    let mut txn = app.db.pool().begin().await?;
    files::store(&mut txn, id, Kind::Results, results.out).await?;
    files::store(&mut txn, id, Kind::Rejected, rejected.out).await?;
    txn.commit().await?;
    Ok(Stage::Done { summary, first_rejected })
}
