//! The one error type: what every capability returns, and what pages, APIs and the CLI show.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Text;
use crate::text::common;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The stable `code` of a problem document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    InvalidUrl,
    InvalidAlias,
    InvalidExpiry,
    BlockedDestination,
    InvalidFile,
    InvalidRequest,
    AliasTaken,
    ExternalIdTaken,
    /// It cannot be done as things stand.
    Conflict,
    RateLimited,
    QuotaExceeded,
    Forbidden,
    Unauthorized,
    NotFound,
    MethodNotAllowed,
    TooLarge,
    Unavailable,
    /// A fault in duan. The cause is in the log, never in the answer.
    Internal,
}

impl ErrorCode {
    /// The HTTP status that goes with the code.
    pub fn status(self) -> u16 {
        match self {
            Self::InvalidUrl
            | Self::InvalidAlias
            | Self::InvalidExpiry
            | Self::BlockedDestination
            | Self::InvalidFile
            | Self::InvalidRequest => 422,
            Self::AliasTaken | Self::ExternalIdTaken | Self::Conflict => 409,
            Self::RateLimited => 429,
            Self::QuotaExceeded | Self::Forbidden => 403,
            Self::Unauthorized => 401,
            Self::NotFound => 404,
            Self::MethodNotAllowed => 405,
            Self::TooLarge => 413,
            Self::Unavailable => 503,
            Self::Internal => 500,
        }
    }

    /// An error of this kind. `detail` tells a person what to do.
    pub fn because(self, detail: Text) -> Error {
        Error { code: self, detail: Box::new(detail), field: None, retry_after: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub code: ErrorCode,
    pub detail: Box<Text>,
    /// The input at fault, by its name in the form or the JSON body.
    pub field: Option<String>,
    /// Seconds until another try can succeed.
    pub retry_after: Option<u64>,
}

impl Error {
    /// Bad input in `field`, where no more particular code applies.
    pub fn invalid(field: &str, detail: Text) -> Self {
        ErrorCode::InvalidRequest.because(detail).at(field)
    }

    pub fn not_found() -> Self {
        ErrorCode::NotFound.because(common::not_found())
    }

    pub fn unavailable() -> Self {
        Self { retry_after: Some(5), ..ErrorCode::Unavailable.because(common::unavailable()) }
    }

    /// A rate limit that lets the next try through after `wait`. `detail` is given that time in words.
    pub fn rate_limited(wait: Duration, detail: impl FnOnce(Text) -> Text) -> Self {
        let seconds = (wait.as_secs_f64().ceil() as u64).max(1);
        let words = match seconds {
            ..120 => common::seconds(seconds),
            120..7200 => common::minutes(seconds.div_ceil(60)),
            _ => common::hours(seconds.div_ceil(3600)),
        };
        Self { retry_after: Some(seconds), ..ErrorCode::RateLimited.because(detail(words)) }
    }

    /// Names the field that the error belongs beside.
    #[must_use]
    pub fn at(self, field: &str) -> Self {
        Self { field: Some(field.to_owned()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.detail.fmt(f)
    }
}

impl std::error::Error for Error {}
