//! The most visited links, and trend lines.

use std::time::Duration;

use duan_model::link::Link;
use duan_model::stats::{Period, Ranked, Ranking, TopLink, TopQuery, TopScope};
use duan_model::text::stats as text;
use duan_model::{Error, LinkId, Result};
use foldhash::HashMap;
use futures::TryStreamExt;
use futures::stream::{BoxStream, StreamExt};
use tokio::time::timeout;

use super::compared::Compared;
use super::storage::{Whose, hour_end};
use super::sums::{self, Wanted, lines};
use super::{Asked, overview};
use crate::db::Db;
use crate::links::{self, Filter, LinkStore};
use crate::scope::{Reach, Scope};

const DEFAULT_LIMIT: u32 = 20;
const MOST: u32 = 500;
const TREND_PATIENCE: Duration = Duration::from_secs(1);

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
    let best =
        sums::best(db, reach(scope, query.scope.unwrap_or_default())?, query.period.unwrap_or_default(), limit).await?;
    Ok((best.iter().map(|&(id, _)| id).collect(), best.into_iter().collect()))
}

/// The top links of a page's range, with all that the page shows around them.
pub async fn ranking(store: &LinkStore, scope: &Scope, whose: TopScope, asked: &Asked) -> Result<Ranking> {
    store.turns.costly(scope, read_ranking(store, scope, reach(scope, whose)?, asked)).await
}

async fn read_ranking(store: &LinkStore, scope: &Scope, reach: Reach, asked: &Asked) -> Result<Ranking> {
    let (db, pool) = (&store.db, store.db.pool());
    let compared = Compared::as_asked(db, Whose::AllOf(reach), asked, scope.time_zone, Wanted::BREAKDOWNS).await?;
    let (stats, span) = (compared.stats(), compared.span);
    let (best, imported) = if asked.is_all_time() {
        let best = sums::best(db, reach, Period::All, DEFAULT_LIMIT).await?;
        (best, links::imported_clicks(store, reach, &Filter::default()).await?)
    } else {
        (sums::best_within(db, reach, span.quarters.clone(), stats.clicks, DEFAULT_LIMIT).await?, 0)
    };
    let ids: Vec<_> = best.iter().map(|&(id, _)| id).collect();
    let mut owners = HashMap::<LinkId, String>::default();
    let mut site = None;
    if reach == Reach::Site {
        let emails = "SELECT links.id, email FROM links JOIN users ON users.id = user_id WHERE links.id = ANY ($1)";
        owners.extend(sqlx::query_as::<_, (LinkId, String)>(emails).bind(&ids).fetch_all(&pool).await?);
        site = Some(overview::site_totals(db).await?);
    }
    let mut lines = lines(db, &ids, span.quarters.clone(), span.points(), |quarter| span.place(quarter)).await?;
    let clicks: HashMap<_, _> = best.into_iter().collect();
    let ranked = |link: Link| {
        let (owner, trend) = (owners.remove(&link.id), lines.remove(&link.id).unwrap_or_default());
        Ranked { owner, clicks: clicks[&link.id], trend, link }
    };
    let items = links::by_ids(store, &ids).await?.into_iter().map(ranked).collect();
    Ok(Ranking { items, stats, imported, site })
}

/// For each link, its clicks in equal steps of the period, oldest first. A list does not wait for ClickHouse: while that
/// is away or slow, there are no steps.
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
    let reading = lines(db, &ids, start..end, steps as usize, |quarter| ((quarter - start) / step) as usize);
    let lines = match db.clickhouse() {
        Some(_) => timeout(TREND_PATIENCE, reading).await.ok().and_then(Result::ok).unwrap_or_default(),
        None => reading.await?,
    };
    Ok(ids.iter().map(|id| lines.get(id).cloned().unwrap_or_default()).collect())
}

/// Whose links are ranked.
fn reach(scope: &Scope, whose: TopScope) -> Result<Reach> {
    match whose {
        TopScope::Mine => Ok(scope.own_links()),
        TopScope::All => scope.all_links(),
    }
}
