//! The YOURLS API: one address, with the action, the key and the format as parameters.

use axum::Router;
use axum::body::Body;
use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use duan_core::documents::LongList;
use duan_core::imports::split_short_link;
use duan_core::links;
use duan_core::links::catalogue::{self, Order, Selected, Selection};
use duan_core::scope::Scope;
use duan_model::link::{Link, LinkInput};
use duan_model::text::{imports as text, links as link_text};
use duan_model::{DomainId, Error, ErrorCode, Result};
use futures::stream::{BoxStream, StreamExt, TryStreamExt};
use serde_json::{Value, json};

use super::{Params, invalid};
use crate::App;
use crate::http::api;
use crate::http::form::{check_count, check_fields};
use crate::http::problem;
use crate::http::trace::as_shown;

/// The release of YOURLS whose protocol this is. Clients compare it to decide what they may ask.
const PROTOCOL: &str = "1.9.2";
const XML_OPENING: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root>";

pub fn routes() -> Router<App> {
    Router::new().route("/yourls-api.php", get(answer).post(answer))
}

struct Reply {
    fields: Value,
    /// All that `format=simple` gives.
    simple: String,
    /// One more field, `links`, which can be too long to hold.
    links: Option<BoxStream<'static, Result<Vec<Value>>>>,
}

#[derive(Clone, Copy)]
enum Syntax {
    Json,
    Xml,
}

impl Syntax {
    fn field(self, name: &str, value: &Value) -> String {
        match self {
            Self::Json => format!("{}:{value}", json!(name)),
            Self::Xml => xml(name, value),
        }
    }

