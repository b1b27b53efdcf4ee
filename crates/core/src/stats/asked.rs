//! What a page's address asks for. Unlike the API it has presets, and gets an interval that suits its range.

use chrono::{Days, NaiveDate};
use chrono_tz::Tz;
use duan_model::stats::{DEFAULT_DAYS, Interval, MOST_POINTS, Preset, StatsFilter, StatsQuery};
use duan_model::text::{common, stats as text};
use duan_model::{Error, ErrorCode, Result};
use serde::Deserialize;

use super::range::{self, Span};
use super::storage::Whose;
use super::sums::{self, Wanted};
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
        let zone = range::zone(self.query.tz.as_deref(), zone)?;
        let to = self.query.to.unwrap_or(range::today(zone));
        let from = match (self.query.from, self.preset) {
            (Some(from), _) => from,
            (None, Preset::Days(days)) => to.checked_sub_days(Days::new(days.saturating_sub(1).into())).unwrap_or(to),
            (None, Preset::AllTime) => first_day(db, whose, zone).await?.map_or(to, |first| first.min(to)),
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

async fn first_day(db: &Db, whose: Whose<'_>, zone: Tz) -> Result<Option<NaiveDate>> {
    let summed = sums::sum(db, whose, 0..i32::MAX, Wanted::default()).await?;
    let first = summed.first_quarter(|sum| sum.clicks + sum.bots > 0);
    Ok(first.map(|quarter| range::local(quarter, zone).date_naive()))
}
