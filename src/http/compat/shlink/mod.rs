//! Shlink's REST API. Its three versions are answered alike, as Shlink 4 does.

mod qr;
mod refusal;
mod short_urls;
mod tags;
mod visits;

use axum::Router;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use chrono::{DateTime, Utc};
use duan_core::links::{self, catalogue};
use duan_core::scope::Scope;
use duan_model::text::{common, imports as text};
use duan_model::{DomainId, Error, ErrorCode, Text};
use serde_json::{Value, json};

use self::refusal::Refusal;
use super::{Params, invalid};
use crate::App;
use crate::http::api;
use crate::http::problem::Json;

pub use qr::qr_code;

/// The release of Shlink whose protocol this is. Clients compare it to decide what they may ask.
const PROTOCOL: &str = "4.0.0";

type ShlinkResult<T = Json<Value>> = Result<T, Refusal>;

pub fn routes(app: &App) -> Router<App> {
    let missing = |name: &'static str, why: fn() -> Text| {
        any(move |_: ShlinkKey| async move { Refusal::new(StatusCode::NOT_IMPLEMENTED, name, why()) })
    };
    let version = Router::new()
        .route("/short-urls", get(short_urls::list).post(short_urls::create))
        .route("/short-urls/shorten", get(short_urls::shorten))
        .route("/short-urls/{code}", get(short_urls::read).patch(short_urls::edit).delete(short_urls::delete))
        .route("/tags", get(tags::list).put(tags::rename).delete(tags::delete))
        .route("/tags/stats", get(tags::stats))
        .route("/domains", get(domains))
        .route("/visits", get(visits::overview))
        .route("/visits/non-orphan", get(visits::all))
        .route("/visits/orphan", get(visits::orphans))
        .route("/short-urls/{code}/visits", get(visits::of_link).delete(visits::reset))
        .route("/tags/{tag}/visits", get(visits::of_tag))
        .route("/domains/{host}/visits", get(visits::of_domain))
        .route("/mercure-info", missing("mercure-not-configured", text::not_translated))
        .route("/domains/redirects", missing("not-implemented", text::not_translated))
        .route("/short-urls/{code}/redirect-rules", missing("not-implemented", text::not_translated))
        .method_not_allowed_fallback(async || {
            Refusal::from(ErrorCode::MethodNotAllowed.because(common::method_not_allowed()))
        })
        .layer(from_fn_with_state(app.clone(), unless_away))
        .route("/health", get(health));
    let root = Router::new().route("/rest/health", get(health));
    let root = root.route("/rest/{*unknown}", any(async || Refusal::from(Error::not_found())));
    ["/rest/v1", "/rest/v2", "/rest/v3"].iter().fold(root, |router, path| router.nest(path, version.clone()))
}

/// Shlink's clients send a code's slashes as they are, and the router takes only one segment for a code.
pub fn escape_code(uri: &mut Uri) {
    let below = uri.path().strip_prefix("/rest/").and_then(|rest| rest.split_once("/short-urls/"));
    let Some((version, rest)) = below else { return };
    let ending = ["/visits", "/redirect-rules"].into_iter().find(|ending| rest.ends_with(ending)).unwrap_or_default();
    let code = rest[..rest.len() - ending.len()].replace('/', "%2F");
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    if let Ok(escaped) = format!("/rest/{version}/short-urls/{code}{ending}{query}").parse() {
        *uri = escaped;
    }
}

async fn unless_away(State(app): State<App>, request: Request, next: Next) -> ShlinkResult<impl IntoResponse> {
    Ok(([(CACHE_CONTROL, "no-store")], app.db.guard(async { Ok(next.run(request).await) }).await?))
}

/// The account whose key came in a header.
struct ShlinkKey(Scope);

impl FromRequestParts<App> for ShlinkKey {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ShlinkResult<Self> {
        authenticate(app, api::key(&parts.headers), &parts.headers).await.map(Self)
    }
}

