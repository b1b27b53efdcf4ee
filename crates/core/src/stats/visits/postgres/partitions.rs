//! Makes the partitions that visits go into, and drops the old ones whole, which costs nothing by the row.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use chrono::{Days, NaiveDate, NaiveTime, Weekday};
use duan_model::Result;
use sqlx::{AssertSqlSafe, Executor, PgExecutor};

use super::VisitsLock;
use crate::db::Db;

/// Visits that are kept this long get a partition for each week. Others get one for each day, to be erased sooner.
const WEEKLY_FROM: Duration = Duration::from_secs(60 * 86_400);

/// Days of UTC.
pub(super) struct Partition(Range<NaiveDate>);

impl Partition {
    pub fn name(&self) -> String {
        format!("visits_{}_{}", self.0.start.format("%Y%m%d"), (self.0.end - self.0.start).num_days())
    }

    fn named(name: &str) -> Option<Self> {
        let (first, days) = name.strip_prefix("visits_")?.split_once('_')?;
        let first = NaiveDate::parse_from_str(first, "%Y%m%d").ok()?;
        Some(Self(first..first + Days::new(days.parse().ok()?)))
    }

    pub async fn all(db: impl PgExecutor<'_>) -> Result<Vec<Self>> {
        let names = "SELECT relname::text FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent = 'visits'::regclass";
        let names: Vec<String> = sqlx::query_scalar(names).fetch_all(db).await?;
        Ok(names.iter().filter_map(|name| Self::named(name)).collect())
    }
}

pub(super) async fn make_room(db: &Db, keep: Duration, days: BTreeSet<NaiveDate>) -> Result<()> {
    let has_room = |partitions: &[Partition], day| partitions.iter().any(|partition| partition.0.contains(day));
    let partitions = Partition::all(&db.pool()).await?;
    if days.iter().all(|day| has_room(&partitions, day)) {
        return Ok(());
    }
    let mut txn = db.pool().begin().await?;
    txn.execute(AssertSqlSafe(format!("SELECT pg_advisory_xact_lock({})", VisitsLock::Partitions.keys()))).await?;
    let mut partitions = Partition::all(&mut *txn).await?;
    for day in &days {
        if has_room(&partitions, day) {
            continue;
        }
        let monday = day.week(Weekday::Mon).first_day();
        let week = monday..monday + Days::new(7);
        let is_week = keep >= WEEKLY_FROM && !partitions.iter().any(|partition| week.contains(&partition.0.start));
        let new = Partition(if is_week { week } else { *day..*day + Days::new(1) });
        let (name, Range { start, end }) = (new.name(), &new.0);
        // Unlike `PARTITION OF`, attaching does not wait for readers, of which a backup is one.
        let create = format!(
            "CREATE TABLE {name} (LIKE visits);
             ALTER TABLE visits ATTACH PARTITION {name} FOR VALUES FROM ('{start} 00:00Z') TO ('{end} 00:00Z')"
        );
        txn.execute(AssertSqlSafe(create)).await?;
        partitions.push(new);
    }
    Ok(txn.commit().await?)
}

/// Drops the partitions whose visits are all older than `keep`, by the database's clock; with no time to keep, all.
pub async fn drop_old(db: &Db, keep: Duration) -> Result<()> {
    let Some(now) = db.steady_now().await? else { return Ok(()) };
    let oldest = now - keep;
    let pool = db.pool();
    let is_old = |Partition(days): &Partition| keep.is_zero() || days.end.and_time(NaiveTime::MIN).and_utc() <= oldest;
    for partition in Partition::all(&pool).await?.iter().filter(|partition| is_old(partition)) {
        // Everyone who wants visits queues behind this, so it waits only a moment for readers, and tries again later.
        let drop = format!("SET LOCAL lock_timeout = '300ms'; DROP TABLE IF EXISTS {}", partition.name());
        pool.execute(AssertSqlSafe(drop)).await?;
        let gone_until = partition.0.end.and_time(NaiveTime::MIN).and_utc().min(now);
        sqlx::query("UPDATE visits_kept SET since = $1 WHERE since < $1").bind(gone_until).execute(&pool).await?;
    }
    if keep.is_zero() {
        sqlx::query("UPDATE visits_kept SET since = $1").bind(now).execute(&pool).await?;
    }
    Ok(())
}
