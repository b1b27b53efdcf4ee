//! Erasing links for good: those that expired long ago, and those whose time in the trash is over.

use std::time::{Duration, Instant};

use duan_model::Result;

use crate::db::Db;
use crate::links::{self, LinkStore};
use crate::stats;
use crate::tasks::Tasks;

/// What one sweep leaves, the next takes up.
const SWEEP_TIME: Duration = Duration::from_secs(30);

pub fn start(store: &LinkStore, tasks: &Tasks) {
    tasks.every(Duration::from_secs(120), "link sweep", store, sweep);
}

/// It goes by the database's clock.
async fn sweep(store: LinkStore) -> Result<()> {
    let began = Instant::now();
    let mut more = true;
    while more && began.elapsed() < SWEEP_TIME {
        let Some(now) = store.db.steady_now().await? else { break };
        more = match store.config.purge_expired_after {
            Some(age) => links::erase_expired(&store, now - age).await?,
            None => false,
        };
        more |= empty_some_trash(&store.db).await?;
    }
    Ok(())
}

async fn empty_some_trash(db: &Db) -> Result<bool> {
    let ids = links::trashed_too_long(db).await?;
    // In this order, so that a crash between the two leaves work to repeat and never figures that nobody owns.
    stats::storage::forget(&db.pool(), &ids).await?;
    links::forget_trashed(db, &ids).await?;
    Ok(!ids.is_empty())
}
