//! Moves visits from the journal into their store and to webhooks, exactly once: as with the sums, each commit moves a
//! file's position.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use duan_edge::Edge;
use duan_edge::journal::format::{self, HEADER_BYTES, MAX_RECORD_BYTES, RecordLayout};
use duan_edge::journal::{Journal, Segment, Segments};
use duan_model::Result;
use duan_model::postgres::internal;
use foldhash::HashMap;
use tokio::task::spawn_blocking;
use uuid::Uuid;

use super::Stretch;
use super::announce::anyone_listens;
use crate::db::{Db, Workload};

/// How much of the journal one transaction takes on: about 50,000 visits. The sums wait for it.
const STEP_BYTES: u64 = 2 << 20;
/// A store that fails slowly gets this many times as long to recover, so that the sums seldom wait for it.
const REST: u32 = 4;

pub struct Keeper {
    db: Db,
    edge: Arc<Edge>,
    journal: Arc<Journal>,
    keep: Duration,
    /// Oldest first, as far as they are to be read.
    files: Vec<Segment>,
    /// How far each has been read. That is past the stored position where a file ends in zeros or damage.
    read: HashMap<Uuid, u64>,
    rests_until: Instant,
}

impl Keeper {
    pub fn new(db: Db, edge: Arc<Edge>, journal: Arc<Journal>, keep: Duration) -> Self {
        Self { db, edge, journal, keep, files: Vec::new(), read: HashMap::default(), rests_until: Instant::now() }
    }

    /// Lets it go as far as the sums are about to.
    pub fn follow(&mut self, files: &Segments) {
        self.files = files.counted.iter().chain(&files.closed).chain(&files.open).cloned().collect();
        self.read = self.files.iter().filter_map(|file| self.read.remove_entry(&file.id)).collect();
    }

    /// In bytes.
    pub fn waiting(&self) -> u64 {
        self.files.iter().map(|file| self.unread(file)).sum()
    }

    fn unread(&self, file: &Segment) -> u64 {
        if file.layout == RecordLayout::WithoutHashes {
            return 0;
        }
        file.end.saturating_sub(self.read.get(&file.id).copied().unwrap_or(HEADER_BYTES as u64))
    }

    /// Starts no step after `deadline`. Says whether nothing waits any more.
    pub async fn work_until(&mut self, deadline: Instant) -> bool {
        for file in self.files.clone() {
            while self.unread(&file) > 0 {
                let began = Instant::now();
                if began >= deadline || began < self.rests_until {
                    return false;
                }
                match self.db.guard(Workload::Flush.run(self.step(&file))).await {
                    Ok(Some(read)) => drop(self.read.insert(file.id, read)),
                    // The sums say so, and it holds up no other file.
                    Ok(None) => break,
                    Err(_) => {
                        self.rests_until = Instant::now() + began.elapsed() * REST;
                        return false;
                    }
                }
            }
        }
        self.waiting() == 0
    }

    /// Deletes the files that both the sums and the visits have passed.
    pub fn remove_finished_files(&self) {
        let counted = self.journal.segments().counted;
        counted.iter().filter(|file| self.unread(file) == 0).for_each(|file| self.journal.remove(file));
    }

    /// Gives how far the file has now been read, or none if it cannot be read.
    async fn step(&self, file: &Segment) -> Result<Option<u64>> {
        if self.keep.is_zero() && !anyone_listens(&self.db).await? {
            return Ok(Some(file.end));
        }
        let stored = super::postgres::position(&self.db, file.id).await?.unwrap_or(HEADER_BYTES as u64);
        let start = self.read.get(&file.id).map_or(stored, |&read| read.max(stored));
        let end = file.end.min(start + STEP_BYTES);
        let segment = file.clone();
        let reading = move || {
            let (bytes, mut clicks) = (segment.read(start..end)?, Vec::new());
            let scan = format::scan(segment.layout, &bytes, |at, click| clicks.push((start + at as u64, click)));
            io::Result::Ok(Stretch { file: segment.id, positions: stored..start + scan.end as u64, clicks })
        };
        let stretch = match spawn_blocking(reading).await.map_err(internal)? {
            Ok(stretch) => stretch,
            // It was given up.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Some(file.end)),
            Err(_) => return Ok(None),
        };
        // A step may end inside a record.
        let read = if end == file.end { end } else { stretch.positions.end.max(end - MAX_RECORD_BYTES as u64) };
        if !stretch.clicks.is_empty() {
            super::append(&self.db, &self.edge.domains, self.keep, stretch).await?;
        }
        Ok(Some(read))
    }
}
