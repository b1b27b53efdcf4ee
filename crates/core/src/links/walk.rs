//! Going through all the links that match, for exports and statistics.

use chrono::{DateTime, Utc};
use duan_model::{LinkId, Result};
use futures::{StreamExt, TryStreamExt, stream};

use super::parts::in_parts;
use super::{Filter, LinkStore, Parts};
use crate::limits::turns::Asker;
use crate::scope::{Reach, Scope};

/// How many ids are read at a time.
const IDS_AT_ONCE: i64 = 2000;

/// Where a link stands in the order of age.
type AgeKey = (DateTime<Utc>, LinkId);

pub async fn ids_matching(store: &LinkStore, reach: Reach, filter: &Filter) -> Result<Vec<LinkId>> {
    let mut sql = filter.select(&store.edge.domains, reach, "id");
    Ok(sql.build_query_scalar().persistent(false).fetch_all(&store.db.pool()).await?)
}

/// The clicks that came with imports.
pub async fn imported_clicks(store: &LinkStore, reach: Reach, filter: &Filter) -> Result<i64> {
    // Many counts of the largest size that an import takes would not fit a bigint.
    let mut sql = filter.select(&store.edge.domains, reach, "least(coalesce(sum(imported_clicks), 0), 1e18)::bigint");
    sql.push(" AND imported_clicks > 0");
    Ok(sql.build_query_scalar().persistent(false).fetch_one(&store.db.pool()).await?)
}

/// The scope's own links, oldest first.
pub fn all_in_parts(store: &LinkStore, scope: &Scope) -> Parts {
    let store = store.clone();
    let asker = Asker::from(scope);
    let reach = scope.own_links();
    let pages = stream::try_unfold(None, move |after| next_page(store.clone(), asker, reach, after));
    pages.try_flatten().boxed()
}

async fn next_page(
    store: LinkStore,
    asker: Asker,
    reach: Reach,
    after: Option<AgeKey>,
) -> Result<Option<(Parts, Option<AgeKey>)>> {
    let keys = store.turns.next_part(asker, keys_after(store.clone(), reach, after)).await?;
    let Some(&last) = keys.last() else { return Ok(None) };
    let ids = keys.into_iter().map(|(_, id)| id).collect();
    Ok(Some((in_parts(&store, asker, ids), Some(last))))
}

async fn keys_after(store: LinkStore, reach: Reach, after: Option<AgeKey>) -> Result<Vec<AgeKey>> {
    let mut sql = Filter::default().select(&store.edge.domains, reach, "created_at, id");
    if let Some((created_at, id)) = after {
        sql.push(" AND (created_at, id) > (").push_bind(created_at).push(", ").push_bind(id).push(")");
    }
    sql.push(" ORDER BY created_at, id LIMIT ").push_bind(IDS_AT_ONCE);
    Ok(sql.build_query_as().persistent(false).fetch_all(&store.db.pool()).await?)
}
