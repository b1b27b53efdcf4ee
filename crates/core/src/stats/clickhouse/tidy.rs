//! Once a day, turns the visits that are no longer kept into sums, and erases the rows that no longer count.
//!
//! Readers never wait for this, and it can be cut off anywhere: each step is either a shipment, or may be done twice.

use std::time::{Duration, Instant};

use duan_edge::visitor::DAY_SECONDS;
use duan_model::postgres::internal;
use duan_model::{Error, Result};
use tokio::time::sleep;

use super::Warehouse;
use super::schema::{CLUSTER_DEADLINE, FiguresTable, TRAITS};
use super::select::{QUARTER, Resets, listed, time};
use crate::db::clickhouse::{IN_ORDER, SPILLS, Statement};
use crate::stats::flush::begin_durable;
use crate::stats::visits::oldest_kept;

/// Of each kind in one tidying, since ClickHouse keeps the statement that erases them, and reads it with its own limits.
const MOST_NAMED: i64 = 4000;
/// For each long step, and before another node takes over from one that was cut off.
const PATIENCE: Duration = Duration::from_secs(3600);
/// A replica that is behind must not say what there is to add up.
const SETTINGS: &[(&str, &str)] = &[
    ("max_replica_delay_for_distributed_queries", "10"),
    ("fallback_to_stale_replicas_for_distributed_queries", "0"),
    IN_ORDER,
    SPILLS,
];

/// What one tidying takes on. No shipment after `last_shipment` has any of it.
#[derive(sqlx::FromRow)]
struct Litter {
    last_shipment: i64,
    closed_until: i64,
    forgotten: Vec<i64>,
    #[sqlx(try_from = "Vec<i64>")]
    resets: Resets,
    void: Vec<i64>,
}

impl Warehouse {
    /// Does nothing unless it is due.
    pub async fn tidy(&self, keep: Duration) -> Result<()> {
        self.server.ready().await?;
        let Some(litter) = self.begin_tidying(keep).await? else { return Ok(()) };
        let began = Instant::now();
        let outcome = self.clear(&litter).await;
        let has_more = litter.forgotten.len().max(litter.resets.links.len()) as i64 == MOST_NAMED;
        let rest = match outcome {
            Ok(()) if has_more => Duration::ZERO,
            Ok(()) => Duration::from_secs(DAY_SECONDS.into()),
            // The longer it took to fail, the longer ClickHouse is spared.
            Err(_) => Duration::from_secs(10) + began.elapsed() * 4,
        };
        let next = sqlx::query("UPDATE clickhouse SET tidy_after = now() + make_interval(secs => $1)");
        next.bind(rest.as_secs_f64()).execute(&self.db.pool()).await?;
        outcome
    }

    async fn clear(&self, litter: &Litter) -> Result<()> {
        // The totals need the rows as they were shipped.
        let waits = "SELECT EXISTS (SELECT FROM shipments WHERE id <= $1 AND state IN ('stored', 'copying'))";
        let began = Instant::now();
        while sqlx::query_scalar(waits).bind(litter.last_shipment).fetch_one(&self.db.pool()).await? {
            pause(began).await?;
        }
        if self.roll_up(litter.closed_until).await? {
            // For the readers that have just learnt where the visits begin.
            sleep(Duration::from_secs(2)).await;
        }
        let never_counts =
            [listed("link_id", &litter.forgotten), listed("shipment", &litter.void), litter.resets.before()]
                .join(" OR ");
        self.erase(FiguresTable::Visits, &format!("at < {} OR {never_counts}", time(litter.closed_until))).await?;
        self.erase(FiguresTable::Sums, &never_counts).await?;

        // An insert that was given up may yet arrive, so a void shipment is remembered for a week.
        let end = sqlx::query(
            "WITH links AS (DELETE FROM link_homes WHERE link_id = ANY ($1) AND forgotten),
             shipments AS (DELETE FROM shipments WHERE id = ANY ($2) AND begun_at < now() - interval '7 days')
             UPDATE link_resets r SET erased = to_timestamp(done.at)
             FROM unnest($3::bigint[], $4::bigint[]) AS done (link_id, at) WHERE r.link_id = done.link_id",
        );
        let Resets { links, times } = &litter.resets;
        end.bind(&litter.forgotten).bind(&litter.void).bind(links).bind(times).execute(&self.db.pool()).await?;
        Ok(())
    }

