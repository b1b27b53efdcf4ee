//! Keeps a serving node's memory in step with the feed.
//!
//! A node's position is a snapshot of the database. Each look reads the rows whose transactions that snapshot did not
//! see, so one that commits late is not skipped, and writers share no lock.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use chrono::{DateTime, TimeDelta, Utc};
use duan_edge::snapshot::Update;
use duan_edge::{CodeKey, WhenFull};
use duan_model::{ErrorCode, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use sqlx::types::Json;
use tokio::sync::Mutex;
use tokio::time::{sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::bulk::Loader;
use super::links::refresh;
use super::settings::SETTINGS;
use super::{Change, Feed, KnownLag};
use crate::db::{Db, Workload};
use crate::tasks::Tasks;

/// Between two looks. Links are read again in that time only, so that no number of them holds up a block.
const PAUSE: Duration = Duration::from_millis(150);
const IDLE_PAUSE: Duration = Duration::from_millis(500);
const CODES_AT_ONCE: usize = 100;
/// A node that was away for longer reloads. Rows are kept twice as long, for transactions that commit late.
const LONGEST_ABSENCE: TimeDelta = TimeDelta::minutes(30);

#[derive(sqlx::FromRow)]
struct Position {
    snapshot: String,
    at: DateTime<Utc>,
    /// Differs after a restart, a promotion or a restore, any of which may have taken back what this node has seen.
    history: String,
}

#[derive(sqlx::FromRow)]
struct Look {
    #[sqlx(flatten)]
    position: Position,
    rows: Json<Vec<FeedRow>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum FeedRow {
    Known(Change),
    /// From a newer duan.
    Unknown(IgnoredAny),
}

/// Codes that have changed and are yet to be read again.
struct Stale {
    codes: Vec<CodeKey>,
    /// They changed after this moment.
    since: Instant,
}

struct Follower {
    feed: Feed,
    position: Position,
    /// When the look began that gave `position`.
    looked: Instant,
    stale: VecDeque<Stale>,
    loader: Loader,
}

/// A node's hold on its follower.
pub struct Following(Arc<Mutex<Follower>>);

impl Following {
    /// Takes a position in the feed, and then loads links and follows in the background. `loaded` is cancelled once
    /// the links are in memory.
    pub async fn start(feed: &Feed, loaded: CancellationToken, tasks: &Tasks) -> Result<Self> {
        let looked = Instant::now();
        let position = Workload::Feed.run(look(&feed.db, None)).await?.position;
        Workload::Feed.run(feed.reload_settings()).await?;
        let loader = Loader::start(feed, loaded, tasks);
        let follower = Follower { feed: feed.clone(), position, looked, stale: VecDeque::new(), loader };
        let follower = Arc::new(Mutex::new(follower));
        tasks.every(Duration::from_secs(300), "trim the change feed", &feed.db, trim);
        tasks.keep_running("follow the feed", &follower, |follower| {
            Workload::Feed.run(async move { follower.lock().await.follow().await })
        });
        Ok(Self(follower))
    }

    /// One more look, once the tasks have stopped.
    pub async fn finish(&self) {
        Workload::Feed.run(self.0.lock().await.step()).await;
    }
}

impl Follower {
    async fn follow(&mut self) {
        let db = self.feed.db.clone();
        loop {
            let began = Instant::now();
            let mut step = pin!(self.step());
            if timeout(IDLE_PAUSE, &mut step).await.is_err() {
                db.activity().note();
                step.await;
            }
            let pause = if db.activity().is_idle() { IDLE_PAUSE } else { PAUSE };
            sleep_until((began + pause).into()).await;
        }
    }

    /// After a failure the position and the stale codes stay, to be tried again.
    async fn step(&mut self) {
        let feed = self.feed.clone();
        if feed.db.guard(self.catch_up()).await.is_err() {
            feed.db.activity().note();
        }
        feed.db.guard(self.refresh_until(Instant::now() + PAUSE)).await.ok();
        let current_to = self.stale.front().map_or(self.looked, |oldest| oldest.since);
        *feed.lag.lock() = KnownLag { at: current_to, behind: Duration::ZERO };
        feed.edge.updated(Update::Checked(SystemTime::now() - feed.lag()));
    }

    async fn catch_up(&mut self) -> Result<()> {
        let began = Instant::now();
        let Look { position, rows: Json(rows) } = look(&self.feed.db, Some(&self.position.snapshot)).await?;
        let mut has_gap = position.history != self.position.history || position.at - self.position.at > LONGEST_ABSENCE;
        let mut changes = Vec::new();
        for row in rows {
            match row {
                FeedRow::Known(change) => changes.push(change),
                FeedRow::Unknown(_) => has_gap = true,
            }
        }
        changes.dedup();
        if has_gap || !changes.is_empty() {
            self.feed.db.activity().note();
        }
        self.reload(if has_gap { SETTINGS } else { &changes }).await?;
        if has_gap {
            tracing::info!("the change feed has a gap or a new kind of change; reloading while serving from memory");
            self.loader.load_everything();
        }

        for codes in self.feed.stale_codes(&changes).chunks(CODES_AT_ONCE) {
            self.stale.push_back(Stale { codes: codes.to_vec(), since: self.looked });
        }
        for change in changes {
            if let Change::Imported(codes) = change {
                self.loader.load(codes);
            }
        }
        self.position = position;
        self.looked = began;
        Ok(())
    }

    /// One setting that cannot be read does not keep back the others, and is tried again only if that may help.
    async fn reload(&self, changes: &[Change]) -> Result<()> {
        let mut outcome = Ok(());
        for change in changes {
            match self.feed.reload_setting(change).await {
                Err(error) if error.code == ErrorCode::Unavailable => outcome = Err(error),
                _ => {}
            }
        }
        outcome
    }

    async fn refresh_until(&mut self, deadline: Instant) -> Result<()> {
        while let Some(oldest) = self.stale.front()
            && Instant::now() < deadline
        {
            refresh(&self.feed, &oldest.codes, WhenFull::Evict).await?;
            self.stale.pop_front();
        }
        Ok(())
    }
}

async fn look(db: &Db, since: Option<&str>) -> Result<Look> {
    let query = sqlx::query_as(
        "SELECT pg_current_snapshot()::text AS snapshot, now() AS at,
                concat(extract(epoch FROM pg_postmaster_start_time()), '/', to_regclass('changes')::oid) AS history,
                (SELECT coalesce(jsonb_agg(change), '[]') FROM changes
                 WHERE xid >= pg_snapshot_xmax($1::pg_snapshot) AND xid < pg_snapshot_xmax(pg_current_snapshot())
                    OR xid = ANY (ARRAY(SELECT pg_snapshot_xip($1::pg_snapshot)))) AS rows",
    );
    // Planned each time: a plan from when the feed was empty would go on scanning it.
    Ok(query.bind(since).persistent(false).fetch_one(&db.pool()).await?)
}

/// Deletes the rows that no node can still need.
async fn trim(db: Db) -> Result<()> {
    let query = sqlx::query("DELETE FROM changes WHERE at < now() - $1").bind(LONGEST_ABSENCE * 2);
    query.execute(&db.pool()).await?;
    Ok(())
}
