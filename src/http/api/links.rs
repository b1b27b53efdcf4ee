//! REST routes: links, their history and QR codes, and posts.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use duan_core::links;
use duan_model::LinkId;
use duan_model::link::{Link, LinkInput, Revisions};
use duan_model::link_list::{LinkPage, LinkQuery};
use duan_model::post::Post;
use duan_model::qr::QrQuery;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Keyed;
use crate::App;
use crate::http::problem::{Answer, Json, Path, Query};
use crate::http::qr;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(create_link, list_links))
        .routes(routes!(get_link, update_link, delete_link))
        .routes(routes!(link_history))
        .routes(routes!(link_qr))
        .routes(routes!(shorten_text))
        .routes(routes!(create_short))
}

/// Make a link
#[utoipa::path(post, path = "/api/v1/links", tag = "links", request_body = LinkInput, responses(
    (status = 201, description = "A new link", body = Link),
    (status = 200, description = "An existing link was reused", body = Link),
))]
async fn create_link(State(app): State<App>, Keyed(scope): Keyed, Json(input): Json<LinkInput>) -> Answer<Response> {
    let made = links::create(&app.links, &scope, input).await?;
    let status = if made.created { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Json(made.link)).into_response())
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

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TextInput {
    #[schema(max_length = 20_000)]
    text: String,
}

/// Shorten every URL in a text
#[utoipa::path(post, path = "/api/v1/text", tag = "links", request_body = TextInput,
    responses((status = 200, description = "The text with short links", body = Post)))]
async fn shorten_text(State(app): State<App>, Keyed(scope): Keyed, Json(input): Json<TextInput>) -> Answer<Json<Post>> {
    Ok(Json(links::shorten_post(&app.links, &scope, &input.text).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct CreateShort {
    long_url: Option<String>,
    /// Like a link's `expires_at`.
    #[serde(default, deserialize_with = "duan_model::link::given")]
    expires_date: Option<Option<String>>,
}

/// Make a link and get only its code
#[utoipa::path(post, path = "/create-short", tag = "links", request_body = CreateShort,
    responses((status = 200, description = "The code", body = String, content_type = "text/plain")))]
async fn create_short(State(app): State<App>, Keyed(scope): Keyed, Json(input): Json<CreateShort>) -> Answer<String> {
    let input = LinkInput { url: Some(input.long_url), expires_at: input.expires_date, ..Default::default() };
    Ok(links::create(&app.links, &scope, input).await?.link.code)
}
