//! REST routes that make links. Each answer says what is left of the allowance.

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use duan_core::links::{self, FirstAnswer, Remaining, RetryKey};
use duan_core::scope::Scope;
use duan_model::Result;
use duan_model::link::{Link, LinkInput, Shortened};
use duan_model::post::Post;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Items, Keyed};
use crate::App;
use crate::http::problem::{self, Answer, Json, Problem, ProblemDocument};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(create_link))
        .routes(routes!(create_batch))
        .routes(routes!(shorten_text))
        .routes(routes!(create_short))
}

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
struct RetryHeader {
    /// For 24 hours, the same key and body give the first answer again, with `Idempotent-Replayed: true`.
    #[param(rename = "Idempotency-Key", nullable = false)]
    key: Option<String>,
}

/// A request's body, and its key if it has one.
async fn retriable<T: DeserializeOwned>(route: &'static str, request: Request) -> Result<(T, Option<RetryKey>)> {
    let sent = request.headers().get("idempotency-key");
    // Through the struct, which would otherwise be dead code that only the OpenAPI document names.
    let RetryHeader { key } = RetryHeader { key: sent.map(|key| String::from_utf8_lossy(key.as_bytes()).into_owned()) };
    let body = problem::body(request, &()).await?;
    let input = problem::object(&body)?;
    Ok((input, key.map(|key| RetryKey::new(route, &key, problem::object(&body)?)).transpose()?))
}

/// Make a link
#[utoipa::path(post, path = "/api/v1/links", tag = "links", params(RetryHeader), request_body = LinkInput, responses(
    (status = 201, description = "A new link", body = Link),
    (status = 200, description = "An existing link was reused", body = Link),
))]
async fn create_link(State(app): State<App>, Keyed(scope): Keyed, request: Request) -> Response {
    let answer = async {
        let FirstAnswer { answer, is_replay } = match retriable("links", request).await? {
            (input, Some(key)) => links::create_once(&app.links, &scope, input, &key).await?,
            (input, None) => FirstAnswer { answer: links::create(&app.links, &scope, input).await, is_replay: false },
        };
        Ok((replayed(is_replay), answer.map(|made| (status(&made), Json(made.link))).map_err(Problem)))
    };
    with_allowance(&app, &scope, answer.await)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BatchInput {
    #[schema(value_type = Vec<LinkInput>, min_items = 1, max_items = 1000)]
    links: Vec<Box<RawValue>>,
}

#[derive(Serialize, ToSchema)]
struct BatchItem {
    /// What the link would have got alone.
    status: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Link>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<ProblemDocument>,
}

/// Make many links
///
/// A bad item fails alone. Batches draw on the daily allowance of imports.
#[utoipa::path(post, path = "/api/v1/links/batch", tag = "links", params(RetryHeader), request_body = BatchInput,
    responses((status = 200, description = "An item for each link, in order", body = Items<BatchItem>)))]
async fn create_batch(State(app): State<App>, Keyed(scope): Keyed, request: Request) -> Response {
    let item = |outcome: Result<Shortened>| match outcome {
        Ok(made) => BatchItem { status: status(&made).as_u16(), link: Some(made.link), error: None },
        Err(error) => BatchItem { status: error.code.status(), link: None, error: Some((&error).into()) },
    };
    let answer = async {
        let (batch, key): (BatchInput, _) = retriable("links/batch", request).await?;
        let inputs = batch.links.iter().map(|link| problem::object(link.get().as_bytes()));
        let FirstAnswer { answer, is_replay } = links::create_batch(&app.links, &scope, inputs, key.as_ref()).await?;
        Answer::Ok((replayed(is_replay), Json(Items { items: answer.into_iter().map(item).collect() })))
    };
    let answer = answer.await;
    // The links are made, whatever becomes of this.
    let left = links::left_today(&app.db, &scope).await.ok().flatten();
    (left.map(|left| rate_headers("daily", &left)), answer).into_response()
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
async fn shorten_text(State(app): State<App>, Keyed(scope): Keyed, Json(input): Json<TextInput>) -> Response {
    with_allowance(&app, &scope, links::shorten_post(&app.links, &scope, &input.text).await.map(Json))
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
async fn create_short(State(app): State<App>, Keyed(scope): Keyed, Json(input): Json<CreateShort>) -> Response {
    let input = LinkInput { url: Some(input.long_url), expires_at: input.expires_date, ..Default::default() };
    with_allowance(&app, &scope, links::create(&app.links, &scope, input).await.map(|made| made.link.code))
}

fn status(made: &Shortened) -> StatusCode {
    if made.created { StatusCode::CREATED } else { StatusCode::OK }
}

fn replayed(is_replay: bool) -> Option<[(&'static str, &'static str); 1]> {
    is_replay.then_some([("idempotent-replayed", "true")])
}

fn with_allowance(app: &App, scope: &Scope, answer: Result<impl IntoResponse>) -> Response {
    let left = links::left_for_new_links(&app.links, scope);
    (left.map(|left| rate_headers("links", &left)), answer.map_err(Problem)).into_response()
}

/// As the IETF's draft has them now, and as its earlier three, which most clients read.
fn rate_headers(policy: &str, Remaining { limit, per, left, whole_in }: &Remaining) -> [(&'static str, String); 5] {
    let reset = whole_in.as_secs_f64().ceil();
    [
        ("ratelimit-policy", format!("\"{policy}\";q={limit};w={}", per.as_secs())),
        ("ratelimit", format!("\"{policy}\";r={left};t={reset}")),
        ("ratelimit-limit", limit.to_string()),
        ("ratelimit-remaining", left.to_string()),
        ("ratelimit-reset", reset.to_string()),
    ]
}
