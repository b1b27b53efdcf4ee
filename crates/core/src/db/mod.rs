//! PostgreSQL: the pool, the entities and the schema's migrations.

pub mod backup;
mod capacity;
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

use sea_orm::{DbBackend, EntityTrait, IdenStatic, Iterable, Statement, Value};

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
}
