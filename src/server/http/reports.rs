//! The statistics pages' CSV downloads.

use axum::Router;
use axum::body::Body;
use axum::extract::{RawQuery, State};
use axum::http::HeaderMap;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::client;
use super::problem::Path;
use super::session::SignedIn;
use crate::model::Result;
use crate::server::App;
use crate::server::stats::{Asked, sheets};
use crate::server::transfer::spreadsheet;

pub fn routes() -> Router<App> {
    let all = async |app, actor, headers, query| figures(app, actor, None, headers, query).await;
    let one = async |app, actor, Path(id), headers, query| figures(app, actor, Some(id), headers, query).await;
    Router::new()
        .route("/app/download/report", get(by_link))
        .route("/app/download/statistics", get(all))
        .route("/app/download/statistics/{id}", get(one))
}

async fn figures(
    State(app): State<App>,
    SignedIn(actor): SignedIn,
    link: Option<i64>,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Result<Response> {
    let stats = Asked::read(&query.unwrap_or_default(), &actor)?.stats(&app, &actor, link).await?;
    Ok(download(sheets::figures(&stats, client::language(&headers))))
}

async fn by_link(
    State(app): State<App>,
    SignedIn(actor): SignedIn,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Result<Response> {
    let asked = Asked::read(&query.unwrap_or_default(), &actor)?;
    sheets::by_link(&app, &actor, &asked, client::language(&headers)).await.map(download)
}

fn download(sheet: sheets::Sheet) -> Response {
    let attachment = format!("attachment; filename=\"{}\"", sheet.file_name);
    ([(CONTENT_TYPE, spreadsheet::CONTENT_TYPE), (CONTENT_DISPOSITION, &attachment)], Body::from_stream(sheet.content))
        .into_response()
}
