//! Reads a start or an expiry as people type them, in their own time zone.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, Offset, SubsecRound, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;
use duan_model::text::links as text;
use duan_model::{ErrorCode, Result};

/// An expiry. A date means the last second of that day.
pub fn parse_expiry(typed: &str, zone: Tz) -> Result<DateTime<Utc>> {
    let last_second = |date: NaiveDate| Some(start_of(date.succ_opt()?, zone)? - TimeDelta::seconds(1));
    parse(typed, zone, last_second).ok_or_else(|| ErrorCode::InvalidExpiry.because(text::bad_time()).at("expires_at"))
}

/// A start. A date means the first second of that day.
pub fn parse_start(typed: &str, zone: Tz) -> Result<DateTime<Utc>> {
    parse(typed, zone, |date| start_of(date, zone))
        .ok_or_else(|| ErrorCode::InvalidRequest.because(text::bad_time()).at("starts_at"))
}

fn parse(typed: &str, zone: Tz, on_date: impl Fn(NaiveDate) -> Option<DateTime<Utc>>) -> Option<DateTime<Utc>> {
    let typed = typed.trim().replacen(' ', "T", 1);
    let local = |format| NaiveDateTime::parse_from_str(&typed, format).ok();
    // ISO 8601 also writes an offset as +0100 or +01, and may leave the seconds out.
    let with_offset = |format| DateTime::parse_from_str(&typed, format);
    let instant = DateTime::parse_from_rfc3339(&typed)
        .or_else(|_| with_offset("%Y-%m-%dT%H:%M:%S%.f%#z"))
        .or_else(|_| with_offset("%Y-%m-%dT%H:%M%#z"));
    let instant = if let Ok(instant) = instant {
        instant.to_utc()
    } else if let Some(local) = local("%Y-%m-%dT%H:%M:%S%.f").or_else(|| local("%Y-%m-%dT%H:%M")) {
        in_zone(local, zone)?
    } else {
        on_date(NaiveDate::parse_from_str(&typed, "%Y-%m-%d").ok()?)?
    };
    (1970..=9999).contains(&instant.year()).then(|| instant.trunc_subsecs(0))
}

fn start_of(date: NaiveDate, zone: Tz) -> Option<DateTime<Utc>> {
    in_zone(date.and_time(NaiveTime::MIN), zone)
}

/// As calendars do it: a time that comes twice is the first, and one that the clocks skip moves on by the gap.
fn in_zone(local: NaiveDateTime, zone: Tz) -> Option<DateTime<Utc>> {
    if let Some(instant) = zone.from_local_datetime(&local).earliest() {
        return Some(instant.to_utc());
    }
    let before_the_gap = zone.offset_from_utc_datetime(&local.checked_sub_signed(TimeDelta::days(1))?).fix();
    Some(local.checked_sub_offset(before_the_gap)?.and_utc())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_in_the_zone_even_when_its_clocks_change() {
        for (typed, zone, expected) in [
            ("2031-05-01T12:00:00.7+08:00", "Europe/London", "2031-05-01T04:00:00Z"),
            ("2031-05-01 12:00", "Asia/Kathmandu", "2031-05-01T06:15:00Z"),
            ("2031-05-01", "Asia/Taipei", "2031-05-01T15:59:59Z"),
            ("2031-03-09T02:30", "America/New_York", "2031-03-09T07:30:00Z"),
            ("2031-11-02T01:30", "America/New_York", "2031-11-02T05:30:00Z"),
            ("2031-11-02", "America/New_York", "2031-11-03T04:59:59Z"),
            // The next day has no midnight.
            ("2031-03-08", "America/Havana", "2031-03-09T04:59:59Z"),
        ] {
            let expected: DateTime<Utc> = expected.parse().unwrap();
            assert_eq!(parse_expiry(typed, zone.parse().unwrap()), Ok(expected), "{typed} in {zone}");
        }
        assert_eq!(parse_start("2031-05-01", Tz::Asia__Taipei), Ok("2031-04-30T16:00:00Z".parse().unwrap()));
    }

    #[test]
    fn what_is_no_time_is_refused() {
        for typed in ["", "tomorrow", "2031-02-30", "01/05/2031", "31-05-01", "+262142-12-31", "-262143-01-01T00:00"] {
            assert_eq!(parse_expiry(typed, Tz::Asia__Taipei).unwrap_err().code, ErrorCode::InvalidExpiry, "{typed}");
        }
    }
}
