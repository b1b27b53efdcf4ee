//! Decides once what a failure of the database or the system means to a user, and what goes to the log.

use std::fmt::Display;

use sea_orm::{DbErr, RuntimeErr};

use crate::model::text::common;
use crate::model::{Error, ErrorCode};

/// Logs a fault that is not the user's, and gives an error that reveals nothing of it.
pub fn internal(cause: impl Display) -> Error {
    tracing::error!(%cause, "internal error");
    ErrorCode::Internal.because(common::internal())
}

fn from_driver(error: &sqlx::Error) -> Error {
    use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls};
    let state = match error {
        Io(_) | Tls(_) | Protocol(_) | PoolClosed | PoolTimedOut => return Error::unavailable(),
        Database(refusal) => refusal.code().unwrap_or_default(),
        _ => return internal(error),
    };
    match &*state {
        // A NUL in text or in JSON; a number or a date out of range.
        "22021" | "22P05" | "22003" | "22008" | "22009" => ErrorCode::InvalidRequest.because(common::unstorable_text()),
        // The account, or another row that this one belongs to, was deleted meanwhile.
        "23503" => Error::not_found(),
        // A lost connection, a conflict to retry, no resources, a shutdown, or a standby that is not yet promoted.
        _ if ["08", "40", "53", "57", "25006"].iter().any(|class| state.starts_with(class)) => {
            tracing::warn!(%error, "the database refused a statement");
            Error::unavailable()
        }
        _ => internal(error),
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        from_driver(&error)
    }
}

impl From<DbErr> for Error {
    fn from(error: DbErr) -> Self {
        match &error {
            DbErr::ConnectionAcquire(_) | DbErr::Conn(_) => Self::unavailable(),
            DbErr::RecordNotUpdated => Self::not_found(),
            DbErr::Exec(RuntimeErr::SqlxError(cause)) | DbErr::Query(RuntimeErr::SqlxError(cause)) => {
                from_driver(cause)
            }
            _ => internal(error),
        }
    }
}
