//! Files that come over HTTP. Each is kept in the database, and a job imports it, so that any node can go on with it.
//! The import page keeps one for each user, to be checked and then imported.

mod files;
mod work;

use std::fs::File;
use std::time::Duration;

use bytes::Bytes;
use duan_model::import::{DateOrder, ImportOptions, Stage, Upload};
use duan_model::text::imports as text;
use duan_model::{Error, ErrorCode, Lang, Result, UploadId, UserId, WorkspaceId};
use futures::Stream;
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, DatabaseTransaction, EntityTrait, QueryFilter, TransactionTrait, UpdateMany};
use serde_json::json;
use sqlx::types::Json;
use work::{Door, Import, must_be_free};

use super::read::excerpt;
use super::turn::busy;
use super::{Importer, Permit, import};
use crate::db::Db;
use crate::db::entities::upload;
use crate::jobs;
use crate::scope::Scope;
use crate::tasks::Tasks;

pub use files::FileKind;
pub use work::ImportResult;

/// How long a job that ends quickly is waited for, so that the next page shows its result and not its start.
const QUICK: Duration = Duration::from_secs(1);

/// Leave to upload a file. It is refused at once while the user's last import is running.
pub async fn admit(importer: &Importer, scope: &Scope) -> Result<Permit> {
    let permit = Permit::over_http(importer, scope)?;
    let txn = importer.store.db.orm().begin().await?;
    must_be_free(&txn, &permit).await?;
    txn.commit().await?;
    Ok(permit)
}

/// Imports a file for the API, and waits for the end.
pub async fn import_and_wait(permit: Permit, file: File, options: ImportOptions) -> Result<ImportResult> {
    let Permit { importer, scope, metered, .. } = &permit;
    let store = &importer.store;
    let ImportOptions { dry_run, tz, dates } = options;
    import::zone(scope, tz.as_deref())?;
    let txn = store.db.orm().begin().await?;
    let upload_id = keep(&txn, None, file).await?;
    must_be_free(&txn, &permit).await?;
    let import = Import {
        upload_id,
        user_id: scope.user_id,
        team: scope.team(),
        metered: *metered,
        dry_run,
        tz,
        dates,
        door: Door::Api,
    };
    let job_id = jobs::add(&txn, &import, None).await?;
    txn.commit().await?;
    store.jobs.wake::<Import>();
    store.jobs.wait::<Import>(job_id).await
}

/// The file on the user's import page in this workspace, and its id.
pub async fn current(db: &Db, scope: &Scope) -> Result<Option<(UploadId, Upload)>> {
    let select = "SELECT i.id, job, jobs.done, heard_at < now() - interval '15 seconds'
                  FROM import_jobs i LEFT JOIN jobs ON jobs.id = run_id
                  WHERE i.user_id = $1 AND i.workspace_id IS NOT DISTINCT FROM $2";
    let found: Option<(UploadId, Json<Upload>, Option<i64>, bool)> =
        sqlx::query_as(select).bind(scope.user_id).bind(scope.team()).fetch_optional(&db.pool()).await?;
    let Some((id, Json(mut upload), percent, is_silent)) = found else { return Ok(None) };
    match (&upload.stage, percent) {
        (Stage::Running { .. }, Some(percent)) => upload.stage = Stage::Running { percent: percent as u8 },
        // 0.1.0 runs imports outside the queue, and nobody takes them over.
        (Stage::Running { .. }, None) if is_silent => upload.stage = Stage::Interrupted,
        _ => {}
    }
    Ok(Some((id, upload)))
}

/// Keeps `file` in place of the user's last one, and starts a dry run of it.
pub async fn check(permit: Permit, lang: Lang, file_name: &str, file: File) -> Result<()> {
    let upload = Upload {
        file_name: excerpt(file_name),
        dry_run: true,
        tz: permit.scope.time_zone.name().into(),
        dates: None,
        stage: Stage::Running { percent: 0 },
    };
    let txn = permit.importer.store.db.orm().begin().await?;
    // Two uploads at once take turns here.
    must_be_free(&txn, &permit).await?;
    let last = upload::Entity::find().filter(upload::Column::UserId.eq(permit.scope.user_id)).one(&txn).await?;
    if let Some(last) = last {
        // This page does not show that import, so nobody has chosen to stop it.
        if last.run_id.is_some() && last.workspace_id != permit.scope.team() {
            return Err(busy());
        }
        forget(&txn, permit.scope.user_id, last.workspace_id).await?;
    }
    let id = keep(&txn, Some(&permit.scope), file).await?;
    launch(permit, txn, lang, id, upload).await
}

