//! Choosing the days and the interval that a page shows. The choice lives in the URL.

use chrono::Days;

use super::chart::interval_name;
use crate::model::page::encoded;
use crate::model::stats::{DEFAULT_DAYS, Interval, Stats};
use crate::model::text::stats as text;
use crate::ui::kit::*;

/// The part of the page's query that says what to count, for the server to read. Reactive.
pub fn asked() -> String {
    let given = |name| Some(format!("{name}={}", encoded(&query(name)?)));
    ["days", "from", "to", "interval", "tz", "tag"].into_iter().filter_map(given).collect::<Vec<_>>().join("&")
}

/// The number of days up to today, unless dates are given.
fn preset() -> Option<u16> {
    let dated = query("from").or_else(|| query("to")).is_some();
    (!dated).then(|| query("days").and_then(|days| days.parse().ok()).unwrap_or(DEFAULT_DAYS))
}

#[component]
pub fn RangePicker() -> impl IntoView {
    let presets = || {
        let names =
            [(1, text::today()), (7, text::days(7)), (30, text::days(30)), (90, text::days(90)), (365, text::year())];
        names.map(|(days, name)| {
            let href = href_with(&[("days", &days.to_string()), ("from", ""), ("to", ""), ("interval", "")]);
            view! { <Tab href label=t(name) current=preset() == Some(days)/> }
        })
    };
    let date = |name: &'static str, label: Text, back: fn(u16) -> u16| {
        let value = move || {
            let days = preset().map(|days| Days::new(back(days).into()));
            query(name).or_else(|| Some(today().checked_sub_days(days?)?.to_string())).unwrap_or_default()
        };
        view! {
            <input type="date" name=name aria-label=t(label) min="1970-01-01" max="2999-12-31" value=untrack(value) prop:value=value/>
        }
    };
    let kept = || ["tag", "tz"].map(|name| query(name).map(|value| view! { <Hidden name value/> }));
    view! {
        <div class="range">
            <Tabs label=t(text::range()) segmented=true>{presets}</Tabs>
            <Filters>
                {date("from", text::first_day(), |days| days.saturating_sub(1))}
                <span class="muted" aria-hidden="true">"–"</span>
                {date("to", text::last_day(), |_| 0)}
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
    let hours = |interval: Interval| [1, 24, 168, 744][interval as usize];
    let suits = |interval| interval == current || points * hours(current) <= 2000 * hours(interval);
    let tabs = choices.into_iter().filter(|choice| suits(choice.1)).map(|(name, interval)| {
        view! { <Tab href=href_with(&[("interval", name)]) label=t(interval_name(interval)) current=interval == current/> }
    });
    let tabs = tabs.collect_view();
    view! { <Tabs label=t(text::interval()) segmented=true>{tabs}</Tabs> }.into_any()
}
