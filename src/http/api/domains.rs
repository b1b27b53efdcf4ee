//! REST routes: the domains that a workspace may use, and the admin's changes to them.

use axum::extract::State;
use axum::http::StatusCode;
use duan_core::links;
use duan_model::DomainId;
use duan_model::domain::{Domain, DomainInput};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Items, Keyed};
use crate::App;
use crate::http::problem::{Answer, Json, Path};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_domains))
        .routes(routes!(list_all_domains, add_domain))
        .routes(routes!(change_domain, remove_domain))
}

/// List the domains that a workspace may use
#[utoipa::path(get, path = "/api/v1/domains", tag = "links",
    responses((status = 200, description = "The default one first", body = Items<Domain>)))]
async fn list_domains(State(app): State<App>, Keyed(scope): Keyed) -> Json<Items<Domain>> {
    Json(Items { items: links::domains(&app.edge.domains, &scope) })
}

/// List all domains
#[utoipa::path(get, path = "/api/v1/admin/domains", tag = "admin",
    responses((status = 200, description = "The default one first", body = Items<Domain>)))]
async fn list_all_domains(State(app): State<App>, Keyed(scope): Keyed) -> Answer<Json<Items<Domain>>> {
    Ok(Json(Items { items: links::all_domains(&app.edge.domains, &scope)? }))
}

/// Add a domain
#[utoipa::path(post, path = "/api/v1/admin/domains", tag = "admin", request_body = DomainInput,
    responses((status = 201, description = "The domain", body = Domain)))]
async fn add_domain(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Json(input): Json<DomainInput>,
) -> Answer<(StatusCode, Json<Domain>)> {
    Ok((StatusCode::CREATED, Json(links::add_domain(&app.links, &scope, input).await?)))
}

/// Change where a domain leads, or who may use it
#[utoipa::path(patch, path = "/api/v1/admin/domains/{id}", tag = "admin", params(("id" = i32, Path)),
    request_body = DomainInput, responses((status = 200, description = "As it is now", body = Domain)))]
async fn change_domain(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<DomainId>,
    Json(input): Json<DomainInput>,
) -> Answer<Json<Domain>> {
    Ok(Json(links::update_domain(&app.links, &scope, id, input).await?))
}

/// Remove a domain on which no link answers
#[utoipa::path(delete, path = "/api/v1/admin/domains/{id}", tag = "admin", params(("id" = i32, Path)),
    responses((status = 204, description = "Removed")))]
async fn remove_domain(State(app): State<App>, Keyed(scope): Keyed, Path(id): Path<DomainId>) -> Answer<StatusCode> {
    links::remove_domain(&app.links, &scope, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
