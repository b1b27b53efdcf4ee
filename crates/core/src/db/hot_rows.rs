//! Rows that a crowd may want at once. The crowd queues in memory, so a row takes one connection however many wait.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

use duan_model::Result;
use duan_model::postgres::busy;
use foldhash::HashMap;
use parking_lot::Mutex;
use sqlx::{AssertSqlSafe, PgConnection, PgPool, PgTransaction};
use tokio::sync::OwnedMutexGuard;

/// Visitors do not wait long, and a node that hangs must not keep the row from the others.
const BEGIN: &str = "BEGIN; SET LOCAL lock_timeout = '1s'; SET LOCAL idle_in_transaction_session_timeout = '5s'";

#[derive(Default)]
pub(super) struct HotRows(Mutex<HashMap<(&'static str, i64), Weak<RowQueue>>>);

#[derive(Default)]
struct RowQueue {
    front: Arc<tokio::sync::Mutex<()>>,
    /// How often the one in front did not get the row. Those who were behind it give up too.
    failures: AtomicU32,
}

/// A transaction that has locked a row. Dropping it rolls back, so nothing is done for a caller who has left.
pub struct LockedRow {
    txn: PgTransaction<'static>,
    _front: OwnedMutexGuard<()>,
    _queue: Arc<RowQueue>,
}

impl HotRows {
    pub async fn lock(&self, pool: &PgPool, table: &'static str, id: i64) -> Result<LockedRow> {
        let queue = self.queue(table, id);
        let failures = queue.failures.load(Ordering::Relaxed);
        let front = queue.front.clone().lock_owned().await;
        if queue.failures.load(Ordering::Relaxed) != failures {
            return Err(busy());
        }
        let begin = format!("{BEGIN}; SELECT FROM {table} WHERE id = {id} FOR NO KEY UPDATE");
        match pool.begin_with(AssertSqlSafe(begin)).await {
            Ok(txn) => Ok(LockedRow { txn, _front: front, _queue: queue }),
            Err(cause) => {
                queue.failures.fetch_add(1, Ordering::Relaxed);
                Err(cause.into())
            }
        }
    }

    fn queue(&self, table: &'static str, id: i64) -> Arc<RowQueue> {
        let mut queues = self.0.lock();
        if let Some(queue) = queues.get(&(table, id)).and_then(Weak::upgrade) {
            return queue;
        }
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = Arc::<RowQueue>::default();
        queues.insert((table, id), Arc::downgrade(&queue));
        queue
    }
}

impl LockedRow {
    pub fn connection(&mut self) -> &mut PgConnection {
        &mut self.txn
    }

    pub async fn commit(self) -> Result<()> {
        Ok(self.txn.commit().await?)
    }
}