async fn authenticate(app: &App, key: Option<&str>, headers: &HeaderMap) -> ShlinkResult<Scope> {
    let missing = || Refusal::new(StatusCode::UNAUTHORIZED, "missing-authentication", common::key_needed());
    Ok(api::authenticate(app, key.ok_or_else(missing)?, headers).await?)
}

async fn health(State(app): State<App>) -> Response {
    let (status, word) =
        if app.db.is_reachable() { (StatusCode::OK, "pass") } else { (StatusCode::SERVICE_UNAVAILABLE, "fail") };
    let about = app.config.base_url().to_string();
    let links = json!({"about": about, "project": about});
    let body = json!({"status": word, "version": PROTOCOL, "duan": env!("CARGO_PKG_VERSION"), "links": links});
    (status, [(CONTENT_TYPE, "application/json")], body.to_string()).into_response()
}

async fn domains(State(app): State<App>, ShlinkKey(scope): ShlinkKey) -> ShlinkResult {
    let redirects = |id| {
        let (root, not_found) = (app.edge.root_url(id), app.edge.not_found_url(id));
        json!({"baseUrlRedirect": root, "regular404Redirect": not_found, "invalidShortUrlRedirect": not_found})
    };
    let entry =
        |host: &str, id| json!({"domain": host, "isDefault": id == DomainId::DEFAULT, "redirects": redirects(id)});
    let mut data = vec![entry(app.config.base_url().authority(), DomainId::DEFAULT)];
    for added in app.edge.domains.open_to(scope.workspace()).iter().filter(|domain| domain.id != DomainId::DEFAULT) {
        data.push(entry(&added.host, added.id));
    }
    Ok(Json(json!({"domains": {"data": data, "defaultRedirects": redirects(DomainId::DEFAULT)}})))
}

fn summary(clicks: i64, bots: i64) -> Value {
    json!({"total": clicks + bots, "nonBots": clicks, "bots": bots})
}

type Moment = Option<DateTime<Utc>>;

/// `startDate` and `endDate`. Both are included.
fn dates(params: &Params, scope: &Scope) -> Result<(Moment, Moment), Error> {
    let time = |name, parse: fn(&str, chrono_tz::Tz) -> Result<DateTime<Utc>, Error>| {
        params.get(name).map(|typed| parse(typed, scope.time_zone).map_err(|error| error.at(name))).transpose()
    };
    Ok((time("startDate", links::parse_start)?, time("endDate", links::parse_expiry)?))
}

/// The field of `orderBy`, and whether it ascends.
fn order(params: &Params) -> Result<Option<(&str, bool)>, Error> {
    let Some(order) = params.get("orderBy") else { return Ok(None) };
    match order.split_once('-').unwrap_or((order, "ASC")) {
        (field, direction @ ("ASC" | "DESC")) => Ok(Some((field, direction == "ASC"))),
        _ => Err(invalid("orderBy")),
    }
}

struct Paging {
    page: i64,
    size: i64,
}

impl Paging {
    /// `itemsPerPage=-1` asks for everything, and gets the largest page.
    fn of(params: &Params, default_size: i32) -> Result<Self, Error> {
        let size = match params.number("itemsPerPage")?.unwrap_or(default_size) {
            -1 => catalogue::MAX_PAGE,
            size @ 1.. => catalogue::MAX_PAGE.min(size.into()),
            _ => return Err(invalid("itemsPerPage")),
        };
        match params.number("page")?.unwrap_or(1) {
            page @ 1.. => Ok(Self { page: page.into(), size }),
            _ => Err(invalid("page")),
        }
    }

    fn offset(&self) -> i64 {
        (self.page - 1) * self.size
    }

    /// The `pagination` of a page with `count` items.
    fn described(&self, count: usize, total: i64) -> Value {
        json!({
            "currentPage": self.page, "pagesCount": ((total + self.size - 1) / self.size).max(1),
            "itemsPerPage": self.size, "itemsInCurrentPage": count, "totalItems": total,
        })
    }
}
