//! The queue of long work, in PostgreSQL.
//!
//! A job is a [`Work`], stored as JSON. Any node may take its next step, and only one does at a time. A step commits
//! what it did together with the job's progress, so the job goes on from there after a hang-up, a crash or an outage.
//! Between steps a job goes to the back of the queue, so a long one does not keep others waiting.

pub mod failures;
mod step;
mod watching;
mod worker;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use duan_model::postgres::internal;
use duan_model::text::jobs as text;
use duan_model::{Error, JobId, Result, Text, UserId};
use parking_lot::Mutex;
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, PaginatorTrait, QueryFilter, QuerySelect,
    TransactionTrait,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Notify;

use crate::db::entities::job::{ActiveModel, Column, Entity};
use crate::db::{Db, Lock, sql};
use crate::tasks::Tasks;

pub use step::Step;
pub use watching::underway;

/// Jobs that one lane may hold. The next is refused.
const MOST_IN_LANE: u64 = 100;
/// How soon a node notices a job that another has left, or whose time has come: usually, and when it is idle.
const LOOK_PAUSES: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(5));

/// A kind of job. Its fields are stored, so a new one needs a default.
pub trait Work: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its name in the table. A node takes only the kinds that it knows.
    const KIND: &'static str;
    /// How many of this kind one node works on at a time.
    const AT_ONCE: usize;

    /// What its steps work with, such as its capability.
    type Tools: Clone + Send + Sync + 'static;
    type Output: Serialize + DeserializeOwned + Send + Sync;

    /// Jobs of this kind with the same lane run one after another, in the order that they were added.
    fn lane(&self) -> String;

    /// Does the next part. It is called again until it calls [`Step::finish`]. A failure of the database or of duan is
    /// tried again later; any other ends the job.
    fn step(&self, tools: &Self::Tools, step: &Step) -> impl Future<Output = Result<()>> + Send;

    /// Runs in the transaction that ends the job as failed, with how much was done.
    fn fail(&self, _txn: &DatabaseTransaction, _done: i64, _error: &Error) -> impl Future<Output = Result<()>> + Send {
        async { Ok(()) }
    }
}

/// How a job shows on the pages of the user who asked for it.
pub struct Shown {
    pub user_id: UserId,
    pub label: Text,
    pub total: i64,
}

/// This node's side of the queue. Cheap to clone.
#[derive(Clone)]
pub struct Jobs {
    db: Db,
    /// Each wakes the workers of one kind sooner than their next look at the table would.
    bells: Arc<Mutex<HashMap<String, Arc<Notify>>>>,
    /// Does the same for those who wait for a job.
    stepped: Arc<Notify>,
}

impl Jobs {
    pub fn new(db: Db) -> Self {
        Self { db, bells: Arc::default(), stepped: Arc::default() }
    }

    /// Starts the look for due jobs, and the sweep of ended ones. Each capability calls `serve` for its own kinds.
    pub fn start(&self, tasks: &Tasks) {
        tasks.paced(LOOK_PAUSES, "look for jobs", self, Self::wake_for_due);
        tasks.every(Duration::from_secs(600), "sweep jobs", &self.db, |db| async move {
            let ended = |age: &str| Expr::cust(format!("ended_at < now() - interval '{age}'"));
            let is_stale = ended("7 days").or(ended("1 hour").and(failures::is_given_up().not()));
            Entity::delete_many().filter(is_stale).exec(&db.orm()).await?;
            Ok(())
        });
    }

    /// Adds a job and waits for its end. The job goes on if the caller stops waiting.
    pub async fn run<W: Work>(&self, work: &W, shown: Shown) -> Result<W::Output> {
        let txn = self.db.orm().begin().await?;
        let id = add(&txn, work, Some(shown)).await?;
        txn.commit().await?;
        self.wake::<W>();
        self.wait::<W>(id).await
    }

    /// Adds each job whose lane has none, and wakes the workers. Nobody watches these.
    pub async fn ensure<W: Work>(&self, works: impl IntoIterator<Item = W>) -> Result<()> {
        for work in works {
            let txn = self.db.orm().begin().await?;
            add_once(&txn, &work).await?;
            txn.commit().await?;
            self.wake::<W>();
        }
        Ok(())
    }

    /// Call it once the transaction that added a job has committed.
    pub fn wake<W: Work>(&self) {
        self.bell(W::KIND).notify_one();
    }

    async fn wake_for_due(self) -> Result<()> {
        let due = Entity::find().filter(Column::EndedAt.is_null()).filter(Expr::cust("due_at <= now()"));
        let query = due.select_only().column(Column::Kind).distinct();
        let kinds: Vec<String> = query.into_tuple().all(&self.db.orm()).await?;
        for kind in kinds {
            self.bell(&kind).notify_one();
        }
        Ok(())
    }

    fn bell(&self, kind: &str) -> Arc<Notify> {
        self.bells.lock().entry(kind.to_owned()).or_default().clone()
    }
}

/// Adds a job as part of `txn`, and gives its id.
pub async fn add<W: Work>(txn: &DatabaseTransaction, work: &W, shown: Option<Shown>) -> Result<JobId> {
    if count_lane::<W>(txn, &work.lane()).await? >= MOST_IN_LANE {
        return Err(Error::rate_limited(Duration::from_secs(10), |wait| text::too_many(MOST_IN_LANE, wait)));
    }
    let mut job = ActiveModel {
        kind: Set(W::KIND.to_owned()),
        lane: Set(work.lane()),
        input: Set(serde_json::to_value(work).map_err(internal)?),
        ..Default::default()
    };
    if let Some(Shown { user_id, label, total }) = shown {
        job.user_id = Set(Some(user_id));
        job.label = Set(Some(serde_json::json!(label)));
        job.total = Set(total);
    }
    Ok(Entity::insert(job).exec(txn).await?.last_insert_id)
}

/// Adds a job that nobody watches, unless its lane has one.
pub async fn add_once<W: Work>(txn: &DatabaseTransaction, work: &W) -> Result<()> {
    if count_lane::<W>(txn, &work.lane()).await? == 0 {
        add(txn, work, None).await?;
    }
    Ok(())
}

/// How many jobs have yet to end in a lane. Nobody else can add one until `txn` ends, so the count holds,
/// and a lane's ids are in the order of their commits.
pub async fn count_lane<W: Work>(txn: &DatabaseTransaction, lane: &str) -> Result<u64> {
    let name = format!("{}/{lane}", W::KIND);
    let lock = sql("SELECT pg_advisory_xact_lock($1, hashtext($2))", [(Lock::Lane as i32).into(), name.into()]);
    txn.execute_raw(lock).await?;
    let in_lane = Entity::find().filter(Column::Kind.eq(W::KIND)).filter(Column::Lane.eq(lane));
    Ok(in_lane.filter(Column::EndedAt.is_null()).count(txn).await?)
}

/// SQL for the lanes of `W` that have a job.
pub fn busy_lanes<W: Work>() -> String {
    format!("(SELECT lane FROM jobs WHERE kind = '{}' AND ended_at IS NULL)", W::KIND)
}

/// Forgets a job. If it is running, it commits no further step.
pub async fn cancel(db: &impl ConnectionTrait, id: JobId) -> Result<()> {
    Entity::delete_by_id(id).exec(db).await?;
    Ok(())
}
