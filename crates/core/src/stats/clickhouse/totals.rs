//! Adds what has been shipped to `link_totals`, by which lists are sorted, at a rate that does not grow with clicks.
//!
//! A *round* takes all the shipments that wait, and raises each of their links once. The more clicks wait, the more
//! each update is worth. Every step moves the round's position, so any node can take over and none adds a click twice.

use std::time::{Duration, Instant};

use duan_model::Result;
use tokio::time::sleep_until;

use super::Warehouse;
use super::schema::FiguresTable;
use super::select::{among, time};
use crate::db::clickhouse::{IN_ORDER, SPILLS, Statement};
use crate::stats::storage;

const LINKS_A_SECOND: u32 = 5000;
const STEP: usize = 1000;
const LINKS_AT_ONCE: usize = 200_000;
/// A round lasts a second for each so many links, up to the longest. So a quiet site's totals follow at once.
const QUIET_LINKS: f64 = 100.0;
const LONGEST_ROUND: f64 = 20.0;
/// For how long other nodes leave a round alone after each of its steps.
const LEASE_SECONDS: f64 = 5.0;
/// The replica that was counted must be the one that is added up.
const SETTINGS: &[(&str, &str)] = &[IN_ORDER, SPILLS];

#[derive(sqlx::FromRow)]
struct Round {
    copy_round: i64,
    copied_to: i64,
    shipments: Vec<i64>,
    row_count: i64,
    earliest: i64,
    /// A replica would have caught up by now.
    is_old: bool,
}

/// What a round adds to one link. Times are Unix times.
struct Increase {
    link: i64,
    clicks: i64,
    bots: i64,
    /// Or 0.
    last_click: i64,
    last_row: i64,
}

