//! Lists visits, newest first.

use std::ops::Range;
use std::time::Duration;

use chrono::DateTime;
use duan_edge::visitor::{DAY_SECONDS, referrer_name};
use duan_model::{LinkId, Result};

use super::Warehouse;
use super::schema::FiguresTable;
use super::select::{NAMES, NUMBERED, RowFilter, fits, rounded_up, time};
use crate::stats::visits::{Chosen, StoredVisit, VisitListing};

/// Rows are not stored in order of time, so the latest are looked for within so many days, and then more.
const LOOKS_BACK: [i64; 3] = [2, 30, 100_000];

impl Warehouse {
    pub(in crate::stats) async fn list(
        &self,
        keep: Duration,
        chosen: &Chosen,
        listing: &VisitListing,
    ) -> Result<Vec<StoredVisit>> {
        let selection = self.selection(Some(chosen.whose())).await?;
        let (VisitListing { offset, limit, .. }, times) = (listing, self.times(&selection, keep, listing));
        let mut visits = Vec::new();
        for days in LOOKS_BACK {
            let start = times.start.max(times.end.min(self.db.now().timestamp()) - days * i64::from(DAY_SECONDS));
            let query = format!(
                "SELECT id, at, link_id, bot, {NUMBERED}, referrer {} ORDER BY at DESC, id DESC LIMIT {offset}, {limit}",
                self.visits_within(&selection, chosen, listing, start..times.end)
            );
            let blocks = self.select(query).await?;
            visits = blocks.iter().flat_map(|block| block.each().zip(block.text.each())).map(stored).collect();
            if visits.len() as i64 == *limit || start == times.start {
                break;
            }
        }
        Ok(visits)
    }

    /// How many the whole list has.
    pub(in crate::stats) async fn total(&self, keep: Duration, chosen: &Chosen, listing: &VisitListing) -> Result<i64> {
        let selection = self.selection(Some(chosen.whose())).await?;
        let visits = self.visits_within(&selection, chosen, listing, self.times(&selection, keep, listing));
        Ok(self.numbers(format!("SELECT count() {visits}")).await?.into_iter().map(|[count]| count).sum())
    }

    fn times(&self, selection: &RowFilter, keep: Duration, listing: &VisitListing) -> Range<i64> {
        let end = listing.after.map_or(i64::MAX, |(at, _)| at.timestamp() + 1).min(rounded_up(listing.times.end));
        rounded_up(listing.times.start).max(selection.oldest_visit(keep, self.db.now()))..end
    }

    fn visits_within(
        &self,
        selection: &RowFilter,
        chosen: &Chosen,
        listing: &VisitListing,
        times: Range<i64>,
    ) -> String {
        let mut conditions = vec![selection.within(FiguresTable::Visits, times), fits(&chosen.traits)];
        conditions.extend((!listing.with_bots).then(|| "bot = 0".to_owned()));
        conditions.extend(listing.after.map(|(at, id)| format!("(at < {} OR id < {id})", time(at.timestamp()))));
        format!("FROM {} WHERE {}", self.table(FiguresTable::Visits), conditions.join(" AND "))
    }
}

fn stored(([id, at, link, bot, numbers @ ..], referrer): ([i64; 8], &str)) -> StoredVisit {
    let [country, device, browser, system] = std::array::from_fn(|which| NAMES[which](numbers[which]));
    let (at, referrer) = (DateTime::from_timestamp(at, 0).unwrap_or_default(), referrer_name(referrer).to_owned());
    StoredVisit { id, at, link_id: LinkId(link), bot: bot == 1, referrer, country, device, browser, system }
}
