//! Moves clicks from the journal into the sums, exactly once.
//!
//! A file's position is stored in the transaction that stores its clicks, and only if it still is what it was when they
//! were read. So a crash, a commit whose answer was lost, or a copy of the file on another node cannot count one twice.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use duan_edge::journal::format::{self, HEADER_BYTES};
use duan_edge::journal::{Click, Journal, Segment, Segments};
use duan_model::postgres::internal;
use duan_model::{Error, Result};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};
use sqlx::{Executor, PgConnection, PgTransaction};
use tokio::task::spawn_blocking;
use uuid::Uuid;

use super::storage::Tally;
use crate::db::Db;
use crate::db::entities::journal_position;

/// After a long outage the backlog is flushed a part at a time, to bound memory and the transaction.
const MOST_SEGMENTS: usize = 8;
const SHORTEST_RECORD_BYTES: usize = 31;

/// How far one file's position moves.
struct Advance {
    file: Uuid,
    from: i64,
    to: i64,
}

/// What one reading of some files gave.
struct NewClicks {
    tally: Tally,
    advances: Vec<Advance>,
    /// The files that could not be read this time.
    unread: Vec<Uuid>,
}

/// Flushes these of the journal's files. One that cannot be read holds up no other, and stays for the next flush.
pub async fn flush(db: &Db, journal: &Arc<Journal>, files: &Segments) -> Result<()> {
    let is_open = |segment: &Segment| files.open.iter().any(|open| open.id == segment.id);
    let segments: Vec<_> = files.closed.iter().chain(&files.open).cloned().collect();
    let mut unread = Vec::new();
    for part in segments.chunks(MOST_SEGMENTS) {
        unread.extend(flush_part(db, journal, part.to_vec()).await?);
        let whole = part.iter().filter(|segment| !is_open(segment) && !unread.contains(&segment.id));
        whole.for_each(|segment| journal.mark_counted(segment));
    }
    if unread.is_empty() { Ok(()) } else { Err(Error::unavailable()) }
}

/// Gives the files that could not be read.
async fn flush_part(db: &Db, journal: &Arc<Journal>, segments: Vec<Segment>) -> Result<Vec<Uuid>> {
    let ids: Vec<Uuid> = segments.iter().map(|segment| segment.id).collect();
    let of_these_files = journal_position::Entity::find().filter(journal_position::Column::File.is_in(ids));
    let stored = of_these_files.all(&db.orm()).await?;
    let positions: HashMap<Uuid, i64> = stored.into_iter().map(|row| (row.file, row.position)).collect();
    let journal = journal.clone();
    let NewClicks { tally, advances, unread } =
        spawn_blocking(move || read(&journal, &segments, &positions)).await.map_err(internal)?;
    if advances.is_empty() {
        return Ok(unread);
    }

    let mut txn = begin_durable(db).await?;
    // Other nodes' flushes hold the same lock, each for as long as its clicks take.
    txn.execute("SET LOCAL lock_timeout = '60s'").await?;
    for Advance { file, from, to } in advances {
        advance(&mut txn, file, from, to).await?;
    }
    tally.store(&mut txn).await?;
    txn.commit().await?;
    Ok(unread)
}

/// For a commit after which something else is deleted, and which must be durable whatever the server's default.
pub(super) async fn begin_durable(db: &Db) -> Result<PgTransaction<'static>> {
    let begin = "BEGIN; SET LOCAL synchronous_commit = on; SET LOCAL idle_in_transaction_session_timeout = '10s'";
    Ok(db.pool().begin_with(begin).await?)
}

/// Fails unless the file's position is still `from`.
pub(super) async fn advance(txn: &mut PgConnection, file: Uuid, from: i64, to: i64) -> Result<()> {
    let moved = sqlx::query(
        "INSERT INTO journal_positions AS stored (file, position) VALUES ($1, $3)
         ON CONFLICT (file) DO UPDATE SET position = $3 WHERE stored.position = $2",
    );
    if moved.bind(file).bind(from).bind(to).execute(txn).await?.rows_affected() == 0 {
        tracing::info!(%file, "these clicks were counted meanwhile; reading the journal again");
        return Err(Error::unavailable());
    }
    Ok(())
}

/// The same for the position of its visits. Gives the file's number.
pub(super) async fn advance_visits(txn: &mut PgConnection, file: Uuid, from: i64, to: i64) -> Result<i64> {
    let moved = sqlx::query_scalar(
        "WITH moved AS (UPDATE visit_positions SET position = $3 WHERE file = $1 AND position = $2 RETURNING number),
         begun AS (
             INSERT INTO visit_positions (file, position)
             SELECT $1, $3 WHERE NOT EXISTS (SELECT FROM visit_positions WHERE file = $1)
             ON CONFLICT DO NOTHING RETURNING number)
         SELECT number FROM moved UNION ALL SELECT number FROM begun",
    );
    moved.bind(file).bind(from).bind(to).fetch_optional(txn).await?.ok_or_else(|| {
        tracing::info!(%file, "these visits were stored meanwhile; reading the journal again");
        Error::unavailable()
    })
}

fn read(journal: &Journal, segments: &[Segment], positions: &HashMap<Uuid, i64>) -> NewClicks {
    let position = |segment: &Segment| positions.get(&segment.id).copied().unwrap_or(HEADER_BYTES as i64);
    let bytes: u64 = segments.iter().map(|segment| segment.end.saturating_sub(position(segment) as u64)).sum();
    let mut tally = Tally::with_capacity(bytes as usize / SHORTEST_RECORD_BYTES);
    let mut advances = Vec::new();
    let mut unread = Vec::new();
    for segment in segments {
        let from = position(segment);
        match read_clicks(journal, segment, from as u64, |_, click| tally.add(&click)) {
            Some(to) if to as i64 > from => advances.push(Advance { file: segment.id, from, to: to as i64 }),
            Some(_) => {}
            None => unread.push(segment.id),
        }
    }
    NewClicks { tally, advances, unread }
}

/// Gives `each` the file's clicks from a position on, each with its own, and notes any damage. Gives the position after
/// them, or none if the file cannot be read now.
pub(super) fn read_clicks(
    journal: &Journal,
    segment: &Segment,
    from: u64,
    mut each: impl FnMut(u64, Click),
) -> Option<u64> {
    let file = segment.path.display();
    if from > segment.end {
        tracing::warn!(%file, "a journal file is shorter than what has been counted of it; nothing in it is new");
    }
    let bytes = match segment.read_from(from) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
        Err(cause) => {
            journal.complain(segment, &cause);
            journal.mishaps.read_failures.fetch_add(1, Relaxed);
            return None;
        }
    };
    let missing = segment.end.saturating_sub(from) - bytes.len() as u64;
    if missing > 0 {
        tracing::error!(%file, bytes = missing, "a journal file was deleted or cut short; those clicks are lost");
        journal.mishaps.damaged_bytes.fetch_add(missing, Relaxed);
        journal.abandon(segment);
    }
    let scan = format::scan(segment.layout, &bytes, |at, click| each(from + at as u64, click));
    let damaged = scan.damaged_bytes as u64;
    if damaged > 0 {
        tracing::error!(%file, bytes = damaged, "a journal file is damaged; clicks in that part are lost");
        journal.mishaps.damaged_bytes.fetch_add(damaged, Relaxed);
    }
    Some(from + scan.end as u64)
}
