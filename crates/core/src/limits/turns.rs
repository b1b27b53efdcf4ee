//! Taking turns, so that nobody can have a node's connections, cores or memory to themselves.
//!
//! Each user has a line for requests, and a narrower one for costly work: whatever grows with their links, or keeps a
//! core busy. Costly work then waits in one more line, which all users share. Nobody has more than two places in that
//! one, so it serves them in rotation. Work stops when its future is dropped, as it is when a client hangs up.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use duan_model::postgres::internal;
use duan_model::text::bounds as text;
use duan_model::{Error, Result, UserId, WorkspaceId};
use foldhash::HashMap;
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;
use tracing::{Instrument, Span};

use crate::db::Db;
use crate::scope::Scope;

const MOST_WAITING: usize = 500;
const PATIENCE: Duration = Duration::from_secs(15);
/// What a refusal asks a client to wait.
const RETRY_AFTER: Duration = Duration::from_secs(5);
/// How long the pool and PostgreSQL take to stop a statement that nobody waits for.
const WIND_DOWN: Duration = Duration::from_millis(300);
/// The large answers that may wait for one user to read them, besides those that keep their request's turn.
const UNREAD_KIB: usize = 24 << 10;

tokio::task_local! {
    /// Set during costly work, which must not wait for a second turn while it holds the first.
    static IN_TURN: ();
    /// The turn of the request that is being answered, once it has one.
    static REQUEST: Cell<Option<RequestTurn>>;
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Turns {
    db: Db,
    requests_each: usize,
    costly_each: usize,
    costly_in_all: Arc<Semaphore>,
    lines: Arc<Mutex<HashMap<Asker, Arc<OwnLines>>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Asker {
    User(UserId),
    /// All of them together, since one can have many addresses.
    Visitors,
    /// All who read a workspace's shared pages.
    Audience(WorkspaceId),
}

impl From<&Scope> for Asker {
    fn from(scope: &Scope) -> Self {
        Self::User(scope.user_id)
    }
}

struct OwnLines {
    waiting: Semaphore,
    requests: Arc<Semaphore>,
    costly: Arc<Semaphore>,
    unread: Arc<Semaphore>,
}

impl Turns {
    /// The lines are as wide as the pool for requests allows.
    pub fn new(db: Db) -> Self {
        let connections = db.pool().options().get_max_connections() as usize;
        Self {
            requests_each: (connections * 3 / 4).clamp(4, 12),
            costly_each: (connections / 4).clamp(1, 2),
            costly_in_all: Arc::new(Semaphore::new((connections / 2).max(2))),
            lines: Arc::default(),
            db,
        }
    }

    /// Waits until one more of the asker's requests may run.
    pub async fn request(&self, asker: Asker) -> Result<RequestTurn> {
        let lines = self.lines(asker);
        let _place = lines.waiting.try_acquire().map_err(|_| busy())?;
        let permit = timeout(PATIENCE, enter(&lines.requests)).await.map_err(|_| busy())?;
        Ok(RequestTurn { turn: Turn(vec![permit]), unread: lines.unread.clone() })
    }

    /// Does costly work in its turn.
    pub async fn costly<T>(&self, asker: impl Into<Asker>, work: impl Future<Output = Result<T>>) -> Result<T> {
        if IN_TURN.try_with(|()| ()).is_ok() {
            return work.await;
        }
        let turn = timeout(PATIENCE, self.costly_turn(asker.into())).await.map_err(|_| busy())?;
        turn.run(work).await
    }

    /// The same on the blocking pool. Such work cannot be stopped, so do it in short steps, with a turn for each.
    pub async fn compute<T: Send + 'static>(
        &self,
        asker: Asker,
        step: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = timeout(PATIENCE, self.costly_turn(asker)).await.map_err(|_| busy())?;
        let span = Span::current();
        let computing = spawn_blocking(move || {
            let done = span.in_scope(step);
            turn.end();
            done
        });
        computing.await.map_err(internal)?
    }

    /// The same for a visitor, whose request has no turn yet.
    pub async fn compute_for_visitor<T: Send + 'static>(
        &self,
        step: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.request(Asker::Visitors).await?;
        let done = self.compute(Asker::Visitors, step).await;
        turn.end();
        done
    }

    /// Reads the next part of a download, as costly work that is never refused: the answer has begun.
    ///
    /// It runs as a task, because a download is not polled while its client does not read. It would keep its turn and
    /// its connection for that long.
    pub async fn next_part<T: Send + 'static>(
        &self,
        asker: Asker,
        read: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        let turns = self.clone();
        let reading = async move { turns.costly_turn(asker).await.run(turns.db.guard(read)).await };
        AbortOnDropHandle::new(tokio::spawn(reading.in_current_span())).await.map_err(internal)?
    }

    async fn costly_turn(&self, asker: Asker) -> Turn {
        let own = enter(&self.lines(asker).costly).await;
        Turn(vec![own, enter(&self.costly_in_all).await])
    }

    fn lines(&self, asker: Asker) -> Arc<OwnLines> {
        let new = || OwnLines {
            waiting: Semaphore::new(MOST_WAITING),
            requests: Arc::new(Semaphore::new(self.requests_each)),
            costly: Arc::new(Semaphore::new(self.costly_each)),
            unread: Arc::new(Semaphore::new(UNREAD_KIB)),
        };
        self.lines.lock().entry(asker).or_insert_with(|| Arc::new(new())).clone()
    }
}

