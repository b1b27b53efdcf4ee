//! REST route: find and replace in destinations.

use axum::extract::State;
use duan_core::links;
use duan_model::health::Health;
use duan_model::link::Status;
use duan_model::link_list::LinkQuery;
use duan_model::mass_edit::{MassOutcome, ReplacedUrl, Replacement};
use duan_model::text::replacing as text;
use duan_model::{Error, LinkId, Result};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Keyed;
use crate::App;
use crate::http::problem::{Answer, Json, Query};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(replace_in_links))
}

#[derive(Serialize, ToSchema)]
struct Replaced {
    /// How many links have the text in an address.
    matched: i64,
    /// How many were changed, or in a dry run would be.
    changed: i64,
    /// How many stay as they are, because a check fails.
    refused: i64,
    /// Up to 20 refused links, and in a dry run up to 20 others.
    examples: Vec<ReplacedExample>,
}

#[derive(Serialize, ToSchema)]
struct ReplacedExample {
    #[schema(value_type = i64)]
    id: LinkId,
    short_url: String,
    /// The start of its first address that has the text.
    old: String,
    new: String,
    /// Why it was refused; null if it was not.
    detail: Option<String>,
}

/// A replacement, and the filters of the list of links that say where.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ReplaceInput {
    /// Plain text, in the same letter case.
    find: String,
    replace: String,
    /// Say what would happen, and change nothing.
    dry_run: Option<bool>,
    q: Option<String>,
    tag: Option<String>,
    domain: Option<String>,
    created_by: Option<String>,
    external_id: Option<String>,
    clicked_since: Option<String>,
    status: Option<Status>,
    health: Option<Health>,
}

/// A misspelt parameter is refused, or it would widen the change or make a dry run a real one.
///
/// The fields are those of `ReplaceInput` again: serde cannot refuse unknown ones in a flattened struct.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReplaceQuery {
    dry_run: Option<bool>,
    q: Option<String>,
    tag: Option<String>,
    domain: Option<String>,
    created_by: Option<String>,
    external_id: Option<String>,
    clicked_since: Option<String>,
    status: Option<Status>,
    health: Option<Health>,
}

/// Find and replace in the addresses of many links
///
/// The filters and `dry_run` may also stand in the query. The work is a job: it goes on if the caller hangs up.
#[utoipa::path(post, path = "/api/v1/links/replace", tag = "links", request_body = ReplaceInput,
    responses((status = 200, description = "What was done, or would be", body = Replaced)))]
async fn replace_in_links(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Query(beside): Query<ReplaceQuery>,
    Json(input): Json<ReplaceInput>,
) -> Answer<Json<Replaced>> {
    let is_dry = either("dry_run", input.dry_run, beside.dry_run)? == Some(true);
    let query = LinkQuery {
        q: either("q", input.q, beside.q)?,
        tag: either("tag", input.tag, beside.tag)?,
        domain: either("domain", input.domain, beside.domain)?,
        created_by: either("created_by", input.created_by, beside.created_by)?,
        external_id: either("external_id", input.external_id, beside.external_id)?,
        clicked_since: either("clicked_since", input.clicked_since, beside.clicked_since)?,
        status: either("status", input.status, beside.status)?,
        health: either("health", input.health, beside.health)?,
        ..LinkQuery::default()
    };
    let replacement = Replacement { find: input.find, replace: input.replace };
    let MassOutcome { matched, changed, refused, examples, .. } = if is_dry {
        links::rehearse_replacement(&app.links, &scope, replacement, &query).await?
    } else {
        links::replace(&app.links, &scope, replacement, &query).await?
    };
    let example = |ReplacedUrl { id, short_url, old, new, refusal }| ReplacedExample {
        id,
        short_url,
        old,
        new,
        detail: refusal.map(|why| why.to_string()),
    };
    Ok(Json(Replaced { matched, changed, refused, examples: examples.into_iter().map(example).collect() }))
}

/// What the body or the query says of a field. They must not differ.
fn either<T: PartialEq>(field: &str, in_body: Option<T>, in_query: Option<T>) -> Result<Option<T>> {
    match (in_body, in_query) {
        (Some(one), Some(other)) if one != other => Err(Error::invalid(field, text::given_twice(field))),
        (in_body, in_query) => Ok(in_body.or(in_query)),
    }
}
