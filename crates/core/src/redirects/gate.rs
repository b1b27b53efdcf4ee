//! Lets visitors through a link's password and its click limit, each of them once.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use duan_model::text::guesses;
use duan_model::{Error, LinkId, Result};
use tokio::time::sleep;
use uuid::Uuid;

use super::Admission;
use super::limited::{PRESS_WINDOW, forget_old_presses, take_click};
use crate::feed::Feed;
use crate::limits::{Hasher, Limit};
use crate::tasks::Tasks;

pub struct Gate {
    feed: Feed,
    /// By link and network.
    wrong_guesses: Limit<(LinkId, IpAddr)>,
    /// Right or wrong, on any link: enough for a lecture hall behind one address.
    all_guesses: Limit<IpAddr>,
    /// The presses that opened a link with no click limit. They stay in memory, so that such a link needs no database.
    presses: Limit<(LinkId, Uuid)>,
}

impl Gate {
    pub fn start(feed: &Feed, tasks: &Tasks) -> Arc<Self> {
        let gate = Arc::new(Self {
            feed: feed.clone(),
            wrong_guesses: Limit::new(10, Duration::from_secs(6), guesses::too_many),
            all_guesses: Limit::new(120, Duration::from_millis(500), guesses::too_fast),
            presses: Limit::new(1, PRESS_WINDOW, |wait| wait),
        });
        // Not a chore of `every`, which would pause during an outage, when passwords are still tried.
        tasks.keep_running("forget password guesses", &gate, Self::keep_forgetting);
        tasks.every(Duration::from_secs(300), "forget presses", &feed.db, forget_old_presses);
        gate
    }

    /// Past a limit, visitors are refused before any hashing.
    pub async fn check_password(&self, link_id: LinkId, network: IpAddr, password: &str, hash: &str) -> Result<()> {
        let guesser = (link_id, network);
        self.wrong_guesses.check(&guesser)?;
        self.all_guesses.check(&network)?;
        let hasher = Hasher::for_link(network).await?;
        // Guesses sent all at once passed the first checks together. In the queue they meet the limits one by one.
        self.wrong_guesses.check(&guesser)?;
        self.all_guesses.spend(&network)?;
        if hasher.verify(password, Some(hash)).await? {
            return Ok(());
        }
        self.wrong_guesses.spend(&guesser)?;
        Err(Error::invalid("password", guesses::wrong()))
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
            self.wrong_guesses.shrink();
            self.all_guesses.shrink();
            self.presses.shrink();
        }
    }
}
