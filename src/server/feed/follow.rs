//! Keeps a serving node's memory in step with the feed.
//!
//! A node's place is a snapshot of the database. Each look reads the rows whose transactions that snapshot did not see,
//! so one that commits late is not skipped, and writers share no lock.

use std::time::{Duration, Instant};

use chrono::{DateTime, TimeDelta, Utc};
use sqlx::types::Json;
use tokio::sync::{mpsc, watch};
use tokio::time::sleep;

use super::{Change, CodeKey, apply, reload_settings};
use crate::model::Result;
use crate::server::App;
use crate::server::redirects::{self, Room};

const PAUSE: Duration = Duration::from_millis(150);
/// A node that was away for longer reloads. Rows are kept twice as long, for transactions that commit late.
const LONGEST_ABSENCE: TimeDelta = TimeDelta::minutes(30);

#[derive(sqlx::FromRow)]
struct Place {
    snapshot: String,
    at: DateTime<Utc>,
    /// Differs after a restart, a promotion or a restore, any of which may have taken back what this node has seen.
    history: String,
}

#[derive(sqlx::FromRow)]
struct Look {
    #[sqlx(flatten)]
    place: Place,
    changes: Json<Vec<Change>>,
}

/// Loading that takes long, and so must not hold up the feed.
enum Bulk {
    Everything,
    Codes(Vec<CodeKey>),
}

pub struct Follower {
    app: App,
    place: Place,
    bulk: mpsc::UnboundedSender<Bulk>,
}

impl Follower {
    /// Takes a place in the feed, and then loads links and follows in the background. The receiver turns true once the
    /// links are loaded.
    pub async fn start(app: &App) -> Result<watch::Receiver<bool>> {
        let (bulk, queue) = mpsc::unbounded_channel();
        let (loaded, is_loaded) = watch::channel(false);
        let follower = Self { app: app.clone(), place: look(app, None).await?.place, bulk };
        follower.start_over().await?;
        tokio::spawn(app.stopped.clone().run_until_cancelled_owned(load_in_bulk(app.clone(), queue, loaded)));
        tokio::spawn(app.stopped.clone().run_until_cancelled_owned(follower.follow()));
        Ok(is_loaded)
    }

    async fn follow(mut self) {
        loop {
            sleep(PAUSE).await;
            // After a failure the place stays, and the same changes come again.
            if let Ok(place) = self.app.db.guard(self.catch_up()).await {
                self.place = place;
            }
        }
    }

    async fn catch_up(&self) -> Result<Place> {
        let Look { place, changes: Json(mut changes) } = look(&self.app, Some(&self.place.snapshot)).await?;
        if place.history != self.place.history || place.at - self.place.at > LONGEST_ABSENCE {
            tracing::info!("the change feed may have a gap; reloading while serving what is in memory");
            self.start_over().await?;
        }
        changes.dedup();
        apply(&self.app, &changes).await?;
        for change in changes {
            if let Change::Imported(keys) = change {
                self.bulk.send(Bulk::Codes(keys)).ok();
            }
        }
        Ok(place)
    }

    async fn start_over(&self) -> Result<()> {
        reload_settings(&self.app).await?;
        self.bulk.send(Bulk::Everything).ok();
        Ok(())
    }
}

async fn look(app: &App, since: Option<&str>) -> Result<Look> {
    let query = sqlx::query_as(
        "SELECT pg_current_snapshot()::text AS snapshot, now() AS at,
                concat(extract(epoch FROM pg_postmaster_start_time()), '/', to_regclass('changes')::oid) AS history,
                (SELECT coalesce(jsonb_agg(change), '[]') FROM changes
                 WHERE xid >= pg_snapshot_xmax($1::pg_snapshot) AND xid < pg_snapshot_xmax(pg_current_snapshot())
                    OR xid = ANY (ARRAY(SELECT pg_snapshot_xip($1::pg_snapshot)))) AS changes",
    );
    // Planned each time: a plan from when the feed was empty would go on scanning it.
    Ok(query.bind(since).persistent(false).fetch_one(&app.db.pool()).await?)
}

async fn load_in_bulk(app: App, mut queue: mpsc::UnboundedReceiver<Bulk>, loaded: watch::Sender<bool>) {
    while let Some(bulk) = queue.recv().await {
        while app.db.guard(load(&app, &bulk)).await.is_err() {
            sleep(Duration::from_secs(1)).await;
        }
        loaded.send_replace(true);
    }
}

async fn load(app: &App, bulk: &Bulk) -> Result<()> {
    let began = Instant::now();
    match bulk {
        Bulk::Codes(keys) => redirects::refresh(app, keys, Room::IfFree).await?,
        Bulk::Everything => {
            redirects::load_all(app).await?;
            tracing::info!(codes = app.memory.count(), seconds = began.elapsed().as_secs_f32(), "links are in memory");
        }
    }
    Ok(())
}

/// Deletes the rows that no node can still need.
pub async fn trim(app: App) -> Result<()> {
    let query = sqlx::query("DELETE FROM changes WHERE at < now() - $1").bind(LONGEST_ABSENCE * 2);
    query.execute(&app.db.pool()).await?;
    Ok(())
}