/// Answers a request that may take a turn on its way, with `RequestTurn::hold`. Gives that turn too.
pub async fn answering<T>(answer: impl Future<Output = T>) -> (T, Option<RequestTurn>) {
    REQUEST.scope(Cell::default(), async { (answer.await, REQUEST.with(Cell::take)) }).await
}

/// Ends the turn of the request that is being answered, if it holds one. For a small request that has only to wait.
pub fn step_aside() {
    if let Ok(Some(turn)) = REQUEST.try_with(Cell::take) {
        turn.end();
    }
}

async fn enter(line: &Arc<Semaphore>) -> OwnedSemaphorePermit {
    line.clone().acquire_owned().await.expect("no line is ever closed")
}

fn busy() -> Error {
    Error::rate_limited(RETRY_AFTER, text::too_many_requests)
}

/// One that is dropped before its `end` lasts until its work has wound down, or hanging up would buy more turns.
struct Turn(Vec<OwnedSemaphorePermit>);

impl Turn {
    async fn run<T>(self, work: impl Future<Output = T>) -> T {
        let done = IN_TURN.scope((), work).await;
        self.end();
        done
    }

    fn end(mut self) {
        self.0.clear();
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if !self.0.is_empty()
            && let Ok(runtime) = Handle::try_current()
        {
            let permits = std::mem::take(&mut self.0);
            runtime.spawn(async move {
                sleep(WIND_DOWN).await;
                drop(permits);
            });
        }
    }
}

pub struct RequestTurn {
    turn: Turn,
    unread: Arc<Semaphore>,
}

/// What a large answer holds until it has been sent.
pub struct Unread {
    _permits: Vec<OwnedSemaphorePermit>,
}

impl RequestTurn {
    /// Keeps the turn until `answering` ends.
    pub fn hold(self) -> Result<()> {
        REQUEST.try_with(|held| held.set(Some(self))).map_err(internal)
    }

    pub fn end(self) {
        self.turn.end();
    }

    /// Trades the turn for room among the asker's unread answers. If there is none, the answer keeps the turn.
    pub fn until_read(mut self, bytes: u64) -> Unread {
        let kib = u32::try_from(bytes >> 10).unwrap_or(u32::MAX);
        let turn = std::mem::take(&mut self.turn.0);
        Unread { _permits: self.unread.try_acquire_many_owned(kib).map_or(turn, |room| vec![room]) }
    }
}