    /// The reply's fields, between `opening` and `closing`.
    fn document(self, opening: &str, reply: Reply, closing: &str) -> Body {
        let (separator, before_links, after_links) = match self {
            Self::Json => (",", r#""links":{"#, "}"),
            Self::Xml => ("", "<links>", "</links>"),
        };
        let fields = reply.fields.as_object().into_iter().flatten();
        let fields = fields.map(|(name, value)| self.field(name, value)).collect::<Vec<_>>().join(separator);
        let Some(links) = reply.links else { return format!("{opening}{fields}{closing}").into() };
        let opening = format!("{opening}{fields}{separator}{before_links}");
        let closing = format!("{after_links}{closing}");
        let mut place = 0;
        Body::from_stream(LongList { opening, separator, closing }.stream(links, move |link| {
            place += 1;
            self.field(&format!("link_{place}"), &link)
        }))
    }
}

async fn answer(State(app): State<App>, request: Request) -> Response {
    let mut params = Params::of(request.uri());
    let headers = request.headers().clone();
    let outcome = match form(request).await {
        Ok(form) => {
            params.extend(form);
            app.db.guard(act(&app, &params, &headers)).await
        }
        Err(error) => Err(error),
    };
    let retry_after = outcome.as_ref().err().and_then(|error| error.retry_after);
    let (status, mut reply) = match outcome {
        Ok(reply) => (StatusCode::OK, reply),
        Err(error) => refusal(&as_shown(error), &params),
    };
    reply.fields["statusCode"] = status.as_u16().into();
    let is_name = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || "_$.".contains(c));
    let callback = params.get("callback").or(params.get("jsonp")).filter(is_name);
    let (content_type, body) = match (params.get("format"), callback) {
        (Some("jsonp"), Some(callback)) => {
            ("text/javascript; charset=utf-8", Syntax::Json.document(&format!("{callback}({{"), reply, "})"))
        }
        (Some("json" | "jsonp"), _) => ("application/json", Syntax::Json.document("{", reply, "}")),
        (Some("simple"), _) => ("text/plain; charset=utf-8", reply.simple.into()),
        _ => ("application/xml", Syntax::Xml.document(XML_OPENING, reply, "</root>")),
    };
    let headers = [(CONTENT_TYPE, content_type), (CACHE_CONTROL, "no-store"), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
    (status, headers, retry_after.map(|seconds| [(RETRY_AFTER, seconds)]), body).into_response()
}

async fn form(request: Request) -> Result<Params> {
    let is_multipart =
        request.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"));
    if !is_multipart {
        let body = problem::body(request, &()).await?;
        check_fields(&body)?;
        return Ok(Params::parse(&body));
    }
    let parts = Multipart::from_request(request, &()).await;
    let mut parts = parts.map_err(|no| problem::unreadable(no.status(), no.body_text()))?;
    let unreadable = |no: MultipartError| problem::unreadable(no.status(), no.body_text());
    let mut pairs = Vec::new();
    while let Some(part) = parts.next_field().await.map_err(unreadable)? {
        pairs.push((part.name().unwrap_or_default().to_owned(), part.text().await.map_err(unreadable)?));
        check_count(pairs.len())?;
    }
    Ok(Params(pairs))
}

async fn act(app: &App, params: &Params, headers: &HeaderMap) -> Result<Reply> {
    let key = params.get("signature").unwrap_or_default().trim();
    let scope = &api::authenticate(app, key, headers).await?;
    let success = |mut fields: Value, simple: &str| {
        fields["message"] = "success".into();
        Reply { fields, simple: simple.into(), links: None }
    };
    Ok(match params.get("action") {
        Some("shorturl") => shorten(app, scope, params).await?,
        Some("expand") => {
            let Link { code, short_url, url, title, .. } = find(app, scope, params).await?;
            let title = title.unwrap_or_default();
            success(json!({"keyword": code, "shorturl": short_url, "longurl": url, "title": title}), &url)
        }
        Some("url-stats") => {
            let link = find(app, scope, params).await?;
            success(json!({"link": described(&link, scope)}), &link.clicks.to_string())
        }
        Some("stats") => {
            let fields = json!({"stats": totals(app, scope).await?});
            Reply { links: listed(app, scope, params).await?, ..success(fields, &text::needs_a_format().to_string()) }
        }
        Some("db-stats") => {
            success(json!({"db-stats": totals(app, scope).await?}), &text::needs_a_format().to_string())
        }
        Some("version") => success(json!({"version": PROTOCOL, "duan": env!("CARGO_PKG_VERSION")}), PROTOCOL),
        _ => return Err(invalid("action")),
    })
}

async fn shorten(app: &App, scope: &Scope, params: &Params) -> Result<Reply> {
    let given = |name| params.get(name).map(|value| Some(value.to_owned()));
    let input = LinkInput {
        url: given("url"),
        alias: given("keyword"),
        title: given("title"),
        // YOURLS keeps one link for each URL.
        reuse: Some(params.get("keyword").is_none()),
        ..LinkInput::default()
    };
    let link = links::create(&app.links, scope, input).await?.link;
    let mut url = described(&link, scope);
    url["keyword"] = link.code.into();
    url["date"] = url["timestamp"].clone();
    let message = format!("{} added to database", link.url);
    let fields = json!({
        "status": "success", "code": "", "message": message, "shorturl": link.short_url,
        "title": url["title"], "url": url,
    });
    Ok(Reply { fields, simple: link.short_url, links: None })
}

/// The link that `shorturl` names, by its code or its whole address.
async fn find(app: &App, scope: &Scope, params: &Params) -> Result<Link> {
    let typed = params.get("shorturl").ok_or_else(Error::not_found)?;
    let (host, code) = split_short_link(typed);
    let name = host.rsplit_once(':').map_or(host, |(name, _port)| name);
    // What starts with no domain of this server may be a code with slashes.
    let (domain_id, code) = app.edge.domains.named(name).map_or((DomainId::DEFAULT, typed.to_owned()), |id| (id, code));
    Ok(catalogue::by_code(&app.links, scope, domain_id, &code).await?.link)
}

/// The links that `stats` asks for, if there are any.
async fn listed(app: &App, scope: &Scope, params: &Params) -> Result<Option<BoxStream<'static, Result<Vec<Value>>>>> {
    let (order, ascending) = match params.get("filter") {
        None | Some("top") => (Order::Clicks, false),
        Some("bottom") => (Order::Clicks, true),
        Some("last") => (Order::Created, false),
        Some("rand" | "random") => (Order::Random, false),
        Some(_) => return Err(invalid("filter")),
    };
    let count = |name| params.number(name).map(|number| i64::from(number.unwrap_or(0).max(0)));
    let selection =
        Selection { order, ascending, offset: count("start")?, limit: count("limit")?, ..Selection::default() };
    let Selected { links, count, .. } = catalogue::select(&app.links, scope, &selection).await?;
    let scope = scope.clone();
    let links = links.map_ok(move |part| part.iter().map(|listed| described(&listed.link, &scope)).collect());
    Ok((count > 0).then(|| links.boxed()))
}

