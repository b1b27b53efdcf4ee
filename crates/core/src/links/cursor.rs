//! A place in a list of links, from which the next page starts.

use std::fmt;

use chrono::{DateTime, Utc};
use duan_model::text::links as text;
use duan_model::{Error, LinkId, Result};

/// The sort key and the id of the link before the place.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub key: i64,
    pub id: LinkId,
}

impl Cursor {
    /// For a list in order of time.
    pub fn at(time: DateTime<Utc>, id: LinkId) -> Self {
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

impl fmt::Display for Cursor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}_{}", self.key, self.id)
    }
}

fn bad_cursor() -> Error {
    Error::invalid("cursor", text::bad_cursor())
}
