//! The connection pool, and knowing whether the database is there.
//!
//! A frozen server fails no query: it just never answers. So one connection pings it all the time. When a ping fails,
//! all guarded work ends with `unavailable`, and the pool is replaced, since its connections may hang for good.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::RwLock;
use sea_orm::DatabaseConnection;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, PgPool};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::model::{Error, Result};

const CONNECTIONS: u32 = 16;
/// These two add up to the longest that a request waits on a database that has gone.
const PING_PAUSE: Duration = Duration::from_millis(200);
const PING_DEADLINE: Duration = Duration::from_millis(1500);
const CONNECT_DEADLINE: Duration = Duration::from_secs(5);

/// Cheap to clone.
#[derive(Clone)]
pub struct Db(Arc<Shared>);

struct Shared {
    options: PgConnectOptions,
    pool: RwLock<PgPool>,
    reachable: watch::Sender<bool>,
}

impl Db {
    /// Fails at once, with the cause, if the server cannot be reached.
    pub async fn connect(options: PgConnectOptions) -> sqlx::Result<Self> {
        let options = options.application_name("duan").disable_statement_logging();
        open(&options).await?.close().await?;
        Ok(Self(Arc::new(Shared {
            pool: RwLock::new(new_pool(&options)),
            options,
            reachable: watch::Sender::new(true),
        })))
    }

    /// For ordinary reads and writes. Ask for it each time: an outage replaces it.
    pub fn orm(&self) -> DatabaseConnection {
        self.pool().into()
    }

    /// The same pool, for bulk and reporting statements.
    pub fn pool(&self) -> PgPool {
        self.0.pool.read().clone()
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

    /// Pings the server until the future is dropped. Without it, `guard` never gives up.
    pub async fn watch(self) {
        let mut line = None;
        loop {
            let pinged = self.ping(&mut line).await;
            if pinged.is_ok() != self.is_reachable() {
                *self.0.pool.write() = new_pool(&self.0.options);
                self.0.reachable.send_replace(pinged.is_ok());
                match pinged {
                    Ok(()) => tracing::info!("the database is back"),
                    Err(cause) => tracing::warn!(%cause, "the database is away; links in memory still redirect"),
                }
            }
            sleep(PING_PAUSE).await;
        }
    }

    async fn ping(&self, line: &mut Option<PgConnection>) -> sqlx::Result<()> {
        let mut connection = match line.take() {
            Some(connection) => connection,
            None => open(&self.0.options).await?,
        };
        within(PING_DEADLINE, connection.ping()).await?;
        *line = Some(connection);
        Ok(())
    }
}

async fn open(options: &PgConnectOptions) -> sqlx::Result<PgConnection> {
    within(CONNECT_DEADLINE, options.connect()).await
}

async fn within<T>(deadline: Duration, call: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    timeout(deadline, call).await.map_err(std::io::Error::from)?
}

fn new_pool(options: &PgConnectOptions) -> PgPool {
    PgPoolOptions::new()
        .max_connections(CONNECTIONS)
        .acquire_timeout(Duration::from_secs(15))
        // Compiling a statement costs more than any of duan's takes to run. And a transaction whose client has been cut
        // off must not keep its locks until TCP notices.
        .after_connect(|connection, _| {
            Box::pin(async move {
                connection.execute("SET jit = off; SET idle_in_transaction_session_timeout = '45s'").await.map(drop)
            })
        })
        // A firewall may have dropped a connection that sat idle. A busy one is not worth the round trip.
        .test_before_acquire(false)
        .before_acquire(|connection, state| {
            Box::pin(async move {
                if state.idle_for > Duration::from_secs(1) {
                    within(PING_DEADLINE, connection.ping()).await?;
                }
                Ok(true)
            })
        })
        .connect_lazy_with(options.clone())
}
