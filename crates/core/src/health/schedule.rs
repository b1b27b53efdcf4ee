//! Which link is checked when. Each host has one job at a time on all nodes, and that rests after its one link.
//!
//! Links are enrolled here, so making one costs nothing, whichever node or release makes it.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use duan_model::{LinkId, Result};
use serde::{Deserialize, Serialize};
use sqlx::AssertSqlSafe;

use super::examine::destinations;
use super::{Checker, record};
use crate::db::Db;
use crate::db::entities::link::WORKSPACE;
use crate::jobs::{self, Step, Work};
use crate::links;
use crate::tasks::Tasks;

const REST: Duration = Duration::from_secs(1);
/// The hosts that may have a job at once.
const MOST_JOBS: i64 = 32;
/// A host's due links beyond these are spread over the next day, so that they do not hide other hosts' links.
const MOST_DUE: i64 = 600;

pub fn start(checker: &Checker, tasks: &Tasks) {
    let db = &checker.links.db;
    tasks.every(Duration::from_secs(1), "enrol new links", db, |db| async move {
        enrol(&db, "ORDER BY id DESC LIMIT 200").await.map(drop)
    });
    let walk = (db.clone(), Arc::<AtomicI64>::default());
    tasks.every(Duration::from_secs(5), "enrol other links", &walk, |(db, place)| async move {
        let last = enrol(&db, &format!("WHERE id > {} ORDER BY id LIMIT 2000", place.load(Relaxed))).await?;
        place.store(last.unwrap_or_default(), Relaxed);
        Ok(())
    });
    tasks.every(Duration::from_millis(500), "look for due checks", checker, start_due);
    checker.links.jobs.serve::<CheckHost>(tasks, checker);
}

/// Enrols those that lack it among the links which `page` selects, and gives the highest id of all these. A link is due
/// since it was made, and the one that fell due last goes first, so a new link waits for no backlog.
async fn enrol(db: &Db, page: &str) -> Result<Option<i64>> {
    let enrol = format!(
        "WITH page AS (SELECT id FROM links {page}), added AS (
             INSERT INTO link_checks (link_id, workspace_id, host, due_at)
             SELECT id, {WORKSPACE}, left(host, 255), least(created_at, now()) FROM links l
             WHERE id = ANY (ARRAY(
                 SELECT id FROM page WHERE (SELECT true FROM link_checks WHERE link_id = page.id) IS NULL))
             ORDER BY id FOR SHARE SKIP LOCKED
             ON CONFLICT DO NOTHING)
         SELECT max(id) FROM page"
    );
    Ok(sqlx::query_scalar(AssertSqlSafe(enrol)).persistent(false).fetch_one(&db.pool()).await?)
}

async fn start_due(checker: Checker) -> Result<()> {
    let due = sqlx::query_scalar(AssertSqlSafe(format!(
        "WITH busy AS {}
         SELECT host FROM (
             SELECT host, due_at FROM link_checks WHERE due_at <= now() AND host NOT IN (SELECT lane FROM busy)
             ORDER BY due_at DESC LIMIT 2000) latest
         GROUP BY host ORDER BY max(due_at) DESC LIMIT greatest(0, $1 - (SELECT count(*) FROM busy))",
        jobs::busy_lanes::<CheckHost>(),
    )));
    let hosts = due.bind(MOST_JOBS).fetch_all(&checker.links.db.pool()).await?;
    checker.links.jobs.ensure(hosts.into_iter().map(|host| CheckHost { host })).await
}

#[derive(Serialize, Deserialize)]
struct CheckHost {
    host: String,
}

impl Work for CheckHost {
    const KIND: &'static str = "check";
    const AT_ONCE: usize = 16;
    type Tools = Checker;
    type Output = ();

    fn lane(&self) -> String {
        self.host.clone()
    }

    async fn step(&self, checker: &Checker, step: &Step) -> Result<()> {
        let db = &checker.links.db;
        let Some(id) = self.take(db).await? else { return jobs::cancel(&db.orm(), step.job_id).await };
        let Some(link) = links::shown(&checker.links.edge, &db.orm(), id).await? else { return Ok(()) };
        if destinations(&link).is_err() {
            return pass_over(db, id).await;
        }
        record::check(checker, &link).await?;
        tokio::time::sleep(REST).await;
        jobs::cancel(&db.orm(), step.job_id).await
    }
}

impl CheckHost {
    /// The host's newest link that is due. It is due again in an hour, should this check come to nothing.
    async fn take(&self, db: &Db) -> Result<Option<LinkId>> {
        let take = sqlx::query_scalar(
            "WITH due AS (
                 SELECT link_id, count(*) OVER (ORDER BY link_id DESC) AS place FROM (
                     SELECT link_id FROM link_checks WHERE host = $1 AND due_at <= now() ORDER BY due_at DESC LIMIT 3000) some_due
             ), put_off AS (
                 UPDATE link_checks SET due_at = now() + interval '1 hour' + random() * interval '23 hours'
                 WHERE link_id = ANY (ARRAY(
                     SELECT link_id FROM link_checks WHERE link_id = ANY (ARRAY(SELECT link_id FROM due WHERE place > $2))
                     FOR UPDATE SKIP LOCKED))
             )
             UPDATE link_checks SET due_at = now() + interval '1 hour'
             WHERE link_id = (SELECT link_id FROM due WHERE place = 1) RETURNING link_id",
        );
        Ok(take.bind(&self.host).bind(MOST_DUE).fetch_optional(&db.pool()).await?)
    }
}

/// What was known of a link that cannot be checked holds no longer.
async fn pass_over(db: &Db, id: LinkId) -> Result<()> {
    let reset = "UPDATE link_checks SET due_at = now() + interval '7 days', health = DEFAULT, failures = 0,
        failing_since = NULL, checked_at = NULL, finding = NULL WHERE link_id = $1";
    sqlx::query(reset).bind(id).execute(&db.pool()).await?;
    Ok(())
}
