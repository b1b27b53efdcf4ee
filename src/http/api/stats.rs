//! REST routes for statistics.

use axum::extract::State;
use axum::response::Response;
use duan_core::documents::LongList;
use duan_core::stats;
use duan_model::LinkId;
use duan_model::stats::{Stats, StatsQuery, TopLink, TopQuery};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Keyed;
use crate::App;
use crate::http::files;
use crate::http::problem::{Answer, Json, Path, Query};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(link_stats)).routes(routes!(all_stats)).routes(routes!(top_links))
}

/// A link's clicks over a range of days
#[utoipa::path(
    get, path = "/api/v1/links/{id}/stats", tag = "statistics",
    params(("id" = i64, Path), StatsQuery),
    responses((status = 200, description = "The statistics", body = Stats)),
)]
async fn link_stats(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<LinkId>,
    Query(query): Query<StatsQuery>,
) -> Answer<Json<Stats>> {
    Ok(Json(stats::for_link(&app.links, &scope, id, &query).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TagQuery {
    /// Only the links that have this tag.
    tag: Option<String>,
}

/// The clicks of all your links, or of one tag's
#[utoipa::path(
    get, path = "/api/v1/stats", tag = "statistics",
    params(StatsQuery, TagQuery),
    responses((status = 200, description = "The statistics", body = Stats)),
)]
async fn all_stats(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Query(query): Query<StatsQuery>,
    Query(TagQuery { tag }): Query<TagQuery>,
) -> Answer<Json<Stats>> {
    Ok(Json(stats::for_workspace(&app.links, &scope, tag.as_deref(), &query).await?))
}

#[derive(Serialize, ToSchema)]
struct TopLinks {
    items: Vec<TopLink>,
}

/// The most visited links
#[utoipa::path(
    get, path = "/api/v1/stats/top", tag = "statistics",
    params(TopQuery),
    responses((status = 200, description = "Links that had clicks in the period, best first", body = TopLinks)),
)]
async fn top_links(State(app): State<App>, Keyed(scope): Keyed, Query(query): Query<TopQuery>) -> Answer<Response> {
    let top = stats::top(&app.links, &scope, query).await?;
    let list = LongList { opening: r#"{"items":["#.into(), separator: ",", closing: "]}".into() };
    Ok(files::json_stream(list.stream(top, |item| json!(item).to_string())))
}
