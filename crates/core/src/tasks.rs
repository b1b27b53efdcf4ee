//! Work that lasts as long as the server. All of it starts here, so that none can end unnoticed.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use duan_model::{ErrorCode, Result};
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::db::{Db, Workload};

/// Keeps a task that panics at once from filling the log and a core.
const PAUSE_AFTER_PANIC: Duration = Duration::from_secs(1);
const IDLE_PAUSE: Duration = Duration::from_secs(60);

/// Cheap to clone.
#[derive(Clone)]
pub struct Tasks {
    db: Db,
    stopped: CancellationToken,
    restarts: Arc<AtomicU64>,
}

impl Tasks {
    pub fn new(db: Db) -> Self {
        Self { db, stopped: CancellationToken::new(), restarts: Arc::default() }
    }

    /// Runs `task` in the background until it returns or the server stops. After a panic it is started again, so it
    /// must be able to begin at any time, and what it needs across runs must be in `state`.
    pub fn keep_running<S, F>(&self, name: &'static str, state: &S, task: impl Fn(S) -> F + Send + 'static)
    where
        S: Clone + Send + 'static,
        F: Future<Output = ()> + Send + 'static,
    {
        let state = state.clone();
        let supervised = self.supervise(name, move || task(state.clone()));
        tokio::spawn(self.stopped.clone().run_until_cancelled_owned(supervised));
    }

    /// Runs `chore` now and again `pause` after each run, until the server stops. An outage ends a run early. While the
    /// node is idle, the pause is a minute at least.
    pub fn every<S, F>(
        &self,
        pause: Duration,
        name: &'static str,
        state: &S,
        chore: impl Fn(S) -> F + Send + Sync + 'static,
    ) where
        S: Clone + Send + Sync + 'static,
        F: Future<Output = Result<()>> + Send + 'static,
    {
        self.paced((pause, IDLE_PAUSE), name, state, chore);
    }

    /// The same, with the usual pause and the one for an idle node.
    pub fn paced<S, F>(
        &self,
        pauses: (Duration, Duration),
        name: &'static str,
        state: &S,
        chore: impl Fn(S) -> F + Send + Sync + 'static,
    ) where
        S: Clone + Send + Sync + 'static,
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let state = state.clone();
        self.repeat(pauses, name, Arc::new(move || chore(state.clone()).boxed()));
    }

    fn repeat(&self, (usual, when_idle): (Duration, Duration), name: &'static str, chore: Chore) {
        self.keep_running(name, &(self.db.clone(), chore), move |(db, chore)| async move {
            db.until_reachable().await;
            loop {
                match Workload::Background.run(db.guard(chore())).await {
                    Err(error) if error.code != ErrorCode::Unavailable => tracing::error!(job = name, %error, "failed"),
                    _ => {}
                }
                db.activity().pause(usual, when_idle).await;
            }
        });
    }

    /// `keep_running` as a future, for a task that must outlive `stop`.
    pub fn supervise<F, T>(&self, name: &'static str, task: T) -> impl Future<Output = ()> + use<F, T>
    where
        F: Future<Output = ()>,
        T: FnMut() -> F,
    {
        restart_after_panics(name, self.restarts.clone(), task)
    }

    /// Ends them all. Call it once the server has answered its last request.
    pub fn stop(&self) {
        self.stopped.cancel();
    }

    /// How often a task was started again after a panic.
    pub fn restarts(&self) -> u64 {
        self.restarts.load(Relaxed)
    }
}

type Chore = Arc<dyn Fn() -> BoxFuture<'static, Result<()>> + Send + Sync>;

async fn restart_after_panics<F: Future<Output = ()>>(
    name: &str,
    restarts: Arc<AtomicU64>,
    mut task: impl FnMut() -> F,
) {
    while let Some(cause) = panic_of(task()).await {
        tracing::error!(task = name, cause, "a background task panicked, and is started again");
        restarts.fetch_add(1, Relaxed);
        sleep(PAUSE_AFTER_PANIC).await;
    }
}

/// Runs `work` to its end, and gives the message of its panic if that is how it ended.
async fn panic_of(work: impl Future<Output = ()>) -> Option<String> {
    let panic = AssertUnwindSafe(work).catch_unwind().await.err()?;
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Some(message.unwrap_or("no message").to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_task_that_panics_is_started_again_and_one_that_returns_is_not() {
        let (restarts, mut starts) = (Arc::<AtomicU64>::default(), 0);
        let task = || {
            starts += 1;
            let is_first = starts == 1;
            async move { assert!(!is_first, "the first run fails") }
        };
        restart_after_panics("test", restarts.clone(), task).await;
        assert_eq!((starts, restarts.load(Relaxed)), (2, 1));
    }
}
