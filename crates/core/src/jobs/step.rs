//! A node's hold on a job, for one step.

use std::time::Duration;

use duan_model::postgres::internal;
use duan_model::{Error, JobId, Result};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter};

use super::Work;
use crate::db::entities::job::{Column, Entity};

/// Each method fails if the job was cancelled, or another node has taken it over. In a transaction, that keeps the rest
/// of the transaction from being committed.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Step {
    pub job_id: JobId,
    /// How much was done before this step.
    pub done: i64,
    lease: i64,
    /// This one included.
    pub(super) tries: i32,
}

impl Step {
    /// Notes how much is done now, in all.
    pub async fn record(&self, db: &impl ConnectionTrait, done: i64) -> Result<()> {
        self.update(db, [(Column::Done, done.into())]).await
    }

    /// Keeps the job this node's until `txn` ends.
    pub async fn hold(&self, txn: &impl ConnectionTrait) -> Result<()> {
        self.update(txn, [(Column::Lease, self.lease.into())]).await
    }

    /// Whether this step was begun before, perhaps by a node that has frozen and still holds its locks.
    pub fn is_retry(&self) -> bool {
        self.tries > 1
    }

    pub async fn finish<W: Work>(&self, txn: &impl ConnectionTrait, output: &W::Output) -> Result<()> {
        let json = serde_json::to_string(output).map_err(internal)?;
        self.update(txn, [(Column::EndedAt, Expr::current_timestamp()), (Column::Output, json.into())]).await
    }

    pub(super) async fn fail(&self, txn: &impl ConnectionTrait, error: &Error) -> Result<()> {
        let json = serde_json::to_string(error).map_err(internal)?;
        self.update(txn, [(Column::EndedAt, Expr::current_timestamp()), (Column::Error, json.into())]).await
    }

    /// Keeps every node, this one too, from taking the job for so long.
    pub(super) async fn put_off(&self, db: &impl ConnectionTrait, time: Duration) -> Result<()> {
        let due = Expr::cust_with_values("now() + make_interval(secs => $1)", [time.as_secs_f64()]);
        self.update(db, [(Column::DueAt, due)]).await
    }

    /// Sends the job to the back of the queue, after a step that succeeded.
    pub(super) async fn release(&self, db: &impl ConnectionTrait) -> Result<()> {
        self.update(db, [(Column::DueAt, Expr::current_timestamp()), (Column::Tries, 0.into())]).await
    }

    async fn update<const N: usize>(&self, db: &impl ConnectionTrait, changes: [(Column, Expr); N]) -> Result<()> {
        let mut update = Entity::update_many()
            .filter(Column::Id.eq(self.job_id))
            .filter(Column::Lease.eq(self.lease))
            .filter(Column::EndedAt.is_null());
        for (column, value) in changes {
            update = update.col_expr(column, value);
        }
        if update.exec(db).await?.rows_affected == 1 { Ok(()) } else { Err(Error::not_found()) }
    }
}
