//! REST routes for statistics.

use axum::extract::{FromRequestParts, RawQuery, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use duan_core::documents::LongList;
use duan_core::stats::visit_list::VisitList;
use duan_core::stats::{self, Effort, Topic};
use duan_model::LinkId;
use duan_model::import::ExportFormat;
use duan_model::stats::{Stats, StatsFilter, StatsQuery, TopLink, TopQuery, VisitPage, VisitQuery};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Keyed;
use crate::App;
use crate::http::problem::{Answer, Json, Path, Problem, Query};
use crate::http::{files, sheets};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(link_stats, reset_stats))
        .routes(routes!(all_stats))
        .routes(routes!(top_links))
        .routes(routes!(list_visits))
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Only {
    Clicks,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OnlyQuery {
    /// Leaves out visitors and the breakdowns by link, tag and UTM value. That is quick at any size, unless
    /// a filter needs visits.
    #[param(inline)]
    only: Option<Only>,
}

/// All that a request for statistics says.
struct Question(StatsQuery, StatsFilter, Effort);

impl FromRequestParts<App> for Question {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Answer<Self> {
        let Query(query) = Query::from_request_parts(parts, app).await?;
        let Query(OnlyQuery { only }) = Query::from_request_parts(parts, app).await?;
        let filter = StatsFilter::read(parts.uri.query().unwrap_or_default())?;
        Ok(Self(query, filter, only.map_or(Effort::Whole, |Only::Clicks| Effort::Sums)))
    }
}

/// A link's clicks and visitors over a range of days
#[utoipa::path(
    get, path = "/api/v1/links/{id}/stats", tag = "statistics",
    params(("id" = i64, Path), StatsQuery, StatsFilter, OnlyQuery),
    responses((status = 200, description = "The statistics", body = Stats)),
)]
async fn link_stats(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<LinkId>,
    Question(query, filter, effort): Question,
) -> Answer<Json<Stats>> {
    let topic = Topic::find(&app.links, &scope, Some(id)).await?;
    Ok(Json(stats::answer(&app.links, &topic, &query, &filter, effort).await?))
}

/// Start a link's figures again
#[utoipa::path(
    delete, path = "/api/v1/links/{id}/stats", tag = "statistics", params(("id" = i64, Path)),
    responses((status = 204, description = "Its clicks and visits are gone; a click limit is not refilled")),
)]
async fn reset_stats(State(app): State<App>, Keyed(scope): Keyed, Path(id): Path<LinkId>) -> Answer<StatusCode> {
    stats::reset(&app.links, &scope, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The clicks and visitors of all your links, or of those that the filters choose
#[utoipa::path(
    get, path = "/api/v1/stats", tag = "statistics",
    params(StatsQuery, StatsFilter, OnlyQuery),
    responses((status = 200, description = "The statistics", body = Stats)),
)]
async fn all_stats(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Question(query, filter, effort): Question,
) -> Answer<Json<Stats>> {
    Ok(Json(stats::answer(&app.links, &Topic::workspace(&scope), &query, &filter, effort).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FormatQuery {
    /// By default `json`. As `csv` the answer has all the visits, whatever the `limit`.
    #[param(inline)]
    format: Option<ExportFormat>,
}

/// List single visits
#[utoipa::path(
    get, path = "/api/v1/visits", tag = "statistics",
    params(VisitQuery, StatsFilter, FormatQuery),
    responses((
        status = 200, description = "Newest first", content((VisitPage = "application/json"), (String = "text/csv")),
    )),
)]
async fn list_visits(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Query(query): Query<VisitQuery>,
    Query(FormatQuery { format }): Query<FormatQuery>,
    RawQuery(raw): RawQuery,
) -> Answer<Response> {
    let filter = StatsFilter::read(&raw.unwrap_or_default())?;
    let list = VisitList::queried(&app.links, &scope, &filter, &query).await?;
    Ok(match format {
        Some(ExportFormat::Csv) => sheets::download(list.sheet()),
        Some(ExportFormat::Json) | None => Json(list.page().await?).into_response(),
    })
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
