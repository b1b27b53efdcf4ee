//! Statistics as they are asked for and answered.

mod filter;
mod preset;
mod shared;
mod visits;

use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::LinkId;
use crate::link::Link;

pub use filter::{Facet, StatsFilter};
pub use preset::Preset;
pub use shared::{SHARED_PAGES, SharedPage, SharedPageInput};
pub use visits::{KeptVisit, VisitPage, VisitQuery};

/// The length of a range that is given no first day.
pub const DEFAULT_DAYS: u16 = 30;
/// The longest series.
pub const MOST_POINTS: usize = 2000;
/// The row for all that a breakdown does not name.
pub const OTHER: &str = "other";
/// The row for the links that lack a UTM parameter.
pub const NONE: &str = "none";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Interval {
    Hour,
    #[default]
    Day,
    Week,
    Month,
}

impl Interval {
    /// Its length at the least.
    pub fn hours(self) -> usize {
        match self {
            Self::Hour => 1,
            Self::Day => 24,
            Self::Week => 7 * 24,
            Self::Month => 28 * 24,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct StatsQuery {
    /// The first day. By default the range has 30 days.
    pub from: Option<NaiveDate>,
    /// The last day, which is included. By default today.
    pub to: Option<NaiveDate>,
    /// The zone in which days are cut, such as `Asia/Kathmandu`. By default the account's.
    pub tz: Option<String>,
    /// By default `day`. A series has at most 2,000 points.
    #[param(inline)]
    pub interval: Option<Interval>,
    /// Only the hour that holds this time, in place of `from` and `to`.
    pub hour: Option<DateTime<Utc>>,
}

/// The series and each breakdown but `tags` and `targets` add up to `clicks`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Stats {
    #[schema(format = Date)]
    pub from: String,
    #[schema(format = Date)]
    pub to: String,
    pub tz: String,
    pub interval: Interval,
    /// By people.
    pub clicks: i64,
    /// Different people, each counted once in a day of UTC.
    pub visitors: i64,
    /// Robots, previews and command-line clients, which are in no other figure.
    pub bots: i64,
    /// Some clicks of the range have no kept visit. `visitors` leaves them out, and so do all figures under a filter
    /// by source, referrer, country, device, browser or system.
    pub partial: bool,
    /// With `partial`: visits are known from this time on. Null if the missing ones are later, as after a burst.
    pub visits_since: Option<DateTime<Utc>>,
    pub series: Vec<Point>,
    /// The clicks of as many days just before `from`.
    pub previous_clicks: i64,
    pub previous_visitors: i64,
    pub previous_partial: bool,
    /// Those days, cut as `series` is.
    pub previous_series: Vec<Point>,
    /// The referrers, with one name for those that are one place.
    pub sources: Vec<Share>,
    /// Hosts, apps, `direct`, `qr` and `other`.
    pub referrers: Vec<Share>,
    /// ISO codes, and `unknown`.
    pub countries: Vec<Share>,
    pub devices: Vec<Share>,
    pub browsers: Vec<Share>,
    pub systems: Vec<Share>,
    /// The URLs of a link's split, in its order, each with its own clicks.
    pub targets: Vec<Share>,
    /// Short URLs, and `other`. This and the following are empty for one link's statistics.
    pub links: Vec<Share>,
    pub tags: Vec<Share>,
    /// The values in the links' destinations, `none` and `other`.
    pub utm_sources: Vec<Share>,
    pub utm_mediums: Vec<Share>,
    pub utm_campaigns: Vec<Share>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Point {
    /// With the offset of `tz`.
    #[schema(format = DateTime)]
    pub start: String,
    pub clicks: i64,
    pub visitors: i64,
}

/// A row of a breakdown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Share {
    pub name: String,
    pub clicks: i64,
    pub visitors: i64,
    /// Only in `links`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<i64>)]
    pub link_id: Option<LinkId>,
    /// Only in `links`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

/// Statistics with what a page shows around them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageStats {
    pub stats: Stats,
    /// False while the figures that need visits have not been asked for.
    pub is_whole: bool,
    pub keeps_visits: bool,
    /// Only for one link.
    pub all_time: Option<AllTime>,
    /// The short URLs of the links that the filter names.
    pub link_names: Vec<(LinkId, String)>,
}

/// A link's clicks since it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AllTime {
    pub clicks: i64,
    /// How many of them came with an import.
    pub imported: i64,
}

/// The last 24 hours, 7 days or 30 days, to the hour, or all time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    Day,
    #[default]
    Week,
    Month,
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Scope)]
pub enum TopScope {
    #[default]
    Mine,
    /// Everyone's links, for admins.
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TopQuery {
    /// By default `week`.
    #[param(inline)]
    pub period: Option<Period>,
    /// By default 20.
    #[param(minimum = 1, maximum = 500)]
    pub limit: Option<u32>,
    #[param(inline)]
    pub scope: Option<TopScope>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct TopLink {
    pub link: Link,
    /// Within the period.
    pub clicks: i64,
}

/// The page of the most visited links.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    pub items: Vec<Ranked>,
    /// Without visitors.
    pub stats: Stats,
    /// The clicks that came with imports. Only all time has any, and they are not in `stats`.
    pub imported: i64,
    /// Only where everyone's links are ranked.
    pub site: Option<SiteTotals>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranked {
    pub link: Link,
    pub clicks: i64,
    pub trend: Vec<i64>,
    pub owner: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SiteTotals {
    pub links: i64,
    pub users: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub site: SiteTotals,
    pub stats: Stats,
    /// For each point of the series.
    pub new_links: Vec<i64>,
    pub new_users: Vec<i64>,
    pub hosts_by_links: Vec<Share>,
    pub hosts_by_clicks: Vec<Share>,
    /// What `hosts_by_clicks` are the largest parts of.
    pub ranked_clicks: i64,
}
