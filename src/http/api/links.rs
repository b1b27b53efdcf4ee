//! REST routes: links, their history, checks and QR codes.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use duan_core::{health, links};
use duan_model::LinkId;
use duan_model::link::{Link, LinkInput, Revisions};
use duan_model::link_list::{LinkPage, LinkQuery};
use duan_model::qr::QrQuery;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Keyed;
use crate::App;
use crate::http::problem::{Answer, Json, Path, Query};
use crate::http::qr;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_links))
        .routes(routes!(get_link, update_link, delete_link))
        .routes(routes!(link_history))
        .routes(routes!(link_qr))
        .routes(routes!(check_link))
}

/// List and search a workspace's links
#[utoipa::path(get, path = "/api/v1/links", tag = "links", params(LinkQuery),
    responses((status = 200, description = "One page. Very long links can make it shorter than `limit`", body = LinkPage)))]
async fn list_links(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Query(query): Query<LinkQuery>,
) -> Answer<Json<LinkPage>> {
    Ok(Json(links::list(&app.links, &scope, query).await?))
}

/// Read a link
#[utoipa::path(get, path = "/api/v1/links/{id}", tag = "links", params(("id" = i64, Path)),
    responses((status = 200, description = "The link", body = Link)))]
async fn get_link(State(app): State<App>, Keyed(scope): Keyed, Path(id): Path<LinkId>) -> Answer<Json<Link>> {
    Ok(Json(links::get(&app.links, &scope, id).await?))
}

/// Change a link
///
/// A field that is left out stays as it is, and `null` clears one. After a new `alias` or `domain` the old short URL
/// goes on answering.
#[utoipa::path(patch, path = "/api/v1/links/{id}", tag = "links", params(("id" = i64, Path)), request_body = LinkInput,
    responses((status = 200, description = "The link as it is now", body = Link)))]
async fn update_link(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<LinkId>,
    Json(input): Json<LinkInput>,
) -> Answer<Json<Link>> {
    Ok(Json(links::update(&app.links, &scope, id, input).await?))
}

/// Delete a link
#[utoipa::path(delete, path = "/api/v1/links/{id}", tag = "links", params(("id" = i64, Path)),
    responses((status = 204, description = "In the trash; its codes answer 410")))]
async fn delete_link(State(app): State<App>, Keyed(scope): Keyed, Path(id): Path<LinkId>) -> Answer<StatusCode> {
    links::delete(&app.links, &scope, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// See who changed a link
#[utoipa::path(get, path = "/api/v1/links/{id}/history", tag = "links", params(("id" = i64, Path)),
    responses((status = 200, description = "The latest changes, up to 500 or 1 MiB", body = Revisions)))]
async fn link_history(State(app): State<App>, Keyed(scope): Keyed, Path(id): Path<LinkId>) -> Answer<Json<Revisions>> {
    Ok(Json(links::history(&app.links, &scope, id).await?))
}

/// Get a link's QR code
#[utoipa::path(get, path = "/api/v1/links/{id}/qr", tag = "links", params(("id" = i64, Path), QrQuery),
    responses((status = 200, description = "The image", content(("image/svg+xml"), ("image/png")))))]
async fn link_qr(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<LinkId>,
    Query(query): Query<QrQuery>,
) -> Answer<Response> {
    let file = links::qr_file(&app.links, &scope, id, &query).await?;
    Ok(qr::image(file))
}

#[derive(Serialize, ToSchema)]
struct CheckedLink {
    #[serde(flatten)]
    link: Link,
    check: CheckResult,
}

#[derive(Serialize, ToSchema)]
struct CheckResult {
    /// Null where nothing answered.
    status: Option<u16>,
    detail: String,
}

/// Check a link's destinations now
///
/// It is `409` unless `DUAN_FETCH` is on, and for a link that is never fetched.
#[utoipa::path(post, path = "/api/v1/links/{id}/check", tag = "links", params(("id" = i64, Path)),
    responses((status = 200, description = "The link, and what the check met", body = CheckedLink)))]
async fn check_link(State(app): State<App>, Keyed(scope): Keyed, Path(id): Path<LinkId>) -> Answer<Json<CheckedLink>> {
    let (link, found) = health::check_now(&app.checker, &scope, id).await?;
    Ok(Json(CheckedLink { link, check: CheckResult { status: found.status, detail: found.detail.to_string() } }))
}
