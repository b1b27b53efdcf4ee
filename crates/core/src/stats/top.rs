//! The most visited links, and trend lines.

use chrono::Utc;
use duan_model::link::Link;
use duan_model::stats::{Period, Ranked, Ranking, TopLink, TopQuery, TopScope};
use duan_model::text::stats as text;
use duan_model::{Error, LinkId, Result};
use foldhash::HashMap;
use futures::TryStreamExt;
use futures::stream::{BoxStream, StreamExt};

use super::overview;
use super::storage::{self, Breakdown, Whose};
use crate::db::Db;
use crate::links::{self, Filter, LinkStore};
use crate::scope::{Reach, Scope};

const DEFAULT_LIMIT: u32 = 20;
const MOST: u32 = 500;

/// The links with the most clicks in a period, in parts. Those with none are left out.
pub async fn top(
    store: &LinkStore,
    scope: &Scope,
    query: TopQuery,
) -> Result<BoxStream<'static, Result<Vec<TopLink>>>> {
    let (ids, clicks) = store.turns.costly(scope, asked_for(&store.db, scope, query)).await?;
    let with_clicks = move |part: Vec<links::Listed>| {
        part.into_iter().map(|listed| TopLink { clicks: clicks[&listed.link.id], link: listed.link }).collect()
    };
    Ok(links::in_parts(store, scope.into(), ids).map_ok(with_clicks).boxed())
}

/// The ids of the top links, best first, and the clicks of each.
async fn asked_for(db: &Db, scope: &Scope, query: TopQuery) -> Result<(Vec<LinkId>, HashMap<LinkId, i64>)> {
    let limit = query.limit.unwrap_or(DEFAULT_LIMIT);
    if !(1..=MOST).contains(&limit) {
        return Err(Error::invalid("limit", text::limit_out_of_range(MOST)));
    }
    let best = storage::best(&db.pool(), reach(scope, query)?, query.period.unwrap_or_default(), limit).await?;
    Ok((best.iter().map(|&(id, _)| id).collect(), best.into_iter().collect()))
}

/// The top links with all that their page shows around them.
pub async fn ranking(store: &LinkStore, scope: &Scope, query: TopQuery) -> Result<Ranking> {
    store.turns.costly(scope, read_ranking(store, scope, query)).await
}

async fn read_ranking(store: &LinkStore, scope: &Scope, query: TopQuery) -> Result<Ranking> {
    let period = query.period.unwrap_or_default();
    let reach = reach(scope, query)?;
    let pool = store.db.pool();
    let (ids, clicks) = asked_for(&store.db, scope, query).await?;
    let links = links::by_ids(store, &ids).await?;
    let top: Vec<_> = links.into_iter().map(|link| TopLink { clicks: clicks[&link.id], link }).collect();
    let ids: Vec<_> = top.iter().map(|item| item.link.id).collect();
    let mut owners = HashMap::<LinkId, String>::default();
    let mut site = None;
    if reach == Reach::Site {
        let emails = "SELECT links.id, email FROM links JOIN users ON users.id = user_id WHERE links.id = ANY ($1)";
        owners.extend(sqlx::query_as::<_, (LinkId, String)>(emails).bind(&ids).fetch_all(&pool).await?);
        site = Some(overview::site_totals(&store.db).await?);
    }
    let since = storage::hours_in(period).map_or(0, |hours| hour_end() - hours * 4);
    let figures = storage::figures(&pool, Whose::AllOf(reach), since..i32::MAX, |_, _| {}).await?;
    let imported =
        if period == Period::All { links::imported_clicks(store, reach, &Filter::default()).await? } else { 0 };
    let trends = trends(&store.db, top.iter().map(|item| &item.link), period).await?;
    let mut items = Vec::new();
    for (TopLink { link, clicks }, trend) in top.into_iter().zip(trends) {
        items.push(Ranked { owner: owners.remove(&link.id), link, clicks, trend });
    }
    Ok(Ranking {
        items,
        clicks: figures.clicks() + imported,
        imported,
        bots: figures.bots(),
        referrers: figures.shares(Breakdown::Referrer),
        countries: figures.shares(Breakdown::Country),
        knows_countries: store.config.geoip_db.is_some(),
        site,
    })
}

/// For each link, its clicks in equal steps of the period, oldest first.
pub async fn trends<'a>(db: &Db, links: impl IntoIterator<Item = &'a Link>, period: Period) -> Result<Vec<Vec<i64>>> {
    let (steps, hours) = match period {
        Period::Day => (24, 1),
        Period::Week => (28, 6),
        Period::Month => (30, 24),
        Period::All => (30, 72),
    };
    let step = hours * 4;
    let end = hour_end();
    let start = end - steps * step;
    let ids: Vec<_> = links.into_iter().map(|link| link.id).collect();
    let mut lines: HashMap<_, _> = ids.iter().map(|&id| (id, vec![0; steps as usize])).collect();
    storage::each_sum(&db.pool(), Whose::Links(&ids), start..end, |sum| {
        if let Some(line) = sum.link.and_then(|id| lines.get_mut(&id)) {
            line[((sum.quarter - start) / step) as usize] += sum.clicks;
        }
    })
    .await?;
    Ok(ids.iter().map(|id| lines[id].clone()).collect())
}

/// Whose links are ranked.
fn reach(scope: &Scope, query: TopQuery) -> Result<Reach> {
    match query.scope.unwrap_or_default() {
        TopScope::Mine => Ok(scope.own_links()),
        TopScope::All => scope.all_links(),
    }
}

/// The quarter with which the next hour begins.
fn hour_end() -> i32 {
    (storage::quarter(Utc::now().timestamp()) / 4 + 1) * 4
}
