//! Where certificates come from: the operator's files, or an authority by ACME.
//!
//! An order is a job, so one node places it. Its challenge and its result reach the others by the change feed.

mod authority;
mod order;
mod status;

use std::fs;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use chrono::{DateTime, Utc};
use duan_edge::Edge;
use duan_edge::certificates::Certificate;
use duan_model::Result;
use order::CertificateOrder;
use sea_orm::{ConnectionTrait, TransactionTrait};
use tokio::sync::Mutex;

use crate::config::Config;
use crate::db::{Db, sql};
use crate::feed::{Change, Feed};
use crate::jobs::{self, Jobs};
use crate::scope::Admin;
use crate::tasks::Tasks;
use crate::watched_files;

/// A look for what is due asks only memory.
const LOOK_PAUSE: Duration = Duration::from_millis(500);

/// Cheap to clone.
#[derive(Clone)]
pub struct Certifier {
    db: Db,
    config: Arc<Config>,
    edge: Arc<Edge>,
    feed: Feed,
    jobs: Jobs,
    /// Keeps orders that begin together from each opening an account.
    opening_account: Arc<Mutex<()>>,
}

impl Certifier {
    pub fn new(db: Db, config: Arc<Config>, edge: Arc<Edge>, feed: Feed, jobs: Jobs) -> Self {
        Self { db, config, edge, feed, jobs, opening_account: Arc::default() }
    }

    /// Fails if the operator's files cannot be used.
    pub fn start(&self, tasks: &Tasks) -> anyhow::Result<()> {
        if self.config.uses_acme() {
            self.jobs.serve::<CertificateOrder>(tasks, self);
            tasks.keep_running("retry the default domain's certificate", self, Self::retry_after_restart);
            tasks.paced((LOOK_PAUSE, LOOK_PAUSE), "order certificates", self, Self::order_due);
        }
        let Some((chain, key)) = self.config.tls_files() else { return Ok(()) };
        let (edge, host) = (self.edge.clone(), self.config.default_host());
        watched_files::follow(tasks, "DUAN_TLS_CERT or DUAN_TLS_KEY", vec![chain.clone(), key.clone()], move || {
            let chain = fs::read(&chain).with_context(|| format!("DUAN_TLS_CERT: cannot read {}", chain.display()))?;
            let key = fs::read(&key).with_context(|| format!("DUAN_TLS_KEY: cannot read {}", key.display()))?;
            let certificate = Certificate::from_pem(&chain, &key);
            let certificate = certificate.map_err(|cause| anyhow!("DUAN_TLS_CERT and DUAN_TLS_KEY: {cause}"))?;
            // The page that would say so may not open.
            if let Some(trouble) = status::of_files(host.clone(), &certificate, Utc::now()).trouble {
                tracing::warn!("{trouble}");
            }
            edge.certificates.use_for_all(certificate);
            Ok(())
        })
    }

    /// Orders at once for a host whose last order failed.
    pub async fn try_again(&self, _: Admin<'_>, host: &str) -> Result<()> {
        self.make_due(host).await
    }

    /// Runs once, at the start. While the default domain has no valid certificate no page opens, so no admin can reach
    /// `try_again`. Restarting duan does it for them.
    async fn retry_after_restart(self) {
        self.db.until_reachable().await;
        let host = self.config.default_host();
        if self.valid_until(&host).is_none() {
            // If this fails, the next order still comes at its usual time.
            self.db.guard(self.make_due(&host)).await.ok();
        }
    }

    /// When the host's certificate expires, if it has one that has not.
    fn valid_until(&self, host: &str) -> Option<DateTime<Utc>> {
        self.edge.certificates.issued_to(host).map(|issued| issued.expires_at).filter(|end| *end > self.db.now())
    }

    async fn make_due(&self, host: &str) -> Result<()> {
        let txn = self.db.orm().begin().await?;
        let retry = "UPDATE certificates SET due_at = now(), failure = NULL
                     WHERE directory = $1 AND host = $2 AND failure IS NOT NULL";
        txn.execute_raw(sql(retry, [self.config.acme_directory().into(), host.into()])).await?;
        self.feed.commit(txn, &[Change::Domains]).await
    }

    async fn order_due(self) -> Result<()> {
        let now = self.db.now();
        let is_due =
            |host: &String| self.edge.certificates.certification(host, |known| known.due_at <= now) != Some(false);
        let due: Vec<_> = self.edge.domains.hosts().into_iter().filter(|host| is_name(host) && is_due(host)).collect();
        if due.is_empty() {
            return Ok(());
        }
        let txn = self.db.orm().begin().await?;
        // The order sets the real time. This one holds if its job is lost.
        let claim = "INSERT INTO certificates AS known (directory, host, due_at)
                     SELECT $1, host, now() + interval '10 minutes' FROM unnest($2::text[]) AS host ORDER BY host
                     ON CONFLICT (directory, host) DO UPDATE SET due_at = excluded.due_at WHERE known.due_at <= now()
                     RETURNING host";
        let claimed = txn.query_all_raw(sql(claim, [self.config.acme_directory().into(), due.into()])).await?;
        if claimed.is_empty() {
            return Ok(());
        }
        for row in &claimed {
            jobs::add_once(&txn, &CertificateOrder { host: row.try_get_by_index(0)? }).await?;
        }
        self.feed.commit(txn, &[Change::Domains]).await?;
        claimed.iter().for_each(|_| self.jobs.wake::<CertificateOrder>());
        Ok(())
    }
}

fn is_name(host: &str) -> bool {
    host.parse::<IpAddr>().is_err()
}
