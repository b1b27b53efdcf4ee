//! PostgreSQL: the pool, the entities and the schema's migrations.

mod activity;
pub mod backup;
mod capacity;
pub mod clickhouse;
mod clock;
pub mod cluster;
mod connections;
pub mod entities;
mod hot_rows;
mod migrate;
pub(crate) mod paging;
mod pool;
mod pooler;
pub mod stored;
mod watch;
mod workloads;

use anyhow::Context;
use sea_orm::{DbBackend, DbErr, EntityTrait, IdenStatic, Iterable, RuntimeErr, Statement, Value};

pub use capacity::FEWEST_CONNECTIONS;
pub use connections::{NO_DEADLINES, NO_STATEMENT_DEADLINE};
pub use hot_rows::LockedRow;
pub use migrate::migrate;
pub use pool::{Db, Opener};
pub use workloads::Workload;

/// A statement in SQL, for SeaORM to run: `txn.execute_raw(sql("… $1", [id.into()]))`.
pub fn sql(text: &str, values: impl IntoIterator<Item = Value>) -> Statement {
    Statement::from_sql_and_values(DbBackend::Postgres, text, values)
}

/// Whether the database was away, starting or full, as opposed to refusing duan.
pub fn is_outage(error: &anyhow::Error) -> bool {
    let is_passing = |cause: &sqlx::Error| match cause {
        sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut => true,
        sqlx::Error::Database(said) => {
            matches!(said.code().unwrap_or_default().get(..2), Some("08" | "53" | "55" | "57"))
        }
        _ => false,
    };
    error.chain().any(|cause| match cause.downcast_ref() {
        Some(DbErr::ConnectionAcquire(_) | DbErr::Conn(_)) => true,
        Some(DbErr::Exec(RuntimeErr::SqlxError(cause)) | DbErr::Query(RuntimeErr::SqlxError(cause))) => {
            is_passing(cause)
        }
        _ => cause.downcast_ref().is_some_and(is_passing),
    })
}

/// Tells this database, and those restored from it, from any other.
pub async fn installation(db: &Db) -> anyhow::Result<uuid::Uuid> {
    Ok(entities::installation::Entity::find().one(&db.orm()).await?.context("the installation has no id")?.id)
}

/// An entity's columns, for SQL to name in place of `*`: a newer duan may have added others to the table.
pub fn columns<E: EntityTrait>() -> String {
    E::Column::iter().map(|column| column.as_str()).collect::<Vec<_>>().join(", ")
}

/// The first key of each two-key advisory lock, listed here so that no two uses collide.
#[derive(Clone, Copy)]
#[repr(i32)]
pub enum Lock {
    /// Marks the connections that serve one node's requests.
    Node = 0x6475_0000,
    Migrations,
    Codes,
    Quota,
    Reuse,
    Admins = 0x6475_0006,
    Stats,
    Import,
    Lane,
    Visits,
    Batch,
    Webhooks,
}

impl Lock {
    /// A statement that waits for this lock on one account or workspace, and holds it until its transaction ends.
    pub fn on(self, id: i64) -> String {
        format!("SELECT pg_advisory_xact_lock({}, ({})::integer)", self as i32, id as i32)
    }
}
