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

use super::capacity::{self, ConnectionLimit};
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
pub struct Db(Arc<DbInner>);

struct DbInner {
    plan: Plan,
    connections: u32,
    schema: String,
    pools: RwLock<Pools>,
    reachable: watch::Sender<bool>,
    clock: Clock,
    hot_rows: HotRows,
}

impl Db {
    /// As a command with no settings would.
    pub async fn connect(options: PgConnectOptions) -> anyhow::Result<Self> {
        Self::open(options, Opener::Command(None)).await
    }

    /// Fails at once, with the cause, if the server cannot be reached or duan cannot work there.
    pub async fn open(options: PgConnectOptions, opener: Opener) -> anyhow::Result<Self> {
        // PgBouncer refuses `extra_float_digits`, which PostgreSQL has not needed since version 12.
        let options = options.application_name("duan").extra_float_digits(None::<i8>).disable_statement_logging();
        let mut first = open_one(&options).await?;
        pooler::must_keep_sessions(&mut first, &options).await?;
        let schema: Option<String> = sqlx::query_scalar("SELECT current_schema()::text").fetch_one(&mut first).await?;
        let schema = schema.context("search_path names no schema that exists and that this user may use")?;
        // Some hosts hide what this reads.
        let limits = ConnectionLimit::all(&mut first).await.unwrap_or_default();
        let clock = Clock::new(clock::read(&mut first).await?);
        first.close().await?;

        let (connections, shares, node) = match opener {
            Opener::Server(setting) => {
                let total = capacity::for_server(setting, &limits);
                (total, Shares::of_server(total), Some(rand::random_range(0..i32::MAX)))
            }
            Opener::Command(setting) => {
                let total = capacity::for_command(setting, &limits);
                (total, Shares::of_command(total), None)
            }
        };
        let plan = Plan { options, shares, node };
        Ok(Self(Arc::new(DbInner {
            pools: RwLock::new(Pools::new(&plan)),
            plan,
            connections,
            schema,
            reachable: watch::Sender::new(true),
            clock,
            hot_rows: HotRows::default(),
        })))
    }

    /// For ordinary reads and writes, in the current workload. Ask for it each time: an outage replaces it.
    pub fn orm(&self) -> DatabaseConnection {
        self.pool().into()
    }

    /// The same pool, for bulk and reporting statements.
    pub fn pool(&self) -> PgPool {
        self.pool_of(Workload::current())
    }

    /// Begins a transaction with the row `id` of `table` locked, for a row that many visitors may want at once.
    pub async fn lock_row(&self, table: &'static str, id: i64) -> Result<LockedRow> {
        self.0.hot_rows.lock(&self.pool(), table, id).await
    }

    /// The most that this process opens.
    pub fn connections(&self) -> u32 {
        self.0.connections
    }

    /// How many connections jobs and imports may hold together. Where they share the requests', that is one.
    pub fn for_long_work(&self) -> usize {
        let Plan { shares, node, .. } = &self.0.plan;
        let available = if node.is_some() { shares.background.max(1) } else { shares.requests };
        available as usize
    }

    /// Where duan's tables are.
    pub fn schema(&self) -> &str {
        &self.0.schema
    }

    /// The time, even if this node's clock is wrong. It asks nothing of the database.
    pub fn now(&self) -> DateTime<Utc> {
        self.0.clock.now()
    }

    /// The database's time, for work that erases by it; none if its clock has jumped lately.
    pub async fn steady_now(&self) -> Result<Option<DateTime<Utc>>> {
        let time = clock::read(&self.pool()).await?;
        self.0.clock.note(time);
        Ok(self.0.clock.is_steady().then_some(time))
    }

    pub fn is_reachable(&self) -> bool {
        *self.0.reachable.borrow()
    }

    /// Does `work` unless the database is away, and gives up on it if the database goes away.
    pub async fn guard<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let mut reachable = self.0.reachable.subscribe();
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
        self.0.pools.read().of(workload)
    }

    pub(super) fn set_reachable(&self, reachable: bool) {
        *self.0.pools.write() = Pools::new(&self.0.plan);
        self.0.reachable.send_replace(reachable);
    }

    pub(super) fn clock(&self) -> &Clock {
        &self.0.clock
    }

    pub(super) fn node(&self) -> Option<i32> {
        self.0.plan.node
    }

    pub(super) async fn open_one(&self) -> sqlx::Result<PgConnection> {
        open_one(&self.0.plan.options).await
    }
}

async fn open_one(options: &PgConnectOptions) -> sqlx::Result<PgConnection> {
    timeout(CONNECT_DEADLINE, options.connect()).await.map_err(std::io::Error::from)?
}
