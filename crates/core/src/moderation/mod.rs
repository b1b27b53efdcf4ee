//! Reports, blocks, bans and the admin's other tools.

pub mod audit_log;
pub mod block_lists;
pub mod blocks;
mod host_list;
pub mod measures;
pub mod ownership;
pub mod reports;
pub mod site;
mod standing;
pub mod users;

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use duan_edge::Edge;
use reports::ReportLimits;

use crate::accounts::Accounts;
use crate::db::Db;
use crate::feed::Feed;
use crate::links::LinkStore;
use crate::tasks::Tasks;

/// What this module's functions work with. Cheap to clone.
#[derive(Clone)]
pub struct Moderation {
    db: Db,
    edge: Arc<Edge>,
    feed: Feed,
    accounts: Accounts,
    links: LinkStore,
    report_limits: Arc<ReportLimits>,
    open_reports: Arc<AtomicI64>,
}

impl Moderation {
    pub fn new(accounts: Accounts, links: LinkStore) -> Self {
        let (db, edge, feed) = (links.db.clone(), links.edge.clone(), links.feed.clone());
        Self { db, edge, feed, accounts, links, report_limits: Arc::default(), open_reports: Arc::default() }
    }

    /// Starts its background work.
    pub fn start(&self, tasks: &Tasks) {
        // Reports may arrive at, and be closed on, other nodes.
        tasks.every(Duration::from_secs(10), "report count", self, |moderation| async move {
            reports::count_open(&moderation).await.map(drop)
        });
        tasks.every(Duration::from_secs(60), "report sweep", self, reports::sweep);
        self.links.jobs.serve::<ownership::Handover>(tasks, self);
    }

    /// How many reports waited for an admin when they were last counted.
    pub fn open_reports(&self) -> i64 {
        self.open_reports.load(Relaxed)
    }
}
