//! The way to the database: its connections, its clock, and knowing whether it is there.
//!
//! When the database goes away, all guarded work ends with `unavailable`, and the pools are replaced, since their
//! connections may hang for good.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use chrono::{DateTime, Utc};
use duan_model::{Error, Result};
use parking_lot::RwLock;
use sea_orm::DatabaseConnection;
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection, PgConnection, PgPool};
use tokio::sync::watch;
use tokio::time::timeout;

use super::activity::Activity;
use super::capacity::{self, ConnectionLimit};
use super::clickhouse::ClickHouse;
use super::clock::{self, Clock};
use super::connections::{Plan, Pools};
use super::hot_rows::{HotRows, LockedRow};
use super::pooler;
use super::workloads::{Shares, Workload};

const CONNECT_DEADLINE: Duration = Duration::from_secs(5);

/// Who opens the database, with the value of `DUAN_DB_CONNECTIONS`.
#[derive(Clone, Copy)]
pub enum Opener {
    /// Its work has workloads and deadlines.
    Server(Option<u32>),
    Command(Option<u32>),
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Db {
    inner: Arc<DbInner>,
    clickhouse: Option<ClickHouse>,
}

struct DbInner {
    options: PgConnectOptions,
    opener: Opener,
    /// Tells a server's connections for requests from any others. A command has none.
    node: Option<i32>,
    state: RwLock<Arrangement>,
    reachable: watch::Sender<bool>,
    activity: Activity,
    clock: Clock,
    hot_rows: HotRows,
}

/// What depends on the database's limits and settings.
struct Arrangement {
    connections: u32,
    schema: String,
    plan: Plan,
    pools: Pools,
}

impl Arrangement {
    fn new(options: &PgConnectOptions, opener: Opener, node: Option<i32>, limits: &[ConnectionLimit]) -> Self {
        let (connections, shares): (_, fn(u32) -> Shares) = match opener {
            Opener::Server(setting) => (capacity::for_server(setting, limits), Shares::of_server),
            Opener::Command(setting) => (capacity::for_command(setting, limits), Shares::of_command),
        };
        let plan = Plan { options: options.clone(), shares: shares(connections), node };
        Self { connections, schema: String::new(), pools: Pools::new(&plan), plan }
    }
}

impl Db {
    /// As a command with no settings would.
    pub async fn connect(options: PgConnectOptions) -> anyhow::Result<Self> {
        let db = Self::unreached(options, Opener::Command(None));
        db.reach().await?;
        db.begin_work();
        Ok(db)
    }

    /// It counts as away until `begin_work`, and as allowing all the connections that are wanted until `reach`.
    pub fn unreached(options: PgConnectOptions, opener: Opener) -> Self {
        // PgBouncer refuses `extra_float_digits`, which PostgreSQL has not needed since version 12.
        let options = options.application_name("duan").extra_float_digits(None::<i8>).disable_statement_logging();
        let node = matches!(opener, Opener::Server(_)).then(|| rand::random_range(0..i32::MAX));
        let inner = DbInner {
            state: RwLock::new(Arrangement::new(&options, opener, node, &[])),
            options,
            opener,
            node,
            reachable: watch::Sender::new(false),
            activity: Activity::default(),
            clock: Clock::default(),
            hot_rows: HotRows::default(),
        };
        Self { inner: Arc::new(inner), clickhouse: None }
    }

    #[must_use]
    pub fn with_clickhouse(self, clickhouse: Option<ClickHouse>) -> Self {
        Self { clickhouse, ..self }
    }

    /// Where the figures are, if not in PostgreSQL.
    pub fn clickhouse(&self) -> Option<&ClickHouse> {
        self.clickhouse.as_ref()
    }

