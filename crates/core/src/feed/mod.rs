//! The change feed: how a change to what nodes keep in memory reaches them all.

mod bulk;
mod follow;
mod links;
mod settings;

use std::sync::Arc;
use std::time::{Duration, Instant};

use duan_edge::lookup::with_codes_above;
use duan_edge::{CodeKey, Edge, WhenFull};
use duan_model::postgres::internal;
use duan_model::{BlockId, Result};
use parking_lot::Mutex;
use sea_orm::{ConnectionTrait, DatabaseTransaction};
use serde::{Deserialize, Serialize};
use settings::Reloading;

use crate::db::{Db, Workload, sql};

pub use follow::Following;
pub(crate) use links::load;

/// What to read again. It names the thing and never carries its value, so the order of changes does not matter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Links were made, edited or deleted: every code that they have or had.
    Links(Vec<CodeKey>),
    /// New links in bulk, which nodes load behind everything else.
    Imported(Vec<CodeKey>),
    /// These blocks were added or lifted; `None` for many.
    Blocks(Option<Vec<BlockId>>),
    Bans,
    Site,
    /// Or their certificates.
    Domains,
}

/// Adds `changes` to `txn`, for a caller that commits it in its own way and then calls `show`.
pub async fn record(txn: &DatabaseTransaction, changes: &[Change]) -> Result<()> {
    let json = serde_json::to_string(changes).map_err(internal)?;
    txn.execute_raw(sql("INSERT INTO changes (change) SELECT jsonb_array_elements($1::jsonb)", [json.into()])).await?;
    Ok(())
}

/// This node's end of the feed. Cheap to clone.
#[derive(Clone)]
pub struct Feed {
    pub(crate) db: Db,
    edge: Arc<Edge>,
    reloading: Arc<Reloading>,
    acme_directory: Arc<str>,
    lag: Arc<Mutex<KnownLag>>,
}

/// Memory has every change that was committed `behind` before `at`. One `Instant` would not do: it cannot precede the
/// boot, and a snapshot can.
#[derive(Clone, Copy)]
struct KnownLag {
    at: Instant,
    behind: Duration,
}

impl Feed {
    /// It keeps the certificates that come from `acme_directory`.
    pub fn new(db: Db, edge: Arc<Edge>, acme_directory: &str) -> Self {
        let lag = Arc::new(Mutex::new(KnownLag { at: Instant::now(), behind: Duration::ZERO }));
        Self { db, edge, acme_directory: acme_directory.into(), reloading: Arc::default(), lag }
    }

    /// For memory that was filled from a snapshot of this age.
    pub fn begins_behind(&self, age: Duration) {
        *self.lag.lock() = KnownLag { at: Instant::now(), behind: age };
    }

    /// Commits `txn` together with its changes. They show on this node when it returns.
    pub async fn commit(&self, txn: DatabaseTransaction, changes: &[Change]) -> Result<()> {
        record(&txn, changes).await?;
        txn.commit().await?;
        self.show(changes).await;
        Ok(())
    }

    /// Shows on this node what has been committed to the feed. The change is made, so the caller must hear of no
    /// failure: the node's follower will apply it in any case.
    pub async fn show(&self, changes: &[Change]) {
        for change in changes {
            // The follower may wait for this reload, which must therefore not wait for a connection behind requests.
            Workload::Feed.run(self.reload_setting(change)).await.ok();
        }
        links::refresh(self, &self.stale_codes(changes), WhenFull::Evict).await.ok();
    }

    /// How old the changes may be that have not reached this node.
    pub fn lag(&self) -> Duration {
        let KnownLag { at, behind } = *self.lag.lock();
        at.elapsed() + behind
    }

    /// The codes that memory may now have wrong. Of an import, only those that it holds.
    fn stale_codes(&self, changes: &[Change]) -> Vec<CodeKey> {
        let is_held = |(domain_id, folded): &CodeKey| self.edge.memory.holds(*domain_id, folded);
        let mut codes = Vec::new();
        for change in changes {
            match change {
                Change::Links(keys) => codes.extend(with_codes_above(keys)),
                Change::Imported(keys) => codes.extend(with_codes_above(keys).into_iter().filter(is_held)),
                _ => {}
            }
        }
        codes
    }
}
