//! Webhooks, after the Standard Webhooks specification. `links` and `stats` queue the events, and this sends them.

mod dispatch;
mod log;
mod receiver;
mod secrets;
mod settings;
mod slack;
mod trim;

use std::sync::Arc;
use std::time::Duration;

use duan_model::UserId;
use duan_model::text::webhooks as text;

use crate::config::Config;
use crate::db::Db;
use crate::jobs::Jobs;
use crate::limits::Limit;
use crate::outbound::Outbound;
use crate::tasks::Tasks;

pub use log::{deliveries, send_again, send_test};
pub use secrets::change_secret;
pub use settings::{count_stopped, create, delete, get, list, must_be_allowed, update};

/// What this module's functions work with. Cheap to clone.
#[derive(Clone)]
pub struct Webhooks {
    db: Db,
    config: Arc<Config>,
    jobs: Jobs,
    outbound: Outbound,
    /// Tests, and deliveries that are sent again.
    tries_by_hand: Arc<Limit<UserId>>,
}

impl Webhooks {
    pub fn new(db: Db, config: Arc<Config>, jobs: Jobs, outbound: Outbound) -> Self {
        let tries_by_hand = Arc::new(Limit::new(30, Duration::from_secs(2), text::too_many_tries));
        Self { db, config, jobs, outbound, tries_by_hand }
    }

    pub fn start(&self, tasks: &Tasks) {
        let pauses = (Duration::from_millis(500), Duration::from_secs(10));
        tasks.paced(pauses, "look for due events", self, dispatch::start_due);
        tasks.every(Duration::from_secs(5), "trim deliveries", &self.db, trim::trim);
        self.jobs.serve::<dispatch::Deliver>(tasks, self);
    }
}
