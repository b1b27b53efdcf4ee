//! Whether a node is idle, in which case it asks the database little.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

const IDLE_AFTER: Duration = Duration::from_secs(15);

/// When the node last had a request, a miss, a click or a job, or heard of a change or of trouble.
pub struct Activity(Mutex<Instant>);

impl Default for Activity {
    fn default() -> Self {
        Self(Mutex::new(Instant::now()))
    }
}

impl Activity {
    pub fn note(&self) {
        *self.0.lock() = Instant::now();
    }

    /// Sleeps for `usual`, and then on while the node is idle, up to `when_idle` in all.
    pub async fn pause(&self, usual: Duration, when_idle: Duration) {
        let end = Instant::now() + when_idle;
        tokio::time::sleep(usual).await;
        while self.is_idle() && Instant::now() < end {
            tokio::time::sleep_until(end.min(Instant::now() + usual).into()).await;
        }
    }

    pub fn is_idle(&self) -> bool {
        self.0.lock().elapsed() > IDLE_AFTER
    }
}
