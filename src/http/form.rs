//! The body of a form, which is small unless its sender has signed in.

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Request};
use axum::http::StatusCode;
use duan_model::text::requests as text;
use duan_model::{ErrorCode, Result};

use super::files::stated_length;
use super::problem::{self, Answer, Problem};
use super::session::Browser;

/// A sign-in form carries the address that it leads on to, which may be of 64 KiB.
const STRANGER_KIB: usize = 128;
/// Parsed, a field of two bytes takes sixty.
const MOST_FIELDS: usize = 2000;

/// This belongs behind the session.
pub struct Form(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for Form {
    type Rejection = Problem;

    async fn from_request(mut request: Request, state: &S) -> Answer<Self> {
        let is_stranger = request.extensions().get::<Browser>().is_none_or(|browser| browser.scope.is_none());
        let too_large = || ErrorCode::TooLarge.because(text::too_large_signed_out(STRANGER_KIB));
        if is_stranger {
            let limit = STRANGER_KIB << 10;
            if stated_length(request.headers()).is_some_and(|length| length > limit as u64) {
                return Err(too_large().into());
            }
            DefaultBodyLimit::max(limit).apply(&mut request);
        }
        let body = Bytes::from_request(request, state).await.map_err(|no| match no.status() {
            StatusCode::PAYLOAD_TOO_LARGE if is_stranger => too_large(),
            status => problem::unreadable(status, no.body_text()),
        })?;
        check_fields(&body)?;
        Ok(Self(body))
    }
}

/// Refuses a form or a query with more fields than any has.
pub fn check_fields(encoded: &[u8]) -> Result<()> {
    check_count(encoded.split(|&byte| byte == b'&').count())
}

pub fn check_count(fields: usize) -> Result<()> {
    if fields > MOST_FIELDS { Err(ErrorCode::TooLarge.because(text::too_many_fields(MOST_FIELDS))) } else { Ok(()) }
}
