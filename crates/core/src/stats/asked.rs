//! What a page's address asks for. Unlike the API it has presets, and gets an interval that suits its range.

use chrono::{Days, NaiveDate};
use duan_model::stats::{DEFAULT_DAYS, Interval, MOST_POINTS, Stats, StatsQuery};
use duan_model::text::{common, stats as text};
use duan_model::{Error, ErrorCode, LinkId, Result};
use serde::Deserialize;

use super::range;
use crate::links::LinkStore;
use crate::scope::Scope;

pub struct Asked {
    pub query: StatsQuery,
    pub tag: Option<String>,
}

#[derive(Deserialize)]
struct Parameters {
    /// The length of a range that has no `from`.
    days: Option<u16>,
    from: Option<String>,
    to: Option<String>,
    tz: Option<String>,
    interval: Option<Interval>,
    tag: Option<String>,
}

impl Asked {
    pub fn read(query: &str, scope: &Scope) -> Result<Self> {
        let Parameters { days, from, to, tz, interval, tag } = serde_urlencoded::from_str(query)
            .map_err(|cause| ErrorCode::InvalidRequest.because(common::unreadable_request(cause.to_string())))?;
        let date = |field, typed: Option<String>| {
            let date = typed.map(|typed| typed.parse::<NaiveDate>()).transpose();
            date.map_err(|_| Error::invalid(field, text::date_out_of_range()))
        };
        let to = date("to", to)?.unwrap_or(range::today(range::zone(tz.as_deref(), scope.time_zone)?));
        let back = Days::new(days.unwrap_or(DEFAULT_DAYS).saturating_sub(1).into());
        let from = date("from", from)?.or(to.checked_sub_days(back)).unwrap_or(to);
        let days_apart = (to - from).num_days();
        // The interval stays in the address when the dates change, and may be too fine for the new ones.
        let fits = |interval: &Interval| (days_apart.max(0) as usize + 1) * 24 / interval.hours() + 2 <= MOST_POINTS;
        let interval = interval.filter(fits).unwrap_or(match days_apart {
            ..3 => Interval::Hour,
            3..100 => Interval::Day,
            100..500 => Interval::Week,
            _ => Interval::Month,
        });
        Ok(Self { query: StatsQuery { from: Some(from), to: Some(to), tz, interval: Some(interval) }, tag })
    }

    /// For one link, or else for the tag or all of the scope's links.
    pub async fn stats(&self, store: &LinkStore, scope: &Scope, link: Option<LinkId>) -> Result<Stats> {
        match link {
            Some(id) => super::for_link(store, scope, id, &self.query).await,
            None => super::for_workspace(store, scope, self.tag.as_deref(), &self.query).await,
        }
    }
}
