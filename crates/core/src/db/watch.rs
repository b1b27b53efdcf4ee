//! The one connection that watches the database: whether it is there, whether it has room, and whether a lock is stuck.
//!
//! A frozen server fails no query: it just never answers. So this one asks it the time, again and again.

use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use duan_model::postgres::warn_seldom;
use sqlx::PgConnection;

use super::capacity::ConnectionLimit;
use super::connections::promptly;
use super::{Db, Lock, Workload, clock};

const PAUSE: Duration = Duration::from_millis(200);
/// An idle node leaves it to the feed to notice trouble.
const IDLE_PAUSE: Duration = Duration::from_secs(10);
const LIMITS_PAUSE: Duration = Duration::from_secs(2);
/// duan's own transactions give a lock back sooner than this.
const STUCK: Duration = Duration::from_millis(500);
/// While a lock is stuck, this is the pause, and how long a statement may wait before it has to make way.
const SHORT_PAUSE: Duration = Duration::from_millis(25);

struct Watcher {
    db: Db,
    line: Option<PgConnection>,
    limits_read: Instant,
    /// Who has waited longest for a lock, and since when they have been first. In a queue that moves, that is not long.
    first_waiter: Option<(Waiter, Instant)>,
    stuck_lock_seen: Option<Instant>,
}

/// A process of the database, and the start of its statement.
type Waiter = (i32, DateTime<Utc>);

impl Db {
    /// Watches until the future is dropped. Without it, `guard` never gives up.
    pub async fn watch(self) {
        let mut watcher =
            Watcher { db: self, line: None, limits_read: Instant::now(), first_waiter: None, stuck_lock_seen: None };
        loop {
            let looked = watcher.look().await;
            if looked.is_ok() != watcher.db.is_reachable() {
                watcher.db.set_reachable(looked.is_ok());
                match looked {
                    Ok(()) => tracing::info!("the database is back"),
                    Err(cause) => tracing::warn!(%cause, "the database is away; links in memory still redirect"),
                }
            }
            let pause = if watcher.is_lock_stuck() { SHORT_PAUSE } else { PAUSE };
            watcher.db.activity().pause(pause, if watcher.db.is_reachable() { IDLE_PAUSE } else { pause }).await;
        }
    }
}

impl Watcher {
    async fn look(&mut self) -> sqlx::Result<()> {
        let mut line = match self.line.take() {
            Some(line) => line,
            None => self.db.open_one().await?,
        };
        self.db.clock().note(promptly(clock::read(&mut line)).await?);
        match promptly(self.look_closer(&mut line)).await {
            // A refusal is an answer, so the database is there.
            Err(sqlx::Error::Database(refusal)) => warn_seldom("cannot see the database's connections", refusal),
            other => other?,
        }
        self.line = Some(line);
        Ok(())
    }

    async fn look_closer(&mut self, line: &mut PgConnection) -> sqlx::Result<()> {
        let pool = self.db.pool_of(Workload::Requests);
        let in_use = pool.size().saturating_sub(pool.num_idle() as u32);
        if in_use * 2 > pool.options().get_max_connections() {
            self.make_way(line).await?;
        }
        if self.limits_read.elapsed() > LIMITS_PAUSE && !self.db.activity().is_idle() {
            self.limits_read = Instant::now();
            // The pool tries a refused connection again and again, and never says why.
            for limit in ConnectionLimit::all(line).await?.iter().filter(|limit| limit.free() <= 0) {
                warn_seldom(
                    "the database would refuse more as too many connections; raise its limit or lower \
                     DUAN_DB_CONNECTIONS",
                    format_args!("{} allows {}, and all are in use", limit.name, limit.allowed),
                );
            }
        }
        Ok(())
    }

    fn is_lock_stuck(&self) -> bool {
        self.stuck_lock_seen.is_some_and(|seen| seen.elapsed() < 3 * STUCK)
    }

    /// Any lock can draw a crowd, which would hold every connection until its deadline, and the next crowd after it. So
    /// when a lock is stuck and the pool is filling, all who wait for locks are refused but the first.
    async fn make_way(&mut self, line: &mut PgConnection) -> sqlx::Result<()> {
        let waiting = sqlx::query_as(
            "SELECT pid, query_start FROM pg_stat_activity
             WHERE wait_event_type = 'Lock' AND query_start < clock_timestamp() - $3 AND pid = ANY (ARRAY(
                 SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND classid = $1::oid AND objid = $2::oid))
             ORDER BY query_start",
        );
        let waiting = waiting.bind(Lock::Node as i32).bind(self.db.node()).bind(SHORT_PAUSE);
        let waiting: Vec<Waiter> = waiting.fetch_all(&mut *line).await?;
        let Some((&first, others)) = waiting.split_first() else { return Ok(()) };
        self.first_waiter.take_if(|(waiter, _)| *waiter != first);
        let (_, first_since) = self.first_waiter.get_or_insert((first, Instant::now()));
        if first_since.elapsed() > STUCK {
            self.stuck_lock_seen = Some(Instant::now());
        }
        if self.is_lock_stuck() && !others.is_empty() {
            warn_seldom("requests are refused to keep the pool free", "they wait for a lock that is not given back");
            let others: Vec<i32> = others.iter().map(|(process, _)| *process).collect();
            sqlx::query("SELECT pg_cancel_backend(unnest($1::integer[]))").bind(others).execute(line).await?;
        }
        Ok(())
    }
}
