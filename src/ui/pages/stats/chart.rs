//! Counts over time: an SVG chart that follows the pointer and the arrow keys, and its numbers as a table.
//!
//! Positions are percentages, so the chart fits any width without a script and its text is never stretched.

use chrono::{Datelike, NaiveDate};
use duan_model::Lang;
use duan_model::stats::Interval;
use duan_model::text::stats as text;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, PointerEvent};

use super::percent;
use crate::ui::kit::*;

/// With more points than this, bars would be too thin and give way to a line.
const MOST_BARS: i64 = 100;
const GRID_LINES: i64 = 4;

#[derive(Clone)]
pub struct Plotted {
    pub start: String,
    pub value: i64,
    /// At the same place in the period before.
    pub before: Option<i64>,
    /// Where a click on it leads.
    pub href: Option<String>,
}

/// `pointed` is the point under the pointer. The page keeps it, so that it outlives a refresh.
#[component]
pub fn Chart(label: Text, series: Vec<Plotted>, interval: Interval, pointed: RwSignal<Option<usize>>) -> impl IntoView {
    let label = t(label);
    let count = series.len() as i64;
    let step = grid_step(series.iter().map(|point| point.value.max(point.before.unwrap_or(0))).max().unwrap_or(0));
    let top = step * GRID_LINES;
    let middle = move |index: usize| match count {
        ..=MOST_BARS => percent(2 * index as i64 + 1, 2 * count),
        _ => percent(index as i64, count - 1),
    };
    let grid = (0..=GRID_LINES).map(|line| {
        let y = percent(GRID_LINES - line, GRID_LINES);
        view! {
            <line class="grid" x2="100%" y1=y.clone() y2=y.clone()/>
            <text class="y" x="-10" y=y>{short(line * step)}</text>
        }
    });
    let every = tick_step(series.len(), interval);
    let ticks = series.iter().enumerate().step_by(every).map(|(index, point)| {
        view! { <text x=middle(index) y="100%" dy="22">{tick(&point.start, interval, count)}</text> }
    });
    let (grid, ticks, marks) = (grid.collect_view(), ticks.collect_view(), marks(&series, top));
    let (table, earlier) = (numbers(&label, &series, interval), earlier(&series, top));
    let legend = earlier
        .is_some()
        .then(|| view! { <figcaption class="muted small">{t(text::the_period_before())}</figcaption> });
    let slot = |point: &Plotted| view! { <a href=point.href.clone() tabindex="-1" data-noscroll=""></a> };
    let slots = series.iter().map(slot).collect_view();

    let unit = label.clone();
    let cursor = move || {
        let index = pointed.get()?;
        let point = series.get(index)?;
        let quarter = index * 4 / series.len();
        let side = match quarter {
            0 => "tip after",
            1 => "tip after central",
            2 => "tip before central",
            _ => "tip before",
        };
        Some(view! {
            <svg x=middle(index) class="cursor">
                <line y2="100%"/>
                <circle r="4" cy=percent(top - point.value, top)/>
                <foreignObject x="-200" y="-12" width="400" height="100">
                    <div class=side>
                        <span class="muted">{point_name(&point.start, interval)}</span>
                        <span>{unit.clone()}" "<strong class="number">{grouped(point.value)}</strong></span>
                        {point.before.map(|before| view! { <span class="muted">{t(text::the_period_before())}" "{grouped(before)}</span> })}
                    </div>
                </foreignObject>
            </svg>
        })
    };
    let last = count as usize - 1;
    let follow = move |event: PointerEvent| {
        let Some(sensor) = event.current_target() else { return };
        let area = sensor.unchecked_into::<Element>().get_bounding_client_rect();
        let share = (f64::from(event.client_x()) - area.left()) / area.width();
        pointed.set(Some(((share * count as f64) as usize).min(last)));
    };
    // A finger cannot hover, so its first tap shows a point's numbers and its second follows the link.
    let is_first_tap = StoredValue::new(false);
    let press = move |event: PointerEvent| {
        let (before, is_finger) = (pointed.get_untracked(), event.pointer_type() == "touch");
        follow(event);
        is_first_tap.set_value(is_finger && pointed.get_untracked() != before);
    };
    let click = move |click: leptos::ev::MouseEvent| {
        if is_first_tap.get_value() { click.prevent_default() } else { pointed.set(None) }
    };
    let step_through = move |event: KeyboardEvent| {
        let now = pointed.get_untracked();
        pointed.set(match &*event.key() {
            "ArrowLeft" => Some(now.map_or(last, |index| index.saturating_sub(1))),
            "ArrowRight" => Some(now.map_or(0, |index| last.min(index + 1))),
            "Escape" => None,
            _ => now,
        });
    };
    view! {
        <figure class="chart">
            <svg role="img" aria-label=t(text::chart_of(label)) tabindex="0" on:keydown=step_through on:blur=move |_| pointed.set(None)>
                <g>{grid}</g>
                <g class="x">{ticks}</g>
                {marks}
                {earlier}
                {cursor}
            </svg>
            <div
                class="sensor" aria-hidden="true" on:pointermove=follow on:pointerdown=press on:click=click
                on:mouseleave=move |_| pointed.set(None)
            >
                {slots}
            </div>
            {legend}
        </figure>
        {table}
    }
    .into_any()
}

