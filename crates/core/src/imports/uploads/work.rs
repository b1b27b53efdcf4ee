//! An import as a job of the queue.

use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use duan_model::import::{DateOrder, ImportOptions, Rejected, Stage, Summary};
use duan_model::postgres::internal;
use duan_model::{Error, ErrorCode, JobId, Lang, Result, UploadId, UserId, WorkspaceId};
use sea_orm::sea_query::Expr;
use sea_orm::{DatabaseTransaction, EntityTrait, TransactionTrait};
use serde::{Deserialize, Serialize};

use super::files::{self, FileKind};
use super::heard_of;
use crate::accounts;
use crate::db::Db;
use crate::db::entities::upload;
use crate::imports::turn::{AT_ONCE, busy};
use crate::imports::{Importer, Permit, RowSheet, import};
use crate::jobs::{self, Step, Work};
use crate::links::LinkStore;

/// The page lists this many rejected rows. The download has them all.
const SHOWN_REJECTED: usize = 50;
/// Keeps the API's answer to a large file of nonsense from filling the server's memory.
const MOST_LISTED: usize = 50_000;
const PROGRESS_PAUSE: Duration = Duration::from_millis(500);

#[derive(Serialize, Deserialize)]
pub struct Import {
    /// Its row of `import_jobs`, which has the file.
    pub upload_id: UploadId,
    pub user_id: UserId,
    pub team: Option<WorkspaceId>,
    pub metered: bool,
    pub dry_run: bool,
    pub tz: Option<String>,
    pub dates: Option<DateOrder>,
    pub door: Door,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Door {
    /// The page keeps the file, and offers downloads in this language.
    Page(Lang),
    Api,
}

/// What the API answers.
#[derive(Serialize, Deserialize)]
pub struct ImportResult {
    pub summary: Summary,
    /// The first of the rejected rows: each one's number, and its error's code and detail in English.
    pub rejected: Vec<(u64, ErrorCode, String)>,
}

/// Refuses a metered user whose import is running, on any node. The answer holds until `txn` ends.
pub async fn must_be_free(txn: &DatabaseTransaction, permit: &Permit) -> Result<()> {
    let is_running = jobs::count_lane::<Import>(txn, &permit.scope.user_id.to_string()).await? > 0;
    if permit.metered && is_running { Err(busy()) } else { Ok(()) }
}

impl Work for Import {
    const KIND: &'static str = "import";
    const AT_ONCE: usize = AT_ONCE;

    type Tools = Importer;
    type Output = ImportResult;

    fn lane(&self) -> String {
        self.user_id.to_string()
    }

    /// One step reads the whole file. After a crash it is read again, and the rows that went in are not written twice.
    async fn step(&self, importer: &Importer, step: &Step) -> Result<()> {
        let percent = AtomicU8::new(0);
        tokio::select! {
            ended = self.run(importer, step, &percent) => ended,
            lost = record_progress(&importer.store.db, step, self.upload_id, &percent) => Err(lost),
        }
    }

    async fn fail(&self, txn: &DatabaseTransaction, _done: i64, error: &Error) -> Result<()> {
        self.end(txn, Stage::Failed(error.clone())).await
    }
}

impl Import {
    async fn run(&self, importer: &Importer, step: &Step, percent: &AtomicU8) -> Result<()> {
        let LinkStore { db, config, edge, .. } = &importer.store;
        let scope = accounts::by_id(db, config, self.user_id).await?;
        let scope = scope.in_workspace(self.team.unwrap_or(scope.workspace()))?;
        let permit = Permit::for_job(importer.clone(), scope, self.metered, step.clone());
        let file = files::fetch(db, self.upload_id, FileKind::Upload).await?;
        let mut sheets = Vec::new();
        if let Door::Page(lang) = self.door {
            let temporary = || tempfile::tempfile().map_err(internal);
            sheets.push((FileKind::Rejected, RowSheet::rejected(lang, temporary()?)));
            // A dry run's generated codes are not the ones that the links will get.
            if !self.dry_run {
                sheets.push((FileKind::Results, RowSheet::results(edge.clone(), temporary()?)));
            }
        }
        let options = ImportOptions { dry_run: self.dry_run, tz: self.tz.clone(), dates: self.dates };
        let (mut first_rejected, mut rejected) = (Vec::new(), Vec::new());
        let summary = import(&permit, file, &options, |batch| {
            percent.store(batch.percent, Ordering::Relaxed);
            for (row, error) in batch.rejected() {
                match self.door {
                    Door::Page(_) if first_rejected.len() < SHOWN_REJECTED => {
                        first_rejected.push(Rejected { row, detail: (*error.detail).clone() });
                    }
                    Door::Api if rejected.len() < MOST_LISTED => rejected.push((row, error.code, error.to_string())),
                    _ => {}
                }
            }
            sheets.iter_mut().try_for_each(|(_, sheet)| sheet.add(batch))
        })
        .await?;

        let txn = db.orm().begin().await?;
        for (kind, sheet) in sheets {
            files::store(&txn, self.upload_id, kind, sheet.out).await?;
        }
        self.end(&txn, Stage::Done { summary: summary.clone(), first_rejected }).await?;
        step.finish::<Self>(&txn, &ImportResult { summary, rejected }).await?;
        Ok(txn.commit().await?)
    }

    async fn end(&self, txn: &DatabaseTransaction, stage: Stage) -> Result<()> {
        match self.door {
            Door::Page(_) => {
                let with_stage = Expr::cust_with_values("jsonb_set(job, '{stage}', $1)", [serde_json::json!(stage)]);
                let ended = heard_of(self.upload_id)
                    .col_expr(upload::Column::Job, with_stage)
                    .col_expr(upload::Column::RunId, None::<JobId>.into());
                ended.exec(txn).await?;
            }
            Door::Api => {
                upload::Entity::delete_by_id(self.upload_id).exec(txn).await?;
            }
        }
        Ok(())
    }
}

/// Ends only when the job is lost, as it is once the user has stopped it.
async fn record_progress(db: &Db, step: &Step, upload_id: UploadId, percent: &AtomicU8) -> Error {
    loop {
        tokio::time::sleep(PROGRESS_PAUSE).await;
        // A 0.1.0 node takes an import that it has not heard of for interrupted.
        heard_of(upload_id).exec(&db.orm()).await.ok();
        match step.record(&db.orm(), percent.load(Ordering::Relaxed).into()).await {
            Err(lost) if lost.code == ErrorCode::NotFound => return lost,
            _ => {}
        }
    }
}
