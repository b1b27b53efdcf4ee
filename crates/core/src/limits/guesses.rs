//! Checks the passwords that visitors type, no faster than a person would.

use std::hash::Hash;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use duan_model::text::guesses as text;
use duan_model::{Error, Result};
use tokio::time::sleep;

use super::{Hasher, Limit};

/// `K` is the id of what has the password.
pub struct Guesses<K: Copy + Eq + Hash> {
    /// By what is guarded, and network.
    wrong: Limit<(K, IpAddr)>,
    /// Right or wrong, on anything: enough for a lecture hall behind one address.
    all: Limit<IpAddr>,
}

impl<K: Copy + Eq + Hash> Default for Guesses<K> {
    fn default() -> Self {
        Self {
            wrong: Limit::new(10, Duration::from_secs(6), text::too_many),
            all: Limit::new(120, Duration::from_millis(500), text::too_fast),
        }
    }
}

impl<K: Copy + Eq + Hash> Guesses<K> {
    /// Past a limit, visitors are refused before any hashing.
    pub async fn check(&self, guarded: K, network: IpAddr, password: &str, hash: &str) -> Result<()> {
        let guesser = (guarded, network);
        self.wrong.check(&guesser)?;
        self.all.check(&network)?;
        let hasher = Hasher::for_link(network).await?;
        // Guesses sent all at once passed the first checks together. In the queue they meet the limits one by one.
        self.wrong.check(&guesser)?;
        self.all.spend(&network)?;
        if hasher.verify(password, Some(hash)).await? {
            return Ok(());
        }
        self.wrong.spend(&guesser)?;
        Err(Error::invalid("password", text::wrong()))
    }

    /// For `Tasks::keep_running`. A chore of `every` would pause during an outage, when passwords are still tried.
    pub async fn keep_forgetting(self: Arc<Self>) {
        loop {
            sleep(Duration::from_secs(60)).await;
            self.wrong.shrink();
            self.all.shrink();
        }
    }
}
