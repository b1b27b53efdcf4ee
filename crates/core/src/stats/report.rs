//! The statistics of a link, a tag or all of a workspace's links over a range of dates.

use duan_model::link::Link;
use duan_model::stats::{Share, Stats, StatsQuery};
use duan_model::{LinkId, Result};

use super::range::Span;
use super::storage::{self, Breakdown, Whose};
use crate::db::Db;
use crate::links::{self, Filter, LinkStore};
use crate::scope::Scope;

/// Another workspace's link is not found, except by an admin.
pub async fn for_link(store: &LinkStore, scope: &Scope, id: LinkId, query: &StatsQuery) -> Result<Stats> {
    let link = links::get(store, scope, id).await?;
    store.turns.costly(scope, read_for_link(&store.db, link, Span::new(query, scope.time_zone)?)).await
}

async fn read_for_link(db: &Db, link: Link, span: Span) -> Result<Stats> {
    let mut stats = report(db, Whose::Links(&[link.id]), &span).await?;
    stats.targets = targets(db, link, &span).await?;
    Ok(stats)
}

/// For all of the scope's links, or for those that have `tag` now.
pub async fn for_workspace(store: &LinkStore, scope: &Scope, tag: Option<&str>, query: &StatsQuery) -> Result<Stats> {
    store.turns.costly(scope, read_for_workspace(store, scope, tag, Span::new(query, scope.time_zone)?)).await
}

async fn read_for_workspace(store: &LinkStore, scope: &Scope, tag: Option<&str>, span: Span) -> Result<Stats> {
    if tag.is_none_or(str::is_empty) {
        return report(&store.db, Whose::AllOf(scope.own_links()), &span).await;
    }
    let tagged = links::ids_matching(store, scope.own_links(), &Filter::tagged(tag)?).await?;
    report(&store.db, Whose::Links(&tagged), &span).await
}

pub(super) async fn report(db: &Db, whose: Whose<'_>, span: &Span) -> Result<Stats> {
    let pool = db.pool();
    let mut series = span.series();
    let add_to_series = |quarter, clicks| series[span.place(quarter)].clicks += clicks;
    let figures = storage::figures(&pool, whose, span.quarters.clone(), add_to_series).await?;
    let mut previous_clicks = 0;
    storage::each_sum(&pool, whose, span.before(), |sum| previous_clicks += sum.clicks).await?;
    Ok(Stats {
        from: span.from.to_string(),
        to: span.to.to_string(),
        tz: span.zone.name().to_owned(),
        interval: span.interval,
        clicks: figures.clicks(),
        bots: figures.bots(),
        previous_clicks,
        series,
        referrers: figures.shares(Breakdown::Referrer),
        countries: figures.shares(Breakdown::Country),
        devices: figures.shares(Breakdown::Device),
        browsers: figures.shares(Breakdown::Browser),
        systems: figures.shares(Breakdown::System),
        targets: Vec::new(),
    })
}

async fn targets(db: &Db, link: Link, span: &Span) -> Result<Vec<Share>> {
    if link.split.is_empty() {
        return Ok(Vec::new());
    }
    let clicks = storage::clicks_by_target(&db.pool(), link.id, span.quarters.clone()).await?;
    let placed = link.split.into_iter().enumerate();
    Ok(placed.map(|(place, target)| Share { name: target.url, clicks: *clicks.get(&place).unwrap_or(&0) }).collect())
}