fn marks(series: &[Plotted], top: i64) -> AnyView {
    let count = series.len() as i64;
    if count > MOST_BARS {
        let values = series.iter().map(|point| point.value).collect();
        return view! { <Curve values top/> }.into_any();
    }
    // In hundredths of a slot. A few bars stay slim instead of filling the width.
    let (width, slots) = ((count * 6).min(72), count * 100);
    let bar = |(index, point): (i64, &Plotted)| {
        // An empty interval shows as a stub, and one click beside a million as a little more.
        let (class, least) = if point.value == 0 { ("bar none", 8) } else { ("bar", 14) };
        let height = (point.value * 1000 / top).max(least);
        view! {
            <rect
                class=class rx="2" x=percent(index * 100 + 50 - width / 2, slots) width=percent(width, slots)
                y=percent(1000 - height, 1000) height=percent(height, 1000)
            />
        }
    };
    view! { <g>{(0..).zip(series).map(bar).collect_view()}</g> }.into_any()
}

/// The period before, as a line through the middles of the bars.
fn earlier(series: &[Plotted], top: i64) -> Option<AnyView> {
    let count = series.len();
    let (edge, width) = if count as i64 > MOST_BARS { (0, 2 * count - 2) } else { (1, 2 * count) };
    let corner = |(index, point): (usize, &Plotted)| {
        Some(format!("{},{} ", 2 * index + edge, 1000 - point.before? * 1000 / top))
    };
    let corners: Vec<_> = series.iter().enumerate().filter_map(corner).collect();
    (corners.len() > 1).then(|| {
        view! {
            <svg class="earlier" viewBox=format!("0 0 {width} 1000") preserveAspectRatio="none">
                <polyline class="halo" points=corners.concat()/>
                <polyline points=corners.concat()/>
            </svg>
        }
        .into_any()
    })
}

fn numbers(label: &str, series: &[Plotted], interval: Interval) -> AnyView {
    let row = |point: &Plotted| {
        let name = view! { <a href=point.href.clone() data-noscroll="">{point_name(&point.start, interval)}</a> };
        view! { <tr><th scope="row">{name}</th><td class="number">{grouped(point.value)}</td></tr> }
    };
    let rows = series.iter().map(row).collect_view();
    let (label, heading) = (label.to_owned(), label.to_owned());
    view! {
        <div class="chart-numbers">
            <Fold summary=t(text::as_table())>
                <Table label>
                    <thead><tr><th>{t(interval_name(interval))}</th><th class="number">{heading}</th></tr></thead>
                    <tbody>{rows}</tbody>
                </Table>
            </Fold>
        </div>
    }
    .into_any()
}

pub fn interval_name(interval: Interval) -> Text {
    match interval {
        Interval::Hour => text::hour(),
        Interval::Day => text::day(),
        Interval::Week => text::week(),
        Interval::Month => text::month(),
    }
}

/// The least round distance between grid lines that leaves room for `most`.
fn grid_step(most: i64) -> i64 {
    for power in 0..17 {
        for multiple in [10, 15, 20, 25, 30, 40, 50, 60, 80] {
            let tenths = multiple * 10i64.pow(power);
            if tenths % 10 == 0 && tenths / 10 * GRID_LINES >= most {
                return tenths / 10;
            }
        }
    }
    most
}

/// How many points lie between labels, so that there are eight at most. A phone shows every other one.
fn tick_step(points: usize, interval: Interval) -> usize {
    let step = points.div_ceil(8);
    if interval == Interval::Hour && points > 48 { step.next_multiple_of(24) } else { step }
}

/// A round number as an axis shows it: `1.5M`, or `150万`.
fn short(number: i64) -> String {
    let units: &[(i64, &str)] = match lang() {
        Lang::En => &[(1_000_000_000, "B"), (1_000_000, "M"), (1000, "k")],
        Lang::Hans => &[(100_000_000, "亿"), (10_000, "万")],
        Lang::Hant => &[(100_000_000, "億"), (10_000, "萬")],
    };
    let Some((size, unit)) = units.iter().find(|(size, _)| number >= *size) else { return number.to_string() };
    let tenths = number * 10 / size;
    match (tenths / 10, tenths % 10) {
        (whole, 0) => format!("{whole}{unit}"),
        (whole, tenth) => format!("{whole}.{tenth}{unit}"),
    }
}

/// The date and the `14:30` of a point's start, which the server wrote in the zone that was asked for.
fn parts(start: &str) -> (NaiveDate, &str) {
    let number = |at: std::ops::Range<usize>| start.get(at).and_then(|digits| digits.parse().ok()).unwrap_or(1);
    let date = NaiveDate::from_ymd_opt(number(0..4) as i32, number(5..7), number(8..10));
    (date.unwrap_or_default(), start.get(11..16).unwrap_or_default())
}

pub fn point_name(start: &str, interval: Interval) -> String {
    let (date, time) = parts(start);
    match (interval, lang()) {
        (Interval::Hour, _) => format!("{} {time}", day(date)),
        (Interval::Day, _) => day(date),
        (Interval::Week, _) => t(text::week_of(day(date))),
        (Interval::Month, Lang::En) => day(date).trim_start_matches("1 ").to_owned(),
        (Interval::Month, _) => format!("{}年{}月", date.year(), date.month()),
    }
}

fn tick(start: &str, interval: Interval, points: i64) -> String {
    let (date, time) = parts(start);
    match (interval, lang()) {
        (Interval::Hour, _) if points <= 25 || (points <= 48 && time != "00:00") => time.to_owned(),
        (Interval::Month, _) => point_name(start, interval),
        (_, Lang::En) => day(date).trim_end_matches(|c: char| c.is_ascii_digit()).trim_end().to_owned(),
        _ => format!("{}月{}日", date.month(), date.day()),
    }
}
