//! Something scarce, shared so that no one client can take all of it or fill the queue for it.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const MOST_WAITING_OF_ONE: usize = 128;
const MOST_WAITING: usize = 256;

/// A client first waits for its own allowance, and only then joins everyone's queue, so that clients take turns.
pub struct Budget {
    total: Stock,
    allowance: usize,
    /// By the hash of the client, which may then be of any type.
    clients: Mutex<HashMap<u64, Weak<Stock>>>,
    hasher: RandomState,
}

/// A part of a budget, until it is dropped.
pub struct Portion {
    _permits: [OwnedSemaphorePermit; 2],
    _client: Arc<Stock>,
}

impl Budget {
    pub fn new(total: usize, allowance: usize) -> Self {
        Self {
            total: Stock::new(total, MOST_WAITING),
            allowance,
            clients: Mutex::default(),
            hasher: RandomState::new(),
        }
    }

    /// Waits for `amount`, or for the whole allowance if that is less. Nothing, at once, if the queue is full.
    pub async fn take(&self, client: impl Hash, amount: usize) -> Option<Portion> {
        let client = self.stock_of(client);
        let amount = amount.min(self.allowance) as u32;
        let own = client.take(amount).await?;
        let common = self.total.take(amount).await?;
        Some(Portion { _permits: [own, common], _client: client })
    }

    /// The same, if it takes no waiting.
    pub fn try_take(&self, client: impl Hash, amount: usize) -> Option<Portion> {
        let client = self.stock_of(client);
        let amount = amount.min(self.allowance) as u32;
        let own = client.try_take(amount)?;
        let common = self.total.try_take(amount)?;
        Some(Portion { _permits: [own, common], _client: client })
    }

    fn stock_of(&self, client: impl Hash) -> Arc<Stock> {
        let key = self.hasher.hash_one(client);
        let mut clients = self.clients.lock();
        if let Some(stock) = clients.get(&key).and_then(Weak::upgrade) {
            return stock;
        }
        if clients.len() == clients.capacity() {
            clients.retain(|_, stock| stock.strong_count() > 0);
        }
        let stock = Arc::new(Stock::new(self.allowance, MOST_WAITING_OF_ONE));
        clients.insert(key, Arc::downgrade(&stock));
        stock
    }
}

struct Stock {
    units: Arc<Semaphore>,
    queue: Semaphore,
}

impl Stock {
    fn new(units: usize, most_waiting: usize) -> Self {
        Self { units: Arc::new(Semaphore::new(units)), queue: Semaphore::new(most_waiting) }
    }

    fn try_take(&self, amount: u32) -> Option<OwnedSemaphorePermit> {
        self.units.clone().try_acquire_many_owned(amount).ok()
    }

    async fn take(&self, amount: u32) -> Option<OwnedSemaphorePermit> {
        let _place = self.queue.try_acquire().ok()?;
        self.units.clone().acquire_many_owned(amount).await.ok()
    }
}

#[cfg(test)]
mod tests {
    use futures::future::join_all;
    use futures::{FutureExt, poll};

    use super::*;

    #[test]
    fn a_client_gets_its_allowance_and_all_get_the_total() {
        let budget = Budget::new(5, 3);
        let first = budget.try_take("ann", 100).unwrap();
        assert!(budget.try_take("ann", 1).is_none());
        assert!(budget.try_take("bo", 3).is_none());
        assert!(budget.try_take("bo", 2).is_some());
        drop(first);
        assert!(budget.try_take("ann", 3).is_some());
    }

    #[tokio::test]
    async fn a_client_that_fills_its_queue_is_refused_and_delays_another_by_one_turn() {
        let budget = Budget::new(1, 1);
        let running = budget.take("flood", 1).await;
        let mut flood =
            Box::pin(tokio::task::unconstrained(join_all((0..MOST_WAITING_OF_ONE).map(|_| budget.take("flood", 1)))));
        while budget.stock_of("flood").queue.available_permits() > 0 {
            assert!(poll!(&mut flood).is_pending());
        }
        assert!(matches!(budget.take("flood", 1).now_or_never(), Some(None)));
        let mut other = Box::pin(budget.take("other", 1));
        assert!(poll!(&mut other).is_pending());
        drop(running);
        assert!(other.await.is_some());
    }
}
