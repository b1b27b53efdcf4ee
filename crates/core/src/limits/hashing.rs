//! Argon2id, off the async threads. Each hash takes 19 MiB and a core, so only a few run at once and the rest queue.
//! Accounts and links have separate queues, so that nothing done to a link keeps anyone from signing in.

use std::hash::Hash;
use std::sync::{Arc, LazyLock};
use std::thread::available_parallelism;
use std::time::Duration;

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use duan_edge::Budget;
use duan_model::postgres::internal;
use duan_model::text::accounts as text;
use duan_model::{Error, Result};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::machine::memory_mib;

static RUNNING: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(at_once()));
static WAITING: Semaphore = Semaphore::const_new(256);
static FOR_LINKS: LazyLock<Budget> = LazyLock::new(|| Budget::new((at_once() / 2).max(1), 1));

/// Half of the cores at most, so that redirects always have the others, and a small part of memory.
fn at_once() -> usize {
    (available_parallelism().map_or(1, usize::from) / 2).min(memory_mib() / 400).clamp(1, 4)
}

fn busy() -> Error {
    Error::rate_limited(Duration::from_secs(5), text::hasher_busy)
}

/// The right to run one hash at a time.
pub struct Hasher(Arc<dyn Send + Sync>);

impl Hasher {
    /// For an account's password.
    pub async fn for_account() -> Result<Self> {
        let _place = WAITING.try_acquire().map_err(|_| busy())?;
        Ok(Self(Arc::new(RUNNING.acquire().await.map_err(internal)?)))
    }

    /// For a link's password. Clients take turns, however many requests each has sent.
    pub async fn for_link(client: impl Hash) -> Result<Self> {
        Ok(Self(Arc::new(FOR_LINKS.take(client, 1).await.ok_or_else(busy)?)))
    }

    pub async fn hash(&self, password: &str) -> Result<String> {
        let salt: [u8; 16] = rand::random();
        let hashed = self.run(password, move |password| {
            Argon2::default().hash_password_with_salt(password, &salt).map(|hash| hash.to_string())
        });
        hashed.await?.map_err(internal)
    }

    /// With no hash it does the same work, so that the time taken does not tell whether there was one.
    pub async fn verify(&self, password: &str, hash: Option<&str>) -> Result<bool> {
        let Some(hash) = hash.map(str::to_owned) else {
            self.hash(password).await?;
            return Ok(false);
        };
        self.run(password, move |typed| Argon2::default().verify_password(typed, &*hash).is_ok()).await
    }

    async fn run<T: Send + 'static>(
        &self,
        password: &str,
        work: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Result<T> {
        // The thread shares the permit, because it runs on if the request is dropped.
        let permit = self.0.clone();
        let password = password.to_owned();
        let task = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            // Keyboards differ in how they compose an accented letter.
            work(password.nfc().collect::<String>().as_bytes())
        });
        task.await.map_err(internal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_hash_is_salted_argon2id_and_matches_in_either_composition() {
        let hasher = Hasher::for_account().await.unwrap();
        let hash = hasher.hash("caf\u{e9} au lait").await.unwrap();
        assert!(hash.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"), "{hash}");
        assert_ne!(hash, hasher.hash("caf\u{e9} au lait").await.unwrap());
        assert_eq!(hasher.verify("cafe\u{301} au lait", Some(&hash)).await, Ok(true));
        assert_eq!(hasher.verify("cafe au lait", Some(&hash)).await, Ok(false));
    }
}
