//! REST routes for shared pages of statistics.

use axum::extract::State;
use axum::http::StatusCode;
use duan_core::stats::sharing;
use duan_model::ShareId;
use duan_model::stats::{SharedPage, SharedPageInput};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Items, Keyed};
use crate::App;
use crate::http::problem::{Answer, Json, Path};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(list_shares, create_share)).routes(routes!(revoke_share))
}

/// List the workspace's shared pages
#[utoipa::path(get, path = "/api/v1/shares", tag = "statistics",
    responses((status = 200, description = "Those that can be opened, newest first", body = Items<SharedPage>)))]
async fn list_shares(State(app): State<App>, Keyed(scope): Keyed) -> Answer<Json<Items<SharedPage>>> {
    Ok(Json(Items { items: sharing::shared_pages(&app.links, &scope).await? }))
}

/// Share the statistics of a link, a tag or the workspace
#[utoipa::path(post, path = "/api/v1/shares", tag = "statistics", request_body = SharedPageInput,
    responses((status = 201, description = "Anyone can open its `url`", body = SharedPage)))]
async fn create_share(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Json(input): Json<SharedPageInput>,
) -> Answer<(StatusCode, Json<SharedPage>)> {
    Ok((StatusCode::CREATED, Json(sharing::share(&app.links, &scope, input).await?)))
}

/// Revoke a shared page
#[utoipa::path(delete, path = "/api/v1/shares/{id}", tag = "statistics", params(("id" = i64, Path)),
    responses((status = 204, description = "Its address no longer works")))]
async fn revoke_share(State(app): State<App>, Keyed(scope): Keyed, Path(id): Path<ShareId>) -> Answer<StatusCode> {
    sharing::revoke(&app.links, &scope, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
