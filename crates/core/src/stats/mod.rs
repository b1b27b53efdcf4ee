//! Click statistics: how clicks get from the journal into the database, and what can be asked of them.

mod all_time;
mod asked;
mod flush;
mod flusher;
mod overview;
mod range;
mod report;
pub mod sheets;
pub mod storage;
mod top;

use std::time::Duration;

use crate::db::Db;
use crate::tasks::Tasks;

pub use all_time::all_time;
pub use asked::Asked;
pub use flusher::Flusher;
pub use overview::overview;
pub use report::{for_link, for_workspace};
pub use top::{ranking, top, trends};

/// Starts this module's background work.
pub fn start(db: &Db, tasks: &Tasks) {
    storage::start(db, tasks);
    tasks.every(Duration::from_secs(5), "count links", db, overview::count_links);
}
