//! What a page's address asks for. Unlike the API it has presets, and gets an interval that suits its range.

use std::ops::Range;

use chrono::{Days, NaiveDate};
use chrono_tz::Tz;
use duan_model::stats::{DEFAULT_DAYS, Interval, MOST_POINTS, Preset, StatsFilter, StatsQuery};
use duan_model::text::{common, stats as text};
use duan_model::{Error, ErrorCode, Result};
use serde::Deserialize;

use super::range::{self, Span};
use super::storage::{Whose, quarter};
use super::sums::{self, Summed, Wanted};
use crate::db::Db;

pub struct Asked {
    pub filter: StatsFilter,
    /// Gives the range its first day, if the query does not.
    pub(super) preset: Preset,
    query: StatsQuery,
}

#[derive(Deserialize)]
struct Parameters {
    days: Option<String>,
    from: Option<String>,
    to: Option<String>,
    hour: Option<String>,
    tz: Option<String>,
    interval: Option<Interval>,
}

impl Asked {
    /// `usual` is the range of an address that names none.
    pub fn read(query: &str, usual: Preset) -> Result<Self> {
        let Parameters { days, from, to, hour, tz, interval } = serde_urlencoded::from_str(query)
            .map_err(|cause| ErrorCode::InvalidRequest.because(common::unreadable_request(cause.to_string())))?;
        let preset = match days {
            Some(days) => Preset::parse(&days).ok_or_else(|| Error::invalid("days", text::bad_filter("days")))?,
            None if from.is_some() || to.is_some() => Preset::Days(DEFAULT_DAYS),
            None => usual,
        };
        let (from, to, hour) = (date("from", from)?, date("to", to)?, date("hour", hour)?);
        Ok(Self { filter: StatsFilter::read(query)?, preset, query: StatsQuery { from, to, tz, interval, hour } })
    }

    pub(super) fn is_all_time(&self) -> bool {
        let StatsQuery { from, to, hour, .. } = self.query;
        self.preset == Preset::AllTime && from.or(to).is_none() && hour.is_none()
    }

    /// `zone` is the account's. All time begins with the first click of `whose`.
    pub(super) async fn span(&self, db: &Db, whose: Whose<'_>, zone: Tz) -> Result<Span> {
        let all_time = match self.open_quarters(zone)? {
            Some(quarters) => sums::sum(db, whose, quarters, Wanted::default()).await?,
            None => Summed::default(),
        };
        self.span_holding(&all_time, zone)
    }

    /// All that the range may have, if it begins with the first click.
    pub(super) fn open_quarters(&self, zone: Tz) -> Result<Option<Range<i32>>> {
        if self.preset != Preset::AllTime || self.query.from.is_some() || self.query.hour.is_some() {
            return Ok(None);
        }
        let (zone, to) = self.zone_and_last_day(zone)?;
        Ok(Some(0..quarter(range::between(None, Some(to), zone)?.end.timestamp())))
    }

    fn zone_and_last_day(&self, of_account: Tz) -> Result<(Tz, NaiveDate)> {
        let zone = range::zone(self.query.tz.as_deref(), of_account)?;
        Ok((zone, self.query.to.unwrap_or(range::today(zone))))
    }

    /// `all_time` has the sums of the `open_quarters`.
    pub(super) fn span_holding(&self, all_time: &Summed, zone: Tz) -> Result<Span> {
        let (zone, to) = self.zone_and_last_day(zone)?;
        let from = match (self.query.from, self.preset) {
            (Some(from), _) => from,
            (None, Preset::Days(days)) => to.checked_sub_days(Days::new(days.saturating_sub(1).into())).unwrap_or(to),
            (None, Preset::AllTime) => {
                let first = all_time.first_quarter(|sum| sum.clicks + sum.bots > 0);
                first.map_or(to, |quarter| range::local(quarter, zone).date_naive())
            }
        };
        let days_apart = (to - from).num_days();
        // The interval stays in the address when the dates change, and may be too fine for the new ones.
        let fits = |interval: &Interval| (days_apart.max(0) as usize + 1) * 24 / interval.hours() + 2 <= MOST_POINTS;
        let interval = self.query.interval.filter(fits).unwrap_or(match days_apart {
            ..3 => Interval::Hour,
            3..100 => Interval::Day,
            100..500 => Interval::Week,
            _ => Interval::Month,
        });
        Span::new(&StatsQuery { from: Some(from), to: Some(to), interval: Some(interval), ..self.query.clone() }, zone)
    }
}

fn date<T: std::str::FromStr>(field: &str, typed: Option<String>) -> Result<Option<T>> {
    typed.map(|typed| typed.parse()).transpose().map_err(|_| Error::invalid(field, text::date_out_of_range()))
}
