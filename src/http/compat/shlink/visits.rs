//! Shlink's visits.

use axum::extract::State;
use axum::http::{StatusCode, Uri};
use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
use duan_core::links::{self, catalogue};
use duan_core::scope::Scope;
use duan_core::stats::visit_list::VisitList;
use duan_edge::visitor::made_up_user_agent;
use duan_model::stats::{Facet, KeptVisit, StatsFilter};
use duan_model::text::common;
use serde_json::{Value, json};

use super::refusal::Refusal;
use super::short_urls::find;
use super::{Paging, Params, ShlinkKey, ShlinkResult, summary};
use crate::App;
use crate::http::problem::{Answer, Json, Path};

pub async fn overview(State(app): State<App>, ShlinkKey(scope): ShlinkKey) -> ShlinkResult {
    let totals = catalogue::totals(&app.links, &scope).await?;
    Ok(Json(json!({"visits": {
        "nonOrphanVisits": summary(totals.clicks, totals.bots), "orphanVisits": summary(0, 0),
        "visitsCount": totals.clicks + totals.bots, "orphanVisitsCount": 0,
    }})))
}

pub async fn all(State(app): State<App>, ShlinkKey(scope): ShlinkKey, uri: Uri) -> ShlinkResult {
    list(&app, &scope, &uri, None).await
}

/// duan keeps no visit that reached no link.
pub async fn orphans(_: ShlinkKey, uri: Uri) -> ShlinkResult {
    Ok(page(&Paging::of(&Params::of(&uri), -1)?, &[], 0))
}

pub async fn of_link(
    State(app): State<App>,
    ShlinkKey(scope): ShlinkKey,
    code: Answer<Path<String>>,
    uri: Uri,
) -> ShlinkResult {
    let id = find(&app, &scope, code, &uri).await?.link.id;
    list(&app, &scope, &uri, Some((Facet::Link, id.to_string()))).await
}

pub async fn of_tag(
    State(app): State<App>,
    ShlinkKey(scope): ShlinkKey,
    tag: Answer<Path<String>>,
    uri: Uri,
) -> ShlinkResult {
    let Path(tag) = tag?;
    if links::links_with_tag(&app.db, &scope, &tag).await? == 0 {
        return Err(Refusal::new(StatusCode::NOT_FOUND, "tag-not-found", common::not_found()).with("tag", tag));
    }
    list(&app, &scope, &uri, Some((Facet::Tag, tag))).await
}

pub async fn of_domain(
    State(app): State<App>,
    ShlinkKey(scope): ShlinkKey,
    host: Answer<Path<String>>,
    uri: Uri,
) -> ShlinkResult {
    let Path(host) = host?;
    let host = if host == "DEFAULT" { String::new() } else { host };
    if let Err(error) = app.edge.domains.named(&host) {
        return Err(Refusal::new(StatusCode::NOT_FOUND, "domain-not-found", *error.detail).with("authority", host));
    }
    list(&app, &scope, &uri, Some((Facet::Domain, host))).await
}

pub async fn reset(
    State(app): State<App>,
    ShlinkKey(scope): ShlinkKey,
    code: Answer<Path<String>>,
    uri: Uri,
) -> ShlinkResult {
    let found = find(&app, &scope, code, &uri).await?;
    duan_core::stats::reset(&app.links, &scope, found.link.id).await?;
    Ok(Json(json!({"deletedVisits": found.link.clicks + found.bots})))
}

async fn list(app: &App, scope: &Scope, uri: &Uri, term: Option<(Facet, String)>) -> ShlinkResult {
    let params = Params::of(uri);
    let paging = Paging::of(&params, -1)?;
    let (start, last) = super::dates(&params, scope)?;
    let end = last.map_or(Utc::now() + TimeDelta::days(1), |last| last + TimeDelta::seconds(1));
    let times = start.unwrap_or(DateTime::UNIX_EPOCH)..end;
    let with_bots = params.get("excludeBots").is_none_or(|exclude| exclude == "false");
    let filter = StatsFilter(Vec::from_iter(term));
    let list = VisitList::within(&app.links, scope, None, &filter, times, with_bots).await?;
    let list = list.part(paging.offset(), paging.size);
    Ok(page(&paging, &list.page().await?.items, list.total().await?))
}

fn page(paging: &Paging, visits: &[KeptVisit], total: i64) -> Json<Value> {
    let data: Vec<_> = visits.iter().map(described).collect();
    Json(json!({"visits": {"data": data, "pagination": paging.described(visits.len(), total)}}))
}

fn described(visit: &KeptVisit) -> Value {
    let referer = match &*visit.referrer {
        "direct" => String::new(),
        host if host.contains('.') => format!("https://{host}/"),
        name => name.to_owned(),
    };
    let user_agent =
        if visit.bot { "bot".into() } else { made_up_user_agent(&visit.device, &visit.browser, &visit.system) };
    // duan has no names of countries, so the code stands in.
    let location = (visit.country != "unknown").then(|| {
        json!({
            "countryCode": visit.country, "countryName": visit.country, "regionName": "", "cityName": "",
            "latitude": 0, "longitude": 0, "timezone": "", "isEmpty": false,
        })
    });
    json!({
        "date": visit.at.to_rfc3339_opts(SecondsFormat::Secs, false), "referer": referer, "userAgent": user_agent,
        "visitLocation": location, "potentialBot": visit.bot, "visitedUrl": visit.short_url, "redirectUrl": null,
    })
}
