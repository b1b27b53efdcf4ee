//! Pages through the admin's lists by id, newest first.

use duan_model::link::limits::PAGE_BYTES;
use duan_model::moderation::{Listing, Search};
use duan_model::text::moderation as text;
use duan_model::{Error, Result};
use futures::TryStreamExt;
use futures::stream::BoxStream;

const USUAL_SIZE: u32 = 50;
const MAX_SIZE: u32 = 500;

pub struct Window {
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

    /// Reads a page's rows, and the one after them. The page ends early where its rows hold too many bytes.
    pub async fn read<T>(
        &mut self,
        mut found: BoxStream<'_, sqlx::Result<T>>,
        size: impl Fn(&T) -> usize,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        let mut bytes = 0;
        while let Some(row) = found.try_next().await? {
            bytes += size(&row);
            rows.push(row);
            if bytes > PAGE_BYTES && rows.len() > 1 {
                self.size = rows.len() as u32 - 1;
                break;
            }
        }
        Ok(rows)
    }

    pub fn page<T>(&self, mut items: Vec<T>, id: impl Fn(&T) -> i64) -> Listing<T> {
        let more = items.len() > self.size as usize;
        items.truncate(self.size as usize);
        Listing { next: items.last().filter(|_| more).map(|last| id(last).to_string()), items }
    }
}
