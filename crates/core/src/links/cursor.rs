//! A place in a list, from which the next page starts.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, Utc};
use duan_model::text::links as text;
use duan_model::{Error, LinkId, Result};

/// The sort key and the id of the item before the place.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<Id = LinkId> {
    pub key: i64,
    pub id: Id,
}

impl<Id: FromStr> Cursor<Id> {
    /// For a list in order of time.
    pub fn at(time: DateTime<Utc>, id: Id) -> Self {
        Self { key: time.timestamp_micros(), id }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let read = |(key, id): (&str, &str)| Some(Self { key: key.parse().ok()?, id: id.parse().ok()? });
        text.split_once('_').and_then(read).ok_or_else(bad_cursor)
    }

    pub fn time(self) -> Result<DateTime<Utc>> {
        DateTime::from_timestamp_micros(self.key).ok_or_else(bad_cursor)
    }
}

impl<Id: fmt::Display> fmt::Display for Cursor<Id> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}_{}", self.key, self.id)
    }
}

fn bad_cursor() -> Error {
    Error::invalid("cursor", text::bad_cursor())
}
