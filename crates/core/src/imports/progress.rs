//! The rows that a job has stored. When it reads its file again after a crash, they are its own and not "unchanged".

use std::collections::HashSet;

use duan_model::Result;
use sea_orm::{ConnectionTrait, DatabaseTransaction};

use crate::db::{Db, sql};
use crate::jobs::Step;

/// Fails if the job has been cancelled, or another node has taken it over.
pub async fn record(txn: &DatabaseTransaction, step: &Step, rows: Vec<i64>) -> Result<()> {
    step.hold(txn).await?;
    let insert = "INSERT INTO imported_rows (job_id, numbers) VALUES ($1, $2)";
    txn.execute_raw(sql(insert, [step.job_id.into(), rows.into()])).await?;
    Ok(())
}

pub async fn stored_rows(db: &Db, job: Option<&Step>) -> Result<HashSet<u64>> {
    let job_id = job.map(|step| step.job_id);
    let select = sqlx::query_scalar("SELECT numbers FROM imported_rows WHERE job_id = $1");
    let batches: Vec<Vec<i64>> = select.bind(job_id).fetch_all(&db.pool()).await?;
    Ok(batches.into_iter().flatten().map(|number| number as u64).collect())
}
