//! The card at the top: clicks and visitors, their change, and the chart.

use chrono::{Days, Months, NaiveDate};
use duan_model::stats::{AllTime, Interval, Point, Stats};
use duan_model::text::stats as text;

use super::address::{Metric, with_range};
use super::chart::{Chart, Plotted};
use super::range::intervals;
use super::{Figure, imported_note, robots_note};
use crate::ui::format::rounded_percent;
use crate::ui::kit::*;

/// What a page knows of its visitors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visitors {
    NotCounted,
    OnTheirWay,
    Known,
}

/// `instead` takes the place of the chart.
pub fn totals(
    stats: &Stats,
    visitors: Visitors,
    all_time: Option<AllTime>,
    pointed: RwSignal<Option<usize>>,
    instead: Option<AnyView>,
) -> AnyView {
    let metric = if visitors == Visitors::Known { Metric::chosen() } else { Metric::Clicks };
    // A period that is known only in part would make any change look large.
    let is_comparable = |of: Metric| {
        let needs_visits = of == Metric::Visitors || super::address::filter().needs_visits();
        !(needs_visits && (stats.partial || stats.previous_partial))
    };
    let figure = |of: Metric| {
        let before = is_comparable(of).then(|| of.of(stats.previous_clicks, stats.previous_visitors));
        let now = (of == Metric::Clicks || visitors == Visitors::Known).then(|| of.of(stats.clicks, stats.visitors));
        let href = (visitors == Visitors::Known).then(|| of.href());
        lead(of, now, before, href, of == metric)
    };
    let leads = (figure(Metric::Clicks), (visitors != Visitors::NotCounted).then(|| figure(Metric::Visitors)));
    let all_time = all_time.map(|AllTime { clicks, imported }| {
        view! { <Figure label=text::clicks_ever() value=clicks>{imported_note(imported)}</Figure> }
    });
    let intervals = instead.is_none().then(|| intervals(stats));
    let chart = instead.unwrap_or_else(|| {
        let value = |point: &Point| metric.of(point.clicks, point.visitors);
        let compares = is_comparable(metric) && stats.previous_clicks > 0;
        let plot = |(place, point): (usize, &Point)| Plotted {
            start: point.start.clone(),
            value: value(point),
            before: stats.previous_series.get(place).filter(|_| compares).map(value),
            href: zoomed(stats, point),
        };
        let series = stats.series.iter().enumerate().map(plot).collect();
        view! { <Chart label=metric.label() series interval=stats.interval pointed/> }.into_any()
    });
    let robots = robots_note(stats.bots);
    view! {
        <Card class="totals-card">
            <div class="heading totals"><dl class="figures">{leads}{all_time}</dl>{intervals}</div>
            {chart}
            {robots}
        </Card>
    }
    .into_any()
}

fn lead(metric: Metric, now: Option<i64>, before: Option<i64>, href: Option<String>, is_chosen: bool) -> AnyView {
    let label = t(metric.label());
    let class = if href.is_some() && is_chosen { "lead chosen" } else { "lead" };
    let label = match href {
        Some(href) => {
            let title = t(text::show_by(metric.label()));
            view! { <a href=href title=title aria-current=is_chosen.then_some("true") data-noscroll="">{label}</a> }
                .into_any()
        }
        None => label.into_any(),
    };
    let change = now.zip(before).filter(|&(_, before)| before > 0).map(|(now, before)| {
        let percent = rounded_percent((now - before).abs(), before);
        let (sign, tone) = match now > before {
            _ if percent == 0 => ("±", Tone::Neutral),
            true => ("+", Tone::Success),
            false => ("−", Tone::Warning),
        };
        let label = format!("{sign}{}%", grouped(percent));
        view! { <dd class="muted small"><Badge label tone/>" "{t(text::period_before(before))}</dd> }
    });
    let now = now.map_or_else(|| "…".to_owned(), grouped);
    view! { <div class=class><dt>{label}</dt><dd class="figure number">{now}</dd>{change}</div> }.into_any()
}

/// The page for one point's time alone.
fn zoomed(stats: &Stats, point: &Point) -> Option<String> {
    if stats.series.len() == 1 {
        return None;
    }
    let first: NaiveDate = point.start.get(..10)?.parse().ok()?;
    let last = match stats.interval {
        Interval::Hour => return Some(with_range(&[("hour", &point.start)])),
        Interval::Day => first,
        Interval::Week => first + Days::new(6),
        Interval::Month => first + Months::new(1) - Days::new(1),
    };
    // The first and the last point may reach beyond the range.
    let (from, to) = (first.to_string().max(stats.from.clone()), last.to_string().min(stats.to.clone()));
    Some(with_range(&[("from", &from), ("to", &to)]))
}
