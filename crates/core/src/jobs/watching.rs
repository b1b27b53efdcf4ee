//! How far jobs have come, for those who asked for them.

use std::time::Duration;

use duan_model::job::Underway;
use duan_model::postgres::internal;
use duan_model::{Error, JobId, Result};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::{Jobs, Work, cancel};
use crate::db::Db;
use crate::db::entities::job::{Column, Entity};
use crate::scope::Scope;

/// How soon the end of a job on another node is noticed.
const WAIT_PAUSE: Duration = Duration::from_millis(250);
const MOST_SHOWN: u64 = 10;

impl Jobs {
    /// Waits for a job's end, on whichever node. Its caller has the outcome then, so the job is forgotten.
    pub async fn wait<W: Work>(&self, id: JobId) -> Result<W::Output> {
        let outcome = loop {
            let stepped = self.stepped.notified();
            let job = Entity::find_by_id(id).one(&self.db.orm()).await?.ok_or_else(Error::not_found)?;
            match (job.output, job.error) {
                (Some(output), _) => break Ok(parse(&output)?),
                (_, Some(error)) => break Err(parse(&error)?),
                (None, None) => _ = timeout(WAIT_PAUSE, stepped).await,
            }
        };
        // The sweep does this otherwise.
        cancel(&self.db.orm(), id).await.ok();
        outcome
    }
}

/// The jobs that this user asked for: those that are running, and those that failed in the last hour while nobody
/// waited for them.
pub async fn underway(db: &Db, scope: &Scope) -> Result<Vec<Underway>> {
    let recent = Expr::cust("coalesce(ended_at > now() - interval '1 hour', true)");
    let unfinished = Entity::find().filter(Column::UserId.eq(scope.user_id)).filter(Column::Output.is_null());
    let mut jobs = Vec::new();
    for job in unfinished.filter(recent).order_by_asc(Column::Id).limit(MOST_SHOWN).all(&db.orm()).await? {
        let label = serde_json::from_value(job.label.unwrap_or_default()).map_err(internal)?;
        let failure = job.error.as_deref().map(parse::<Error>).transpose()?.map(|error| *error.detail);
        // Links may be added while a job runs.
        jobs.push(Underway { label, done: job.done, total: job.total.max(job.done), failure });
    }
    Ok(jobs)
}

pub(super) fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(internal)
}
