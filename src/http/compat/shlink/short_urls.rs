//! Shlink's short URLs.

use axum::extract::State;
use axum::http::header::ACCEPT;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use chrono::{DateTime, SecondsFormat, Utc};
use duan_core::documents::LongList;
use duan_core::links::catalogue::{self, Order, Selected, Selection};
use duan_core::links::{self, Filter, Listed, Tags};
use duan_core::scope::Scope;
use duan_edge::Domains;
use duan_model::link::{Link, LinkInput, Patch, Status};
use duan_model::text::imports as text;
use duan_model::{DomainId, ErrorCode, Result};
use futures::TryStreamExt;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::refusal::Refusal;
use super::{Paging, Params, ShlinkKey, ShlinkResult, authenticate, invalid, summary};
use crate::App;
use crate::http::problem::{Answer, Json, Path};
use crate::http::{api, files};

type Body = Map<String, Value>;

fn described(Listed { link, bots, .. }: &Listed) -> Value {
    let time = |instant: DateTime<Utc>| instant.to_rfc3339_opts(SecondsFormat::Secs, false);
    let meta = json!({
        "validSince": link.starts_at.map(time), "validUntil": link.expires_at.map(time), "maxVisits": link.max_clicks,
    });
    json!({
        "shortCode": link.code, "shortUrl": link.short_url, "longUrl": link.url, "dateCreated": time(link.created_at),
        "visitsSummary": summary(link.clicks, *bots), "visitsCount": link.clicks + bots, "tags": link.tags,
        "meta": meta, "domain": link.domain, "title": link.title, "crawlable": false,
        "forwardQuery": link.forward_query, "hasRedirectRules": !link.rules.is_empty(),
    })
}

/// Forms send an empty string for a field that was left blank.
fn field<T: DeserializeOwned>(body: &Body, name: &str) -> Result<Patch<T>> {
    let read = |value: &Value| if value == "" { Ok(None) } else { serde_json::from_value(value.clone()) };
    body.get(name).map(read).transpose().map_err(|_| invalid(name))
}

/// What can be given when making a link and when editing one. Fields that duan has no use for are passed over.
fn editable(body: &Body) -> Result<LinkInput> {
    let typed_number = body.get("maxVisits").and_then(|limit| limit.as_str()?.parse().ok());
    Ok(LinkInput {
        url: field(body, "longUrl")?,
        title: field(body, "title")?,
        tags: field(body, "tags")?,
        starts_at: field(body, "validSince")?,
        expires_at: field(body, "validUntil")?,
        max_clicks: if typed_number.is_some() { Some(typed_number) } else { field(body, "maxVisits")? },
        forward_query: field(body, "forwardQuery")?,
        may_have_ended: true,
        ..LinkInput::default()
    })
}

pub async fn create(State(app): State<App>, ShlinkKey(scope): ShlinkKey, body: Answer<Json<Body>>) -> ShlinkResult {
    let Json(body) = body?;
    let made = make(&app, &scope, &body).await?;
    Ok(Json(described(&made)))
}

async fn make(app: &App, scope: &Scope, body: &Body) -> ShlinkResult<Listed> {
    let prefix = field::<String>(body, "pathPrefix")?.flatten();
    let slug = field::<String>(body, "customSlug")?.flatten();
    if prefix.is_some() && slug.is_none() {
        return Err(invalid("pathPrefix").into());
    }
    let slug = slug.map(|slug| (prefix.unwrap_or_default() + &slug).trim().replace(' ', "-"));
    let mut input = LinkInput { alias: slug.clone().map(Some), domain: field(body, "domain")?, ..editable(body)? };
    input.forward_query = Some(input.forward_query.flatten().or(Some(true)));
    // Clients send null for a date that was not filled in, which is no wish to escape the default expiry.
    input.expires_at = input.expires_at.filter(Option::is_some);
    if field(body, "findIfExists")? == Some(Some(true))
        && let Some(found) = existing(app, scope, &input).await?
    {
        return Ok(found);
    }
    match links::create(&app.links, scope, input).await {
        Ok(made) => Ok(Listed { link: made.link, bots: 0, clicks_used: 0, old_codes: Vec::new() }),
        Err(error) if error.code == ErrorCode::AliasTaken => Err(Refusal::from(error).with("customSlug", slug)),
        Err(error) => Err(error.into()),
    }
}

/// A link that works, unless its end was asked for, and has all that `input` asks for. Unlike duan's `reuse`,
/// it may have tags and limits.
async fn existing(app: &App, scope: &Scope, input: &LinkInput) -> Result<Option<Listed>> {
    let asked = |field: &Patch<String>| field.clone().flatten();
    let url = links::destination(&app.links, &asked(&input.url).unwrap_or_default())?.into();
    let domain_ids = vec![domain_id(&app.edge.domains, asked(&input.domain).as_deref())];
    let starts_at = asked(&input.starts_at).map(|at| links::parse_start(&at, scope.time_zone)).transpose()?;
    let expires_at = asked(&input.expires_at).map(|at| links::parse_expiry(&at, scope.time_zone)).transpose()?;
    let tags = input.tags.clone().flatten().unwrap_or_default();
    let max_clicks = input.max_clicks.flatten();
    // Limits that were not asked for would be a surprise, except on the very link that was named.
    let named = asked(&input.alias).is_some();
    let has_ended = expires_at.is_some_and(|end| end < Utc::now());
    let fits = |link: &Link| {
        (matches!(link.status, Status::Active | Status::Scheduled) || has_ended && link.status == Status::Expired)
            && !(link.has_password || link.members_only || link.forward_path)
            && link.rules.is_empty()
            && link.split.is_empty()
            && asked(&input.alias).is_none_or(|alias| alias == link.code)
            && tags.iter().all(|tag| link.tags.contains(tag))
            && (starts_at == link.starts_at || starts_at.is_none() && named)
            && (max_clicks == link.max_clicks || max_clicks.is_none() && named)
            && (expires_at == link.expires_at || expires_at.is_none() && (named || app.config.default_expiry.is_some()))
    };
    let filter = Filter { url: Some(url), domain_ids, ..Filter::default() };
    let selection = Selection { filter, limit: 100, ..Selection::default() };
    let mut newest_first = catalogue::select(&app.links, scope, &selection).await?.links;
    let mut oldest = None;
    while let Some(part) = newest_first.try_next().await? {
        oldest = part.into_iter().rfind(|listed| fits(&listed.link)).or(oldest);
    }
    Ok(oldest)
}

