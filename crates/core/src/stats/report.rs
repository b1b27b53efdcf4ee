//! The statistics of a topic over a range of dates: clicks from the sums, and visitors from the visits.

use duan_model::Result;
use duan_model::stats::{Point, Share, Stats, StatsFilter, StatsQuery};
use foldhash::HashMap;

use super::choice::choose;
use super::compared::{Compared, both};
use super::range::Span;
use super::storage::{Numbering, Whose, quarter};
use super::sums::{self, Wanted};
use super::visits::{self, Chosen, Detail, VisitCounts};
use super::{Topic, rows};
use crate::db::Db;
use crate::links::LinkStore;
use crate::scope::Reach;

/// About what can be gone through while a page is on its way.
const FEW_VISITS: i64 = 10_000;
const FEW_LINKS: usize = 5000;

/// How long the asker will wait.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// For what the sums have, unless a filter needs visits.
    Sums,
    /// For everything if that is quick, and otherwise for what the sums have.
    Quick,
    Whole,
}

impl Effort {
    /// What to read of the sums first. Visits give the breakdowns too, where they are likely to be read.
    pub(super) fn wanted(self, topic: &Topic, chosen: &Chosen) -> Wanted {
        let reads_visits = match self {
            _ if !chosen.traits.is_empty() => true,
            Self::Sums => false,
            Self::Quick => topic.link.as_ref().is_some_and(|link| link.clicks <= FEW_VISITS),
            Self::Whole => true,
        };
        Wanted { links: false, breakdowns: !reads_visits }
    }
}

/// The API's answer.
pub async fn answer(
    store: &LinkStore,
    topic: &Topic,
    query: &StatsQuery,
    filter: &StatsFilter,
    effort: Effort,
) -> Result<Stats> {
    let span = Span::new(query, topic.zone)?;
    let reading = async {
        let chosen = choose(store, topic, filter).await?;
        let sums = Compared::read(&store.db, chosen.whose(), span, effort.wanted(topic, &chosen)).await?;
        report(store, topic, &chosen, sums, effort).await
    };
    let (stats, _is_whole) = store.turns.costly(topic.asker, reading).await?;
    Ok(stats)
}

/// Also says whether the figures that need visits are in it.
pub(super) async fn report(
    store: &LinkStore,
    topic: &Topic,
    chosen: &Chosen,
    mut sums: Compared,
    effort: Effort,
) -> Result<(Stats, bool)> {
    let (db, span) = (&store.db, &sums.span.clone());
    let is_filtered = !chosen.traits.is_empty();
    let total_now = sums.now.total();
    let visits_to_read = total_now.clicks + total_now.bots + sums.before.total().clicks;
    let goes_on = match effort {
        Effort::Sums => is_filtered,
        Effort::Quick => visits_to_read <= FEW_VISITS,
        Effort::Whole => true,
    };
    let targets = Targets::read(db, topic, chosen, span).await?;
    let without_visits = |sums: &Compared| match is_filtered {
        true => sums.blank(),
        false => Stats { targets: targets.rows(false, &VisitCounts::default()), ..sums.stats() },
    };
    if !goes_on {
        sums.complete(db, chosen.whose(), Wanted { links: false, breakdowns: !is_filtered }).await?;
        return Ok((without_visits(&sums), false));
    }

    let keep = store.config.keep_visits;
    let (now, earlier, span_before) = (chosen.clicked(&sums.now), chosen.clicked(&sums.before), span.before());
    let had_clicks_before = sums.before.total().clicks > 0;
    let counting = async {
        let counts = visits::count(db, keep, &now, span, Detail::All(targets.numbering.clone())).await?;
        // Where each click has its visit the two agree, and visits know each link and each rare referrer as well.
        // ClickHouse has more only if a shipment has come between the two.
        let is_newer = db.clickhouse().is_some() && counts.kept > total_now.clicks;
        let by_visits = is_filtered || counts.kept == total_now.clicks || is_newer;
        if !by_visits {
            let ids = chosen.each_link(store).await?;
            if effort == Effort::Quick && chosen.links.is_none() && ids.len() > FEW_LINKS {
                return Ok((without_visits(&sums), false));
            }
            let whose = Whose::Links(Reach::Workspace(chosen.workspace), &ids);
            sums.complete(db, whose, Wanted { links: topic.link.is_none(), breakdowns: true }).await?;
        }
        let mut stats = with_visits(&sums, &counts, by_visits);
        stats.targets = targets.rows(by_visits, &counts);
        if is_filtered || is_newer {
            stats.bots = counts.bots;
        }
        if topic.link.is_none() {
            let of_sums = sums.now.by_link.into_iter().flatten().map(|(link, sum)| (link, sum.clicks));
            let clicks = if by_visits { counts.links.clicks() } else { of_sums.collect() };
            rows::by_links(store, &mut stats, clicks, &counts.links).await?;
        }
        Ok((stats, true))
    };
    let counting_before = async {
        match had_clicks_before {
            true => visits::count(db, keep, &earlier, &span_before, Detail::Series).await,
            false => Ok(VisitCounts::default()),
        }
    };
    let ((mut stats, is_whole), before) = both(db, Box::pin(counting), Box::pin(counting_before)).await?;
    if is_whole {
        stats.previous_partial = before.kept < stats.previous_clicks;
        lay_over(&mut stats.previous_series, &before, is_filtered);
        (stats.previous_clicks, stats.previous_visitors) = (total(&stats.previous_series), before.visitors);
    }
    Ok((stats, is_whole))
}

