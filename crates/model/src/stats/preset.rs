//! The ranges that end today, as a page's `days` parameter names them.

use std::fmt;

use chrono::NaiveDate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Days(u16),
    /// From the first click.
    AllTime,
}

impl Preset {
    pub const USUAL: Self = Self::Days(super::DEFAULT_DAYS);
    pub const FOR_RANKING: Self = Self::Days(7);

    pub fn parse(days: &str) -> Option<Self> {
        if days == "all" { Some(Self::AllTime) } else { days.parse().ok().map(Self::Days) }
    }

    /// The nearest to a `period` of the API.
    pub fn of_period(period: &str) -> Option<Self> {
        match period {
            "day" => Some(Self::Days(1)),
            "week" => Some(Self::Days(7)),
            "month" => Some(Self::Days(30)),
            _ => Self::parse(period),
        }
    }

    /// The shortest that holds the whole life of a link.
    pub fn fitting(made_on: NaiveDate, today: NaiveDate) -> Self {
        let age = (today - made_on).num_days();
        [1, 7, 30, 90].into_iter().find(|&days| age < i64::from(days)).map_or(Self::AllTime, Self::Days)
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Days(days) => days.fmt(formatter),
            Self::AllTime => formatter.write_str("all"),
        }
    }
}
