//! Moves clicks from the journal to ClickHouse and to webhooks, exactly once.

use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use duan_edge::Domains;
use duan_edge::journal::format::{HEADER_BYTES, RecordLayout};
use duan_edge::journal::{Click, Journal, SEGMENT_BYTES, Segment};
use duan_model::postgres::internal;
use duan_model::{Error, LinkId, Result};
use foldhash::HashMap;
use tokio::task::spawn_blocking;
use uuid::Uuid;

use super::Warehouse;
use super::homes::LinkHomes;
use super::rows::Freight;
use super::shipment::Shipment;
use crate::stats::flush::{advance, advance_visits, begin_durable, read_clicks};
use crate::stats::storage::quarter;
use crate::stats::visits::{announce, anyone_listens, is_kept, links_of, stamp_no_later, visit_id};

/// What a shipment takes of one journal file, with the positions that its commit will move.
#[derive(sqlx::FromRow)]
pub struct Parcel {
    file: Uuid,
    number: i64,
    /// How far its clicks are counted, and its visits stored. They differ only in a file from before ClickHouse.
    counted: i64,
    visited: i64,
    #[sqlx(skip)]
    pub end: i64,
    /// Each with its own position.
    #[sqlx(skip)]
    pub clicks: Vec<(u64, Click)>,
    /// Its file is of a format from before visits.
    #[sqlx(skip)]
    has_no_visits: bool,
}

impl Parcel {
    pub fn start(&self) -> u64 {
        if self.has_no_visits { self.counted as u64 } else { self.counted.min(self.visited) as u64 }
    }

    /// The clicks whose visits are new.
    fn visits(&self) -> &[(u64, Click)] {
        let is_old = |(position, _): &(u64, Click)| self.has_no_visits || (*position as i64) < self.visited;
        &self.clicks[self.clicks.partition_point(is_old)..]
    }
}

pub struct Shipper {
    pub(super) house: Warehouse,
    keep: Duration,
    homes: LinkHomes,
}

impl Shipper {
    pub fn new(house: Warehouse, keep: Duration) -> Self {
        Self { house, keep, homes: LinkHomes::default() }
    }

    /// Ships the journal's files, and deletes the closed ones. One that cannot be read holds up no other;
    /// it says whether there was none such.
    pub(super) async fn ship_files(&mut self, domains: &Domains, journal: &Arc<Journal>) -> Result<bool> {
        self.house.server.ready().await?;
        let files = journal.segments();
        let segments: Vec<_> = files.closed.iter().chain(&files.open).collect();
        let (mut parcels, mut done, mut bytes, mut is_whole) = (Vec::new(), Vec::new(), 0, true);
        for (place, &segment) in segments.iter().enumerate() {
            match self.read(journal, segment).await? {
                Some(parcel) => {
                    if place < files.closed.len() {
                        done.push(segment);
                    }
                    if parcel.end as u64 > parcel.start() {
                        bytes += parcel.end as u64 - parcel.start();
                        parcels.push(parcel);
                    }
                }
                None => is_whole = false,
            }
            if bytes >= SEGMENT_BYTES / 2 || place + 1 == segments.len() {
                self.ship(domains, take(&mut parcels)).await?;
                for segment in take(&mut done) {
                    journal.mark_counted(segment);
                    journal.remove(segment);
                }
                bytes = 0;
            }
        }
        Ok(is_whole)
    }

    /// An empty one, that starts where the file's last one ended.
    pub async fn parcel(&self, file: Uuid) -> Result<Parcel> {
        let query = sqlx::query_as(
            "WITH known AS (SELECT number, position FROM visit_positions WHERE file = $1),
             new AS (
                 INSERT INTO visit_positions (file, position) SELECT $1, $2 WHERE NOT EXISTS (SELECT FROM known)
                 ON CONFLICT DO NOTHING RETURNING number, position)
             SELECT $1 AS file, number, position AS visited,
                    coalesce((SELECT position FROM journal_positions WHERE file = $1), $2) AS counted
             FROM (TABLE known UNION ALL TABLE new) AS found",
        );
        let found = query.bind(file).bind(HEADER_BYTES as i64).fetch_optional(&self.house.db.pool()).await?;
        found.ok_or_else(Error::unavailable)
    }

