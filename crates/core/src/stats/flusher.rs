//! Opens the journal, and decides when it is synced to the disk and flushed to the database.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Context;
use duan_edge::Edge;
use duan_edge::journal::{Journal, Segments};
use tokio::task::spawn_blocking;
use tokio::time::{MissedTickBehavior, interval, sleep_until, timeout_at};
use uuid::Uuid;

use super::clickhouse::{Shipper, Warehouse};
use super::flush::flush;
use super::visits::Keeper;
use crate::config::Config;
use crate::db::{Db, Workload};
use crate::tasks::Tasks;

const TICK: Duration = Duration::from_millis(500);
/// More journal than this in one tick, about 2,000 clicks a second, is a busy server.
const BUSY_BYTES: u64 = 40 << 10;
/// How far behind a busy server lets its figures fall. A flush costs by the link and not by the click, so few large
/// flushes are much cheaper than many small ones.
const BUSY_LAG: Duration = Duration::from_secs(13);
/// A visit costs nearly what its redirect does, so visits wait for a burst to end. Load that outlasts this is no burst.
const LONGEST_BURST: Duration = Duration::from_secs(40);

/// Cheap to clone.
#[derive(Clone)]
pub struct Flusher {
    db: Db,
    edge: Arc<Edge>,
    pub journal: Arc<Journal>,
    /// `Journal::written` when the last whole flush began; `u64::MAX` before the first.
    flushed: Arc<AtomicU64>,
    /// The size of the files that earlier runs left.
    inherited: u64,
    keep_visits: Duration,
    /// Bytes of journal whose clicks are in the sums, and whose visits are not stored yet.
    trailing: Arc<AtomicU64>,
}

impl Flusher {
    pub fn start(
        db: &Db,
        edge: &Arc<Edge>,
        config: &Config,
        installation: Uuid,
        tasks: &Tasks,
    ) -> anyhow::Result<Self> {
        let folder = config.data_dir().join("journal");
        let journal = Journal::open(folder.clone(), installation, config.journal_mb << 20)
            .with_context(|| format!("cannot use {}; check DUAN_DATA_DIR", folder.display()))?;
        let inherited = journal.segments().closed.iter().map(|segment| segment.end).sum();
        let flusher = Self {
            db: db.clone(),
            edge: edge.clone(),
            journal: Arc::new(journal),
            flushed: Arc::new(u64::MAX.into()),
            inherited,
            keep_visits: config.keep_visits,
            trailing: Arc::default(),
        };
        tasks.keep_running("sync the journal", &flusher, Self::keep_syncing);
        tasks.keep_running("flush clicks", &flusher, Self::keep_flushing);
        Ok(flusher)
    }

    /// Bytes of journal that wait for the database.
    pub fn backlog(&self) -> u64 {
        match self.flushed.load(Relaxed) {
            u64::MAX => self.inherited + self.journal.written(),
            flushed => self.journal.written() - flushed,
        }
    }

    pub fn visits_backlog(&self) -> u64 {
        self.trailing.load(Relaxed)
    }

    /// Flushes what is left, if that can be done in time. What stays in the journal is flushed at the next start.
    pub async fn finish(&self, time: Duration) {
        self.journal.close();
        self.sync().await;
        let deadline = Instant::now() + time;
        let mut shipper = self.shipper();
        let mut once = async || match &mut shipper {
            Some(shipper) => shipper.flush(&self.edge.domains, &self.journal).await == Ok(true),
            None => self.flush(&self.journal.segments()).await,
        };
        // The first try fails if the commit of the background flush that was just cut off lands under it.
        let twice = async { once().await || once().await };
        if timeout_at(deadline.into(), twice).await != Ok(true) {
            return tracing::warn!("some clicks stay in the journal, to be counted at the next start");
        }
        if shipper.is_some() {
            return;
        }
        let mut keeper = self.keeper();
        keeper.follow(&self.journal.segments());
        let twice = async { keeper.work_until(deadline).await || keeper.work_until(deadline).await };
        if timeout_at(deadline.into(), twice).await != Ok(true) {
            tracing::warn!("some visits stay in the journal, to be stored at the next start");
        }
        keeper.remove_finished_files();
    }

    fn keeper(&self) -> Keeper {
        Keeper::new(self.db.clone(), self.edge.clone(), self.journal.clone(), self.keep_visits)
    }

    async fn flush(&self, files: &Segments) -> bool {
        self.db.guard(Workload::Flush.run(flush(&self.db, &self.journal, files))).await.is_ok()
    }

    fn shipper(&self) -> Option<Shipper> {
        Some(Shipper::new(Warehouse::of(&self.db)?, self.keep_visits))
    }

    async fn keep_flushing(self) {
        // Until then the journal may turn out to be another installation's.
        self.db.until_reachable().await;
        if let Some(shipper) = self.shipper() {
            return shipper.keep_shipping(&self.edge.domains, &self.journal, &self.flushed).await;
        }
        let mut keeper = self.keeper();
        let (mut last_began, mut last_took) = (Instant::now(), Duration::ZERO);
        let mut last_quiet = Instant::now();
        let mut seen = 0;
        loop {
            let written = self.journal.written();
            let is_busy = written - seen >= BUSY_BYTES;
            // A click that came just after the last flush began shows when the next one ends.
            let due = !is_busy || last_began.elapsed() + last_took.max(4 * TICK) > BUSY_LAG;
            if written == self.flushed.load(Relaxed) {
                last_began = Instant::now();
            } else if due {
                let (began, files) = (Instant::now(), self.journal.segments());
                keeper.follow(&files);
                // A few visits go first, so that on a quiet server no click is ever seen without its visit.
                if keeper.waiting() < 2 * BUSY_BYTES {
                    keeper.work_until(began + TICK).await;
                }
                if self.flush(&files).await {
                    self.flushed.store(written, Relaxed);
                    (last_began, last_took) = (began, began.elapsed());
                }
            }
            seen = self.journal.written();
            let next_tick = Instant::now() + TICK;
            if !is_busy {
                last_quiet = Instant::now();
            }
            if !is_busy || last_quiet.elapsed() > LONGEST_BURST || self.journal.is_crowded() {
                keeper.work_until(next_tick).await;
            }
            keeper.remove_finished_files();
            self.trailing.store(keeper.waiting(), Relaxed);
            sleep_until(next_tick.into()).await;
        }
    }

    async fn keep_syncing(self) {
        let mut each_second = interval(Duration::from_secs(1));
        each_second.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut synced = 0;
        loop {
            each_second.tick().await;
            let written = self.journal.written();
            if written != synced && self.sync().await {
                synced = written;
            }
        }
    }

    async fn sync(&self) -> bool {
        let journal = self.journal.clone();
        let synced = spawn_blocking(move || journal.sync()).await.unwrap_or_else(|panic| Err(panic.into()));
        if let Err(cause) = &synced {
            tracing::error!(%cause, "the journal could not be synced; a power cut now may lose clicks");
        }
        synced.is_ok()
    }
}
