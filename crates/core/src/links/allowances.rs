//! How fast a user may make and change links. Each node counts alone.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use duan_model::text::{bounds, links as text};
use duan_model::{Error, ErrorCode, Result, Text, UserId};
use foldhash::HashMap;
use parking_lot::Mutex;

use super::LinkStore;
use crate::config::RateLimit;
use crate::scope::Scope;

const MOST_AT_ONCE: u32 = 100;
/// The most links that a tag's rename or a mass edit costs of the allowance for edits, so that one of any size can run.
pub(super) const MOST_CHARGED: usize = 8192;
/// What a user's edits may write, in KiB. It takes a script tens of thousands of ordinary edits to get there.
const EDITS: RateLimit =
    RateLimit::Limited { burst: NonZeroU32::new(32 << 10).unwrap(), per: Duration::from_secs(600) };

/// Each user's allowances on this node, as the moments at which they are whole again. An admin can give each user
/// another rate.
#[derive(Default)]
pub struct Allowances(Mutex<HashMap<(UserId, RateLimit, Allowance), Instant>>);

/// How an allowance stands.
pub struct Remaining {
    pub limit: u64,
    pub per: Duration,
    pub left: u64,
    pub whole_in: Duration,
}

/// Each is counted apart, and all but `Edits` at the same rate.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Allowance {
    NewLinks,
    /// A code is never freed.
    Renames,
    /// Hashing one keeps a core busy, even if the link is then refused.
    Passwords,
    /// In KiB: see `spend_on_edits`.
    Edits,
}

impl Allowances {
    /// Takes `count` from the allowance, all or none.
    pub(super) fn spend(&self, scope: &Scope, allowance: Allowance, count: usize) -> Result<()> {
        if count > MOST_AT_ONCE as usize {
            return Err(too_many(MOST_AT_ONCE));
        }
        self.take(scope, allowance, scope.rate_limit, count as u32)
    }

    /// How many of `wanted` passwords one request may set. It is refused unless that many are left now.
    pub(super) fn room_for_passwords(&self, scope: &Scope, wanted: usize) -> Result<u32> {
        let most = wanted.min(MOST_AT_ONCE as usize) as u32;
        let RateLimit::Limited { burst, per } = scope.rate_limit else { return Ok(most) };
        let most = most.min(burst.get());
        let owed = self.whole_in(scope, Allowance::Passwords) + per / burst.get() * most;
        if owed <= per { Ok(most) } else { Err(Error::rate_limited(owed - per, text::passwords_too_fast)) }
    }

    fn whole_in(&self, scope: &Scope, allowance: Allowance) -> Duration {
        let whole_at = self.0.lock().get(&(scope.user_id, scope.rate_limit, allowance)).copied();
        whole_at.map(|moment| moment.saturating_duration_since(Instant::now())).unwrap_or_default()
    }

    /// For changing this many links, which hold `bytes` before and after together. Each counts at least 1 KiB.
    pub(super) fn spend_on_edits(&self, scope: &Scope, links: usize, bytes: usize) -> Result<()> {
        let rate = if matches!(scope.rate_limit, RateLimit::Limited { .. }) { EDITS } else { scope.rate_limit };
        let kib = bytes.div_ceil(1024).max(links);
        self.take(scope, Allowance::Edits, rate, u32::try_from(kib).unwrap_or(u32::MAX))
    }

    fn take(&self, scope: &Scope, allowance: Allowance, rate: RateLimit, count: u32) -> Result<()> {
        let RateLimit::Limited { burst, per } = rate else { return Ok(()) };
        if count > burst.get() {
            return Err(too_many(burst.get()));
        }
        let (mut all, now) = (self.0.lock(), Instant::now());
        let whole_at = all.entry((scope.user_id, rate, allowance)).or_insert(now);
        let owed = whole_at.saturating_duration_since(now) + per / burst.get() * count;
        if owed <= per {
            *whole_at = now + owed;
            return Ok(());
        }
        let words: fn(Text) -> Text = match allowance {
            Allowance::NewLinks => text::too_fast,
            Allowance::Renames => text::renaming_too_fast,
            Allowance::Passwords => text::passwords_too_fast,
            Allowance::Edits => bounds::editing_too_fast,
        };
        Err(Error::rate_limited(owed - per, words))
    }
}

/// None where there is no limit.
pub fn left_for_new_links(store: &LinkStore, scope: &Scope) -> Option<Remaining> {
    let RateLimit::Limited { burst, per } = scope.rate_limit else { return None };
    let whole_in = store.allowances.whole_in(scope, Allowance::NewLinks);
    let spent = whole_in.div_duration_f64(per / burst.get()).ceil() as u64;
    let limit = u64::from(burst.get());
    Some(Remaining { limit, per, left: limit.saturating_sub(spent), whole_in })
}

fn too_many(most: u32) -> Error {
    ErrorCode::InvalidRequest.because(text::too_many_at_once(most))
}
