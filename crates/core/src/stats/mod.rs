//! Statistics: how clicks get from the journal into the database, and what can be asked of them.
//!
//! `storage` has the sums, which are kept for good, and `visits` has a row for each recent click.
//! `clickhouse` takes the place of both, where it is set up.

mod asked;
mod choice;
pub mod clickhouse;
mod compared;
mod flush;
mod flusher;
mod overview;
mod page;
mod range;
mod report;
mod reset;
mod rows;
pub mod sharing;
pub mod sheets;
mod sources;
pub mod storage;
mod sums;
mod top;
mod topic;
pub mod visit_list;
pub mod visits;

use std::time::Duration;

use crate::links::LinkStore;
use crate::tasks::Tasks;

pub use asked::Asked;
pub use flusher::Flusher;
pub use overview::overview;
pub use page::for_page;
pub use report::{Effort, answer};
pub use reset::reset;
pub use top::{ranking, top, trends};
pub use topic::Topic;

/// Starts this module's background work.
pub fn start(store: &LinkStore, tasks: &Tasks) {
    storage::start(&store.db, tasks);
    visits::start(&store.db, store.config.keep_visits, tasks);
    if let Some(house) = clickhouse::Warehouse::of(&store.db) {
        house.start(store.config.keep_visits, tasks);
    }
    tasks.every(Duration::from_secs(5), "count links", &store.db, overview::count_links);
}