/// With the span's visitors and breakdowns. Its clicks are those of the sums, unless they go `by_visits`.
fn with_visits(sums: &Compared, counts: &VisitCounts, by_visits: bool) -> Stats {
    let mut stats = sums.stats();
    stats.partial = counts.kept < stats.clicks;
    let first_quarter = sums.now.first_quarter(|sum| sum.clicks > 0);
    let had_clicks_before = |since| first_quarter.is_some_and(|first| first <= quarter(since));
    stats.visits_since = Some(counts.since).filter(|since| stats.partial && had_clicks_before(since.timestamp()));
    lay_over(&mut stats.series, counts, by_visits);
    (stats.clicks, stats.visitors) = (total(&stats.series), counts.visitors);
    let clicks = |kind| if by_visits { counts.of(kind).clicks() } else { sums.now.breakdown(kind) };
    rows::by_traits(&mut stats, clicks, counts);
    stats
}

fn total(series: &[Point]) -> i64 {
    series.iter().map(|point| point.clicks).sum()
}

fn lay_over(series: &mut [Point], counts: &VisitCounts, with_clicks: bool) {
    for (place, point) in series.iter_mut().enumerate() {
        let (clicks, visitors) = counts.points.get(&place);
        point.visitors = visitors;
        if with_clicks {
            point.clicks = clicks;
        }
    }
}

/// The split of the topic's link, with the clicks that the sums give each place in it.
#[derive(Default)]
struct Targets<'a> {
    names: &'a [String],
    numbering: Numbering,
    clicks: HashMap<usize, i64>,
}

impl<'a> Targets<'a> {
    async fn read(db: &Db, topic: &'a Topic, chosen: &Chosen, span: &Span) -> Result<Self> {
        let Some(link) = topic.link.as_ref().filter(|link| !link.targets.is_empty()) else {
            return Ok(Self::default());
        };
        let numbering = Numbering::read(&db.pool(), link.id).await?;
        let clicks = match chosen.links.as_deref() {
            Some([]) => HashMap::default(),
            _ => sums::by_target(db, link.id, &numbering, span.quarters.clone()).await?,
        };
        Ok(Self { names: &link.targets, numbering, clicks })
    }

    fn rows(&self, by_visits: bool, counts: &VisitCounts) -> Vec<Share> {
        let row = |(place, name): (usize, &String)| {
            let (visits, visitors) = counts.targets.get(&Some(place));
            let clicks = if by_visits { visits } else { self.clicks.get(&place).copied().unwrap_or(0) };
            Share { name: name.clone(), clicks, visitors, ..Share::default() }
        };
        self.names.iter().enumerate().map(row).collect()
    }
}
