//! REST routes: workspaces, their members and their invitations.

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use duan_core::workspaces;
use duan_model::moderation::{Listing, Search};
use duan_model::workspace::{Invited, Member, Role, TeamInvitation, TeamSummary, Workspace, WorkspaceInput};
use duan_model::{InvitationId, UserId, WorkspaceId};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Items, Keyed};
use crate::App;
use crate::http::client;
use crate::http::problem::{Answer, Json, Path, Query};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_workspaces, create_workspace))
        .routes(routes!(change_workspace, delete_workspace))
        .routes(routes!(list_members))
        .routes(routes!(change_member, remove_member))
        .routes(routes!(list_invitations, create_invitation))
        .routes(routes!(revoke_invitation))
        .routes(routes!(list_all_workspaces))
}

/// List your workspaces
#[utoipa::path(get, path = "/api/v1/workspaces", tag = "workspaces",
    responses((status = 200, description = "The personal one, then the others by name", body = Items<Workspace>)))]
async fn list_workspaces(Keyed(scope): Keyed) -> Json<Items<Workspace>> {
    Json(Items { items: scope.workspaces().to_vec() })
}

/// Make a workspace
#[utoipa::path(post, path = "/api/v1/workspaces", tag = "workspaces", request_body = WorkspaceInput,
    responses((status = 201, description = "You are its owner", body = Workspace)))]
async fn create_workspace(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Json(input): Json<WorkspaceInput>,
) -> Answer<(StatusCode, Json<Workspace>)> {
    Ok((StatusCode::CREATED, Json(workspaces::create(&app.db, &scope, input).await?)))
}

/// Rename a workspace, or open it to everyone
#[utoipa::path(patch, path = "/api/v1/workspaces/{id}", tag = "workspaces", params(("id" = i64, Path)),
    request_body = WorkspaceInput, responses((status = 200, description = "As it is now", body = Workspace)))]
async fn change_workspace(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<WorkspaceId>,
    Json(input): Json<WorkspaceInput>,
) -> Answer<Json<Workspace>> {
    Ok(Json(workspaces::change(&app.db, &scope, id, input).await?))
}

/// Delete a workspace that has no links
#[utoipa::path(delete, path = "/api/v1/workspaces/{id}", tag = "workspaces", params(("id" = i64, Path)),
    responses((status = 204, description = "Deleted")))]
async fn delete_workspace(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<WorkspaceId>,
) -> Answer<StatusCode> {
    workspaces::delete(&app.db, &scope, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List a workspace's members
#[utoipa::path(get, path = "/api/v1/workspaces/{id}/members", tag = "workspaces", params(("id" = i64, Path)),
    responses((status = 200, description = "The longest-standing first", body = Items<Member>)))]
async fn list_members(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<WorkspaceId>,
) -> Answer<Json<Items<Member>>> {
    Ok(Json(Items { items: workspaces::members(&app.db, &scope, id).await? }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MemberInput {
    role: Role,
}

/// Change a member's role
///
/// Where no owner is left, an admin can make any account the owner.
#[utoipa::path(patch, path = "/api/v1/workspaces/{id}/members/{user_id}", tag = "workspaces",
    params(("id" = i64, Path), ("user_id" = i64, Path)), request_body = MemberInput,
    responses((status = 200, description = "The member as changed", body = Member)))]
async fn change_member(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path((id, user_id)): Path<(WorkspaceId, UserId)>,
    Json(input): Json<MemberInput>,
) -> Answer<Json<Member>> {
    Ok(Json(workspaces::set_role(&app.db, &scope, id, user_id, input.role).await?))
}

/// Remove a member, or leave
#[utoipa::path(delete, path = "/api/v1/workspaces/{id}/members/{user_id}", tag = "workspaces",
    params(("id" = i64, Path), ("user_id" = i64, Path)),
    responses((status = 204, description = "Removed; the links that they made stay")))]
async fn remove_member(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path((id, user_id)): Path<(WorkspaceId, UserId)>,
) -> Answer<StatusCode> {
    workspaces::remove_member(&app.db, &scope, id, user_id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List the invitations that can still be accepted
#[utoipa::path(get, path = "/api/v1/workspaces/{id}/invitations", tag = "workspaces", params(("id" = i64, Path)),
    responses((status = 200, description = "Newest first, without their links", body = Items<TeamInvitation>)))]
async fn list_invitations(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<WorkspaceId>,
) -> Answer<Json<Items<TeamInvitation>>> {
    Ok(Json(Items { items: workspaces::invitations(&app.db, &scope, id).await? }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct InvitationInput {
    role: Role,
    /// Only the account with this email can accept it.
    email: Option<String>,
}

/// Invite someone
///
/// The link is accepted on its page, once, within 7 days, while you are an owner. It cannot be read again.
#[utoipa::path(post, path = "/api/v1/workspaces/{id}/invitations", tag = "workspaces", params(("id" = i64, Path)),
    request_body = InvitationInput, responses((status = 201, description = "The link to pass on", body = Invited)))]
async fn create_invitation(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<WorkspaceId>,
    headers: HeaderMap,
    Json(input): Json<InvitationInput>,
) -> Answer<(StatusCode, Json<Invited>)> {
    let (email, lang) = (input.email.unwrap_or_default(), client::language(&headers));
    Ok((StatusCode::CREATED, Json(workspaces::invite(&app.accounts, &scope, id, input.role, &email, lang).await?)))
}

/// Revoke an invitation
#[utoipa::path(delete, path = "/api/v1/workspaces/{id}/invitations/{invitation_id}", tag = "workspaces",
    params(("id" = i64, Path), ("invitation_id" = i64, Path)), responses((status = 204, description = "Revoked")))]
async fn revoke_invitation(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path((id, invitation)): Path<(WorkspaceId, InvitationId)>,
) -> Answer<StatusCode> {
    workspaces::revoke_invitation(&app.db, &scope, id, invitation).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List every team's workspace
///
/// `q` is part of a name, or of a member's email.
#[utoipa::path(get, path = "/api/v1/admin/workspaces", tag = "admin", params(Search),
    responses((status = 200, description = "Newest first", body = Listing<TeamSummary>)))]
async fn list_all_workspaces(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Query(search): Query<Search>,
) -> Answer<Json<Listing<TeamSummary>>> {
    Ok(Json(workspaces::search_teams(&app.db, &scope, &search).await?))
}
