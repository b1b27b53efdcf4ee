//! Choosing the days and the interval that a page shows. The choice lives in the URL.

use chrono::Days;
use duan_model::stats::{Interval, MOST_POINTS, Preset, Stats};
use duan_model::text::stats as text;
use serde::de::DeserializeOwned;

use super::address::{asked, beside_dates, preset, with_range};
use super::chart::interval_name;
use super::loading::Answered;
use crate::ui::kit::*;

/// The first and the last day of the figures on the page, once they are there. A preset's move on at midnight.
pub type CountedDays = RwSignal<Option<(String, String)>>;

#[derive(Clone, Copy)]
enum RangeEnd {
    First,
    Last,
}

pub fn counted_days<T: DeserializeOwned + 'static>(figures: Answered<T>, stats: fn(T) -> Stats) -> CountedDays {
    let days = RwSignal::new(None);
    Effect::new(move || {
        let current = figures.get().filter(|(question, _)| *question == asked());
        let counted = current.map(|(_, figures)| stats(figures)).filter(|stats| !stats.from.is_empty());
        days.set(counted.map(|stats| (stats.from, stats.to)));
    });
    days
}

/// `usual` is the range of an address that names none.
#[component]
pub fn RangePicker(counted: CountedDays, usual: Preset) -> impl IntoView {
    let presets = move || {
        let days =
            [(1, text::today()), (7, text::days(7)), (30, text::days(30)), (90, text::days(90)), (365, text::year())];
        let all = days
            .into_iter()
            .map(|(days, name)| (Preset::Days(days), name))
            .chain([(Preset::AllTime, text::all_time())]);
        let tab = |(choice, name): (Preset, Text)| {
            view! { <Tab href=with_range(&[("days", &choice.to_string())]) label=t(name) current=preset(usual) == Some(choice)/> }
        };
        all.map(tab).collect_view()
    };
    let date = move |name: &'static str, label: Text, end: RangeEnd| {
        let expected = move || {
            let back = match (preset(usual)?, end) {
                (_, RangeEnd::Last) => 0,
                (Preset::Days(days), RangeEnd::First) => days.saturating_sub(1),
                (Preset::AllTime, RangeEnd::First) => return None,
            };
            Some(today().checked_sub_days(Days::new(back.into()))?.to_string())
        };
        let of_figures = move || {
            let (first, last) = counted.get()?;
            Some(match end {
                RangeEnd::First => first,
                RangeEnd::Last => last,
            })
        };
        // A memo, so that a refresh of the figures leaves a half-typed date alone.
        let value = Memo::new(move |_| query(name).or_else(of_figures).or_else(expected).unwrap_or_default());
        view! {
            <input type="date" name=name aria-label=t(label) min="1970-01-01" max="2999-12-31" value=value.get_untracked() prop:value=move || value.get()/>
        }
    };
    let kept = || beside_dates().into_iter().map(|(name, value)| view! { <Hidden name value/> }).collect_view();
    view! {
        <div class="range">
            <Tabs label=t(text::range()) segmented=true>{presets}</Tabs>
            <Filters steps=true>
                {date("from", text::first_day(), RangeEnd::First)}
                <span class="muted" aria-hidden="true">"–"</span>
                {date("to", text::last_day(), RangeEnd::Last)}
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
    let suits = |interval: Interval| {
        let hours = points * current.hours();
        interval == current || (interval.hours() * 2 <= hours && hours <= MOST_POINTS * interval.hours())
    };
    if choices.iter().filter(|&&(_, interval)| suits(interval)).count() == 1 {
        return ().into_any();
    }
    let tabs = choices.into_iter().filter(|&(_, interval)| suits(interval)).map(|(name, interval)| {
        view! { <Tab href=href_with(&[("interval", name)]) label=t(interval_name(interval)) current=interval == current/> }
    });
    let tabs = tabs.collect_view();
    view! { <Tabs label=t(text::interval()) segmented=true>{tabs}</Tabs> }.into_any()
}
