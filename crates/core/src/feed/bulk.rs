//! Loading that takes long, and so must not hold up the feed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use duan_edge::lookup::with_codes_above;
use duan_edge::{CodeKey, WhenFull};
use duan_model::Result;
use tokio::sync::{Mutex, mpsc};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Feed;
use super::links::{load_all, refresh};
use crate::db::Workload;
use crate::tasks::Tasks;

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

enum Bulk {
    Everything,
    Codes(Vec<CodeKey>),
}

pub(super) struct Loader(mpsc::UnboundedSender<Bulk>);

impl Loader {
    /// Begins with everything. `loaded` is cancelled once that is done.
    pub fn start(feed: &Feed, loaded: CancellationToken, tasks: &Tasks) -> Self {
        let (sender, queue) = mpsc::unbounded_channel();
        let queue = Arc::new(Mutex::new(queue));
        tasks.keep_running("load links", &(feed.clone(), queue, loaded), |(feed, queue, loaded)| {
            Workload::Background.run(async move { work_through(&feed, &mut *queue.lock().await, &loaded).await })
        });
        Self(sender)
    }

    pub fn load_everything(&self) {
        self.0.send(Bulk::Everything).ok();
    }

    pub fn load(&self, codes: Vec<CodeKey>) {
        self.0.send(Bulk::Codes(codes)).ok();
    }
}

async fn work_through(feed: &Feed, queue: &mut mpsc::UnboundedReceiver<Bulk>, loaded: &CancellationToken) {
    let mut next = Some(Bulk::Everything);
    while let Some(bulk) = next {
        if matches!(bulk, Bulk::Everything) {
            // It takes in all that has been asked for so far.
            while queue.try_recv().is_ok() {}
        }
        while feed.db.guard(load(feed, &bulk)).await.is_err() {
            sleep(PAUSE_AFTER_FAILURE).await;
        }
        loaded.cancel();
        next = queue.recv().await;
    }
}

async fn load(feed: &Feed, bulk: &Bulk) -> Result<()> {
    let began = Instant::now();
    match bulk {
        Bulk::Codes(codes) => refresh(feed, &with_codes_above(codes), WhenFull::Skip).await?,
        Bulk::Everything => {
            load_all(feed).await?;
            tracing::info!(
                codes = feed.edge.memory.count(),
                seconds = began.elapsed().as_secs_f32(),
                "links are in memory"
            );
        }
    }
    Ok(())
}
