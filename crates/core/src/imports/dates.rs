//! Respells the dates that files hold in ISO 8601, which is what the rules for links read.

use std::sync::LazyLock;

use chrono::{DateTime, Month, NaiveDate, NaiveTime, TimeDelta};
use duan_model::import::DateOrder;
use regex::Regex;

use super::values::narrow;

#[derive(Debug, PartialEq)]
pub enum BadDate {
    /// Both day first and month first make a date.
    Ambiguous,
    Unreadable,
}

/// The time of day that ends a cell, and its zone.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix) (?: T | ,?\ +(?:at\ +)? )
        (?<hour>[0-9]{1,2}) : (?<minute>[0-9]{2}) (?: : (?<second>[0-9]{2}) (?:[.,][0-9]+)? )?
        \ * (?<half>AM|PM)? \ * (?<utc>Z|UTC|GMT)?
        \ * (?: (?<offset_hours>[+-][0-9]{2}) :? (?<offset_minutes>[0-9]{2})? )? $";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A date, a date and time, or an instant: whichever `cell` is.
pub fn to_iso(cell: &str, order: Option<DateOrder>) -> Result<String, BadDate> {
    let cell = narrow(cell);
    if let Ok(number) = cell.replace(',', ".").parse() {
        return from_number(number).ok_or(BadDate::Unreadable);
    }
    let Some(time) = TIME.captures(&cell) else { return Ok(day(&cell, order)?.to_string()) };
    let day = day(&cell[..time.get_match().start()], order)?;
    let part = |name| time.name(name).map(|found| found.as_str());
    let number = |name| part(name).and_then(|digits| digits.parse().ok()).unwrap_or(0);
    let hour = match part("half") {
        Some(half) => number("hour") % 12 + if half.eq_ignore_ascii_case("pm") { 12 } else { 0 },
        None => number("hour"),
    };
    let clock = NaiveTime::from_hms_opt(hour, number("minute"), number("second")).ok_or(BadDate::Unreadable)?;
    Ok(match (part("offset_hours"), part("utc")) {
        (Some(hours), _) => format!("{day}T{clock}{hours}:{:02}", number("offset_minutes")),
        (None, Some(_)) => format!("{day}T{clock}Z"),
        (None, None) => format!("{day}T{clock}"),
    })
}

/// The ranges are far apart, and each covers all the years in which a link can have been made.
fn from_number(number: f64) -> Option<String> {
    let whole = number as i64;
    match whole {
        // A spreadsheet's count of days, with the time as its fraction.
        30_000..100_000 => {
            let epoch = NaiveDate::from_ymd_opt(1899, 12, 30)?.and_time(NaiveTime::MIN);
            let time = epoch + TimeDelta::seconds((number * 86_400.0).round() as i64);
            Some(if number.fract() == 0.0 { time.date().to_string() } else { format!("{time:?}") })
        }
        19_700_101..30_000_000 => Some(NaiveDate::parse_from_str(&whole.to_string(), "%Y%m%d").ok()?.to_string()),
        100_000_000..100_000_000_000 => Some(DateTime::from_timestamp(whole, 0)?.to_rfc3339()),
        100_000_000_000.. => Some(DateTime::from_timestamp_millis(whole)?.to_rfc3339()),
        _ => None,
    }
}

fn day(text: &str, order: Option<DateOrder>) -> Result<NaiveDate, BadDate> {
    let words = text.split(|c: char| " ,./-年月日".contains(c)).filter(|word| !word.is_empty());
    let words: Vec<_> = words.skip_while(|word| word.parse::<chrono::Weekday>().is_ok()).collect();
    let date = |year: &str, month: &str, day: &str| {
        let century = match year.len() {
            2 => 2000,
            4 => 0,
            _ => return None,
        };
        let month = month.parse().ok().or_else(|| Some(month.parse::<Month>().ok()?.number_from_month()))?;
        let day = day.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']);
        NaiveDate::from_ymd_opt(century + year.parse::<i32>().ok()?, month, day.parse().ok()?)
    };
    let has_name = words.iter().any(|word| word.parse::<Month>().is_ok());
    let found = match words[..] {
        [year, month, day] if year.len() == 4 && year.parse::<u16>().is_ok() => date(year, month, day),
        [first, second, year] => match (date(year, second, first), date(year, first, second), order) {
            // A date that is right only the other way round shows that the order given is wrong.
            (day_first, _, Some(DateOrder::DayFirst)) if !has_name => day_first,
            (_, month_first, Some(DateOrder::MonthFirst)) if !has_name => month_first,
            // Wherever dates are written with dots, the day comes first.
            (Some(one), Some(other), None) if one != other && !text.contains('.') => return Err(BadDate::Ambiguous),
            (day_first, month_first, _) => day_first.or(month_first),
        },
        _ => None,
    };
    found.ok_or(BadDate::Unreadable)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_may_be_spelt_in_many_ways() {
        for (cell, expected) in [
            ("2024-10-26T17:20:40+0000", "2024-10-26T17:20:40+00:00"),
            ("2024-10-26 17:20:40.123+08", "2024-10-26T17:20:40+08:00"),
            ("2024-10-26 17:20:40 UTC", "2024-10-26T17:20:40Z"),
            ("2024/10/26 7:20", "2024-10-26T07:20:00"),
            ("2024年10月26日", "2024-10-26"),
            ("26/10/2024", "2024-10-26"),
            ("10/26/24 12:05 AM", "2024-10-26T00:05:00"),
            ("04/04/2024", "2024-04-04"),
            ("01.06.2023 12:00:00", "2023-06-01T12:00:00"),
            ("1-Jun-23", "2023-06-01"),
            ("June 1st, 2023 at 5:00 pm", "2023-06-01T17:00:00"),
            ("Thu, 01 Jun 2023 12:00:00 -0330", "2023-06-01T12:00:00-03:30"),
            ("45078.5034722222", "2023-06-01T12:05:00"),
            ("45078", "2023-06-01"),
            ("20230601", "2023-06-01"),
            ("1685620800", "2023-06-01T12:00:00+00:00"),
            ("1685620800000", "2023-06-01T12:00:00+00:00"),
        ] {
            assert_eq!(to_iso(cell, None).as_deref(), Ok(expected), "{cell}");
        }
        let unreadable =
            ["soon", "2023", "31/31/2024", "2024-02-30", "2024-01-01 25:00", "2024-01-01 10:00 EST", "inf", "NaN"];
        for cell in unreadable {
            assert_eq!(to_iso(cell, None), Err(BadDate::Unreadable), "{cell}");
        }
    }

    #[test]
    fn a_date_that_reads_both_ways_is_not_guessed() {
        assert_eq!(to_iso("03/04/2026", None), Err(BadDate::Ambiguous));
        assert_eq!(to_iso("03/04/2026", Some(DateOrder::DayFirst)).unwrap(), "2026-04-03");
        assert_eq!(to_iso("03/04/2026", Some(DateOrder::MonthFirst)).unwrap(), "2026-03-04");
        assert_eq!(to_iso("10/26/2024", Some(DateOrder::DayFirst)), Err(BadDate::Unreadable));
        assert_eq!(to_iso("June 1, 2023", Some(DateOrder::DayFirst)).unwrap(), "2023-06-01");
    }
}
