//! Pages through the admin's lists by id, newest first.

use crate::model::moderation::{Listing, Search};
use crate::model::text::moderation as text;
use crate::model::{Error, Result};

const USUAL_SIZE: u32 = 50;
const MAX_SIZE: u32 = 500;

pub(super) struct Window {
    /// Only smaller ids belong on this page.
    pub before: i64,
    size: u32,
}

impl Window {
    pub fn of(search: &Search) -> Result<Self> {
        let before = match search.cursor.as_deref() {
            None | Some("") => i64::MAX,
            Some(cursor) => cursor.parse().map_err(|_| Error::invalid("cursor", text::bad_cursor()))?,
        };
        match search.limit.unwrap_or(USUAL_SIZE) {
            size @ 1..=MAX_SIZE => Ok(Self { before, size }),
            _ => Err(Error::invalid("limit", text::bad_limit(MAX_SIZE))),
        }
    }

    /// One row more than a page holds, to learn whether another page follows.
    pub fn to_fetch(&self) -> u64 {
        u64::from(self.size) + 1
    }

    pub fn page<T>(&self, mut items: Vec<T>, id: impl Fn(&T) -> i64) -> Listing<T> {
        let more = items.len() > self.size as usize;
        items.truncate(self.size as usize);
        Listing { next: items.last().filter(|_| more).map(|last| id(last).to_string()), items }
    }
}
