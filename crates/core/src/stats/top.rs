//! The most visited links, and trend lines.

use std::cmp::Reverse;
use std::time::Duration;

use duan_model::link::Link;
use duan_model::stats::{Period, Ranked, Ranking, TopLink, TopQuery, TopScope};
use duan_model::text::stats as text;
use duan_model::{Error, LinkId, Result};
use foldhash::HashMap;
use futures::TryStreamExt;
use futures::stream::{BoxStream, StreamExt};
use tokio::time::timeout;

use super::clickhouse::Warehouse;
use super::range::Span;
use super::storage::{self, Whose};
use super::sums::{self, hour_end, lines};
use super::{Asked, overview, report};
use crate::db::Db;
use crate::links::{self, Filter, LinkStore};
use crate::scope::{Reach, Scope};

const DEFAULT_LIMIT: u32 = 20;
const MOST: u32 = 500;
/// Bounds the links that are read for the ranking of a range.
const MOST_CANDIDATES: u32 = 160_000;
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
    let span = asked.span(db, Whose::AllOf(reach), scope.time_zone).await?;
    let stats = report::of_sums(db, Whose::AllOf(reach), &span).await?;
    let (best, imported) = if asked.is_all_time() {
        let best = sums::best(db, reach, Period::All, DEFAULT_LIMIT).await?;
        (best, links::imported_clicks(store, reach, &Filter::default()).await?)
    } else if let Some(house) = Warehouse::of(db) {
        (house.best(reach, span.quarters.clone(), DEFAULT_LIMIT).await?, 0)
    } else {
        (best_within(db, reach, &span, stats.clicks).await?, 0)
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

/// The links with the most of a span's `total` clicks, best first.
///
/// A sliding counter that holds the span says how many a link can have at most. So links are read in the order of that
/// counter, until none of the rest could be among the best.
async fn best_within(db: &Db, reach: Reach, span: &Span, total: i64) -> Result<Vec<(LinkId, i64)>> {
    let holds = |period| storage::hours_in(period).is_none_or(|hours| hour_end() - hours * 4 <= span.quarters.start);
    let period = [Period::Day, Period::Week, Period::Month].into_iter().find(|&it| holds(it)).unwrap_or(Period::All);
    let (pool, mut count) = (db.pool(), 2 * DEFAULT_LIMIT);
    loop {
        let candidates = storage::best(&pool, reach, period, count).await?;
        let ids: Vec<_> = candidates.iter().map(|&(id, _)| id).collect();
        let sums = lines(db, &ids, span.quarters.clone(), 1, |_| 0).await?;
        let mut best: Vec<_> = sums.into_iter().map(|(id, sum)| (id, sum[0])).filter(|&(_, sum)| sum > 0).collect();
        let unseen = total - best.iter().map(|&(_, clicks)| clicks).sum::<i64>();
        best.sort_unstable_by_key(|&(id, clicks)| Reverse((clicks, id)));
        best.truncate(DEFAULT_LIMIT as usize);
        let to_beat = best.get(DEFAULT_LIMIT as usize - 1).map_or(0, |&(_, clicks)| clicks);
        let most_of_rest = candidates.get(count as usize - 1).map_or(0, |&(_, clicks)| clicks.min(unseen));
        if most_of_rest <= to_beat || count >= MOST_CANDIDATES {
            return Ok(best);
        }
        count *= 8;
    }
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
