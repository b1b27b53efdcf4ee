//! How fast a user may make and change links, and how many they may hold.

use std::num::NonZeroU32;
use std::time::Duration;

use duan_model::text::{bounds, links as text};
use duan_model::{Error, ErrorCode, Result, Text, UserId};
use foldhash::HashMap;
use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use parking_lot::Mutex;
use sea_orm::ConnectionTrait;

use crate::config::RateLimit;
use crate::db::entities::link;
use crate::db::{Lock, sql};
use crate::scope::Scope;

const MOST_AT_ONCE: u32 = 100;
/// What a user's edits may write, in KiB. It takes a script tens of thousands of ordinary edits to get there.
const EDITS: RateLimit =
    RateLimit::Limited { burst: NonZeroU32::new(32 << 10).unwrap(), per: Duration::from_secs(600) };

/// Each user's allowances, on this node. A limiter of their own, since an admin can give each another rate.
#[derive(Default)]
pub struct Allowances(Mutex<HashMap<(UserId, RateLimit, Allowance), DefaultDirectRateLimiter>>);

/// Each is counted apart, and all but `Edits` at the same rate.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Allowance {
    NewLinks,
    /// A code is never freed.
    Renames,
    /// Hashing one takes a turn that sign-ins wait for, even if the link is then refused.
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

    /// For changing this many links, which hold `bytes` before and after together. Each counts at least 1 KiB.
    pub(super) fn spend_on_edits(&self, scope: &Scope, links: usize, bytes: usize) -> Result<()> {
        let rate = if matches!(scope.rate_limit, RateLimit::Limited { .. }) { EDITS } else { scope.rate_limit };
        let kib = bytes.div_ceil(1024).max(links);
        self.take(scope, Allowance::Edits, rate, u32::try_from(kib).unwrap_or(u32::MAX))
    }

    fn take(&self, scope: &Scope, allowance: Allowance, rate: RateLimit, count: u32) -> Result<()> {
        let RateLimit::Limited { burst, per } = rate else { return Ok(()) };
        let Some(count) = NonZeroU32::new(count) else { return Ok(()) };
        let mut limiters = self.0.lock();
        let limiter = limiters.entry((scope.user_id, rate, allowance)).or_insert_with(|| {
            let period = (per / burst.get()).max(Duration::from_nanos(1));
            RateLimiter::direct(Quota::with_period(period).expect("the period is not zero").allow_burst(burst))
        });
        let verdict = limiter.check_n(count).map_err(|_| too_many(burst.get()))?;
        let words: fn(Text) -> Text = match allowance {
            Allowance::NewLinks => text::too_fast,
            Allowance::Renames => text::renaming_too_fast,
            Allowance::Passwords => text::passwords_too_fast,
            Allowance::Edits => bounds::editing_too_fast,
        };
        verdict.map_err(|refusal| Error::rate_limited(refusal.wait_time_from(limiter.clock().now()), words))
    }
}

fn too_many(most: u32) -> Error {
    ErrorCode::InvalidRequest.because(text::too_many_at_once(most))
}

/// How many more links the account may hold, if it has a quota. That stays true until `txn` ends.
pub async fn room(txn: &impl ConnectionTrait, scope: &Scope) -> Result<Option<i64>> {
    let Some(quota) = scope.link_quota else { return Ok(None) };
    let lock = [(Lock::Quota as i32).into(), (scope.user_id.0 as i32).into()];
    txn.execute_raw(sql("SELECT pg_advisory_xact_lock($1, $2)", lock)).await?;
    let count =
        "SELECT (SELECT count(*) FROM links WHERE user_id = $1 AND (workspace_id IS NULL OR created_by IS NULL))
              + (SELECT count(*) FROM links WHERE created_by = $1 AND workspace_id IS NOT NULL)";
    let held = txn.query_one_raw(sql(count, [scope.user_id.into()])).await?;
    let held: i64 = held.map_or(Ok(0), |row| row.try_get_by_index(0))?;
    Ok(Some((quota - held).max(0)))
}

/// Whose quota a link is in, as `room` counts: a team's link stays in its maker's, whoever edits it.
pub(super) fn holder(link: &link::Model) -> UserId {
    link.created_by.filter(|_| link.workspace_id.is_some()).unwrap_or(link.user_id)
}

pub fn quota_exceeded(scope: &Scope) -> Error {
    ErrorCode::QuotaExceeded.because(text::quota(scope.link_quota.unwrap_or_default()))
}

pub(super) fn must_fit(scope: &Scope, room: Option<i64>, count: usize) -> Result<()> {
    if room.is_some_and(|room| room < count as i64) { Err(quota_exceeded(scope)) } else { Ok(()) }
}
