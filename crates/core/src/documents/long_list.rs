//! A document around a list that may be too long to hold in memory.

use bytes::Bytes;
use duan_model::Result;
use futures::{Stream, StreamExt, TryStreamExt, stream};

pub struct LongList {
    /// All that comes before the first item.
    pub opening: String,
    pub separator: &'static str,
    pub closing: String,
}

impl LongList {
    /// The document in pieces. `write` gives the text of an item.
    pub fn stream<T, P, W>(self, parts: P, mut write: W) -> impl Stream<Item = Result<Bytes>>
    where
        P: Stream<Item = Result<Vec<T>>>,
        W: FnMut(T) -> String,
    {
        let Self { opening, separator, closing } = self;
        let mut before_item = "";
        let items = parts.map_ok(move |part| {
            let mut piece = String::new();
            for item in part {
                piece += before_item;
                piece += &write(item);
                before_item = separator;
            }
            Bytes::from(piece)
        });
        stream::iter([Ok(opening.into())]).chain(items).chain(stream::iter([Ok(closing.into())]))
    }
}
