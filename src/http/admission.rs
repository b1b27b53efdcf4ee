//! Makes each request of a user wait for its turn, and counts a large answer against them until it has been sent.

use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use duan_core::limits::turns::{self, RequestTurn, Turns, Unread};
use duan_core::scope::Scope;
use duan_model::Result;
use duan_model::postgres::internal;
use http_body_util::BodyExt;

use super::problem::Answer;
use super::session::Browser;

/// An answer of this size costs no more than its connection does.
const SMALL_BYTES: u64 = 32 << 10;
/// About what a stream holds at a time.
const STREAM_BYTES: u64 = 1 << 20;

/// Middleware for the APIs. Each has its own place for a key, and calls `admit` once it knows whose that is.
pub async fn for_keys(request: Request, next: Next) -> Answer<Response> {
    match turns::answering(next.run(request)).await {
        (response, Some(turn)) => finish(turn, response).await,
        (response, None) => Ok(response),
    }
}

/// Waits for the turn of the request that `for_keys` is answering.
pub async fn admit(turns: &Turns, scope: Scope) -> Result<Scope> {
    turns.request((&scope).into()).await?.hold()?;
    Ok(scope)
}

/// Middleware for pages, behind the session.
pub async fn for_sessions(browser: Browser, request: Request, next: Next) -> Answer<Response> {
    let Some(scope) = &browser.scope else { return Ok(next.run(request).await) };
    let turn = browser.app.turns.request(scope.into()).await?;
    finish(turn, next.run(request).await).await
}

async fn finish(turn: RequestTurn, response: Response) -> Answer<Response> {
    let (head, body) = response.into_parts();
    let body = match body.size_hint().exact() {
        Some(..=SMALL_BYTES) => {
            turn.end();
            body
        }
        Some(size) => {
            let bytes = to_bytes(body, usize::MAX).await.map_err(internal)?;
            Body::from(counted(bytes, Arc::new(turn.until_read(size))))
        }
        None => {
            let unread = Arc::new(turn.until_read(STREAM_BYTES));
            Body::new(body.map_frame(move |frame| frame.map_data(|bytes| counted(bytes, unread.clone()))))
        }
    };
    Ok(Response::from_parts(head, body))
}

/// The same bytes, which hold `unread` for as long as they live. hyper drops a body well before it has sent them.
fn counted(bytes: Bytes, unread: Arc<Unread>) -> Bytes {
    struct Counted {
        bytes: Bytes,
        _unread: Arc<Unread>,
    }

    impl AsRef<[u8]> for Counted {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }

    Bytes::from_owner(Counted { bytes, _unread: unread })
}
