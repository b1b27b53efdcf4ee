//! Dates and times in the reader's language and the account's time zone, and sizes and percentages.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, TimeDelta, Timelike, Utc};
use duan_model::Lang;
use duan_model::text::dashboard as text;
use leptos::prelude::*;

use super::context::{context, lang, t};

/// What the clock shows at `instant` in the account's zone.
pub fn local(instant: DateTime<Utc>) -> NaiveDateTime {
    let offset = context().frame.with_untracked(|frame| frame.zone.offset_at(instant.timestamp()));
    let utc = instant.naive_utc();
    utc.checked_add_signed(TimeDelta::seconds(offset.into())).unwrap_or(utc)
}

pub fn today() -> NaiveDate {
    local(Utc::now()).date()
}

/// `5 Mar 2027` or `2027年3月5日`.
pub fn day(day: NaiveDate) -> String {
    const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    match lang() {
        Lang::En => format!("{} {} {}", day.day(), MONTHS[day.month0() as usize], day.year()),
        Lang::Hans | Lang::Hant => format!("{}年{}月{}日", day.year(), day.month(), day.day()),
    }
}

pub fn date(instant: DateTime<Utc>) -> String {
    day(local(instant).date())
}

/// `5 Mar 2027, 14:30` or `2027年3月5日 14:30`.
pub fn date_time(instant: DateTime<Utc>) -> String {
    let time = local(instant);
    let comma = if lang() == Lang::En { "," } else { "" };
    format!("{}{comma} {:02}:{:02}", day(time.date()), time.hour(), time.minute())
}

/// `5 min ago`, or after a month the date.
pub fn age(instant: DateTime<Utc>) -> String {
    t(match (Utc::now() - instant).num_minutes() {
        ..1 => text::just_now(),
        minutes @ ..60 => text::minutes_ago(minutes),
        minutes @ ..1440 => text::hours_ago(minutes / 60),
        minutes @ ..44_640 => text::days_ago(minutes / 1440),
        _ => return date(instant),
    })
}

/// `870 kB` or `1.2 GB`.
pub fn size(bytes: u64) -> String {
    let units = [("TB", 1_000_000_000_000), ("GB", 1_000_000_000), ("MB", 1_000_000), ("kB", 1000)];
    match units.into_iter().find(|(_, unit)| bytes >= *unit) {
        Some((name, unit)) if bytes < 10 * unit => format!("{}.{} {name}", bytes / unit, bytes * 10 / unit % 10),
        Some((name, unit)) => format!("{} {name}", bytes / unit),
        None => format!("{bytes} B"),
    }
}

/// `part` of `whole` in percent, to the nearest whole number.
pub fn rounded_percent(part: i64, whole: i64) -> i64 {
    (part * 200 / whole.max(1) + 1) / 2
}

/// The value of a `datetime-local` field.
pub fn input_date_time(instant: DateTime<Utc>) -> String {
    let time = local(instant);
    format!("{}T{:02}:{:02}", time.date(), time.hour(), time.minute())
}

/// A stable sort. All of the pages' lists share it, since each kind of sort adds kilobytes to the wasm.
pub fn sorted_by<T: Clone>(items: &[T], key: impl Fn(&T) -> i64) -> Vec<T> {
    let mut order: Vec<(i64, usize)> = items.iter().map(key).zip(0..).collect();
    order.sort_unstable();
    order.into_iter().map(|(_, place)| items[place].clone()).collect()
}
