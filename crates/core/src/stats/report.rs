//! The statistics of a topic over a range of dates: clicks from the sums, and visitors from the visits.

use duan_model::Result;
use duan_model::stats::{Point, Share, Stats, StatsFilter, StatsQuery};
use foldhash::HashMap;
use futures::future::{BoxFuture, try_join};

use super::choice::choose;
use super::range::Span;
use super::storage::{Numbering, Whose, quarter};
use super::sums::{self, Summed, Wanted};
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

/// The API's answer.
pub async fn answer(
    store: &LinkStore,
    topic: &Topic,
    query: &StatsQuery,
    filter: &StatsFilter,
    effort: Effort,
) -> Result<Stats> {
    let span = Span::new(query, topic.zone)?;
    let reading = async { report(store, topic, &choose(store, topic, filter).await?, &span, effort).await };
    let (stats, _is_whole) = store.turns.costly(topic.asker, reading).await?;
    Ok(stats)
}

/// Also says whether the figures that need visits are in it.
pub(super) async fn report(
    store: &LinkStore,
    topic: &Topic,
    chosen: &Chosen,
    span: &Span,
    effort: Effort,
) -> Result<(Stats, bool)> {
    let db = &store.db;
    let is_filtered = !chosen.traits.is_empty();
    // Where visits are read, they are likely to give the breakdowns.
    let wanted = Wanted { links: false, breakdowns: !is_filtered && effort != Effort::Whole };
    let mut sums = Sums::read(db, chosen.whose(), span, wanted).await?;
    let total_now = sums.now.total();
    let visits_to_read = total_now.clicks + total_now.bots + sums.before.total().clicks;
    let goes_on = match effort {
        Effort::Sums => is_filtered,
        Effort::Quick => visits_to_read <= FEW_VISITS,
        Effort::Whole => true,
    };
    let targets = Targets::read(db, topic, chosen, span).await?;
    let without_visits = |sums: &Sums| match is_filtered {
        true => blank(span),
        false => Stats { targets: targets.rows(false, &VisitCounts::default()), ..sums.stats(span) },
    };
    if !goes_on {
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
            sums.now = sums::sum(db, whose, span.quarters.clone(), Wanted { links: true, breakdowns: true }).await?;
        }
        let mut stats = sums.with_visits(span, &counts, by_visits);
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

/// At once in ClickHouse. In PostgreSQL each holds a connection, and a turn has only one.
async fn both<A, B>(db: &Db, a: BoxFuture<'_, Result<A>>, b: BoxFuture<'_, Result<B>>) -> Result<(A, B)> {
    if db.clickhouse().is_some() { try_join(a, b).await } else { Ok((a.await?, b.await?)) }
}

/// What the sums alone say, for any reach.
pub(super) async fn of_sums(db: &Db, whose: Whose<'_>, span: &Span) -> Result<Stats> {
    Ok(Sums::read(db, whose, span, Wanted { links: false, breakdowns: true }).await?.stats(span))
}

fn blank(span: &Span) -> Stats {
    Stats {
        from: span.from.to_string(),
        to: span.to.to_string(),
        tz: span.zone.name().to_owned(),
        interval: span.interval,
        series: span.series(),
        previous_series: span.before().series(),
        ..Stats::default()
    }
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

/// Of a span, and of the one before it.
struct Sums {
    now: Summed,
    before: Summed,
}

impl Sums {
    async fn read(db: &Db, whose: Whose<'_>, span: &Span, wanted: Wanted) -> Result<Self> {
        let now = Box::pin(sums::sum(db, whose, span.quarters.clone(), wanted));
        let before = Box::pin(sums::sum(db, whose, span.before().quarters, Wanted::default()));
        let (now, before) = both(db, now, before).await?;
        Ok(Self { now, before })
    }

    /// With the span's visitors and breakdowns. Its clicks are those of the sums, unless they go `by_visits`.
    fn with_visits(&self, span: &Span, counts: &VisitCounts, by_visits: bool) -> Stats {
        let mut stats = self.stats(span);
        stats.partial = counts.kept < stats.clicks;
        let first_quarter = self.now.first_quarter(|sum| sum.clicks > 0);
        let had_clicks_before = |since| first_quarter.is_some_and(|first| first <= quarter(since));
        stats.visits_since = Some(counts.since).filter(|since| stats.partial && had_clicks_before(since.timestamp()));
        lay_over(&mut stats.series, counts, by_visits);
        (stats.clicks, stats.visitors) = (total(&stats.series), counts.visitors);
        let clicks =
            |kind| if by_visits { counts.of(kind).clicks() } else { self.now.breakdowns[kind as usize].clone() };
        rows::by_traits(&mut stats, clicks, counts);
        stats
    }

    fn stats(&self, span: &Span) -> Stats {
        let (now, previous_clicks) = (self.now.total(), self.before.total().clicks);
        let mut stats = Stats {
            clicks: now.clicks,
            bots: now.bots,
            partial: now.clicks > 0,
            previous_clicks,
            previous_partial: previous_clicks > 0,
            ..blank(span)
        };
        let before = span.before();
        for (points, span, summed) in
            [(&mut stats.series, span, &self.now), (&mut stats.previous_series, &before, &self.before)]
        {
            summed.by_quarter.iter().for_each(|(&quarter, sum)| points[span.place(quarter)].clicks += sum.clicks);
        }
        rows::by_traits(&mut stats, |kind| self.now.breakdowns[kind as usize].clone(), &VisitCounts::default());
        stats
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
