//! Codes that are not in memory. All that wait are asked for in one statement, on a connection of their own,
//! so a flood of unknown codes leaves the pool alone.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use duan_edge::{CachedLink, CodeGroup, CodeKey, WhenFull};
use duan_model::code::fold;
use duan_model::{DomainId, Error, Result};
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::time::{Instant, sleep_until, timeout};

use crate::db::Workload;
use crate::feed::{Feed, load};
use crate::tasks::Tasks;

const MOST_WAITING: usize = 8192;
const MOST_AT_ONCE: usize = 512;
/// A statement costs what a dozen redirects do, so after one for fewer misses than that, the next waits to gather more.
const FEW: usize = 12;
const GATHERING: Duration = Duration::from_millis(4);
const DEADLINE: Duration = Duration::from_millis(1900);

struct Miss {
    domain_id: DomainId,
    code: String,
    answer: oneshot::Sender<Option<CachedLink<'static>>>,
}

pub struct Misses(mpsc::Sender<Miss>);

impl Misses {
    pub fn start(feed: &Feed, tasks: &Tasks) -> Self {
        let (sender, waiting) = mpsc::channel(MOST_WAITING);
        let waiting = Arc::new(Mutex::new(waiting));
        tasks.keep_running("look up codes", &(feed.clone(), waiting), |(feed, waiting)| {
            Workload::Misses.run(async move { serve(feed, &mut *waiting.lock().await).await })
        });
        Self(sender)
    }

    /// Asks the database. The statement starts after this call does, so a link that was just made is found.
    pub async fn find(&self, domain_id: DomainId, code: &str) -> Result<Option<CachedLink<'static>>> {
        let (answer, answered) = oneshot::channel();
        self.0.try_send(Miss { domain_id, code: code.to_owned(), answer }).map_err(|_| Error::unavailable())?;
        match timeout(DEADLINE, answered).await {
            Ok(Ok(found)) => Ok(found),
            _ => Err(Error::unavailable()),
        }
    }
}

async fn serve(feed: Feed, waiting: &mut mpsc::Receiver<Miss>) {
    let mut batch = Vec::new();
    while waiting.recv_many(&mut batch, MOST_AT_ONCE).await > 0 {
        let next_at = (batch.len() < FEW).then(|| Instant::now() + GATHERING);
        let mut unanswered = HashMap::<CodeKey, Vec<Miss>>::new();
        for miss in batch.drain(..) {
            unanswered.entry((miss.domain_id, fold(&miss.code).into())).or_default().push(miss);
        }
        let keys: Vec<_> = unanswered.keys().cloned().collect();
        let answer = |key: &CodeKey, group: &CodeGroup<'_>| {
            for miss in unanswered.remove(key).unwrap_or_default() {
                miss.answer.send(group.pick(&miss.code).map(CachedLink::owned)).ok();
            }
        };
        let loaded = timeout(DEADLINE, feed.db.guard(load(&feed, &keys, WhenFull::Evict, answer))).await;
        // Without an answer the senders are dropped, which tells those who wait.
        if matches!(loaded, Ok(Ok(()))) {
            for unknown in unanswered.into_values().flatten() {
                unknown.answer.send(None).ok();
            }
        }
        if let Some(next_at) = next_at {
            sleep_until(next_at).await;
        }
    }
}
