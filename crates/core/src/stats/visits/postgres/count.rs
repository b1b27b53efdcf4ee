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

use super::EPOCH_SECONDS;
use super::select::{Sql, VisitReading, column};
use crate::db::Db;
use crate::stats::range::Span;
use crate::stats::visits::counter::{Counter, PATIENCE, Piece, coded};
use crate::stats::visits::{Chosen, Detail, Trait, VisitCounts};

/// A piece also has the other visits of its last second.
const PIECE: i64 = 100_000;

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
            counter.end_days_from(earliest.timestamp());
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
    // Plain bytes cost both sides half of what arrays do.
    let packed = |bytes| format!("string_agg({bytes}, '')");
    let mut columns = vec![packed("timestamptz_send(at)"), packed("int8send(visitor)")];
    if is_detailed {
        columns.extend([packed("int8send(link_id)"), packed("int2send(target)")]);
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

fn piece(row: &PgRow, is_detailed: bool) -> sqlx::Result<Piece> {
    let seconds = unpacked(row, 0, |bytes| i64::from_be_bytes(bytes) / 1_000_000 + EPOCH_SECONDS)?;
    let mut piece = Piece { seconds, visitors: unpacked(row, 1, i64::from_be_bytes)?, ..Piece::default() };
    if is_detailed && !piece.seconds.is_empty() {
        (piece.links, piece.marks) = (unpacked(row, 2, i64::from_be_bytes)?, unpacked(row, 3, i16::from_be_bytes)?);
        for (which, column) in piece.traits.iter_mut().enumerate() {
            *column = coded(row.try_get::<&str, _>(4 + which)?.split('\n'), str::to_owned);
        }
    }
    Ok(piece)
}

/// An aggregate of no rows is null.
fn unpacked<T, const N: usize>(row: &PgRow, column: usize, read: impl Fn([u8; N]) -> T) -> sqlx::Result<Vec<T>> {
    let (values, _) = row.try_get::<Option<&[u8]>, _>(column)?.unwrap_or_default().as_chunks();
    Ok(values.iter().copied().map(read).collect())
}
