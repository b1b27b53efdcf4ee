//! The change feed: how a change to what nodes keep in memory reaches them all.

mod bulk;
mod follow;
mod links;
mod settings;

use std::sync::Arc;
use std::time::{Duration, Instant};

use duan_edge::{CodeKey, Edge, WhenFull};
use duan_model::postgres::internal;
use duan_model::{BlockId, Result};
use parking_lot::Mutex;
use sea_orm::{ConnectionTrait, DatabaseTransaction};
use serde::{Deserialize, Serialize};
use settings::Reloading;

use crate::db::{Db, Workload, sql};

pub use follow::Follower;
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
    /// Memory has every change that was committed before this.
    current_to: Arc<Mutex<Instant>>,
}

impl Feed {
    /// Fills `edge` with all but links.
    pub async fn open(db: Db, edge: Arc<Edge>) -> Result<Self> {
        let feed = Self { db, edge, reloading: Arc::default(), current_to: Arc::new(Mutex::new(Instant::now())) };
        feed.reload_settings().await?;
        Ok(feed)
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
        self.current_to.lock().elapsed()
    }

    /// The codes that memory may now have wrong. Of an import, only those that join a group there.
    fn stale_codes(&self, changes: &[Change]) -> Vec<CodeKey> {
        let is_held = |(domain_id, folded): &&CodeKey| self.edge.memory.holds(*domain_id, folded);
        let mut codes = Vec::new();
        for change in changes {
            match change {
                Change::Links(keys) => codes.extend_from_slice(keys),
                Change::Imported(keys) => codes.extend(keys.iter().filter(is_held).cloned()),
                _ => {}
            }
        }
        codes
    }
}
