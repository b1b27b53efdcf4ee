//! How often passwords and codes may be guessed, accounts made and reset mails asked for. Each node counts alone.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use governor::clock::Clock;
use governor::middleware::StateInformationMiddleware;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use parking_lot::Mutex;

use super::Email;
use crate::model::text::accounts as text;
use crate::model::{Error, Result};

const MINUTE: Duration = Duration::from_secs(60);

pub(super) struct Limits {
    pub sign_ups: Limit<IpAddr>,
    pub failures_by_network: Limit<IpAddr>,
    pub failures: Limit<Guesser>,
    pub codes: Limit<i64>,
    pub email_changes: Limit<i64>,
    pub resets_by_network: Limit<IpAddr>,
    pub resets_by_account: Limit<Email>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            sign_ups: Limit::new(30, 2 * MINUTE),
            failures_by_network: Limit::new(30, MINUTE / 2),
            failures: Limit::new(10, MINUTE),
            codes: Limit::new(10, 6 * MINUTE),
            email_changes: Limit::new(5, 60 * MINUTE),
            resets_by_network: Limit::new(10, 6 * MINUTE),
            resets_by_account: Limit::new(3, 20 * MINUTE),
        }
    }
}

impl Limits {
    /// Forgets keys whose allowance is whole again.
    pub fn shrink(&self) {
        self.sign_ups.shrink();
        self.failures_by_network.shrink();
        self.failures.shrink();
        self.codes.shrink();
        self.email_changes.shrink();
        self.resets_by_network.shrink();
        self.resets_by_account.shrink();
    }
}

/// Whose allowance a wrong password comes out of.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Guesser {
    /// Everyone unknown who tries this email, whether or not it has an account.
    Strangers(Email),
    /// A browser that has signed in to this account before.
    Browser(Email, Vec<u8>),
    /// Someone signed in, who is asked for the password again.
    Owner(i64),
}

/// A burst for each key, and one more each `interval`.
pub(super) struct Limit<K: Clone + Eq + Hash> {
    limiter: DefaultKeyedRateLimiter<K, StateInformationMiddleware>,
    interval: Duration,
    /// When each key that has nothing left may try again. governor cannot be asked without spending.
    spent_until: Mutex<HashMap<K, Instant>>,
}

impl<K: Clone + Eq + Hash> Limit<K> {
    fn new(burst: u32, interval: Duration) -> Self {
        let quota = Quota::with_period(interval).zip(NonZeroU32::new(burst)).expect("a limit is not zero");
        let limiter = RateLimiter::keyed(quota.0.allow_burst(quota.1)).with_middleware();
        Self { limiter, interval, spent_until: Mutex::default() }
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
        outcome.map(drop).map_err(|_| too_many(wait))
    }

    /// Refuses a key that has nothing left, and spends nothing. For limits that count failures alone.
    pub fn check(&self, key: &K) -> Result<()> {
        let wait = self.spent_until.lock().get(key).and_then(|until| until.checked_duration_since(Instant::now()));
        wait.map_or(Ok(()), |wait| Err(too_many(wait)))
    }

    fn shrink(&self) {
        self.limiter.retain_recent();
        self.limiter.shrink_to_fit();
        self.spent_until.lock().retain(|_, until| *until > Instant::now());
    }
}

fn too_many(wait: Duration) -> Error {
    Error::rate_limited(wait, text::too_many_tries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checking_is_free_and_refuses_once_the_burst_is_spent() {
        let limit = Limit::new(3, 60 * MINUTE);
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
