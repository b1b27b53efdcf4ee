//! The uploads and downloads of the import and settings pages, which server functions cannot carry.

use axum::Router;
use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::response::{Redirect, Response};
use axum::routing::{get, post};
use duan_core::accounts;
use duan_core::documents::spreadsheet;
use duan_core::imports::uploads::{self, FileKind};
use duan_model::ErrorCode;
use duan_model::page::in_workspace;
use serde_json::json;

use super::files::{self, ExportQuery};
use super::problem::{Answer, Query};
use super::session::{Browser, SignedIn};
use crate::App;

/// A file at the limit, and the form around it.
const FORM_LIMIT: u64 = files::UPLOAD_LIMIT + 4096;

pub fn routes() -> Router<App> {
    let download =
        |kind: FileKind| get(move |State(app): State<App>, signed_in: SignedIn| download(app, signed_in, kind));
    Router::new()
        .route("/app/import/upload", post(upload).layer(DefaultBodyLimit::max(2 * FORM_LIMIT as usize)))
        .route("/app/import/results.csv", download(FileKind::Results))
        .route("/app/import/rejected.csv", download(FileKind::Rejected))
        .route("/app/export", get(export))
        .route("/app/settings/sharex", post(sharex))
}

async fn upload(SignedIn(scope): SignedIn, browser: Browser, request: Request) -> Answer<Redirect> {
    let back = |page: &str| Redirect::to(&in_workspace(page, scope.team()));
    let checked = async {
        files::check_length(request.headers(), FORM_LIMIT)?;
        let permit = uploads::admit(&browser.app.importer, &scope).await?;
        let (name, file) = files::receive_form(request).await?;
        uploads::check(permit, browser.caller.lang, &name, file).await
    };
    let Err(error) = checked.await else { return Ok(back("/app/import")) };
    let reason = match error.code {
        ErrorCode::TooLarge => "large",
        ErrorCode::RateLimited => "busy",
        ErrorCode::InvalidRequest => "broken",
        _ => return Err(error.into()),
    };
    Ok(back(&format!("/app/import?refused={reason}")))
}

async fn download(app: App, SignedIn(scope): SignedIn, kind: FileKind) -> Answer<Response> {
    let body = Body::from_stream(uploads::download(app.db.clone(), scope, kind).await?);
    Ok(files::attachment(&format!("import-{}.csv", kind.name()), spreadsheet::CONTENT_TYPE, body))
}

async fn export(State(app): State<App>, SignedIn(scope): SignedIn, Query(query): Query<ExportQuery>) -> Response {
    files::export(&app, &scope, &query)
}

/// A custom uploader for ShareX. Keys are stored hashed, so it gets a new one, for the workspace that the page is in.
async fn sharex(State(app): State<App>, SignedIn(scope): SignedIn) -> Answer<Response> {
    let key = accounts::create_key(&app.db, &scope, "ShareX", false, scope.team()).await?;
    let uploader = json!({
        "Version": "14.1.0",
        "Name": "duan",
        "DestinationType": "URLShortener",
        "RequestMethod": "POST",
        "RequestURL": format!("{}api/v1/links", app.config.base_url()),
        "Headers": {"X-Api-Key": key},
        "Body": "JSON",
        "Data": json!({"url": "{input}"}).to_string(),
        "URL": "{json:short_url}",
        "ErrorMessage": "{json:detail}",
    });
    Ok(files::attachment("duan.sxcu", "application/octet-stream", format!("{uploader:#}\n").into()))
}
