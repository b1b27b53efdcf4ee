//! What a node begins once it has its database, and ends before it stops.

use std::time::Duration;

use anyhow::{Context, Result};
use chrono::Utc;
use duan_core::feed::Following;
use duan_core::stats::Flusher;
use duan_core::system::Heartbeat;
use duan_core::tasks::Tasks;
use duan_edge::snapshot::SnapshotWriter;
use duan_model::ErrorCode;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::contact::{Contact, snapshot_folder};
use crate::App;
use crate::http::health::Readiness;

const RETRY_PAUSE: Duration = Duration::from_millis(250);
const TIME_FOR_LAST_LOOK: Duration = Duration::from_secs(1);
const TIME_FOR_SNAPSHOT: Duration = Duration::from_secs(3);

pub struct Membership {
    following: Following,
    heartbeat: Heartbeat,
    /// It must end with the server, or it would take the stop of a private cluster for an outage.
    _watching: AbortOnDropHandle<()>,
}

impl Membership {
    /// Memory and the journal have been `assumed`'s so far.
    pub async fn join(
        app: &App,
        flusher: &Flusher,
        tasks: &Tasks,
        assumed: Uuid,
        contact: Contact<'_>,
        readiness: &Readiness,
    ) -> Result<Self> {
        let started_at = Utc::now();
        let installation = contact.await?;
        if installation != assumed {
            app.edge.forget_all();
            flusher.journal.start_over(installation).context("cannot set the other installation's journal aside")?;
        }
        let snapshot = SnapshotWriter::start(snapshot_folder(&app.config), app.edge.clone(), installation)?;
        app.db.begin_work();
        let db = app.db.clone();
        let watching = tokio::spawn(tasks.supervise("watch the database", move || db.clone().watch()));
        let _watching = AbortOnDropHandle::new(watching);
        let following = loop {
            match app.db.guard(Following::start(&app.feed, readiness.has_links.clone(), tasks)).await {
                Err(error) if error.code == ErrorCode::Unavailable => sleep(RETRY_PAUSE).await,
                other => break other?,
            }
        };
        let (config, edge, feed) = (app.config.clone(), app.edge.clone(), app.feed.clone());
        let heartbeat = Heartbeat { config, edge, feed, flusher: flusher.clone(), snapshot, started_at };
        heartbeat.start(tasks);
        Ok(Self { following, heartbeat, _watching })
    }

    /// Call it once the tasks have stopped.
    pub async fn leave(&self) {
        timeout(TIME_FOR_LAST_LOOK, async { tokio::join!(self.following.finish(), self.heartbeat.leave()) }).await.ok();
        timeout(TIME_FOR_SNAPSHOT, self.heartbeat.snapshot.clone().finish()).await.ok();
    }
}
