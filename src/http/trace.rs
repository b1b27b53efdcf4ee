//! Gives each request for a page or an API an id, a span in the log and a count. Redirects have none of this.

use std::any::Any;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use duan_model::postgres::internal;
use duan_model::text::common;
use duan_model::{Error, ErrorCode};
use tracing::Instrument;

use crate::App;

tokio::task_local! {
    static REQUEST_ID: RequestId;
}

#[derive(Clone)]
pub struct RequestId(String);

impl RequestId {
    /// That of the request which this task is answering.
    pub fn current() -> Option<Self> {
        REQUEST_ID.try_with(Self::clone).ok()
    }

    /// A fault of duan's tells its reader the id, by which an operator finds the cause in the log.
    pub fn name_in(&self, error: Error) -> Error {
        match error.code {
            ErrorCode::Internal => error.code.because(common::with_request_id(*error.detail, &self.0)),
            _ => error,
        }
    }
}

/// An error as the answer to the current request shows it.
pub fn as_shown(error: Error) -> Error {
    match RequestId::current() {
        Some(id) => id.name_in(error),
        None => error,
    }
}

/// Middleware. The span names the route and not the address, which may hold a key or a token.
pub async fn traced(State(app): State<App>, route: Option<MatchedPath>, request: Request, next: Next) -> Response {
    let id = format!("{:016x}", rand::random::<u64>());
    let route = route.as_ref().map_or("none", MatchedPath::as_str);
    // At this level, the span is there whenever anything is logged.
    let span = tracing::error_span!("request", %id, method = %request.method(), %route);
    let began = Instant::now();
    let mut response = REQUEST_ID.scope(RequestId(id.clone()), next.run(request)).instrument(span.clone()).await;

    let status = response.status().as_u16();
    let milliseconds = began.elapsed().as_millis() as u64;
    if status == StatusCode::INTERNAL_SERVER_ERROR {
        tracing::error!(parent: &span, status, milliseconds, "failed");
    } else {
        tracing::debug!(parent: &span, status, milliseconds, "answered");
    }
    app.metrics.served(door(route), status);
    if let Ok(id) = HeaderValue::try_from(id) {
        response.headers_mut().insert(HeaderName::from_static("x-request-id"), id);
    }
    response
}

/// The answer to a request whose handler panicked. It is plain text, which suits every door.
pub fn panicked(_panic: Box<dyn Any + Send>) -> Response {
    let error = as_shown(internal("a handler panicked"));
    (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response()
}

fn door(route: &str) -> &'static str {
    match route.split('/').nth(1) {
        Some("" | "app") => "pages",
        Some("rest") => "shlink",
        Some("yourls-api.php") => "yourls",
        _ => "api",
    }
}
