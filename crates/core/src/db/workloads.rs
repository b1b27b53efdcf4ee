//! How a node's connections are shared out, so that one kind of work cannot starve another.

tokio::task_local! {
    static WORKLOAD: Workload;
}

/// A kind of work. Each has connections of its own, as far as they go round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workload {
    Requests,
    /// Sweeps, jobs and loading links in bulk.
    Background,
    Feed,
    Misses,
    Flush,
}

impl Workload {
    /// Gives `work` this workload's connections wherever it asks `Db` for the pool, but not in a task that it spawns.
    pub fn run<F: Future>(self, work: F) -> impl Future<Output = F::Output> {
        WORKLOAD.scope(self, work)
    }

    pub(super) fn current() -> Self {
        WORKLOAD.try_with(|workload| *workload).unwrap_or(Self::Requests)
    }
}

/// How many connections each workload has to itself. With none, misses use the feed's, and the others the requests'.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shares {
    pub requests: u32,
    pub background: u32,
    pub feed: u32,
    pub misses: u32,
    pub flush: u32,
}

impl Shares {
    /// One connection of `total` is not shared out: it watches the database. The feed comes next, as it brings blocks.
    pub fn of_server(total: u32) -> Self {
        let one_from = |least| u32::from(total >= least);
        let feed = one_from(4);
        let flush = one_from(6);
        let misses = one_from(8);
        let rest = total - 1 - feed - flush - misses;
        let background = if rest >= 8 { rest * 2 / 5 } else { 0 };
        Self { requests: rest - background, background, feed, misses, flush }
    }

    pub fn of_command(total: u32) -> Self {
        Self { requests: total, ..Self::default() }
    }
}
