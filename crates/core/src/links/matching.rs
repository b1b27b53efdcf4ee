//! Turns what a list of links is asked for into a [`Filter`]. Only memory knows which links are blocked.

use chrono_tz::Tz;
use duan_model::link::Status;
use duan_model::link::limits::PAGE_BYTES;
use duan_model::link_list::{LinkQuery, MOST_COUNTED};
use duan_model::{LinkId, Result, UserId};
use futures::TryStreamExt;

use super::{Filter, LinkStore};
use crate::scope::{Reach, Scope};

/// How many of the scope's links match, up to one more than `MOST_COUNTED`.
pub async fn count(store: &LinkStore, scope: &Scope, query: &LinkQuery) -> Result<i64> {
    let counting = async {
        let filter = exact_filter(store, scope.own_links(), scope.time_zone, query).await?;
        let mut sql = filter.select(&store.edge.domains, scope.own_links(), "count(*) FROM (SELECT 1");
        sql.push(format_args!(" LIMIT {MOST_COUNTED} + 1) counted"));
        Ok(sql.build_query_scalar().persistent(false).fetch_one(&store.db.pool()).await?)
    };
    store.turns.costly(scope, counting).await
}

/// It gives just the links that the list does.
pub async fn exact_filter(store: &LinkStore, reach: Reach, zone: Tz, query: &LinkQuery) -> Result<Filter> {
    let filter = rough_filter(store, reach, zone, query).await?;
    let Some(status) = query.status else { return Ok(filter) };
    let mut blocked = Vec::new();
    if !store.edge.policy.is_empty() {
        let for_blocked = LinkQuery { status: Some(Status::Blocked), ..query.clone() };
        let suspects = rough_filter(store, reach, zone, &for_blocked).await?;
        let mut sql = suspects.select(&store.edge.domains, reach, "id, user_id, link_urls(l)");
        let pool = store.db.pool();
        let mut rows = sql.build_query_as::<(LinkId, UserId, Vec<String>)>().persistent(false).fetch(&pool);
        while let Some((id, user_id, urls)) = rows.try_next().await? {
            if store.edge.policy.stops(id, user_id, urls.iter().map(String::as_str)) {
                blocked.push(id);
            }
        }
    }
    Ok(match status {
        Status::Blocked => Filter { ids: Some(blocked), ..filter },
        _ => Filter { except: blocked, ..filter },
    })
}

/// Where a status is asked for, the caller must still judge whether each link is blocked.
pub(super) async fn rough_filter(store: &LinkStore, reach: Reach, zone: Tz, query: &LinkQuery) -> Result<Filter> {
    let since = given(&query.clicked_since).map(|typed| super::parse_start(typed, zone));
    let domain_id = given(&query.domain).map(|host| store.edge.domains.named(host)).transpose()?;
    let is_for_blocked = query.status == Some(Status::Blocked);
    Ok(Filter {
        words: given(&query.q).map(str::to_owned),
        domain_ids: Vec::from_iter(domain_id),
        maker: given(&query.created_by).map(str::to_owned),
        // No link has an empty one, and a program that has lost its id must not be given them all.
        external_id: query.external_id.as_deref().map(|id| id.trim().to_owned()),
        clicked_since: since.transpose().map_err(|error| error.at("clicked_since"))?,
        status: query.status,
        health: query.health,
        suspect_hosts: if is_for_blocked { suspect_hosts(store, reach).await? } else { Vec::new() },
        ..Filter::tagged(given(&query.tag))?
    })
}

/// The hosts of these links that a block touches. There are usually far fewer hosts than links.
async fn suspect_hosts(store: &LinkStore, reach: Reach) -> Result<Vec<String>> {
    let pool = store.db.pool();
    let mut sql = Filter::default().select(&store.edge.domains, reach, "DISTINCT host");
    let mut hosts = sql.build_query_scalar::<String>().persistent(false).fetch(&pool);
    let (mut suspects, mut unjudged) = (Vec::new(), Vec::new());
    let mut bytes = 0;
    while let Some(host) = hosts.try_next().await? {
        bytes += host.len();
        unjudged.push(host);
        if bytes > PAGE_BYTES {
            suspects.extend(store.edge.policy.suspects(std::mem::take(&mut unjudged)));
            bytes = 0;
        }
    }
    suspects.extend(store.edge.policy.suspects(unjudged));
    Ok(suspects)
}

pub(super) fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
