//! How PostgreSQL keeps the sums. The schema is in the migration `m0004_stats`. Nothing outside this folder knows the
//! packed form: a [`Tally`] goes in, and [`figures`], [`each_sum`], [`best`] and [`clicks_by_target`] read without
//! writing.
//!
//! A flush raises each link's counters and appends the detail as *batches*. `settle` later merges batches into one row
//! for each subject and day, and `read` adds both up, so nothing waits to be seen. Workspaces and the site are subjects
//! like links, which is why a page for 200,000 links reads no more rows than a page for one.

mod batches;
mod best;
mod breakdowns;
mod counts;
mod entries;
mod erase;
mod owners;
mod read;
mod settle;
mod take;
mod tally;
mod targets;
mod windows;

use std::time::Duration;

use chrono::Utc;
use duan_model::{LinkId, Result, WorkspaceId};
use sqlx::{PgConnection, PgPool, PgTransaction};

use crate::db::Db;
use crate::tasks::Tasks;

pub use best::{best, best_within};
pub use breakdowns::Figures;
pub use erase::erase;
pub use owners::{follow_owners, forget};
pub use read::{QuarterSum, Whose, each_sum, figures};
pub use settle::settle_all;
pub use take::take_sums;
pub use tally::Tally;
pub use targets::{Numbering, clicks_by_target};
pub use windows::{advance_windows, hours_in, slide_windows};

/// The most referrers that are named in one quarter of an hour.
const REFERRERS: usize = 50;
/// While a bulk batch waits, a link's counter stays below twice its rank plus this.
const RANK_SLACK: i64 = 64;
pub const QUARTER_SECONDS: i64 = 900;
/// In quarters.
pub const DAY: i32 = 96;

/// Starts the upkeep of the figures.
pub(super) fn start(db: &Db, tasks: &Tasks) {
    let second = Duration::from_secs(1);
    tasks.every(second, "settle clicks", db, |db| async move { settle::settle_due(&db.pool()).await });
    tasks.every(second, "move clicks with their links", db, |db| async move {
        while follow_owners(&db.pool()).await? {}
        Ok(())
    });
    tasks.every(5 * second, "slide the rankings", db, |db| async move { advance_windows(&db.pool()).await });
    tasks.every(20 * second, "mend the rankings", db, |db| async move { windows::rewind_windows(&db.pool()).await });
}

/// The quarter of an hour that holds a Unix time. Every zone's hours and days begin where one does.
pub fn quarter(seconds: i64) -> i32 {
    seconds.div_euclid(QUARTER_SECONDS) as i32
}

/// The quarter with which the next hour begins.
pub fn hour_end() -> i32 {
    (quarter(Utc::now().timestamp()) / 4 + 1) * 4
}

/// Whose clicks are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Subject(i64);

impl Subject {
    pub const SITE: Self = Self(0);
    const LINK_SHARDS: i16 = 1024;

    pub fn link(id: LinkId) -> Self {
        Self(id.0)
    }

    pub fn workspace(id: WorkspaceId) -> Self {
        Self(-id.0)
    }

    fn link_id(self) -> Option<LinkId> {
        (self.0 > 0).then_some(LinkId(self.0))
    }

    /// Which batches hold this subject. Links, workspaces and the site never share one.
    fn shard(self) -> i16 {
        match self.0 {
            0 => -1,
            ..0 => -2 - self.0.rem_euclid(64) as i16,
            // The low bits of ids that were made together differ; those of ids made apart may not.
            id => ((id as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 49) as i16 % Self::LINK_SHARDS,
        }
    }
}

/// Waits until this transaction alone, on any node, may change the figures.
async fn lock(txn: &mut PgConnection) -> Result<()> {
    // These tables go from empty to huge and back faster than they are analysed, so the planner's guess at their
    // size must not turn a few probes into a scan. A scan that remains then looks dear enough to be worth compiling.
    let statement = "SELECT pg_advisory_xact_lock(figures_lock()), set_config('enable_seqscan', 'off', true),
                            set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true),
                            set_config('jit', 'off', true)";
    sqlx::query(statement).execute(txn).await?;
    Ok(())
}

/// A transaction that holds the lock, and loses it if this node hangs or is cut off.
pub(super) async fn begin(pool: &PgPool) -> Result<PgTransaction<'static>> {
    let mut txn = pool.begin().await?;
    sqlx::query("SET LOCAL idle_in_transaction_session_timeout = '30s'").execute(&mut *txn).await?;
    lock(&mut txn).await?;
    Ok(txn)
}
