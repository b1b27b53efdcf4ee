//! What is counted of connections and redirects, for the metrics.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Instant;

use thread_local::ThreadLocal;

/// In nanoseconds.
const BOUNDS: [u64; 8] = [1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000, u64::MAX];

#[derive(Default)]
pub struct Traffic {
    pub connections: AtomicUsize,
    pub shed: AtomicU64,
    pub failed_handshakes: AtomicU64,
    /// Of the redirects that never reached the door.
    pub direct: Latencies,
}

/// A histogram to which each thread adds by itself.
#[derive(Default)]
pub struct Latencies(ThreadLocal<ThreadLatencies>);

#[derive(Default)]
#[repr(align(128))]
struct ThreadLatencies {
    counts: [AtomicU64; BOUNDS.len()],
    nanoseconds: AtomicU64,
}

impl Latencies {
    pub fn observe(&self, began: Instant) {
        let nanoseconds = began.elapsed().as_nanos() as u64;
        let own = self.0.get_or_default();
        own.counts[BOUNDS.partition_point(|&bound| bound < nanoseconds)].fetch_add(1, Relaxed);
        own.nanoseconds.fetch_add(nanoseconds, Relaxed);
    }

    /// Each bucket's upper bound in seconds, the last being infinite, and how many took longer than the one before.
    pub fn buckets(&self) -> Vec<(f64, u64)> {
        let bucket = |(place, &bound): (usize, &u64)| {
            let seconds = if bound == u64::MAX { f64::INFINITY } else { bound as f64 / 1e9 };
            (seconds, self.0.iter().map(|own| own.counts[place].load(Relaxed)).sum())
        };
        BOUNDS.iter().enumerate().map(bucket).collect()
    }

    pub fn count(&self) -> u64 {
        self.buckets().iter().map(|(_, count)| count).sum()
    }

    pub fn seconds(&self) -> f64 {
        self.0.iter().map(|own| own.nanoseconds.load(Relaxed) as f64 / 1e9).sum()
    }
}