/// Runs the upload `id` again: another dry run, or the import itself.
pub async fn run(
    permit: Permit,
    lang: Lang,
    id: UploadId,
    dry_run: bool,
    tz: String,
    dates: Option<DateOrder>,
) -> Result<()> {
    import::zone(&permit.scope, Some(&tz))?;
    let upload = match current(&permit.importer.store.db, &permit.scope).await? {
        Some((current_id, upload)) if current_id == id => upload,
        _ => return Err(ErrorCode::NotFound.because(text::file_replaced())),
    };
    if matches!(upload.stage, Stage::Running { .. }) {
        return Err(busy());
    }
    let txn = permit.importer.store.db.orm().begin().await?;
    must_be_free(&txn, &permit).await?;
    launch(permit, txn, lang, id, Upload { dry_run, tz, dates, stage: Stage::Running { percent: 0 }, ..upload }).await
}

/// Forgets the user's file. A job that is running stops; what it has imported stays.
pub async fn discard(db: &Db, scope: &Scope) -> Result<()> {
    let txn = db.orm().begin().await?;
    forget(&txn, scope.user_id, scope.team()).await?;
    Ok(txn.commit().await?)
}

pub async fn download(db: Db, scope: Scope, kind: FileKind) -> Result<impl Stream<Item = Result<Bytes>>> {
    match current(&db, &scope).await? {
        Some((id, Upload { stage: Stage::Done { .. }, .. })) => Ok(files::stream(db, id, kind)),
        _ => Err(Error::not_found()),
    }
}

/// Starts this node's share of the imports, and the sweep of files and allowances that are a day old.
pub(super) fn start(importer: &Importer, tasks: &Tasks) {
    importer.store.jobs.serve::<Import>(tasks, importer);
    tasks.every(Duration::from_secs(3600), "sweep imports", &importer.store.db, |db| async move {
        let sweep = "DELETE FROM import_jobs WHERE heard_at < now() - interval '1 day';
                     DELETE FROM import_usage WHERE at < now() - interval '1 day'";
        sqlx::raw_sql(sweep).execute(&db.pool()).await?;
        Ok(())
    });
}

/// Stores an upload and gives its id. `page_of` is the scope on whose import page it is to show.
async fn keep(txn: &DatabaseTransaction, page_of: Option<&Scope>, file: File) -> Result<UploadId> {
    let row = upload::ActiveModel {
        user_id: Set(page_of.map(|scope| scope.user_id)),
        workspace_id: Set(page_of.and_then(Scope::team)),
        job: Set(serde_json::Value::Null),
        ..Default::default()
    };
    let id = upload::Entity::insert(row).exec(txn).await?.last_insert_id;
    files::store(txn, id, FileKind::Upload, file).await?;
    Ok(id)
}

async fn forget(txn: &DatabaseTransaction, user_id: UserId, team: Option<WorkspaceId>) -> Result<()> {
    let delete = upload::Entity::delete_many().filter(upload::Column::UserId.eq(user_id));
    let delete = delete.filter(Expr::cust_with_values("workspace_id IS NOT DISTINCT FROM $1", [team]));
    let deleted = delete.exec_with_returning(txn).await?;
    for run_id in deleted.into_iter().filter_map(|upload| upload.run_id) {
        jobs::cancel(txn, run_id).await?;
    }
    Ok(())
}

async fn launch(permit: Permit, txn: DatabaseTransaction, lang: Lang, id: UploadId, upload: Upload) -> Result<()> {
    let store = &permit.importer.store;
    let import = Import {
        upload_id: id,
        user_id: permit.scope.user_id,
        team: permit.scope.team(),
        metered: permit.metered,
        dry_run: upload.dry_run,
        tz: Some(upload.tz.clone()),
        dates: upload.dates,
        door: Door::Page(lang),
    };
    let job_id = jobs::add(&txn, &import, None).await?;
    let running = upload::ActiveModel { job: Set(json!(upload)), run_id: Set(Some(job_id)), ..Default::default() };
    let begin = heard_of(id).set(running).filter(upload::Column::RunId.is_null());
    if begin.exec(&txn).await?.rows_affected == 0 {
        return Err(busy());
    }
    txn.commit().await?;
    store.jobs.wake::<Import>();
    // Whatever comes of it is on the page.
    tokio::time::timeout(QUICK, store.jobs.wait::<Import>(job_id)).await.ok();
    Ok(())
}

/// An update that notes that work on an upload goes on.
fn heard_of(id: UploadId) -> UpdateMany<upload::Entity> {
    upload::Entity::update_many()
        .col_expr(upload::Column::HeardAt, Expr::current_timestamp())
        .filter(upload::Column::Id.eq(id))
}
