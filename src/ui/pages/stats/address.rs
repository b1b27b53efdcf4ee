//! What a statistics page shows is all in its address: reading that, and the addresses one step away. All is reactive.

use duan_model::page::{WORKSPACE_PARAMETER, address};
use duan_model::stats::{Facet, Preset, StatsFilter};
use duan_model::text::stats as text;

use crate::ui::kit::*;

type QueryPairs = Vec<(String, String)>;

const OF_RANGE: [&str; 6] = ["days", "from", "to", "hour", "interval", "tz"];

/// What is charted, and what cards are sorted by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    Clicks,
    Visitors,
}

impl Metric {
    pub fn chosen() -> Self {
        if query("by").as_deref() == Some("visitors") { Self::Visitors } else { Self::Clicks }
    }

    pub fn href(self) -> String {
        href_with(&[("by", if self == Self::Visitors { "visitors" } else { "" })])
    }

    pub fn label(self) -> Text {
        if self == Self::Visitors { text::visitors() } else { text::clicks() }
    }

    pub fn of(self, clicks: i64, visitors: i64) -> i64 {
        if self == Self::Visitors { visitors } else { clicks }
    }
}

pub fn filter() -> StatsFilter {
    StatsFilter::among(&whole_query())
}

fn range() -> QueryPairs {
    let given = OF_RANGE.into_iter().filter_map(|name| Some((name.to_owned(), query(name)?)));
    let mut range: QueryPairs = given.collect();
    // Bookmarks of the most visited links may name a period, as the API does.
    if let (None, Some(preset)) = (query("days"), query("period").as_deref().and_then(Preset::of_period)) {
        range.push(("days".to_owned(), preset.to_string()));
    }
    range
}

fn terms(filter: StatsFilter) -> impl Iterator<Item = (String, String)> {
    filter.0.into_iter().map(|(facet, value)| (facet.name().to_owned(), value))
}

/// The part of the query that says what to count, for the server to read.
pub fn asked() -> String {
    let mut query = range();
    query.extend(terms(filter()));
    address("", &query).trim_start_matches('?').to_owned()
}

/// None where dates are given. `usual` is the page's own.
pub fn preset(usual: Preset) -> Option<Preset> {
    let range = range();
    let given = |wanted: &str| range.iter().find(|(name, _)| name == wanted).map(|(_, value)| value);
    let is_dated = ["from", "to", "hour"].into_iter().any(|name| given(name).is_some());
    (!is_dated).then(|| given("days").and_then(|days| Preset::parse(days)).unwrap_or(usual))
}

/// Another page or a download, with this page's range and filters.
pub fn carried_to(path: &str, usual: Preset) -> String {
    let mut query = range();
    if let Some(preset) = preset(usual) {
        query.retain(|(name, _)| name != "days");
        query.push(("days".to_owned(), preset.to_string()));
    }
    query.extend(terms(filter()));
    scoped(&address(path, &query))
}

/// This page with another range. It has no parameter that `range` does not give.
pub fn with_range(range: &[(&str, &str)]) -> String {
    let cleared = ["days", "period", "from", "to", "hour", "interval", "cursor"].map(|name| (name, ""));
    href_with(&[&cleared, range].concat())
}

/// What a form that sets the dates must send along.
pub fn beside_dates() -> QueryPairs {
    let mut query = whole_query();
    let replaced = ["days", "period", "from", "to", "hour", "cursor", WORKSPACE_PARAMETER];
    query.retain(|(name, _)| !replaced.contains(&name.as_str()));
    query
}

/// `href` with one more filter.
pub fn narrowed(href: &str, facet: Facet, value: &str) -> String {
    let joint = if href.contains('?') { '&' } else { '?' };
    format!("{href}{joint}{}={}", facet.name(), duan_model::page::encoded(value))
}

/// This page with only those of its filters that `keep` accepts.
pub fn with_filters(keep: impl Fn(&(Facet, String)) -> bool) -> String {
    let (mut query, mut kept) = (whole_query(), filter());
    query.retain(|(name, _)| Facet::all().all(|facet| facet.name() != name));
    kept.0.retain(keep);
    query.extend(terms(kept));
    href_for(&query)
}
