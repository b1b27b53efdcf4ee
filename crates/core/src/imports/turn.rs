//! Who may import, and when: one import at a time for each user, and a few at a time on each node.

use std::collections::HashSet;
use std::time::Duration;

use duan_model::postgres::internal;
use duan_model::text::imports as text;
use duan_model::{Error, Result, UserId};
use parking_lot::Mutex;
use sqlx::{Executor, PgTransaction};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::Importer;
use crate::db::{Db, Lock, NO_DEADLINES};
use crate::jobs::Step;
use crate::links::daily;
use crate::scope::Scope;

/// The most on one node, if it has the connections.
pub(super) const AT_ONCE: usize = 3;
/// Enough to keep two cores busy while one batch is held up merging the trigram index.
const MOST_BATCHES_AT_ONCE: usize = 3;

pub struct ImportSlots {
    /// The metered users who are sending a file, or waiting for its import.
    busy: Mutex<HashSet<UserId>>,
    free: Semaphore,
}

impl ImportSlots {
    pub fn new(db: &Db) -> Self {
        // Each import holds a connection for its turn, and one for each batch, which may wait for the batch before.
        let imports = db.for_long_work() / (1 + batches_at_once(db));
        Self { busy: Mutex::default(), free: Semaphore::new(imports.clamp(1, AT_ONCE)) }
    }
}

/// As many as leave room for a second import.
pub(super) fn batches_at_once(db: &Db) -> usize {
    (db.for_long_work() / 2).saturating_sub(1).clamp(1, MOST_BATCHES_AT_ONCE)
}

/// Leave to import. It is taken before the upload is read, so that a refusal is quick.
pub struct Permit {
    pub(super) importer: Importer,
    pub(super) scope: Scope,
    /// Subject to the daily allowance, and refused rather than queued behind the user's other import.
    pub(super) metered: bool,
    /// The job that runs it, if one does.
    pub(super) job: Option<Step>,
    /// Its user is in `ImportSlots::busy` for as long as it lives.
    marks_busy: bool,
}

/// Ends when it is dropped, or its process dies.
pub(super) struct ImportTurn<'a> {
    _lock: Option<PgTransaction<'static>>,
    _slot: SemaphorePermit<'a>,
}

impl Permit {
    pub fn over_http(importer: &Importer, scope: &Scope) -> Result<Self> {
        scope.editor()?;
        let metered = daily::applies_to(scope);
        if metered && !importer.slots.busy.lock().insert(scope.user_id) {
            return Err(busy());
        }
        Ok(Self { importer: importer.clone(), scope: scope.clone(), metered, job: None, marks_busy: metered })
    }

    pub fn for_command(importer: Importer, scope: Scope) -> Self {
        Self { importer, scope, metered: false, job: None, marks_busy: false }
    }

    pub(super) fn for_job(importer: Importer, scope: Scope, metered: bool, step: Step) -> Self {
        Self { importer, scope, metered, job: Some(step), marks_busy: false }
    }

    /// Keeps out the user's other imports, on every node.
    pub(super) async fn turn(&self) -> Result<ImportTurn<'_>> {
        let slot = self.importer.slots.free.acquire().await.map_err(internal)?;
        // The only connection is needed for the rows, and the lock may be with an earlier try of this very job. Without
        // it, the job queue still keeps apart all imports but commands.
        if self.importer.store.db.for_long_work() == 1 || self.job.as_ref().is_some_and(Step::is_retry) {
            return Ok(ImportTurn { _lock: None, _slot: slot });
        }
        let mut lock = self.importer.store.db.pool().begin().await?;
        lock.execute(NO_DEADLINES).await?;
        lock.execute("SET LOCAL idle_in_transaction_session_timeout = 0").await?;
        let take = if self.metered {
            "SELECT pg_try_advisory_xact_lock($1, $2)"
        } else {
            "SELECT true FROM pg_advisory_xact_lock($1, $2)"
        };
        let take = sqlx::query_scalar(take).bind(Lock::Import as i32).bind(self.scope.user_id.0 as i32);
        if take.fetch_one(&mut *lock).await? { Ok(ImportTurn { _lock: Some(lock), _slot: slot }) } else { Err(busy()) }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        if self.marks_busy {
            self.importer.slots.busy.lock().remove(&self.scope.user_id);
        }
    }
}

pub(super) fn busy() -> Error {
    Error::rate_limited(Duration::from_secs(5), |_| text::one_at_a_time())
}
