//! Starts real servers on databases of their own, and talks to them.

mod clickhouse;
mod client;
mod database;
mod server;

use std::time::{Duration, Instant};

pub use clickhouse::ClickHouseDatabase;
pub use client::{Client, Reply};
pub use database::Database;
pub use server::Server;

/// A browser's User-Agent: what `Server::visit` sends, so that it counts as a click.
pub const BROWSER: &str = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0";
/// The password of every account that `Server::user` makes.
pub const PASSWORD: &str = "correct horse battery";

/// Waits, generously, until `read` gives `expected`.
pub async fn eventually<T: PartialEq + std::fmt::Debug>(expected: T, mut read: impl AsyncFnMut() -> T) {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        let found = read().await;
        if found == expected || Instant::now() > deadline {
            return assert_eq!(found, expected, "still not so after a minute");
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

fn finish_in_drop(work: impl Future<Output = ()> + Send + 'static) {
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    std::thread::spawn(move || runtime().block_on(work)).join().ok();
}
