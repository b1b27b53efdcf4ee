//! Takes due jobs from the table, a step at a time.

use std::time::Duration;

use duan_model::postgres::internal;
use duan_model::text::jobs as text;
use duan_model::{Error, ErrorCode, Result};
use sea_orm::TransactionTrait;
use tokio::time::sleep;

use super::{Jobs, Step, Work};
use crate::db::Db;
use crate::tasks::Tasks;

/// How long a job waits for a node that has fallen silent.
const LEASE: Duration = Duration::from_secs(10);
const RENEWAL_PAUSE: Duration = Duration::from_secs(2);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);
/// The pauses between them double from a second, so a job is given up after about four minutes.
pub(super) const MOST_TRIES: i32 = 9;

#[derive(sqlx::FromRow)]
struct Taken {
    #[sqlx(flatten)]
    step: Step,
    input: serde_json::Value,
}

impl Jobs {
    /// Makes this node work on jobs of the kind `W`.
    pub fn serve<W: Work>(&self, tasks: &Tasks, tools: &W::Tools) {
        for _ in 0..W::AT_ONCE {
            tasks.paced((PAUSE_AFTER_FAILURE, PAUSE_AFTER_FAILURE), W::KIND, &(self.clone(), tools.clone()), work::<W>);
        }
    }
}

async fn work<W: Work>((jobs, tools): (Jobs, W::Tools)) -> Result<()> {
    let bell = jobs.bell(W::KIND);
    loop {
        bell.notified().await;
        while let Some(taken) = take(&jobs.db, W::KIND).await? {
            jobs.db.activity().note();
            // More may be due, and this step may be slow.
            bell.notify_one();
            let settled = run::<W>(&jobs.db, &tools, taken).await;
            jobs.stepped.notify_waiters();
            match settled {
                // The job has ended, or is no longer this node's.
                Err(error) if error.code == ErrorCode::NotFound => {}
                other => other?,
            }
        }
    }
}

/// The job that has been due longest, of those that are first in their lanes. The try is counted now, so that a job
/// which brings its node down is given up too.
async fn take(db: &Db, kind: &str) -> Result<Option<Taken>> {
    let take = sqlx::query_as(
        "UPDATE jobs SET lease = lease + 1, tries = tries + 1, due_at = now() + make_interval(secs => $2)
         WHERE id = (
             SELECT id FROM jobs job
             WHERE kind = $1 AND ended_at IS NULL AND due_at <= now() AND NOT EXISTS (
                 SELECT FROM jobs WHERE kind = $1 AND lane = job.lane AND id < job.id AND ended_at IS NULL)
             ORDER BY due_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
         RETURNING id AS job_id, done, lease, tries, input",
    );
    Ok(take.bind(kind).bind(LEASE.as_secs_f64()).fetch_optional(&db.pool()).await?)
}

async fn run<W: Work>(db: &Db, tools: &W::Tools, Taken { step, input }: Taken) -> Result<()> {
    let work: W = match serde_json::from_value(input) {
        Ok(work) => work,
        Err(cause) => return step.fail(&db.orm(), &internal(cause)).await,
    };
    if step.tries > MOST_TRIES {
        return give_up(db, &work, &step, &ErrorCode::Internal.because(text::kept_stopping())).await;
    }
    let stepped = tokio::select! {
        stepped = work.step(tools, &step) => stepped,
        lost = keep_lease(db, &step) => return Err(lost),
    };
    match stepped {
        Ok(()) => step.release(&db.orm()).await,
        Err(error) if matches!(error.code, ErrorCode::Unavailable | ErrorCode::Internal) && step.tries < MOST_TRIES => {
            step.put_off(&db.orm(), Duration::from_secs(1 << (step.tries - 1))).await
        }
        Err(error) => give_up(db, &work, &step, &error).await,
    }
}

/// Ends only when the job is lost. A renewal that merely fails is tried again: a step cannot commit without the lease.
async fn keep_lease(db: &Db, step: &Step) -> Error {
    loop {
        sleep(RENEWAL_PAUSE).await;
        match step.put_off(&db.orm(), LEASE).await {
            Err(lost) if lost.code == ErrorCode::NotFound => return lost,
            _ => {}
        }
    }
}

async fn give_up<W: Work>(db: &Db, work: &W, step: &Step, error: &Error) -> Result<()> {
    let txn = db.orm().begin().await?;
    work.fail(&txn, step.done, error).await?;
    step.fail(&txn, error).await?;
    txn.commit().await?;
    tracing::info!(kind = W::KIND, id = step.job_id.0, code = ?error.code, "a job ended unfinished");
    Ok(())
}