    /// Makes void the shipments that are under way, since they may know nothing of what is about to be erased.
    async fn begin_tidying(&self, keep: Duration) -> Result<Option<Litter>> {
        let is_due = sqlx::query_scalar::<_, bool>("SELECT tidy_after <= now() FROM clickhouse");
        if !is_due.fetch_one(&self.db.pool()).await? {
            return Ok(None);
        }
        let Some(now) = self.db.steady_now().await? else { return Ok(None) };
        let mut txn = begin_durable(&self.db).await?;
        let close = sqlx::query(
            "UPDATE clickhouse SET closed_until = greatest(closed_until, $1), tidyings = tidyings + 1,
                                   tidy_after = now() + make_interval(secs => $2)
             WHERE tidy_after <= now()",
        );
        let close = close.bind(oldest_kept(keep, now).timestamp()).bind(PATIENCE.as_secs_f64());
        if close.execute(&mut *txn).await?.rows_affected() == 0 {
            return Ok(None);
        }
        sqlx::query("UPDATE shipments SET state = 'void' WHERE state = 'begun'").execute(&mut *txn).await?;
        let litter = sqlx::query_as(
            "SELECT last_shipment, closed_until,
                 ARRAY(SELECT link_id FROM link_homes WHERE now_in IS NULL AND forgotten LIMIT $1) AS forgotten,
                 ARRAY(SELECT unnest(ARRAY[link_id, date_part('epoch', at)::bigint])
                       FROM (SELECT * FROM link_resets WHERE erased IS DISTINCT FROM at LIMIT $1) AS r) AS resets,
                 ARRAY(SELECT id FROM shipments WHERE state = 'void' AND through IS NULL ORDER BY id LIMIT $1) AS void
             FROM clickhouse",
        );
        let litter = litter.bind(MOST_NAMED).fetch_one(&mut *txn).await?;
        txn.commit().await?;
        Ok(Some(litter))
    }

    /// Adds the visits from before `until` to the sums, a week at a time, and says whether there were any.
    async fn roll_up(&self, until: i64) -> Result<bool> {
        let (visits, sums, mut any) = (self.table(FiguresTable::Visits), self.table(FiguresTable::Sums), false);
        loop {
            let start: i64 =
                sqlx::query_scalar("SELECT rolled_until FROM clickhouse").fetch_one(&self.db.pool()).await?;
            if start >= until {
                return Ok(any);
            }
            // Begun first, so that no tidying erases what this selects.
            let shipment = self.begin_shipment().await?;
            let selection = self.selection(None).await?;
            let first = format!(
                "SELECT count(), min(at) FROM {visits} WHERE {}",
                selection.within(FiguresTable::Visits, start..until)
            );
            let first = self.numbers(upkeep(first)).await?.into_iter().find(|&[count, _]| count > 0);
            let end = first.map_or(until, |[_, first]| until.min(first + 7 * i64::from(DAY_SECONDS)));
            if first.is_some() {
                let insert = format!(
                    "INSERT INTO {sums} (workspace_id, link_id, {TRAITS}, at, clicks, shipment)
                     SELECT workspace_id, link_id, {TRAITS}, max(at), sum(clicks), {} FROM {visits}
                     WHERE {} AND clicks > 0 GROUP BY workspace_id, link_id, {TRAITS}, {QUARTER}",
                    shipment.id,
                    selection.within(FiguresTable::Visits, start..end)
                );
                self.server.guard(self.server.execute(upkeep(insert))).await?;
                any = true;
            }
            let mut txn = begin_durable(&self.db).await?;
            let advance = sqlx::query("UPDATE clickhouse SET rolled_until = $2 WHERE rolled_until = $1");
            if advance.bind(start).bind(end).execute(&mut *txn).await?.rows_affected() == 0 {
                return Err(Error::unavailable());
            }
            shipment.commit(&mut txn, None).await?;
            txn.commit().await?;
        }
    }

    /// Ends when the rows are gone, which ClickHouse sees to in the background.
    async fn erase(&self, table: FiguresTable, condition: &str) -> Result<()> {
        let are_left = async || {
            let count = upkeep(format!("SELECT count() FROM {} WHERE {condition}", self.table(table)));
            Result::<_>::Ok(self.numbers(count).await?.iter().any(|&[count]| count > 0))
        };
        if are_left().await? {
            let delete = format!("ALTER TABLE {} DELETE WHERE {condition}", self.stored(table));
            self.server.guard(self.server.execute(Statement::new(delete, CLUSTER_DEADLINE, &[]))).await?;
            let began = Instant::now();
            while are_left().await? {
                pause(began).await?;
            }
        }
        Ok(())
    }
}

fn upkeep(sql: String) -> Statement {
    Statement::new(sql, PATIENCE, SETTINGS)
}

/// Between two looks at something slow. They grow rarer, and fail in the end.
async fn pause(began: Instant) -> Result<()> {
    if began.elapsed() > PATIENCE {
        return Err(internal("tidying ClickHouse has waited for an hour; see system.mutations there"));
    }
    sleep(Duration::from_millis(200) + began.elapsed() / 2).await;
    Ok(())
}
