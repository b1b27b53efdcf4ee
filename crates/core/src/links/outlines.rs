//! The little that statistics need to know of many links.

use duan_model::stats::{Facet, NONE};
use duan_model::{DomainId, LinkId, Result, utm};
use foldhash::HashMap;
use futures::TryStreamExt;

use super::{Filter, LinkStore};
use crate::scope::Reach;

/// UTM values that differ only after this many characters are one.
const UTM_CHARS: usize = 200;

/// Links that have the same tags and the same query in their URL.
pub struct Alike {
    pub links: Vec<LinkId>,
    pub tags: Vec<String>,
    /// For each of `Facet::UTM`.
    pub utm: [String; 3],
}

pub async fn alike(store: &LinkStore, reach: Reach, filter: &Filter) -> Result<Vec<Alike>> {
    let query = "CASE WHEN strpos(url, 'utm_') > 0 THEN substr(url, strpos(split_part(url, '#', 1) || '?', '?')) END";
    let mut sql = filter.select(&store.edge.domains, reach, &format!("array_agg(id), tags, {query}"));
    sql.push(" GROUP BY 2, 3");
    let pool = store.db.pool();
    let rows = sql.build_query_as().persistent(false).fetch(&pool);
    let group = |(links, tags, query): (_, _, Option<String>)| {
        let value = |facet: Facet| match &*utm::value(query.as_deref().unwrap_or_default(), facet.name()) {
            "" => NONE.to_owned(),
            value => value.chars().take(UTM_CHARS).collect(),
        };
        Alike { links, tags, utm: Facet::UTM.map(value) }
    };
    Ok(rows.map_ok(group).try_collect().await?)
}

#[derive(Clone, Default)]
pub struct LinkName {
    pub short_url: String,
    pub title: Option<String>,
}

/// Of those of `ids` that are within `reach`.
pub async fn names(store: &LinkStore, reach: Reach, ids: &[LinkId]) -> Result<HashMap<LinkId, LinkName>> {
    if ids.is_empty() {
        return Ok(HashMap::default());
    }
    let domains = &store.edge.domains;
    let mut sql = Filter::ids(ids).select(domains, reach, "id, domain_id, code, title");
    let rows = sql.build_query_as().persistent(false).fetch_all(&store.db.pool()).await?;
    let name = |(id, domain_id, code, title): (LinkId, DomainId, String, _)| {
        (id, LinkName { short_url: domains.short_url(domain_id, &code), title })
    };
    Ok(rows.into_iter().map(name).collect())
}