    async fn read(&self, journal: &Arc<Journal>, segment: &Segment) -> Result<Option<Parcel>> {
        let mut parcel = self.parcel(segment.id).await?;
        parcel.has_no_visits = segment.layout == RecordLayout::WithoutHashes;
        let (journal, segment) = (journal.clone(), segment.clone());
        let reading = move || {
            let start = parcel.start();
            parcel.end = read_clicks(&journal, &segment, start, |at, click| parcel.clicks.push((at, click)))? as i64;
            Some(parcel)
        };
        spawn_blocking(reading).await.map_err(internal)
    }

    /// Counts nothing unless each file's positions are still where its parcel starts.
    pub async fn ship(&mut self, domains: &Domains, mut parcels: Vec<Parcel>) -> Result<()> {
        if parcels.is_empty() {
            return Ok(());
        }
        let (db, now) = (self.house.db.clone(), self.house.db.now());
        let sorting = move || {
            parcels.iter_mut().for_each(|parcel| stamp_no_later(&mut parcel.clicks, now));
            let clicks = || parcels.iter().flat_map(|parcel| &parcel.clicks).map(|(_, click)| click);
            let links = links_of(clicks());
            (clicks().map(|click| click.at.into()).min().unwrap_or(now.timestamp()), links, parcels)
        };
        let (earliest, links, parcels) = spawn_blocking(sorting).await.map_err(internal)?;
        let shipment = self.house.begin_shipment().await?;
        self.homes.learn(&mut *db.pool().acquire().await?, shipment, &links, earliest).await?;
        let (homes, keep) = (take(&mut self.homes), self.keep);
        let packing = move || (pack(shipment, &parcels, &homes, |click| is_kept(click, keep, now)), parcels, homes);
        let (freight, parcels, homes) = spawn_blocking(packing).await.map_err(internal)?;
        self.homes = homes;
        let uncopied = freight.uncopied;
        self.house.send(freight).await?;

        let is_heard = anyone_listens(&db).await?;
        let mut txn = begin_durable(&db).await?;
        for parcel in &parcels {
            let &Parcel { file, counted, visited, end, .. } = parcel;
            advance(&mut txn, file, counted, end.max(counted)).await?;
            advance_visits(&mut txn, file, visited, end.max(visited)).await?;
            if is_heard {
                announce(domains, &mut txn, &links, parcel.number, parcel.visits()).await?;
            }
        }
        shipment.commit(&mut txn, uncopied).await?;
        Ok(txn.commit().await?)
    }
}

/// What the clicks in one row of the sums have in common.
#[derive(PartialEq, Eq, Hash)]
struct SumKey<'a> {
    link: LinkId,
    quarter: i32,
    target: Option<u8>,
    agent: (bool, u8, u8, u8),
    country: [u8; 2],
    referrer: &'a [u8],
}

impl<'a> SumKey<'a> {
    fn of(Click { link_id, at, target, visitor }: &'a Click) -> Self {
        let agent = (visitor.bot, visitor.agent.device, visitor.agent.browser, visitor.agent.system);
        let (country, referrer) = (visitor.country, visitor.referrer.as_bytes());
        Self { link: *link_id, quarter: quarter((*at).into()), target: *target, agent, country, referrer }
    }
}

fn pack(shipment: Shipment, parcels: &[Parcel], homes: &LinkHomes, is_kept: impl Fn(&Click) -> bool) -> Freight {
    let mut freight = Freight::new(shipment);
    // For clicks that are alike: the home, the latest of them, and their number.
    let mut sums = HashMap::<SumKey<'_>, (i64, &Click, i64)>::default();
    for parcel in parcels {
        let first_visit = parcel.clicks.len() - parcel.visits().len();
        for (place, (position, click)) in parcel.clicks.iter().enumerate() {
            let Click { link_id, at, .. } = click;
            let Some(home) = homes.home(*link_id, *at) else { continue };
            let counts = *position as i64 >= parcel.counted;
            if place >= first_visit && is_kept(click) && i64::from(*at) >= shipment.closed_until {
                freight.add_visit(home, click, visit_id(parcel.number, *position), counts);
            } else if counts {
                let (_, latest, clicks) = sums.entry(SumKey::of(click)).or_insert((home, click, 0));
                *latest = if latest.at < *at { click } else { latest };
                *clicks += 1;
            }
        }
    }
    sums.into_values().for_each(|(home, latest, clicks)| freight.add_sum(home, latest, clicks));
    freight
}
