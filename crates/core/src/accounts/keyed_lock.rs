//! A lock for each key: requests with the same key go through one at a time, in the order in which they came.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};
use std::time::Duration;

use duan_model::text::accounts as text;
use duan_model::{Error, Result};
use tokio::sync::{Mutex, OwnedMutexGuard};

const MOST_FOR_A_KEY: usize = 64;

/// A key's lock lasts as long as someone holds it or waits for it.
pub(super) struct KeyedLock<K>(parking_lot::Mutex<HashMap<K, Weak<Mutex<()>>>>);

impl<K: Eq + Hash> KeyedLock<K> {
    pub fn new() -> Self {
        Self(parking_lot::Mutex::default())
    }

    /// Waits for those ahead, or refuses at once if they are too many. Dropping the guard lets the next one through.
    pub async fn enter(&self, key: K) -> Result<OwnedMutexGuard<()>> {
        let lock = self.lock_of(key);
        if Arc::strong_count(&lock) > MOST_FOR_A_KEY {
            return Err(Error::rate_limited(Duration::from_secs(2), text::too_many_tries));
        }
        Ok(lock.lock_owned().await)
    }

    fn lock_of(&self, key: K) -> Arc<Mutex<()>> {
        let mut locks = self.0.lock();
        if let Some(lock) = locks.get(&key).and_then(Weak::upgrade) {
            return lock;
        }
        locks.retain(|_, lock| lock.strong_count() > 0);
        let lock = Arc::default();
        locks.insert(key, Arc::downgrade(&lock));
        lock
    }
}
