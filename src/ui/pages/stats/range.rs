//! Choosing the days and the interval that a page shows. The choice lives in the URL.

use chrono::Days;
use duan_model::page::encoded;
use duan_model::stats::{DEFAULT_DAYS, Interval, MOST_POINTS, Stats};
use duan_model::text::stats as text;
use serde::de::DeserializeOwned;

use super::Live;
use super::chart::interval_name;
use crate::ui::kit::*;

/// The part of the page's query that says what to count, for the server to read. Reactive.
pub fn asked() -> String {
    let given = |name| Some(format!("{name}={}", encoded(&query(name)?)));
    let names = ["days", "from", "to", "interval", "tz", "tag", "period", "scope"];
    names.into_iter().filter_map(given).collect::<Vec<_>>().join("&")
}

/// The number of days up to today, unless dates are given.
fn preset() -> Option<u16> {
    let dated = query("from").or_else(|| query("to")).is_some();
    (!dated).then(|| query("days").and_then(|days| days.parse().ok()).unwrap_or(DEFAULT_DAYS))
}

/// The first and the last day of the figures on the page, once they are there. A preset's move on at midnight.
pub type CountedDays = RwSignal<Option<[String; 2]>>;

pub fn counted_days<T: DeserializeOwned + 'static>(figures: Live<T>, stats: fn(T) -> Stats) -> CountedDays {
    let days = RwSignal::new(None);
    Effect::new(move || {
        let current = figures.get().filter(|(question, _)| *question == asked());
        days.set(current.map(|(_, figures)| stats(figures)).map(|stats| [stats.from, stats.to]));
    });
    days
}

#[component]
pub fn RangePicker(counted: CountedDays) -> impl IntoView {
    let presets = || {
        let names =
            [(1, text::today()), (7, text::days(7)), (30, text::days(30)), (90, text::days(90)), (365, text::year())];
        names.map(|(days, name)| {
            let href = href_with(&[("days", &days.to_string()), ("from", ""), ("to", ""), ("interval", "")]);
            view! { <Tab href label=t(name) current=preset() == Some(days)/> }
        })
    };
    let date = move |name: &'static str, label: Text, end: usize| {
        let expected = move || {
            let back = [preset()?.saturating_sub(1), 0][end];
            Some(today().checked_sub_days(Days::new(back.into()))?.to_string())
        };
        // A memo, so that a refresh of the figures leaves a half-typed date alone.
        let value = Memo::new(move |_| {
            query(name).or_else(|| Some(counted.get()?[end].clone())).or_else(expected).unwrap_or_default()
        });
        view! {
            <input type="date" name=name aria-label=t(label) min="1970-01-01" max="2999-12-31" value=value.get_untracked() prop:value=move || value.get()/>
        }
    };
    let kept = || ["interval", "tag", "tz"].map(|name| query(name).map(|value| view! { <Hidden name value/> }));
    view! {
        <div class="range">
            <Tabs label=t(text::range()) segmented=true>{presets}</Tabs>
            <Filters steps=true>
                {date("from", text::first_day(), 0)}
                <span class="muted" aria-hidden="true">"–"</span>
                {date("to", text::last_day(), 1)}
                {kept}
            </Filters>
        </div>
    }
    .into_any()
}

/// Offers the intervals that suit the length of the range.
pub fn intervals(stats: &Stats) -> AnyView {
    let (current, points) = (stats.interval, stats.series.len());
    let choices =
        [("hour", Interval::Hour), ("day", Interval::Day), ("week", Interval::Week), ("month", Interval::Month)];
    let suits = |interval: Interval| interval == current || points * current.hours() <= MOST_POINTS * interval.hours();
    let tabs = choices.into_iter().filter(|&(_, interval)| suits(interval)).map(|(name, interval)| {
        view! { <Tab href=href_with(&[("interval", name)]) label=t(interval_name(interval)) current=interval == current/> }
    });
    let tabs = tabs.collect_view();
    view! { <Tabs label=t(text::interval()) segmented=true>{tabs}</Tabs> }.into_any()
}
