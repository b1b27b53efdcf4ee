//! REST routes: the logo that a workspace puts in its QR codes.

use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::StatusCode;
use axum::response::Response;
use duan_core::links;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Keyed;
use crate::App;
use crate::http::logo;
use crate::http::problem::{Answer, unreadable};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_logo, set_logo, remove_logo))
}

/// Get a workspace's logo
#[utoipa::path(get, path = "/api/v1/logo", tag = "links",
    responses((status = 200, description = "The image", content(("image/png")))))]
async fn get_logo(State(app): State<App>, Keyed(scope): Keyed) -> Answer<Response> {
    logo::image(&app, &scope).await
}

/// Set the logo for a workspace's QR codes
#[utoipa::path(put, path = "/api/v1/logo", tag = "links",
    request_body(description = "A PNG file of up to 1 MiB and 2,048 pixels a side", content(("image/png"))),
    responses((status = 204, description = "Stored")))]
async fn set_logo(
    State(app): State<App>,
    Keyed(scope): Keyed,
    file: Result<Bytes, BytesRejection>,
) -> Answer<StatusCode> {
    let file = file.map_err(|refusal| unreadable(refusal.status(), refusal.body_text()))?;
    links::set_logo(&app.links, &scope, file.into()).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Remove a workspace's logo
#[utoipa::path(delete, path = "/api/v1/logo", tag = "links", responses((status = 204, description = "It has none")))]
async fn remove_logo(State(app): State<App>, Keyed(scope): Keyed) -> Answer<StatusCode> {
    links::remove_logo(&app.db, &scope).await?;
    Ok(StatusCode::NO_CONTENT)
}
