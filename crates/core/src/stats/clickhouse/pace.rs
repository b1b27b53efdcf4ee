//! When the journal is shipped.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use duan_edge::Domains;
use duan_edge::journal::Journal;
use duan_model::Result;
use tokio::time::sleep;

use super::Shipper;
use crate::db::Workload;

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// ClickHouse wants few inserts, and each that fails leaves rows for it to erase. So the pause doubles after one.
const PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

impl Shipper {
    /// Says whether all of the journal could be read.
    pub async fn flush(&mut self, domains: &Domains, journal: &Arc<Journal>) -> Result<bool> {
        let db = self.house.db.clone();
        db.guard(Workload::Flush.run(self.ship_files(domains, journal))).await
    }

    /// `flushed` gets what `Journal::written` was when the last whole flush began.
    pub async fn keep_shipping(mut self, domains: &Domains, journal: &Arc<Journal>, flushed: &AtomicU64) {
        let mut pause = PAUSE;
        loop {
            let written = journal.written();
            if written == flushed.load(Relaxed) || self.is_cut_off() {
                pause = PAUSE;
                sleep(BETWEEN_LOOKS).await;
                continue;
            }
            let shipped = self.flush(domains, journal).await;
            if shipped == Ok(true) {
                flushed.store(written, Relaxed);
            }
            pause = if shipped.is_ok() { PAUSE } else { LONGEST_PAUSE.min(pause * 2) };
            // An outage ends the pause: whoever restarts a database has likely mended the cause.
            let next = Instant::now() + pause;
            while Instant::now() < next && !self.is_cut_off() {
                sleep(BETWEEN_LOOKS).await;
            }
        }
    }

    fn is_cut_off(&self) -> bool {
        !self.house.db.is_reachable() || self.house.server.trouble().is_some()
    }
}
