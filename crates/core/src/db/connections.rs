//! The pool of each workload, and the deadlines that its connections have.

use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection, PgPool};
use tokio::time::timeout;

use super::Lock;
use super::workloads::{Shares, Workload};

/// Lifts the deadlines on locks and statements, until the end of a transaction that does long work.
pub const NO_DEADLINES: &str = "SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0";
/// The same for a statement that is long because it has many rows. It still gives up on a lock.
pub const NO_STATEMENT_DEADLINE: &str = "SET LOCAL statement_timeout = 0";

/// Compiling a statement costs more than any of duan's takes to run. A transaction whose client has been cut off must
/// not keep its locks until TCP notices. And a commit that was given up is followed by a rollback, which draws a
/// warning.
const SETTINGS: &str =
    "SET jit = off; SET idle_in_transaction_session_timeout = '45s'; SET client_min_messages = error";
const DEADLINES: &str = "SET lock_timeout = '3s'; SET statement_timeout = '30s'";
/// A locked table must not keep the feed from bringing the blocks that are in another.
const FEED_DEADLINES: &str = "SET lock_timeout = '500ms'; SET statement_timeout = '30s'";
/// Planning the one statement for misses costs several times what running it does.
const ONE_PLAN: &str = "SET plan_cache_mode = force_generic_plan";

const PING_DEADLINE: Duration = Duration::from_millis(1500);
const SHORT_WAIT: Duration = Duration::from_secs(3);
const LONG_WAIT: Duration = Duration::from_secs(30);
/// How long a statement may go on once nobody waits for it.
const ABANDONED: Duration = Duration::from_millis(100);
/// The first version of PostgreSQL that can stop a statement whose connection has closed.
const NOTICES_HANG_UPS: u32 = 140_000;

/// All that it takes to make the pools, which an outage replaces.
pub(super) struct Plan {
    pub options: PgConnectOptions,
    pub shares: Shares,
    pub node: Option<i32>,
}

pub(super) struct Pools {
    requests: PgPool,
    background: PgPool,
    feed: PgPool,
    misses: PgPool,
    flush: PgPool,
}

impl Pools {
    pub fn new(Plan { options, shares, node }: &Plan) -> Self {
        let pool = |size: u32, wait: Duration, deadlines: &str| {
            let pool = pool_options(format!("{SETTINGS}; {deadlines}")).max_connections(size).acquire_timeout(wait);
            // A workload's only connection stays open, so that other clients cannot take its place.
            let pool = if size == 1 { pool.max_lifetime(None).idle_timeout(None) } else { pool };
            pool.connect_lazy_with(options.clone())
        };
        let own = |size, wait, deadlines: &str, other: &PgPool| match size {
            0 => other.clone(),
            _ => pool(size, wait, deadlines),
        };
        let requests = match node {
            Some(node) => {
                let mark = format!("SELECT pg_advisory_lock_shared({}, {node})", Lock::Node as i32);
                pool(shares.requests, SHORT_WAIT, &format!("{DEADLINES}; {mark}"))
            }
            // Whoever runs a command can see it wait, and stop it.
            None => pool(shares.requests, LONG_WAIT, ""),
        };
        let feed = own(shares.feed, SHORT_WAIT, FEED_DEADLINES, &requests);
        Self {
            background: own(shares.background, LONG_WAIT, DEADLINES, &requests),
            flush: own(shares.flush, LONG_WAIT, DEADLINES, &requests),
            misses: own(shares.misses, SHORT_WAIT, &format!("{DEADLINES}; {ONE_PLAN}"), &feed),
            feed,
            requests,
        }
    }

    pub fn of(&self, workload: Workload) -> PgPool {
        match workload {
            Workload::Requests => self.requests.clone(),
            Workload::Background => self.background.clone(),
            Workload::Feed => self.feed.clone(),
            Workload::Misses => self.misses.clone(),
            Workload::Flush => self.flush.clone(),
        }
    }
}

fn pool_options(settings: String) -> PgPoolOptions {
    PgPoolOptions::new()
        .after_connect(move |connection, _| {
            let settings = AssertSqlSafe(settings.clone());
            Box::pin(async move {
                connection.execute(settings).await?;
                if notices_hang_ups(connection) {
                    // Not every operating system allows it.
                    connection.execute("SET client_connection_check_interval = '100ms'").await.ok();
                }
                Ok(())
            })
        })
        // A firewall may have dropped a connection that sat idle. A busy one is not worth the round trip.
        .test_before_acquire(false)
        .before_acquire(|connection, state| {
            let was_busy = state.idle_for < Duration::from_secs(1);
            Box::pin(async move { Ok(was_busy || promptly(connection.ping()).await.is_ok()) })
        })
        // A connection that comes back still busy is closed, which stops its statement. An idle one flushes at once.
        .after_release(|connection, _| {
            Box::pin(async move {
                let patience = if notices_hang_ups(connection) { ABANDONED } else { LONG_WAIT };
                Ok(matches!(timeout(patience, connection.flush()).await, Ok(Ok(()))))
            })
        })
}

fn notices_hang_ups(connection: &PgConnection) -> bool {
    connection.server_version_num().is_some_and(|version| version >= NOTICES_HANG_UPS)
}

/// For a call that a database which is there answers at once.
pub(super) async fn promptly<T>(call: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    timeout(PING_DEADLINE, call).await.map_err(std::io::Error::from)?
}
