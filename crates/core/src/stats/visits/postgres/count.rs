//! Reads the chosen visits for counting. PostgreSQL would sort them once for each breakdown's visitors, so it only
//! hands them over, as a few long columns.

use std::ops::Range;
use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use duan_model::Result;
use duan_model::postgres::internal;
use sqlx::Row;
use sqlx::postgres::PgRow;
use tokio::task::spawn_blocking;

use super::select::{Sql, VisitReading, column};
use crate::db::Db;
use crate::stats::range::Span;
use crate::stats::visits::counter::{Counter, Piece};
use crate::stats::visits::{Chosen, Detail, Trait, VisitCounts};

/// A piece also has the other visits of its last second.
const PIECE: i64 = 100_000;
/// After this long the older visits are left out, and the answer says so.
const PATIENCE: Duration = Duration::from_secs(10);

pub async fn count(db: &Db, keep: Duration, chosen: &Chosen, span: &Span, detail: Detail) -> Result<VisitCounts> {
    let began = Instant::now();
    let mut reading = VisitReading::begin(db, keep, chosen).await?;
    let (mut times, mut since) = (span.times(), reading.since);
    let is_detailed = matches!(detail, Detail::All(_));
    let mut counter = Counter::new(span.clone(), detail);
    let (mut kept, mut bots) = (0, 0);
    loop {
        let mut sql = newest(&reading, &times, is_detailed);
        let row = sql.build().persistent(false).fetch_one(&mut *reading.txn).await?;
        let (read, earliest): (i64, Option<DateTime<Utc>>) = (row.try_get("read")?, row.try_get("earliest")?);
        let Some(earliest) = earliest else { break };
        kept += row.try_get::<i64, _>("people")?;
        bots += row.try_get::<i64, _>("bots")?;
        let counting = move || {
            counter.add(&piece(&row, is_detailed)?);
            Ok::<_, sqlx::Error>((counter.is_full(), counter))
        };
        let is_full;
        (is_full, counter) = spawn_blocking(counting).await.map_err(internal)??;
        if read < PIECE {
            break;
        }
        if is_full || began.elapsed() > PATIENCE {
            since = earliest;
            break;
        }
        times.end = earliest;
    }
    reading.txn.commit().await?;
    let counts = spawn_blocking(move || counter.finish()).await.map_err(internal)?;
    Ok(VisitCounts { kept, bots, since, ..counts })
}

/// Traits are judged last, so that the same pass also finds how many visits were kept.
fn newest(reading: &VisitReading<'_>, times: &Range<DateTime<Utc>>, is_detailed: bool) -> Sql {
    let mut columns = vec!["array_agg(date_part('epoch', at)::bigint)".to_owned(), "array_agg(visitor)".to_owned()];
    if is_detailed {
        columns.extend(["array_agg(link_id)".to_owned(), "array_agg(target)".to_owned()]);
        columns.extend(Trait::ALL.map(|kind| format!(r"string_agg({}, E'\n')", column(kind))));
    }
    let columns: String = columns.iter().map(|column| format!("{column} FILTER (WHERE fits AND NOT bot), ")).collect();
    let mut sql = Sql::new(format!(
        "SELECT {columns} count(*) AS read, min(at) AS earliest, count(*) FILTER (WHERE NOT bot) AS people,
                count(*) FILTER (WHERE fits AND bot) AS bots
         FROM (SELECT *, "
    ));
    let first = format!(" ORDER BY at DESC FETCH FIRST {PIECE} ROWS WITH TIES");
    reading.push_traits(&mut sql);
    reading.push_visits(sql.push(" AS fits FROM ("), times, |_| {});
    sql.push(format_args!(") AS visits{first}) AS piece"));
    sql
}

/// An aggregate of no rows is null.
fn piece(row: &PgRow, is_detailed: bool) -> sqlx::Result<Piece> {
    let Some(seconds) = row.try_get(0)? else { return Ok(Piece::default()) };
    let mut piece = Piece { seconds, visitors: row.try_get(1)?, ..Piece::default() };
    if is_detailed {
        (piece.links, piece.marks) = (row.try_get(2)?, row.try_get(3)?);
        for (which, lines) in piece.traits.iter_mut().enumerate() {
            *lines = row.try_get(4 + which)?;
        }
    }
    Ok(piece)
}
