//! Opens the journal, and decides when it is synced to the disk and flushed to the database.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Context;
use duan_edge::journal::Journal;
use sea_orm::EntityTrait;
use tokio::task::spawn_blocking;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use super::flush::flush;
use crate::config::Config;
use crate::db::entities::installation;
use crate::db::{Db, Workload};
use crate::tasks::Tasks;

const TICK: Duration = Duration::from_millis(500);
/// More journal than this in one tick, about 2,000 clicks a second, is a busy server.
const BUSY_BYTES: u64 = 32 << 10;
/// How far behind a busy server lets its figures fall. A flush costs by the link and not by the click, so few large
/// flushes are much cheaper than many small ones.
const BUSY_LAG: Duration = Duration::from_secs(13);

/// Cheap to clone.
#[derive(Clone)]
pub struct Flusher {
    db: Db,
    pub journal: Arc<Journal>,
    /// `Journal::written` when the last whole flush began; `u64::MAX` before the first.
    flushed: Arc<AtomicU64>,
    /// The size of the files that earlier runs left.
    inherited: u64,
}

impl Flusher {
    pub async fn start(db: &Db, config: &Config, tasks: &Tasks) -> anyhow::Result<Self> {
        let installation = installation::Entity::find().one(&db.orm()).await?.context("the installation has no id")?.id;
        let folder = config.data_dir().join("journal");
        let journal = Journal::open(folder.clone(), installation, config.journal_mb << 20)
            .with_context(|| format!("cannot use {}; check DUAN_DATA_DIR", folder.display()))?;
        let inherited = journal.segments().closed.iter().map(|segment| segment.end).sum();
        let flusher =
            Self { db: db.clone(), journal: Arc::new(journal), flushed: Arc::new(u64::MAX.into()), inherited };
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

    /// Flushes what is left, if that can be done in time. What stays in the journal is flushed at the next start.
    pub async fn finish(&self, time: Duration) {
        self.journal.close();
        self.sync().await;
        // The first try fails if the commit of the background flush that was just cut off lands under it.
        let twice = async { self.flush().await || self.flush().await };
        if timeout(time, twice).await != Ok(true) {
            tracing::warn!("some clicks stay in the journal, to be counted at the next start");
        }
    }

    async fn flush(&self) -> bool {
        self.db.guard(Workload::Flush.run(flush(&self.db, &self.journal))).await.is_ok()
    }

    async fn keep_flushing(self) {
        let (mut last_began, mut last_took) = (Instant::now(), Duration::ZERO);
        let mut seen = 0;
        loop {
            let written = self.journal.written();
            // A click that came just after the last flush began shows when the next one ends.
            let due = written - seen < BUSY_BYTES || last_began.elapsed() + last_took.max(4 * TICK) > BUSY_LAG;
            if written == self.flushed.load(Relaxed) {
                last_began = Instant::now();
            } else if due {
                let began = Instant::now();
                if self.flush().await {
                    self.flushed.store(written, Relaxed);
                    (last_began, last_took) = (began, began.elapsed());
                }
            }
            seen = self.journal.written();
            sleep(TICK).await;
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