async fn totals(app: &App, scope: &Scope) -> Result<Value> {
    let totals = catalogue::totals(&app.links, scope).await?;
    Ok(json!({"total_links": totals.links.to_string(), "total_clicks": totals.clicks.to_string()}))
}

/// Clients insist on an `ip`, which duan never keeps.
fn described(link: &Link, scope: &Scope) -> Value {
    let timestamp = link.created_at.with_timezone(&scope.time_zone).format("%Y-%m-%d %H:%M:%S").to_string();
    json!({
        "shorturl": link.short_url, "url": link.url, "title": link.title.as_deref().unwrap_or_default(),
        "timestamp": timestamp, "ip": "", "clicks": link.clicks.to_string(),
    })
}

fn refusal(error: &Error, params: &Params) -> (StatusCode, Reply) {
    let (status, code) = match error.code {
        ErrorCode::AliasTaken | ErrorCode::InvalidAlias => (StatusCode::BAD_REQUEST, "keyword"),
        ErrorCode::InvalidUrl if *error.detail == link_text::url_own() => (StatusCode::BAD_REQUEST, "noloop"),
        ErrorCode::InvalidUrl => (StatusCode::BAD_REQUEST, "nourl"),
        ErrorCode::BlockedDestination => (StatusCode::BAD_REQUEST, "blocked"),
        ErrorCode::InvalidRequest => (StatusCode::BAD_REQUEST, "request"),
        ErrorCode::Unauthorized => (StatusCode::FORBIDDEN, "auth"),
        ErrorCode::NotFound => (StatusCode::NOT_FOUND, "not_found"),
        ErrorCode::RateLimited => (StatusCode::TOO_MANY_REQUESTS, "flood"),
        _ => (problem::status(error), "refused"),
    };
    let detail = match error.code {
        ErrorCode::Unauthorized if params.get("timestamp").is_some() => text::no_timed_signature(),
        ErrorCode::Unauthorized => text::signature_needed(),
        _ => (*error.detail).clone(),
    };
    let message = format!("Error: {detail}");
    let fields =
        json!({"status": "fail", "code": format!("error:{code}"), "message": message, "errorCode": status.as_u16()});
    // Scripts take whatever a `shorturl` prints for the short URL. YOURLS gives words only for a wrong signature.
    let is_silent = params.get("action") == Some("shorturl") && error.code != ErrorCode::Unauthorized;
    (status, Reply { fields, simple: if is_silent { String::new() } else { message }, links: None })
}

fn xml(name: &str, value: &Value) -> String {
    let content: String = match value {
        Value::Object(fields) => fields.iter().map(|(name, value)| xml(name, value)).collect(),
        Value::String(text) => {
            let allowed = text.replace(|c| matches!(c, '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}'), " ");
            quick_xml::escape::partial_escape(allowed).into()
        }
        other => other.to_string(),
    };
    format!("<{name}>{content}</{name}>")
}
