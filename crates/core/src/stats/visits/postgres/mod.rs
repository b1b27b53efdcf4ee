//! Visits as rows of the table `visits`. The schema is in the migration `m0017_visits`.

mod count;
mod list;
mod partitions;
mod select;
mod strays;
mod take;
mod write;

pub use count::count;
pub use list::{list, total};
pub use partitions::drop_old;
pub use strays::follow_strays;
pub use take::take_visits;
pub use write::{append, position};

/// The second keys of `Lock::Visits`.
#[derive(Clone, Copy)]
enum VisitsLock {
    /// Shared by each transaction that adds visits.
    Writers,
    Partitions,
    Strays,
}

impl VisitsLock {
    /// The arguments of an advisory lock.
    fn keys(self) -> String {
        format!("{}, {}", crate::db::Lock::Visits as i32, self as i32)
    }
}

/// In its binary formats PostgreSQL counts time from 2000, in microseconds.
const EPOCH_SECONDS: i64 = 946_684_800;
