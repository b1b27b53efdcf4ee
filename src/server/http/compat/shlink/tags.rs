//! Shlink's tags.

use axum::extract::State;
use axum::http::{StatusCode, Uri};
use serde_json::{Value, json};

use super::{Answer, Keyed, Paging, Params, Refusal, invalid, summary};
use crate::model::text::transfer as text;
use crate::model::{ErrorCode, Result};
use crate::server::accounts::Actor;
use crate::server::http::problem::Json;
use crate::server::transfer::catalogue::{self, Totals};
use crate::server::{App, links};

pub async fn list(State(app): State<App>, Keyed(actor): Keyed, uri: Uri) -> Answer {
    page(&app, &actor, &uri, |totals| json!(totals.tag)).await
}

pub async fn stats(State(app): State<App>, Keyed(actor): Keyed, uri: Uri) -> Answer {
    let entry = |Totals { tag, links, clicks, bots }: &Totals| json!({"tag": tag, "shortUrlsCount": links, "visitsSummary": summary(*clicks, *bots), "visitsCount": clicks + bots});
    page(&app, &actor, &uri, entry).await
}

async fn page(app: &App, actor: &Actor, uri: &Uri, entry: fn(&Totals) -> Value) -> Answer {
    let params = Params::of(uri);
    let paging = Paging::of(&params, -1)?;
    let mut tags = catalogue::totals_by_tag(app, actor).await?;
    let search = links::fold(params.get("searchTerm").unwrap_or_default());
    tags.retain(|totals| links::fold(&totals.tag).contains(&*search));
    let (order, ascending) = super::order(&params)?.unwrap_or(("tag", true));
    match order {
        "tag" => {}
        "shortUrlsCount" => tags.sort_by_key(|totals| totals.links),
        "visits" => tags.sort_by_key(|totals| totals.clicks + totals.bots),
        "nonBotVisits" => tags.sort_by_key(|totals| totals.clicks),
        _ => return Err(invalid("orderBy").into()),
    }
    if !ascending {
        tags.reverse();
    }
    let data: Vec<_> = tags.iter().skip(paging.offset() as usize).take(paging.size as usize).map(entry).collect();
    Ok(Json(json!({"tags": paging.wrap(&data, tags.len() as i64)})))
}

/// duan would merge two tags. Shlink's clients expect to be refused.
pub async fn rename(State(app): State<App>, Keyed(actor): Keyed, body: Result<Json<Value>>) -> Answer<StatusCode> {
    let Json(body) = body?;
    let name = |field: &str| body[field].as_str().ok_or_else(|| invalid(field));
    let (old, new) = (name("oldName")?, name("newName")?);
    let tags = catalogue::totals_by_tag(&app, &actor).await?;
    let exists = |name: &str| tags.iter().any(|totals| totals.tag == name);
    if !exists(old) {
        return Err(Refusal::new(StatusCode::NOT_FOUND, "tag-not-found", text::no_such_tag(old)).with("tag", old));
    }
    if old != new && exists(new) {
        let refusal = Refusal::new(StatusCode::CONFLICT, "tag-conflict", text::tag_exists(new));
        return Err(refusal.with("oldName", old).with("newName", new));
    }
    links::rename_tag(&app, &actor, old, new).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn delete(State(app): State<App>, Keyed(actor): Keyed, uri: Uri) -> Answer<StatusCode> {
    for tag in Params::of(&uri).list("tags") {
        match links::delete_tag(&app, &actor, &tag).await {
            Err(error) if error.code != ErrorCode::NotFound => return Err(error.into()),
            _ => {}
        }
    }
    Ok(StatusCode::NO_CONTENT)
}
