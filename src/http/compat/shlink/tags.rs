//! Shlink's tags.

use axum::extract::State;
use axum::http::{StatusCode, Uri};
use duan_core::links;
use duan_core::links::catalogue::{self, TagOrder, TagSelection, Totals};
use duan_core::scope::Scope;
use duan_model::ErrorCode;
use duan_model::text::imports as text;
use serde_json::{Value, json};

use super::refusal::Refusal;
use super::{Paging, Params, ShlinkKey, ShlinkResult, invalid, summary};
use crate::App;
use crate::http::problem::{Answer, Json};

pub async fn list(State(app): State<App>, ShlinkKey(scope): ShlinkKey, uri: Uri) -> ShlinkResult {
    page(&app, &scope, &uri, |totals| json!(totals.tag)).await
}

pub async fn stats(State(app): State<App>, ShlinkKey(scope): ShlinkKey, uri: Uri) -> ShlinkResult {
    let entry = |Totals { tag, links, clicks, bots }: &Totals| {
        let visits = summary(*clicks, *bots);
        json!({"tag": tag, "shortUrlsCount": links, "visitsSummary": visits, "visitsCount": clicks + bots})
    };
    page(&app, &scope, &uri, entry).await
}

async fn page(app: &App, scope: &Scope, uri: &Uri, entry: fn(&Totals) -> Value) -> ShlinkResult {
    let params = Params::of(uri);
    let paging = Paging::of(&params, -1)?;
    let (order, ascending) = super::order(&params)?.unwrap_or(("tag", true));
    let order = match order {
        "tag" => TagOrder::Name,
        "shortUrlsCount" => TagOrder::Links,
        "visits" => TagOrder::ClicksAndBots,
        "nonBotVisits" => TagOrder::Clicks,
        _ => return Err(invalid("orderBy").into()),
    };
    let search = params.get("searchTerm").unwrap_or_default();
    let selection = TagSelection { search, order, ascending, offset: paging.offset(), limit: paging.size };
    let (tags, total) = catalogue::totals_by_tag(&app.links, scope, &selection).await?;
    let data: Vec<_> = tags.iter().map(entry).collect();
    Ok(Json(json!({"tags": {"pagination": paging.described(data.len(), total), "data": data}})))
}

/// duan would merge two tags. Shlink's clients expect to be refused.
pub async fn rename(
    State(app): State<App>,
    ShlinkKey(scope): ShlinkKey,
    body: Answer<Json<Value>>,
) -> ShlinkResult<StatusCode> {
    let Json(body) = body?;
    let name = |field: &str| body[field].as_str().ok_or_else(|| invalid(field));
    let (old, new) = (name("oldName")?, name("newName")?);
    if links::links_with_tag(&app.db, &scope, old).await? == 0 {
        return Err(Refusal::new(StatusCode::NOT_FOUND, "tag-not-found", text::no_such_tag(old)).with("tag", old));
    }
    if old != new && links::links_with_tag(&app.db, &scope, new).await? > 0 {
        let refusal = Refusal::new(StatusCode::CONFLICT, "tag-conflict", text::tag_exists(new));
        return Err(refusal.with("oldName", old).with("newName", new));
    }
    links::rename_tag(&app.links, &scope, old, new).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn delete(State(app): State<App>, ShlinkKey(scope): ShlinkKey, uri: Uri) -> ShlinkResult<StatusCode> {
    for tag in Params::of(&uri).list("tags") {
        match links::delete_tag(&app.links, &scope, &tag).await {
            Err(error) if error.code != ErrorCode::NotFound => return Err(error.into()),
            _ => {}
        }
    }
    Ok(StatusCode::NO_CONTENT)
}
