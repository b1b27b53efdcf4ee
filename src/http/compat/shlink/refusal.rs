//! duan's errors as Shlink's problem documents, whose `type` clients look for.

use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER};
use axum::response::{IntoResponse, Response};
use duan_model::{Error, ErrorCode, Text};
use serde_json::{Value, json};

use crate::http::problem::{self, Problem};
use crate::http::trace::as_shown;

/// Shlink's name for one of duan's fields.
fn shlink_name(field: &str) -> &str {
    match field {
        "url" => "longUrl",
        "alias" => "customSlug",
        "expires_at" => "validUntil",
        "starts_at" => "validSince",
        "max_clicks" => "maxVisits",
        same => same,
    }
}

pub struct Refusal {
    status: StatusCode,
    document: Value,
    retry_after: Option<u64>,
}

impl Refusal {
    pub fn new(status: StatusCode, name: &str, detail: Text) -> Self {
        let document = json!({
            "type": format!("https://shlink.io/api/error/{name}"), "title": status.canonical_reason(),
            "detail": detail.to_string(), "status": status.as_u16(),
        });
        Self { status, document, retry_after: None }
    }

    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.document[name] = value.into();
        self
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let error = as_shown(error);
        let status = problem::status(&error);
        let (status, name) = match error.code {
            ErrorCode::AliasTaken => (StatusCode::BAD_REQUEST, "non-unique-slug".into()),
            ErrorCode::Unauthorized => (status, "invalid-api-key".into()),
            _ if status == StatusCode::UNPROCESSABLE_ENTITY => (StatusCode::BAD_REQUEST, "invalid-data".into()),
            code => (status, json!(code).as_str().unwrap_or_default().replace('_', "-")),
        };
        let refusal = Self { retry_after: error.retry_after, ..Self::new(status, &name, *error.detail) };
        if name != "invalid-data" {
            return refusal;
        }
        let field = error.field.as_deref().map(shlink_name);
        refusal.with("invalidElements", Vec::from_iter(field))
    }
}

impl From<Problem> for Refusal {
    fn from(Problem(error): Problem) -> Self {
        error.into()
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let retry_after = self.retry_after.map(|seconds| [(RETRY_AFTER, seconds)]);
        (self.status, [(CONTENT_TYPE, problem::MEDIA_TYPE)], retry_after, self.document.to_string()).into_response()
    }
}
