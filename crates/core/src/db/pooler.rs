//! Noticing a connection pooler that does not keep sessions apart.
//!
//! duan's prepared statements and deadlines belong to a session. Behind PgBouncer in transaction mode they would meet
//! another client's, and one of its statements could run in place of duan's.

use std::time::Duration;

use anyhow::{Result, ensure};
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, Row};
use tokio::time::timeout;

/// Other clients' traffic can make one round look right by chance.
const ROUNDS: usize = 8;
const DEADLINE: Duration = Duration::from_secs(2);

/// Passes where there is no second session to be had, since a pooler that shares sessions would have lent the first.
pub(super) async fn must_keep_sessions(first: &mut PgConnection, options: &PgConnectOptions) -> Result<()> {
    let own = session(first).await?;
    let Ok(Ok(mut second)) = timeout(DEADLINE, options.connect()).await else { return Ok(()) };
    for _ in 0..ROUNDS {
        let again = session(first).await?;
        let Ok(Ok(other)) = timeout(DEADLINE, session(&mut second)).await else { return Ok(()) };
        ensure!(
            again == own && other != own,
            "a pooler there shares sessions between its clients, which could run another client's statement in place \
             of duan's. In PgBouncer, set pool_mode = session for this database; or connect to PostgreSQL directly"
        );
    }
    second.close().await.ok();
    Ok(())
}

/// Not prepared, so that it is safe behind any pooler.
async fn session(connection: &mut PgConnection) -> sqlx::Result<i32> {
    connection.fetch_one("SELECT pg_backend_pid()").await?.try_get(0)
}