impl Warehouse {
    /// Does one round, if one is due.
    pub async fn copy_totals(&self) -> Result<()> {
        self.server.ready().await?;
        let began = Instant::now();
        let Some(mut round) = self.take_round().await? else { return Ok(()) };
        let shipped = format!("at >= {} AND {}", time(round.earliest), among("shipment", &round.shipments));
        if !self.has_arrived(&round, &shipped).await? {
            return Ok(());
        }
        let mut copied = 0;
        loop {
            let totals = self.totals_after(round.copied_to, &shipped).await?;
            for step in totals.chunks(STEP) {
                let next = Instant::now() + Duration::from_secs(1) * step.len() as u32 / LINKS_A_SECOND;
                if !self.raise(&mut round, step).await? {
                    return Ok(());
                }
                sleep_until(next.into()).await;
            }
            copied += totals.len();
            if totals.len() < LINKS_AT_ONCE {
                break;
            }
        }
        let rest = (copied as f64 / QUIET_LINKS).min(LONGEST_ROUND) - began.elapsed().as_secs_f64();
        let end = sqlx::query(
            "WITH ended AS (
                 UPDATE clickhouse SET copy_round = $1 + 1, copied_to = 0, copy_after = now() + make_interval(secs => $2)
                 WHERE copy_round = $1 RETURNING 1)
             DELETE FROM shipments WHERE id = ANY ($3) AND EXISTS (TABLE ended)",
        );
        end.bind(round.copy_round).bind(rest).bind(round.shipments).execute(&self.db.pool()).await?;
        Ok(())
    }

    /// The round that was left unfinished, or else a new one.
    async fn take_round(&self) -> Result<Option<Round>> {
        let is_due = "SELECT EXISTS (
            SELECT FROM clickhouse, shipments WHERE copy_after <= now() AND state IN ('stored', 'copying'))";
        if !sqlx::query_scalar::<_, bool>(is_due).fetch_one(&self.db.pool()).await? {
            return Ok(None);
        }
        let mut txn = storage::begin(&self.db.pool()).await?;
        let lease = sqlx::query(
            "UPDATE clickhouse SET copy_after = now() + make_interval(secs => $1) WHERE copy_after <= now()",
        );
        if lease.bind(LEASE_SECONDS).execute(&mut *txn).await?.rows_affected() == 0 {
            return Ok(None);
        }
        let choose = "UPDATE shipments SET state = 'copying'
                      WHERE state = 'stored' AND NOT EXISTS (SELECT FROM shipments WHERE state = 'copying')";
        sqlx::query(choose).execute(&mut *txn).await?;
        let round = sqlx::query_as(
            "SELECT copy_round, copied_to, array_agg(id) AS shipments, sum(row_count)::bigint AS row_count,
                    min(earliest) AS earliest, max(begun_at) < now() - interval '1 hour' AS is_old
             FROM clickhouse, shipments WHERE state = 'copying' GROUP BY 1, 2",
        );
        let round = round.fetch_optional(&mut *txn).await?;
        txn.commit().await?;
        Ok(round)
    }

    /// Whether the replicas that answer have all of the round's rows, or never will.
    async fn has_arrived(&self, round: &Round, shipped: &str) -> Result<bool> {
        let counts =
            FiguresTable::BOTH.map(|table| format!("SELECT count() FROM {} WHERE {shipped}", self.table(table)));
        let found: i64 = self.numbers(upkeep(counts.join(" UNION ALL "))).await?.into_iter().map(|[count]| count).sum();
        if found < round.row_count && round.is_old {
            tracing::error!(rows = round.row_count - found, "ClickHouse has lost rows that it had taken");
        }
        Ok(found >= round.row_count || round.is_old)
    }

    async fn totals_after(&self, link: i64, shipped: &str) -> Result<Vec<Increase>> {
        let counted = self.selection(None).await?.condition;
        let parts = FiguresTable::BOTH.map(|table| {
            format!(
                "SELECT link_id, sumIf(clicks, bot = 0) AS people, sumIf(clicks, bot = 1) AS robots,
                        maxIf(toUInt32(at), bot = 0) AS clicked, max(toUInt32(at)) AS latest
                 FROM {} WHERE {shipped} AND link_id > {link} AND clicks > 0 AND {counted} GROUP BY link_id",
                self.table(table)
            )
        });
        let rows = self.numbers(upkeep(format!(
            "SELECT link_id, sum(people), sum(robots), max(clicked), max(latest) FROM ({})
             GROUP BY link_id ORDER BY link_id LIMIT {LINKS_AT_ONCE}",
            parts.join(" UNION ALL ")
        )));
        let increase = |[link, clicks, bots, last_click, last_row]: [i64; 5]| Increase {
            link,
            clicks,
            bots,
            last_click,
            last_row,
        };
        Ok(rows.await?.into_iter().map(increase).collect())
    }

    /// Says whether the round is still this node's.
    async fn raise(&self, round: &mut Round, totals: &[Increase]) -> Result<bool> {
        let mut txn = storage::begin(&self.db.pool()).await?;
        // A link that was reset after ClickHouse was asked has only clicks from before that here.
        let raise = sqlx::query(
            "UPDATE link_totals t SET
                 clicks = t.clicks + a.clicks, ranked_clicks = t.clicks + a.clicks, bots = t.bots + a.bots,
                 last_clicked_at = greatest(last_clicked_at, to_timestamp(nullif(a.clicked, 0)))
             FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[])
                 AS a (link_id, clicks, bots, clicked, latest)
             WHERE t.link_id = a.link_id
               AND NOT EXISTS (SELECT FROM link_resets WHERE link_id = a.link_id AND at > to_timestamp(a.latest))",
        );
        let column = |of: fn(&Increase) -> i64| totals.iter().map(of).collect::<Vec<_>>();
        let raise = raise.bind(column(|it| it.link)).bind(column(|it| it.clicks)).bind(column(|it| it.bots));
        raise.bind(column(|it| it.last_click)).bind(column(|it| it.last_row)).execute(&mut *txn).await?;
        let last = totals.last().map_or(round.copied_to, |last| last.link);
        let advance = sqlx::query(
            "UPDATE clickhouse SET copied_to = $3, copy_after = now() + make_interval(secs => $4)
             WHERE copy_round = $1 AND copied_to = $2",
        );
        let advance = advance.bind(round.copy_round).bind(round.copied_to).bind(last).bind(LEASE_SECONDS);
        if advance.execute(&mut *txn).await?.rows_affected() == 0 {
            return Ok(false);
        }
        txn.commit().await?;
        round.copied_to = last;
        Ok(true)
    }
}

fn upkeep(sql: String) -> Statement {
    Statement::new(sql, Duration::from_secs(600), SETTINGS)
}
