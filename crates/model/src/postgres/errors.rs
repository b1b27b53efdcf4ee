//! Decides once what a failure of the database or the system means to a user, and what goes to the log.

use std::fmt::Display;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sea_orm::{ConnAcquireErr, DbErr, RuntimeErr};

use crate::text::{common, links};
use crate::{Error, ErrorCode, Text};

const WARNING_PAUSE: Duration = Duration::from_secs(30);

/// Logs a fault that is not the user's, and gives an error that reveals nothing of it.
pub fn internal(cause: impl Display) -> Error {
    tracing::error!(%cause, "internal error");
    ErrorCode::Internal.because(common::internal())
}

/// For trouble that every request and every background task may meet, for as long as it lasts.
pub fn warn_seldom(trouble: &'static str, cause: impl Display) {
    static RECENT: Mutex<Vec<(&str, Instant)>> = Mutex::new(Vec::new());
    let mut recent = RECENT.lock();
    recent.retain(|(_, said)| said.elapsed() < WARNING_PAUSE);
    if recent.iter().all(|(other, _)| *other != trouble) {
        recent.push((trouble, Instant::now()));
        tracing::warn!(%cause, "{trouble}");
    }
}

pub fn busy() -> Error {
    unavailable_because(common::busy())
}

fn unavailable_because(detail: Text) -> Error {
    Error { detail: Box::new(detail), ..Error::unavailable() }
}

fn no_connection() -> Error {
    let cause = "all of this node's are in use (see DUAN_DB_CONNECTIONS), or the database or its pooler gives no more";
    warn_seldom("no connection to the database came free in time", cause);
    busy()
}

fn from_driver(error: &sqlx::Error) -> Error {
    use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls};
    let state = match error {
        Database(refusal) if refusal.constraint() == Some("links_by_external_id") => {
            return ErrorCode::ExternalIdTaken.because(links::external_id_taken()).at("external_id");
        }
        Database(refusal) => refusal.code().unwrap_or_default(),
        Io(_) | Tls(_) | Protocol(_) => "08000".into(),
        PoolTimedOut => return no_connection(),
        PoolClosed => return Error::unavailable(),
        _ => return internal(error),
    };
    let (trouble, detail) = match &*state {
        // A NUL in text or in JSON; a number or a date out of range.
        "22021" | "22P05" | "22003" | "22008" | "22009" => {
            return ErrorCode::InvalidRequest.because(common::unstorable_text());
        }
        // The account, or another row that this one belongs to, was deleted meanwhile.
        "23503" => return Error::not_found(),
        "25006" => ("the database is read-only", common::read_only()),
        "53100" => ("the database's disk is full", common::disk_full()),
        "53300" => ("the database allows no more connections", common::no_connections()),
        "55P03" => ("a lock in the database was not given back in time", common::busy()),
        "57014" => ("a statement took too long and was stopped", common::busy()),
        "25P03" => ("the database ended a transaction that had stalled", common::busy()),
        _ => match state.get(..2) {
            Some("40") => ("two transactions got in each other's way", common::busy()),
            Some("53") => ("the database is short of resources", common::busy()),
            Some("08" | "57") => ("a connection to the database failed", common::unavailable()),
            _ => return internal(error),
        },
    };
    warn_seldom(trouble, error);
    unavailable_because(detail)
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        from_driver(&error)
    }
}

impl From<DbErr> for Error {
    fn from(error: DbErr) -> Self {
        match &error {
            DbErr::ConnectionAcquire(ConnAcquireErr::Timeout) => no_connection(),
            DbErr::ConnectionAcquire(_) => Self::unavailable(),
            DbErr::Conn(cause) => {
                warn_seldom("cannot connect to the database", cause);
                Self::unavailable()
            }
            DbErr::RecordNotUpdated => Self::not_found(),
            DbErr::Exec(RuntimeErr::SqlxError(cause)) | DbErr::Query(RuntimeErr::SqlxError(cause)) => {
                from_driver(cause)
            }
            _ => internal(error),
        }
    }
}