    /// Fails at once, with the cause, if the server cannot be reached or duan cannot work there.
    pub async fn reach(&self) -> anyhow::Result<()> {
        let DbInner { options, opener, node, .. } = &*self.inner;
        let look = async {
            let mut first = self.open_one().await?;
            pooler::must_keep_sessions(&mut first, options).await?;
            let schema = sqlx::query_scalar::<_, Option<String>>("SELECT current_schema()::text").fetch_one(&mut first);
            let schema = schema.await?.context("search_path names no schema that exists and that this user may use")?;
            // Some hosts hide what this reads.
            let limits = ConnectionLimit::all(&mut first).await.unwrap_or_default();
            self.inner.clock.note(clock::read(&mut first).await?);
            first.close().await?;
            *self.inner.state.write() = Arrangement { schema, ..Arrangement::new(options, *opener, *node, &limits) };
            Ok(())
        };
        timeout(3 * CONNECT_DEADLINE, look).await.map_err(|late| sqlx::Error::Io(late.into()))?
    }

    /// Lets guarded work through, once the database has been reached.
    pub fn begin_work(&self) {
        self.inner.activity.note();
        self.inner.reachable.send_replace(true);
    }

    /// For ordinary reads and writes, in the current workload. Ask for it each time: an outage replaces it.
    pub fn orm(&self) -> DatabaseConnection {
        self.pool().into()
    }

    /// The same pool, for bulk and reporting statements.
    pub fn pool(&self) -> PgPool {
        let workload = Workload::current();
        if !matches!(workload, Workload::Feed | Workload::Background) {
            self.inner.activity.note();
        }
        self.pool_of(workload)
    }

    /// Begins a transaction with the row `id` of `table` locked, for a row that many visitors may want at once.
    pub async fn lock_row(&self, table: &'static str, id: i64) -> Result<LockedRow> {
        self.inner.hot_rows.lock(&self.pool(), table, id).await
    }

    /// The most that this process opens.
    pub fn connections(&self) -> u32 {
        self.inner.state.read().connections
    }

    /// How many connections jobs and imports may hold together. Where they share the requests', that is one.
    pub fn for_long_work(&self) -> usize {
        let Plan { shares, node, .. } = self.inner.state.read().plan;
        let available = if node.is_some() { shares.background.max(1) } else { shares.requests };
        available as usize
    }

    /// Where duan's tables are.
    pub fn schema(&self) -> String {
        self.inner.state.read().schema.clone()
    }

    /// The time, even if this node's clock is wrong. It asks nothing of the database.
    pub fn now(&self) -> DateTime<Utc> {
        self.inner.clock.now()
    }

    /// The database's time, for work that erases by it; none if its clock has jumped lately.
    pub async fn steady_now(&self) -> Result<Option<DateTime<Utc>>> {
        let time = clock::read(&self.pool()).await?;
        self.inner.clock.note(time);
        Ok(self.inner.clock.is_steady().then_some(time))
    }

    pub fn is_reachable(&self) -> bool {
        *self.inner.reachable.borrow()
    }

    pub async fn until_reachable(&self) {
        self.inner.reachable.subscribe().wait_for(|reachable| *reachable).await.ok();
    }

    pub fn activity(&self) -> &Activity {
        &self.inner.activity
    }

    /// Does `work` unless the database is away, and gives up on it if the database goes away.
    pub async fn guard<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let mut reachable = self.inner.reachable.subscribe();
        if !*reachable.borrow_and_update() {
            return Err(Error::unavailable());
        }
        tokio::select! {
            biased;
            done = work => done,
            _ = reachable.changed() => Err(Error::unavailable()),
        }
    }

    pub(super) fn pool_of(&self, workload: Workload) -> PgPool {
        self.inner.state.read().pools.of(workload)
    }

    pub(super) fn set_reachable(&self, reachable: bool) {
        let mut state = self.inner.state.write();
        state.pools = Pools::new(&state.plan);
        drop(state);
        self.inner.activity.note();
        self.inner.reachable.send_replace(reachable);
    }

    pub(super) fn clock(&self) -> &Clock {
        &self.inner.clock
    }

    pub(super) fn node(&self) -> Option<i32> {
        self.inner.node
    }

    pub(super) async fn open_one(&self) -> sqlx::Result<PgConnection> {
        timeout(CONNECT_DEADLINE, self.inner.options.connect()).await.map_err(std::io::Error::from)?
    }
}
