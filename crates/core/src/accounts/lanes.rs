//! Lanes: requests with the same key go through one at a time, in the order in which they came.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};
use std::time::Duration;

use duan_model::text::accounts as text;
use duan_model::{Error, Result};
use tokio::sync::{Mutex, OwnedMutexGuard};

const MOST_IN_A_LANE: usize = 64;

/// A lane lasts as long as someone is in it.
pub(super) struct Lanes<K>(parking_lot::Mutex<HashMap<K, Weak<Mutex<()>>>>);

impl<K: Eq + Hash> Lanes<K> {
    pub fn new() -> Self {
        Self(parking_lot::Mutex::default())
    }

    /// Waits for those ahead, or refuses at once if they are too many. Dropping the guard lets the next one through.
    pub async fn enter(&self, key: K) -> Result<OwnedMutexGuard<()>> {
        let lane = self.lane(key);
        if Arc::strong_count(&lane) > MOST_IN_A_LANE {
            return Err(Error::rate_limited(Duration::from_secs(2), text::too_many_tries));
        }
        Ok(lane.lock_owned().await)
    }

    fn lane(&self, key: K) -> Arc<Mutex<()>> {
        let mut lanes = self.0.lock();
        if let Some(lane) = lanes.get(&key).and_then(Weak::upgrade) {
            return lane;
        }
        lanes.retain(|_, lane| lane.strong_count() > 0);
        let lane = Arc::default();
        lanes.insert(key, Arc::downgrade(&lane));
        lane
    }
}
