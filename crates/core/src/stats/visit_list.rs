//! Single visits: a page of them, or all as a spreadsheet.

use std::ops::Range;
use std::sync::Arc;

use chrono::{DateTime, SecondsFormat, Utc};
use duan_model::stats::{KeptVisit, StatsFilter, VisitPage, VisitQuery};
use duan_model::text::stats as text;
use duan_model::{Error, LinkId, Result};
use futures::stream::{self, StreamExt};

use super::choice::choose;
use super::sheets::Sheet;
use super::sources::source_of;
use super::visits::{self, Chosen, StoredVisit, VisitListing};
use super::{Asked, Topic, range};
use crate::documents::spreadsheet::Spreadsheet;
use crate::links::{self, Cursor, LinkStore};
use crate::scope::{Reach, Scope};

const DEFAULT_LIMIT: u32 = 50;
const MOST: u32 = 1000;
/// How many a spreadsheet reads at a time.
const PART: i64 = 5000;
const HEADINGS: [&str; 11] =
    ["id", "at", "link_id", "short_url", "bot", "source", "referrer", "country", "device", "browser", "system"];

/// The visits that someone has asked for. It takes a scope, so a shared page has none.
pub struct VisitList {
    store: LinkStore,
    topic: Topic,
    chosen: Chosen,
    listing: VisitListing,
}

impl VisitList {
    /// Of a link, or else of the scope's workspace.
    pub async fn within(
        store: &LinkStore,
        scope: &Scope,
        link: Option<LinkId>,
        filter: &StatsFilter,
        times: Range<DateTime<Utc>>,
        with_bots: bool,
    ) -> Result<Self> {
        let topic = Topic::find(store, scope, link).await?;
        // A sheet can no longer say so once it has begun.
        if let Some(server) = store.db.clickhouse() {
            server.ready().await?;
        }
        let chosen = store.turns.costly(scope, choose(store, &topic, filter)).await?;
        let listing = VisitListing { times, with_bots, after: None, offset: 0, limit: DEFAULT_LIMIT.into() };
        Ok(Self { store: store.clone(), topic, chosen, listing })
    }

    /// As the API is asked.
    pub async fn queried(store: &LinkStore, scope: &Scope, filter: &StatsFilter, query: &VisitQuery) -> Result<Self> {
        let times = range::between(query.from, query.to, range::zone(query.tz.as_deref(), scope.time_zone)?)?;
        let limit = match query.limit.unwrap_or(DEFAULT_LIMIT) {
            limit @ 1..=MOST => limit.into(),
            _ => return Err(Error::invalid("limit", text::visits_limit(MOST))),
        };
        let cursor = query.cursor.as_deref().filter(|cursor| !cursor.is_empty()).map(Cursor::parse).transpose()?;
        let after = cursor.map(|cursor: Cursor<i64>| Ok::<_, Error>((cursor.time()?, cursor.id))).transpose()?;
        let mut list = Self::within(store, scope, None, filter, times, query.bots.unwrap_or(false)).await?;
        list.listing = VisitListing { after, limit, ..list.listing };
        Ok(list)
    }

    /// As a page's address asks. It has no robots.
    pub async fn asked(store: &LinkStore, scope: &Scope, link: Option<LinkId>, query: &str) -> Result<Self> {
        let asked = Asked::read(query, Topic::find(store, scope, link).await?.usual_range())?;
        let all = range::between(None, None, scope.time_zone)?;
        let mut list = Self::within(store, scope, link, &asked.filter, all, false).await?;
        if !asked.is_all_time() {
            let span = store.turns.costly(scope, asked.span(&store.db, list.chosen.whose(), scope.time_zone)).await?;
            list.listing.times = span.times();
        }
        Ok(list)
    }

    #[must_use]
    pub fn part(self, offset: i64, limit: i64) -> Self {
        Self { listing: VisitListing { offset, limit, ..self.listing }, ..self }
    }

    pub async fn page(&self) -> Result<VisitPage> {
        let limit = self.listing.limit as usize;
        let one_more = VisitListing { limit: self.listing.limit + 1, ..self.listing.clone() };
        let mut items = self.store.turns.costly(self.topic.asker, self.read(&one_more)).await?;
        let has_more = items.len() > limit;
        items.truncate(limit);
        let next = items.last().filter(|_| has_more).map(|last| Cursor::at(last.at, last.id).to_string());
        Ok(VisitPage { items, next })
    }

    pub async fn total(&self) -> Result<i64> {
        let LinkStore { db, config, turns, .. } = &self.store;
        turns.costly(self.topic.asker, visits::total(db, config.keep_visits, &self.chosen, &self.listing)).await
    }

    /// All of them, whatever the limit, read as the sheet is. Times are in the account's zone.
    pub fn sheet(self) -> Sheet {
        let zone = self.topic.zone;
        let mut sheet = Spreadsheet::new(HEADINGS);
        let head = sheet.take();
        let first = VisitListing { limit: PART, ..self.listing.clone() };
        let list = Arc::new(self);
        let parts = stream::try_unfold(Some(first), move |listing| list.clone().next_part(listing));
        let rows = parts.map(move |part| {
            for visit in part? {
                let KeptVisit { id, at, link_id, short_url, bot, source, referrer, country, device, browser, system } =
                    visit;
                let at = at.with_timezone(&zone).to_rfc3339_opts(SecondsFormat::Secs, true);
                let about = [id.to_string(), at, link_id.to_string(), short_url, bot.to_string()];
                sheet.row(about.into_iter().chain([source, referrer, country, device, browser, system]));
            }
            Ok(sheet.take())
        });
        let file_name = format!("duan-visits-{}.csv", range::today(zone));
        Sheet { file_name, content: stream::iter([Ok(head)]).chain(rows).boxed() }
    }

    async fn next_part(
        self: Arc<Self>,
        listing: Option<VisitListing>,
    ) -> Result<Option<(Vec<KeptVisit>, Option<VisitListing>)>> {
        let Some(listing) = listing else { return Ok(None) };
        let (list, asked) = (self.clone(), listing.clone());
        let part = self.store.turns.next_part(self.topic.asker, async move { list.read(&asked).await }).await?;
        let last = part.last().filter(|_| part.len() as i64 == PART);
        let next = last.map(|last| VisitListing { after: Some((last.at, last.id)), ..listing });
        Ok(Some((part, next)))
    }

    async fn read(&self, listing: &VisitListing) -> Result<Vec<KeptVisit>> {
        let store = &self.store;
        let stored = visits::list(&store.db, store.config.keep_visits, &self.chosen, listing).await?;
        let ids: Vec<_> = stored.iter().map(|visit| visit.link_id).collect();
        let names = links::names(store, Reach::Site, &ids).await?;
        let kept = |StoredVisit { id, at, link_id, bot, referrer, country, device, browser, system }| {
            let short_url = names.get(&link_id).map(|name| name.short_url.clone()).unwrap_or_default();
            let source = source_of(&referrer).to_owned();
            KeptVisit { id, at, link_id, short_url, bot, source, referrer, country, device, browser, system }
        };
        Ok(stored.into_iter().map(kept).collect())
    }
}
