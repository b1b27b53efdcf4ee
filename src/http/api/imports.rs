//! REST routes for import and export.

use axum::extract::{Request, State};
use axum::response::Response;
use duan_core::imports::uploads::{self, ImportResult};
use duan_model::ErrorCode;
use duan_model::import::{FirstRow, Format, ImportOptions};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Keyed;
use crate::App;
use crate::http::files::{self, ExportQuery};
use crate::http::problem::{Answer, Json, Query};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(import_links)).routes(routes!(export_links))
}

#[derive(Serialize, ToSchema)]
struct ImportReport {
    format: Format,
    dry_run: bool,
    imported: u64,
    /// Rows whose link was there already.
    unchanged: u64,
    /// The first 50,000 of the rejected rows.
    rejected: Vec<RejectedRow>,
    rejected_count: u64,
    /// What does not come across as it was.
    notes: Vec<String>,
    /// The first five new links.
    first_rows: Vec<FirstRow>,
}

#[derive(Serialize, ToSchema)]
struct RejectedRow {
    /// As a spreadsheet shows it; in JSON, the place in the list, from 1.
    row: u64,
    code: ErrorCode,
    detail: String,
}

/// Import links
///
/// The body is a file of at most 100 MiB: an export from duan, Bitly, Shlink, YOURLS, Kutt, Dub, Chhoto URL, Rebrandly
/// or Short.io, a `_redirects` file, or a list of URLs as CSV, JSON or `.xlsx`. Nothing is overwritten, so a file can be
/// sent again.
#[utoipa::path(
    post, path = "/api/v1/imports", tag = "transfer", params(ImportOptions),
    request_body(content((String = "text/csv"), (String = "application/octet-stream"))),
    responses((status = 200, description = "What became of the rows", body = ImportReport)),
)]
async fn import_links(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Query(options): Query<ImportOptions>,
    request: Request,
) -> Answer<Json<ImportReport>> {
    files::check_length(request.headers(), files::UPLOAD_LIMIT)?;
    let permit = uploads::admit(&app.importer, &scope).await?;
    let file = files::receive(request.into_body().into_data_stream()).await?;
    let dry_run = options.dry_run;
    let ImportResult { summary, rejected } = uploads::import_and_wait(permit, file, options).await?;
    Ok(Json(ImportReport {
        format: summary.format,
        dry_run,
        imported: summary.imported,
        unchanged: summary.unchanged,
        rejected: rejected.into_iter().map(|(row, code, detail)| RejectedRow { row, code, detail }).collect(),
        rejected_count: summary.rejected,
        notes: summary.notes.iter().map(ToString::to_string).collect(),
        first_rows: summary.first_rows,
    }))
}

/// Export your links
///
/// A stream, oldest link first. Both formats carry every option but passwords, and can be imported.
#[utoipa::path(
    get, path = "/api/v1/export", tag = "transfer", params(ExportQuery),
    responses((status = 200, description = "The file", content((String = "text/csv"), (Object = "application/json")))),
)]
async fn export_links(State(app): State<App>, Keyed(scope): Keyed, Query(query): Query<ExportQuery>) -> Response {
    files::export(&app, &scope, &query)
}
