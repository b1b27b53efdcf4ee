//! REST routes: reports, and the admin's queue, blocks and users.

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use duan_core::moderation::{blocks, ownership, reports, users};
use duan_edge::client::network;
use duan_model::moderation::{Block, BlockInput, Impact, Listing, Report, ReportInput, Search, User, UserChange};
use duan_model::{BlockId, LinkId, ReportId, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Keyed;
use crate::App;
use crate::http::client::Address;
use crate::http::problem::{Answer, Json, Path, Query};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(report_link))
        .routes(routes!(list_reports))
        .routes(routes!(dismiss_report))
        .routes(routes!(list_blocks, add_block))
        .routes(routes!(preview_block))
        .routes(routes!(lift_block))
        .routes(routes!(list_users))
        .routes(routes!(change_user))
        .routes(routes!(transfer_links))
}

/// Report a link
///
/// Needs no key. Reports are limited for each address, and those about one link fold into one entry.
#[utoipa::path(post, path = "/api/v1/reports", tag = "reports", security(()), request_body = ReportInput,
    responses((status = 202, description = "An admin will look at it")))]
async fn report_link(
    State(app): State<App>,
    Extension(Address(address)): Extension<Address>,
    Json(input): Json<ReportInput>,
) -> Answer<StatusCode> {
    reports::submit(&app.moderation, network(address), input).await?;
    Ok(StatusCode::ACCEPTED)
}

/// List the open reports
#[utoipa::path(get, path = "/api/v1/admin/reports", tag = "admin", params(Search),
    responses((status = 200, description = "Newest first", body = Listing<Report>)))]
async fn list_reports(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Query(search): Query<Search>,
) -> Answer<Json<Listing<Report>>> {
    Ok(Json(reports::list(&app.moderation, &scope, false, &search).await?))
}

/// Dismiss a report
#[utoipa::path(delete, path = "/api/v1/admin/reports/{id}", tag = "admin", params(("id" = i64, Path)),
    responses((status = 204, description = "Closed; the link is left alone")))]
async fn dismiss_report(State(app): State<App>, Keyed(scope): Keyed, Path(id): Path<ReportId>) -> Answer<StatusCode> {
    reports::dismiss(&app.moderation, &scope, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List blocks
///
/// Without `q`, those that were made singly. With it, host lists are searched too.
#[utoipa::path(get, path = "/api/v1/admin/blocks", tag = "admin", params(Search),
    responses((status = 200, description = "Newest first", body = Listing<Block>)))]
async fn list_blocks(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Query(search): Query<Search>,
) -> Answer<Json<Listing<Block>>> {
    Ok(Json(blocks::list(&app.moderation, &scope, &search).await?))
}

/// Block a link, a URL or a host
#[utoipa::path(post, path = "/api/v1/admin/blocks", tag = "admin", request_body = BlockInput,
    responses((status = 201, description = "In force; reports about the links that it stops are closed", body = Block)))]
async fn add_block(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Json(input): Json<BlockInput>,
) -> Answer<(StatusCode, Json<Block>)> {
    Ok((StatusCode::CREATED, Json(blocks::add(&app.moderation, &scope, input).await?)))
}

/// Count the links that a block would stop
#[utoipa::path(post, path = "/api/v1/admin/block-previews", tag = "admin", request_body = BlockInput,
    responses((status = 200, description = "Nothing was changed", body = Impact)))]
async fn preview_block(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Json(input): Json<BlockInput>,
) -> Answer<Json<Impact>> {
    Ok(Json(blocks::impact(&app.moderation, &scope, input).await?))
}

/// Lift a block
#[utoipa::path(delete, path = "/api/v1/admin/blocks/{id}", tag = "admin", params(("id" = i64, Path)),
    responses((status = 204, description = "Lifted")))]
async fn lift_block(State(app): State<App>, Keyed(scope): Keyed, Path(id): Path<BlockId>) -> Answer<StatusCode> {
    blocks::lift(&app.moderation, &scope, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List users
///
/// `q` is part of an email, or a short URL, which finds its owner.
#[utoipa::path(get, path = "/api/v1/admin/users", tag = "admin", params(Search),
    responses((status = 200, description = "Newest first", body = Listing<User>)))]
async fn list_users(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Query(search): Query<Search>,
) -> Answer<Json<Listing<User>>> {
    Ok(Json(users::list(&app.moderation, &scope, &search).await?))
}

/// Ban, deactivate or restore a user, grant admin, or set their limits
#[utoipa::path(patch, path = "/api/v1/admin/users/{id}", tag = "admin", params(("id" = i64, Path)),
    request_body = UserChange, responses((status = 200, description = "The user as changed", body = User)))]
async fn change_user(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<UserId>,
    Json(change): Json<UserChange>,
) -> Answer<Json<User>> {
    Ok(Json(users::change(&app.moderation, &scope, id, change).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TransferInput {
    /// The new owner's email.
    to: String,
    /// Only this link; all of the user's when left out.
    #[schema(value_type = Option<i64>)]
    link_id: Option<LinkId>,
}

#[derive(Serialize, ToSchema)]
struct Transferred {
    links: usize,
}

/// Give a user's links, with their statistics, to another user
#[utoipa::path(post, path = "/api/v1/admin/users/{id}/transfers", tag = "admin", params(("id" = i64, Path)),
    request_body = TransferInput, responses((status = 200, description = "How many moved", body = Transferred)))]
async fn transfer_links(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<UserId>,
    Json(input): Json<TransferInput>,
) -> Answer<Json<Transferred>> {
    let links = ownership::transfer(&app.moderation, &scope, id, input.link_id, &input.to).await?;
    Ok(Json(Transferred { links }))
}
