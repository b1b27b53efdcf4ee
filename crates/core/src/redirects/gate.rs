//! Lets visitors through a link's password and its click limit, each of them once.

use std::sync::Arc;
use std::time::Duration;

use duan_model::{LinkId, Result};
use tokio::time::sleep;
use uuid::Uuid;

use super::Admission;
use super::limited::{PRESS_WINDOW, forget_old_presses, take_click};
use crate::feed::Feed;
use crate::limits::{Guesses, Limit};
use crate::tasks::Tasks;

pub struct Gate {
    feed: Feed,
    pub guesses: Arc<Guesses<LinkId>>,
    /// The presses that opened a link with no click limit. They stay in memory, so that such a link needs no database.
    presses: Limit<(LinkId, Uuid)>,
}

impl Gate {
    pub fn start(feed: &Feed, tasks: &Tasks) -> Arc<Self> {
        let gate = Arc::new(Self {
            feed: feed.clone(),
            guesses: Arc::default(),
            presses: Limit::new(1, PRESS_WINDOW, |wait| wait),
        });
        tasks.keep_running("forget password guesses", &gate.guesses, Guesses::keep_forgetting);
        tasks.keep_running("forget presses in memory", &gate, Self::keep_forgetting);
        tasks.every(Duration::from_secs(300), "forget presses", &feed.db, forget_old_presses);
        gate
    }

    /// For a link with no click limit. `press` names the page that the visitor came through.
    pub fn admit(&self, link_id: LinkId, press: Option<Uuid>) -> Admission {
        let is_repeated = press.is_some_and(|press| self.presses.spend(&(link_id, press)).is_err());
        if is_repeated { Admission::Repeated } else { Admission::First }
    }

    /// The same for a link with a click limit. `waited` is called when the waiting is over, before the click is taken.
    pub async fn admit_limited(
        &self,
        link_id: LinkId,
        press: Option<Uuid>,
        waited: impl FnOnce(),
    ) -> Result<Admission> {
        let db = &self.feed.db;
        let link = db.guard(db.lock_row("links", link_id.0)).await?;
        waited();
        db.guard(take_click(&self.feed, link, link_id, press)).await
    }

    async fn keep_forgetting(self: Arc<Self>) {
        loop {
            sleep(Duration::from_secs(60)).await;
            self.presses.shrink();
        }
    }
}
