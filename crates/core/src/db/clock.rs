//! The database's clock, which all nodes share, and which they trust above their own.

use std::time::{Duration, Instant};

use chrono::{DateTime, TimeDelta, Utc};
use parking_lot::Mutex;
use sqlx::PgExecutor;

/// A reading is late by its round trip, so a node's own clock is the better one while the two are this close.
const CLOSE: TimeDelta = TimeDelta::seconds(5);
/// A private cluster shares the node's clock, and its mistakes. After a jump, nothing is erased by it for a while.
const JUMP: TimeDelta = TimeDelta::minutes(5);
const DISTRUST: Duration = Duration::from_secs(15 * 60);

/// Until its first reading, it is the node's own.
#[derive(Default)]
pub(super) struct Clock(Mutex<Option<ClockReading>>);

struct ClockReading {
    time: DateTime<Utc>,
    taken: Instant,
    last_jump: Option<Instant>,
}

impl ClockReading {
    fn by_now(&self) -> DateTime<Utc> {
        self.time + self.taken.elapsed()
    }
}

pub(super) async fn read(db: impl PgExecutor<'_>) -> sqlx::Result<DateTime<Utc>> {
    sqlx::query_scalar("SELECT now()").fetch_one(db).await
}

impl Clock {
    /// Takes in what `read` has just given.
    pub fn note(&self, time: DateTime<Utc>) {
        let mut reading = self.0.lock();
        let moved = reading.as_ref().map(|last| time - last.by_now()).unwrap_or_default();
        let mut last_jump = reading.as_ref().and_then(|last| last.last_jump);
        if moved.abs() > JUMP {
            tracing::warn!(minutes = moved.num_minutes(), "the database's clock has jumped; erasing waits a while");
            last_jump = Some(Instant::now());
        }
        *reading = Some(ClockReading { time, taken: Instant::now(), last_jump });
    }

    pub fn now(&self) -> DateTime<Utc> {
        let own = Utc::now();
        let shared = self.0.lock().as_ref().map_or(own, ClockReading::by_now);
        if (own - shared).abs() < CLOSE { own } else { shared }
    }

    pub fn is_steady(&self) -> bool {
        self.0.lock().as_ref().and_then(|last| last.last_jump).is_none_or(|jump| jump.elapsed() > DISTRUST)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_that_has_jumped_is_not_steady_even_once_it_is_back() {
        let clock = Clock::default();
        clock.note(Utc::now());
        clock.note(Utc::now() + TimeDelta::seconds(30));
        assert!(clock.is_steady());
        for days in [40, 0] {
            clock.note(Utc::now() + TimeDelta::days(days));
            assert!(!clock.is_steady());
        }
    }
}
