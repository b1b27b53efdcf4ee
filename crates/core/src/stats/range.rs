//! Turns dates in a time zone into quarters of an hour, and cuts them into the intervals of a series.

use std::ops::Range;

use chrono::{DateTime, Datelike, Days, Months, NaiveDate, NaiveTime, Offset, TimeDelta, TimeZone, Timelike, Utc};
use chrono_tz::Tz;
use duan_model::stats::{DEFAULT_DAYS, Interval, MOST_POINTS, Point, StatsQuery};
use duan_model::text::stats as text;
use duan_model::{Error, Result};

use super::storage::{QUARTER_SECONDS, quarter};

const YEARS: Range<i32> = 1970..3000;

/// Whole days in one zone, or one hour.
#[derive(Clone, Debug)]
pub struct Span {
    pub from: NaiveDate,
    pub to: NaiveDate,
    pub zone: Tz,
    pub interval: Interval,
    pub quarters: Range<i32>,
    /// The first quarter of each interval. A week or a month may start before the span does.
    starts: Vec<i32>,
    is_hour: bool,
}

impl Span {
    /// The span that a query asks for. `zone` is the account's.
    pub fn new(query: &StatsQuery, zone: Tz) -> Result<Self> {
        let zone = self::zone(query.tz.as_deref(), zone)?;
        check_dates([("from", query.from), ("to", query.to), ("hour", query.hour.map(|time| time.date_naive()))])?;
        if let Some(time) = query.hour {
            return Ok(Self::hour(quarter(time.timestamp()), zone));
        }
        let to = query.to.unwrap_or_else(|| today(zone));
        let from = query.from.unwrap_or(to - Days::new((DEFAULT_DAYS - 1).into()));
        if from > to {
            return Err(Error::invalid("from", text::range_backwards()));
        }
        let interval = query.interval.unwrap_or_default();
        let span = Self::days(from, to, zone, interval, TimeDelta::zero());
        if span.starts.len() > MOST_POINTS {
            return Err(Error::invalid("interval", text::too_many_points(MOST_POINTS)));
        }
        Ok(span)
    }

    /// These days with their intervals, all moved `back`.
    fn days(from: NaiveDate, to: NaiveDate, zone: Tz, interval: Interval, back: TimeDelta) -> Self {
        let quarters = day_start(from - back, zone)..day_start(to - back + Days::new(1), zone);
        let mut starts: Vec<_> = match interval {
            Interval::Hour => hour_starts(quarters.clone(), zone).take(MOST_POINTS + 2).collect(),
            _ => {
                let firsts = first_days(from, interval).take_while(|&first| first <= to);
                firsts.take(MOST_POINTS + 2).map(|first| day_start(first - back, zone)).collect()
            }
        };
        // A zone that crosses the date line skips a day.
        starts.dedup();
        Self { from: from - back, to: to - back, zone, interval, quarters, starts, is_hour: false }
    }

    /// The hour of the zone's clock that holds a quarter.
    fn hour(holding: i32, zone: Tz) -> Self {
        let nearby: Vec<_> = hour_starts(holding - 4..holding + 5, zone).collect();
        let next = nearby.partition_point(|&start| start <= holding);
        let quarters = nearby[next - 1]..nearby[next];
        let (day, starts) = (local(holding, zone).date_naive(), vec![quarters.start]);
        Self { from: day, to: day, zone, interval: Interval::Hour, quarters, starts, is_hour: true }
    }

    /// As much time again, ending where this span starts, and cut at the same places.
    pub fn before(&self) -> Self {
        if self.is_hour {
            return Self::hour(self.quarters.start - 1, self.zone);
        }
        Self::days(self.from, self.to, self.zone, self.interval, self.to - self.from + TimeDelta::days(1))
    }

    pub fn times(&self) -> Range<DateTime<Utc>> {
        start_of(self.quarters.start)..start_of(self.quarters.end)
    }

    pub fn points(&self) -> usize {
        self.starts.len()
    }

    /// Every interval, with no clicks yet.
    pub fn series(&self) -> Vec<Point> {
        let point = |&start| Point { start: local(start, self.zone).to_rfc3339(), clicks: 0, visitors: 0 };
        self.starts.iter().map(point).collect()
    }

    /// The place in the series of one of the span's quarters.
    pub fn place(&self, quarter: i32) -> usize {
        self.starts.partition_point(|&start| start <= quarter) - 1
    }
}

/// From the start of one day to the end of another. An end that is not given is open.
pub fn between(from: Option<NaiveDate>, to: Option<NaiveDate>, zone: Tz) -> Result<Range<DateTime<Utc>>> {
    check_dates([("from", from), ("to", to)])?;
    if from.zip(to).is_some_and(|(from, to)| from > to) {
        return Err(Error::invalid("from", text::range_backwards()));
    }
    let start = from.map_or(DateTime::UNIX_EPOCH, |from| start_of(day_start(from, zone)));
    let end = to.map_or(Utc::now() + Days::new(1), |to| start_of(day_start(to + Days::new(1), zone)));
    Ok(start..end)
}