/// Makes a link from a `GET`, for tools that can send nothing else.
pub async fn shorten(State(app): State<App>, uri: Uri, headers: HeaderMap) -> ShlinkResult<Response> {
    let params = Params::of(&uri);
    let scope = authenticate(&app, params.get("apiKey").or(api::key(&headers)), &headers).await?;
    let body = Body::from_iter([("longUrl".into(), params.get("longUrl").into())]);
    let made = make(&app, &scope, &body).await?;
    let accepts_text = headers.get(ACCEPT).is_some_and(|accept| accept.as_bytes().starts_with(b"text/plain"));
    let as_text = params.get("format").map_or(accepts_text, |format| format == "txt");
    Ok(if as_text { made.link.short_url.into_response() } else { Json(described(&made)).into_response() })
}

pub async fn list(State(app): State<App>, ShlinkKey(scope): ShlinkKey, uri: Uri) -> ShlinkResult<Response> {
    let params = Params::of(&uri);
    let paging = Paging::of(&params, 10)?;
    let (order, ascending) = super::order(&params)?.unwrap_or(("dateCreated", false));
    let order = match order {
        "dateCreated" => Order::Created,
        "shortCode" => Order::Code,
        "longUrl" => Order::Url,
        "title" => Order::Title,
        "visits" => Order::ClicksAndBots,
        "nonBotVisits" => Order::Clicks,
        _ => return Err(invalid("orderBy").into()),
    };
    let tags = |name| Tags { names: params.list(name), all: params.get(&format!("{name}Mode")) == Some("all") };
    let (made_from, made_until) = super::dates(&params, &scope)?;
    let filter = Filter {
        phrase: params.get("searchTerm").map(Into::into),
        with: tags("tags"),
        without: tags("excludeTags"),
        domain_ids: Vec::from_iter(params.get("domain").map(|host| domain_id(&app.edge.domains, Some(host)))),
        made_from,
        made_until,
        not_used_up: params.get("excludeMaxVisitsReached") == Some("true"),
        not_expired: params.get("excludePastValidUntil") == Some("true"),
        ..Filter::default()
    };
    let selection = Selection { filter, order, ascending, offset: paging.offset(), limit: paging.size };
    let Selected { links, count, total } = catalogue::select(&app.links, &scope, &selection).await?;
    let opening = format!(r#"{{"shortUrls":{{"pagination":{},"data":["#, paging.described(count, total));
    let list = LongList { opening, separator: ",", closing: "]}}".into() };
    Ok(files::json_stream(list.stream(links, |listed| described(&listed).to_string())))
}

/// A domain that is not set up gets an id that no link has, so that nothing on another domain is changed in its name.
fn domain_id(domains: &Domains, host: Option<&str>) -> DomainId {
    domains.named(host.filter(|host| *host != "DEFAULT").unwrap_or_default()).unwrap_or(DomainId(-1))
}

pub(super) async fn find(app: &App, scope: &Scope, code: Answer<Path<String>>, uri: &Uri) -> ShlinkResult<Listed> {
    let Path(code) = code?;
    let domain_id = domain_id(&app.edge.domains, Params::of(uri).get("domain"));
    match catalogue::by_code(&app.links, scope, domain_id, &code).await {
        Err(error) if error.code == ErrorCode::NotFound => {
            let refusal = Refusal::new(StatusCode::NOT_FOUND, "short-url-not-found", text::no_such_code(&code));
            Err(refusal.with("shortCode", code))
        }
        found => Ok(found?),
    }
}

pub async fn read(
    State(app): State<App>,
    ShlinkKey(scope): ShlinkKey,
    code: Answer<Path<String>>,
    uri: Uri,
) -> ShlinkResult {
    let found = find(&app, &scope, code, &uri).await?;
    Ok(Json(described(&found)))
}

pub async fn edit(
    State(app): State<App>,
    ShlinkKey(scope): ShlinkKey,
    code: Answer<Path<String>>,
    uri: Uri,
    body: Answer<Json<Body>>,
) -> ShlinkResult {
    let found = find(&app, &scope, code, &uri).await?;
    let Json(body) = body?;
    let link = links::update(&app.links, &scope, found.link.id, editable(&body)?).await?;
    Ok(Json(described(&Listed { link, ..found })))
}

pub async fn delete(
    State(app): State<App>,
    ShlinkKey(scope): ShlinkKey,
    code: Answer<Path<String>>,
    uri: Uri,
) -> ShlinkResult<StatusCode> {
    let found = find(&app, &scope, code, &uri).await?;
    links::delete(&app.links, &scope, found.link.id).await?;
    Ok(StatusCode::NO_CONTENT)
}
