//! The statistics pages' CSV downloads.

use axum::Router;
use axum::body::Body;
use axum::extract::{RawQuery, State};
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::get;
use duan_core::documents::spreadsheet;
use duan_core::stats::visit_list::VisitList;
use duan_core::stats::{self, Asked, Effort, Topic, sheets};
use duan_model::LinkId;
use duan_model::stats::Preset;

use super::problem::{Answer, Path};
use super::session::SignedIn;
use super::{client, files};
use crate::App;

pub fn routes() -> Router<App> {
    let all = async |app, signed_in, headers, query| figures(app, signed_in, None, headers, query).await;
    let one = async |app, signed_in, Path(id), headers, query| figures(app, signed_in, Some(id), headers, query).await;
    let all_visits = async |app, signed_in, query| visits(app, signed_in, None, query).await;
    let visits_of_one = async |app, signed_in, Path(id), query| visits(app, signed_in, Some(id), query).await;
    Router::new()
        .route("/app/download/report", get(by_link))
        .route("/app/download/statistics", get(all))
        .route("/app/download/statistics/{id}", get(one))
        .route("/app/download/visits", get(all_visits))
        .route("/app/download/visits/{id}", get(visits_of_one))
}

async fn figures(
    State(app): State<App>,
    SignedIn(scope): SignedIn,
    link: Option<LinkId>,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Answer<Response> {
    let asked = Asked::read(&query.unwrap_or_default(), Preset::USUAL)?;
    let topic = Topic::find(&app.links, &scope, link).await?;
    let page = stats::for_page(&app.links, &topic, &asked, Effort::Whole).await?;
    Ok(download(sheets::figures(&page.stats, client::language(&headers))))
}

async fn by_link(
    State(app): State<App>,
    SignedIn(scope): SignedIn,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Answer<Response> {
    let asked = Asked::read(&query.unwrap_or_default(), Preset::USUAL)?;
    let sheet = sheets::by_link(&app.links, &scope, &asked, client::language(&headers)).await?;
    Ok(download(sheet))
}

async fn visits(
    State(app): State<App>,
    SignedIn(scope): SignedIn,
    link: Option<LinkId>,
    RawQuery(query): RawQuery,
) -> Answer<Response> {
    Ok(download(VisitList::asked(&app.links, &scope, link, &query.unwrap_or_default()).await?.sheet()))
}

pub fn download(sheet: sheets::Sheet) -> Response {
    files::attachment(&sheet.file_name, spreadsheet::CONTENT_TYPE, Body::from_stream(sheet.content))
}
