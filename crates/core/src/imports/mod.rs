//! Importing links from files.
//!
//! An import goes `read` (bytes to rows) → `parse` (a row to a link, by the rules in `links`) → `plan` (new, unchanged
//! or taken) → `write`, or `rehearsal` in a dry run, a batch at a time. `import` runs that line, and `uploads` runs it
//! as a job for the page and the API.

mod cells;
mod codes;
mod columns;
mod dates;
mod external_ids;
mod formats;
mod import;
mod likeness;
mod notes;
mod parse;
mod plan;
mod progress;
mod read;
mod rehearsal;
mod sheets;
mod statements;
mod turn;
pub mod uploads;
mod urls;
mod values;
mod write;

use std::sync::Arc;

use turn::ImportSlots;

use crate::links::LinkStore;
use crate::tasks::Tasks;

pub use codes::split_short_link;
pub use import::{Batch, import};
pub use sheets::RowSheet;
pub use turn::Permit;

/// What this module's functions work with. Cheap to clone.
#[derive(Clone)]
pub struct Importer {
    store: LinkStore,
    slots: Arc<ImportSlots>,
}

impl Importer {
    pub fn new(store: LinkStore) -> Self {
        Self { slots: Arc::new(ImportSlots::new(&store.db)), store }
    }

    /// Starts its background work.
    pub fn start(&self, tasks: &Tasks) {
        uploads::start(self, tasks);
    }
}
