//! REST routes: deleted links.

use axum::extract::State;
use axum::http::StatusCode;
use duan_core::links;
use duan_model::LinkId;
use duan_model::link::Link;
use duan_model::link_list::DeletedLinkPage;
use duan_model::mass_edit::BulkAction;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Keyed;
use crate::App;
use crate::http::problem::{Answer, Json, Path, Query};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(list_trash)).routes(routes!(restore_link)).routes(routes!(erase_link))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TrashQuery {
    #[param(minimum = 1, maximum = 500)]
    limit: Option<u32>,
    /// The `next` of the page before.
    cursor: Option<String>,
}

/// List the deleted links that can be restored
#[utoipa::path(get, path = "/api/v1/trash", tag = "links", params(TrashQuery),
    responses((status = 200, description = "One page, the latest first", body = DeletedLinkPage)))]
async fn list_trash(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Query(TrashQuery { limit, cursor }): Query<TrashQuery>,
) -> Answer<Json<DeletedLinkPage>> {
    let cursor = cursor.filter(|cursor| !cursor.is_empty());
    Ok(Json(links::list_trash(&app.links, &scope, limit, cursor.as_deref()).await?))
}

/// Bring a deleted link back
#[utoipa::path(post, path = "/api/v1/trash/{id}/restore", tag = "links", params(("id" = i64, Path)),
    responses((status = 200, description = "The link, with its statistics and history", body = Link)))]
async fn restore_link(State(app): State<App>, Keyed(scope): Keyed, Path(id): Path<LinkId>) -> Answer<Json<Link>> {
    links::bulk(&app.links, &scope, BulkAction::Restore, &[id], "").await?;
    Ok(Json(links::get(&app.links, &scope, id).await?))
}

/// Erase a deleted link for good
#[utoipa::path(delete, path = "/api/v1/trash/{id}", tag = "links", params(("id" = i64, Path)),
    responses((status = 204, description = "It can no longer be restored")))]
async fn erase_link(State(app): State<App>, Keyed(scope): Keyed, Path(id): Path<LinkId>) -> Answer<StatusCode> {
    links::give_up(&app.db, &scope, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