fn check_dates(dates: impl IntoIterator<Item = (&'static str, Option<NaiveDate>)>) -> Result<()> {
    match dates.into_iter().find(|(_, date)| date.is_some_and(|date| !YEARS.contains(&date.year()))) {
        Some((field, _)) => Err(Error::invalid(field, text::date_out_of_range())),
        None => Ok(()),
    }
}

/// The zone with this name, or else the account's.
pub fn zone(name: Option<&str>, account: Tz) -> Result<Tz> {
    name.map_or(Ok(account), |name| name.parse().map_err(|_| Error::invalid("tz", text::unknown_zone())))
}

pub fn today(zone: Tz) -> NaiveDate {
    Utc::now().with_timezone(&zone).date_naive()
}

fn start_of(quarter: i32) -> DateTime<Utc> {
    DateTime::UNIX_EPOCH + TimeDelta::seconds(i64::from(quarter) * QUARTER_SECONDS)
}

pub fn local(quarter: i32, zone: Tz) -> DateTime<Tz> {
    start_of(quarter).with_timezone(&zone)
}

/// The first quarter of a date. Where the clocks skip midnight, that is the first time they do show.
fn day_start(date: NaiveDate, zone: Tz) -> i32 {
    let mut time = date.and_time(NaiveTime::MIN);
    loop {
        if let Some(instant) = zone.from_local_datetime(&time).earliest() {
            return quarter(instant.timestamp());
        }
        time += TimeDelta::seconds(QUARTER_SECONDS);
    }
}

/// An hour that the clocks repeat is two intervals, told apart by their offsets.
fn hour_starts(quarters: Range<i32>, zone: Tz) -> impl Iterator<Item = i32> {
    let mut last = None;
    quarters.filter(move |&quarter| {
        let time = local(quarter, zone);
        let hour = (time.hour(), time.offset().fix());
        last.replace(hour) != Some(hour)
    })
}

/// The first day of the interval that holds `from`, and of each one after it. Weeks start on Monday.
fn first_days(from: NaiveDate, interval: Interval) -> impl Iterator<Item = NaiveDate> {
    (0..).map(move |step: u32| match interval {
        Interval::Month => from - Days::new(from.day0().into()) + Months::new(step),
        Interval::Week => from.week(chrono::Weekday::Mon).first_day() + Days::new(u64::from(step) * 7),
        Interval::Day | Interval::Hour => from + Days::new(step.into()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts(from: &str, to: &str, zone: &str, interval: Interval) -> Vec<String> {
        let query = StatsQuery {
            from: from.parse().ok(),
            to: to.parse().ok(),
            tz: Some(zone.into()),
            interval: Some(interval),
            hour: None,
        };
        Span::new(&query, Tz::UTC).unwrap().series().into_iter().map(|point| point.start).collect()
    }

    #[test]
    fn days_on_which_the_clocks_change_have_their_true_hours() {
        let hours = |date, zone| starts(date, date, zone, Interval::Hour);
        assert_eq!(hours("2025-03-30", "Europe/London").len(), 23);
        let autumn = hours("2025-10-26", "Europe/London");
        assert_eq!(
            (autumn.len(), &*autumn[1], &*autumn[2]),
            (25, "2025-10-26T01:00:00+01:00", "2025-10-26T01:00:00+00:00")
        );
        assert_eq!(hours("2025-10-05", "Australia/Lord_Howe")[2], "2025-10-05T02:30:00+11:00");
        assert_eq!(hours("2025-09-07", "America/Santiago")[0], "2025-09-07T01:00:00-03:00");
        assert_eq!(hours("2025-06-01", "Asia/Kathmandu")[23], "2025-06-01T23:00:00+05:45");
    }

    #[test]
    fn a_skipped_day_has_no_interval() {
        let days = starts("2011-12-29", "2011-12-31", "Pacific/Apia", Interval::Day);
        assert_eq!(days, ["2011-12-29T00:00:00-10:00", "2011-12-31T00:00:00+14:00"]);
    }

    #[test]
    fn weeks_start_on_monday_and_months_on_the_first() {
        let weeks = starts("2025-01-01", "2025-01-06", "UTC", Interval::Week);
        assert_eq!(weeks, ["2024-12-30T00:00:00+00:00", "2025-01-06T00:00:00+00:00"]);
        let months = starts("2025-01-31", "2025-02-01", "Asia/Taipei", Interval::Month);
        assert_eq!(months, ["2025-01-01T00:00:00+08:00", "2025-02-01T00:00:00+08:00"]);
    }
}
