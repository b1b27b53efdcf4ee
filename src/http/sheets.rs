//! The statistics pages' CSV downloads.

use axum::Router;
use axum::body::Body;
use axum::extract::{RawQuery, State};
use axum::http::HeaderMap;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use duan_core::documents::spreadsheet;
use duan_core::stats::{Asked, sheets};
use duan_model::LinkId;

use super::client;
use super::problem::{Answer, Path};
use super::session::SignedIn;
use crate::App;

pub fn routes() -> Router<App> {
    let all = async |app, signed_in, headers, query| figures(app, signed_in, None, headers, query).await;
    let one = async |app, signed_in, Path(id), headers, query| figures(app, signed_in, Some(id), headers, query).await;
    Router::new()
        .route("/app/download/report", get(by_link))
        .route("/app/download/statistics", get(all))
        .route("/app/download/statistics/{id}", get(one))
}

async fn figures(
    State(app): State<App>,
    SignedIn(scope): SignedIn,
    link: Option<LinkId>,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Answer<Response> {
    let asked = Asked::read(&query.unwrap_or_default(), &scope)?;
    let stats = asked.stats(&app.links, &scope, link).await?;
    Ok(download(sheets::figures(&stats, client::language(&headers))))
}

async fn by_link(
    State(app): State<App>,
    SignedIn(scope): SignedIn,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Answer<Response> {
    let asked = Asked::read(&query.unwrap_or_default(), &scope)?;
    let sheet = sheets::by_link(&app.links, &scope, &asked, client::language(&headers)).await?;
    Ok(download(sheet))
}

fn download(sheet: sheets::Sheet) -> Response {
    let attachment = format!("attachment; filename=\"{}\"", sheet.file_name);
    let headers = [(CONTENT_TYPE, spreadsheet::CONTENT_TYPE), (CONTENT_DISPOSITION, &attachment)];
    (headers, Body::from_stream(sheet.content)).into_response()
}
