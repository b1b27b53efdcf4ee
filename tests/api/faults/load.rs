//! Visitors who follow `/go` again and again, and keep count of what they were told.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use reqwest::Method;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::support::{BROWSER, Server, eventually};

const VISITORS: usize = 8;

pub struct Load {
    redirects: Arc<AtomicI64>,
    stop: CancellationToken,
    /// Each gives whether a request of its own went unanswered, at which it gave up.
    visitors: JoinSet<bool>,
}

#[derive(Debug, Default)]
pub struct Seen {
    pub redirects: i64,
    pub unanswered: i64,
}

impl Load {
    pub fn on(server: &Server) -> Self {
        let mut load = Self { redirects: Arc::default(), stop: CancellationToken::new(), visitors: JoinSet::new() };
        for _ in 0..VISITORS {
            let (client, redirects, stop) = (server.visitor(), load.redirects.clone(), load.stop.clone());
            load.visitors.spawn(async move {
                while !stop.is_cancelled() {
                    let Ok(answer) = client.request(Method::GET, "/go").header("user-agent", BROWSER).send().await
                    else {
                        return true;
                    };
                    assert_eq!(answer.status(), 302);
                    redirects.fetch_add(1, Relaxed);
                    // Leaves the machine to the tests that run beside this one.
                    tokio::time::sleep(Duration::from_millis(5)).await;
                }
                false
            });
        }
        load
    }

    /// Waits for this many more redirects.
    pub async fn goes_on_for(&self, redirects: i64) {
        let goal = self.redirects.load(Relaxed) + redirects;
        eventually(true, async || self.redirects.load(Relaxed) >= goal).await;
    }

    pub async fn end(self) -> Seen {
        self.stop.cancel();
        let unanswered = self.visitors.join_all().await.into_iter().map(i64::from).sum();
        Seen { redirects: self.redirects.load(Relaxed), unanswered }
    }
}
