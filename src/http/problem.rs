//! Errors as RFC 9457 problem documents, and extractors that refuse bad input with one.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use duan_model::text::common;
use duan_model::{Error, ErrorCode, Result};
use duan_wire::BODY_LIMIT_MIB;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::trace::as_shown;

pub const MEDIA_TYPE: &str = "application/problem+json";

/// What a handler gives.
pub type Answer<T> = Result<T, Problem>;

/// An error on its way to a client.
pub struct Problem(pub Error);

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Problem> for Error {
    fn from(Problem(error): Problem) -> Self {
        error
    }
}

#[derive(Serialize, utoipa::ToSchema)]
#[schema(as = Problem)]
pub struct ProblemDocument {
    title: &'static str,
    status: u16,
    code: ErrorCode,
    /// What to do, for a person to read.
    detail: String,
    /// The input at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
}

pub fn status(error: &Error) -> StatusCode {
    StatusCode::from_u16(error.code.status()).expect("every code has a valid status")
}

/// Gives `response` the status and `Retry-After` of `error`.
pub fn refused(mut response: Response, error: &Error) -> Response {
    *response.status_mut() = status(error);
    if let Some(seconds) = error.retry_after {
        response.headers_mut().insert(RETRY_AFTER, seconds.into());
    }
    response
}

impl From<&Error> for ProblemDocument {
    fn from(error: &Error) -> Self {
        Self {
            title: status(error).canonical_reason().unwrap_or_default(),
            status: error.code.status(),
            code: error.code,
            detail: as_shown(error.clone()).to_string(),
            field: error.field.clone(),
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let Self(error) = self;
        let problem = axum::Json(ProblemDocument::from(&error));
        let mut response = refused(([(CONTENT_TYPE, MEDIA_TYPE)], problem).into_response(), &error);
        if error.code == ErrorCode::Unauthorized {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        // For the pages' layer, which shows a browser the same error as a page.
        response.extensions_mut().insert(error);
        response
    }
}

/// The error for a request that axum or serde could not read.
pub fn unreadable(status: StatusCode, cause: String) -> Error {
    match status {
        StatusCode::PAYLOAD_TOO_LARGE => ErrorCode::TooLarge.because(common::body_too_large(BODY_LIMIT_MIB)),
        _ => ErrorCode::InvalidRequest.because(common::unreadable_request(cause)),
    }
}

/// The same from a rejection whose cause is serde's: `path.to.field: what is wrong`, or only the second half.
fn undeserializable(rejection: &dyn std::error::Error) -> Error {
    let cause = rejection.source().unwrap_or(rejection).to_string();
    let field = cause.split_once(": ").map(|(path, _)| path.to_owned()).filter(|path| !path.contains(' '));
    Error { field, ..ErrorCode::InvalidRequest.because(common::unreadable_request(cause)) }
}

/// A JSON object as the body, whatever its `Content-Type` (`curl -d` sends the wrong one); also a JSON answer.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        Ok(Self(object(&body(request, state).await?)?))
    }
}

pub async fn body<S: Send + Sync>(request: Request, state: &S) -> Result<Bytes> {
    Bytes::from_request(request, state).await.map_err(|no| unreadable(no.status(), no.body_text()))
}

pub fn object<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    // serde would read an array as the fields in their order.
    if json.trim_ascii_start().starts_with(b"[") {
        return Err(ErrorCode::InvalidRequest.because(common::object_needed()));
    }
    let axum::Json(parsed) = axum::Json::from_bytes(json).map_err(|no| undeserializable(&no))?;
    Ok(parsed)
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        let axum::extract::Query(parsed) = query.map_err(|no| undeserializable(&no))?;
        Ok(Self(parsed))
    }
}

/// A path whose parts do not parse names nothing, so it is not found.
pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Answer<Self> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        let axum::extract::Path(parsed) = path.map_err(|_| Error::not_found())?;
        Ok(Self(parsed))
    }
}
