//! How often something may be tried, for each key. Each node counts alone.

use std::collections::HashMap;
use std::hash::Hash;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use duan_model::{Error, Result, Text};
use governor::clock::Clock;
use governor::middleware::StateInformationMiddleware;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use parking_lot::Mutex;

/// A burst for each key, and one more each `interval`.
pub struct Limit<K: Clone + Eq + Hash> {
    limiter: DefaultKeyedRateLimiter<K, StateInformationMiddleware>,
    interval: Duration,
    refusal: fn(Text) -> Text,
    /// When each key that has nothing left may try again. governor cannot be asked without spending.
    spent_until: Mutex<HashMap<K, Instant>>,
}

impl<K: Clone + Eq + Hash> Limit<K> {
    /// `refusal` words a refusal, given the time to wait.
    pub fn new(burst: u32, interval: Duration, refusal: fn(Text) -> Text) -> Self {
        let burst = NonZeroU32::new(burst).expect("a limit is not zero");
        let quota = Quota::with_period(interval).expect("a limit is not zero").allow_burst(burst);
        let limiter = RateLimiter::keyed(quota).with_middleware();
        Self { limiter, interval, refusal, spent_until: Mutex::default() }
    }

    /// Spends one try, or says how long to wait for it.
    pub fn spend(&self, key: &K) -> Result<()> {
        let outcome = self.limiter.check_key(key);
        let wait = match &outcome {
            Ok(state) if state.remaining_burst_capacity() > 0 => return Ok(()),
            Ok(_) => self.interval,
            Err(refusal) => refusal.wait_time_from(self.limiter.clock().now()),
        };
        self.spent_until.lock().insert(key.clone(), Instant::now() + wait);
        if outcome.is_ok() { Ok(()) } else { Err(Error::rate_limited(wait, self.refusal)) }
    }

    /// Refuses a key that has nothing left, and spends nothing. For limits that count failures alone.
    pub fn check(&self, key: &K) -> Result<()> {
        let wait = self.spent_until.lock().get(key).and_then(|until| until.checked_duration_since(Instant::now()));
        match wait {
            Some(wait) => Err(Error::rate_limited(wait, self.refusal)),
            None => Ok(()),
        }
    }

    /// Forgets keys whose allowance is whole again.
    pub fn shrink(&self) {
        self.limiter.retain_recent();
        self.limiter.shrink_to_fit();
        self.spent_until.lock().retain(|_, until| *until > Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checking_is_free_and_refuses_once_the_burst_is_spent() {
        let limit = Limit::new(3, Duration::from_secs(3600), |wait| wait);
        for _ in 0..3 {
            (0..10).try_for_each(|_| limit.check(&1)).unwrap();
            limit.spend(&1).unwrap();
        }
        limit.shrink();
        assert!(limit.check(&1).unwrap_err().retry_after > Some(3000));
        assert!(limit.spend(&1).is_err());
        assert_eq!(limit.check(&2), Ok(()));
    }
}
