//! What load balancers and Prometheus ask of a node.

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::server::App;
use crate::server::clicks::Recorder;

#[derive(Clone)]
pub struct Readiness {
    pub app: App,
    pub loaded: watch::Receiver<bool>,
    pub draining: CancellationToken,
}

pub fn routes(readiness: Readiness) -> Router {
    Router::new()
        .route("/healthz", get(async || Json(json!({"status": "alive"}))))
        .route("/readyz", get(ready))
        .with_state(readiness)
}

/// An outage leaves a node ready: its redirects are what the load balancer is there for.
async fn ready(State(Readiness { app, loaded, draining }): State<Readiness>) -> impl IntoResponse {
    let (code, status) = match (draining.is_cancelled(), *loaded.borrow()) {
        (true, _) => (StatusCode::SERVICE_UNAVAILABLE, "stopping"),
        (false, false) => (StatusCode::SERVICE_UNAVAILABLE, "loading"),
        (false, true) => (StatusCode::OK, "ready"),
    };
    (code, Json(json!({"status": status, "database": if app.db.is_reachable() { "reachable" } else { "unreachable" }})))
}

pub fn metrics(app: App, recorder: Recorder) -> Router {
    let render = async move || {
        let text = app.metrics.render(&[
            ("database_up", "1 while the database answers", app.db.is_reachable().into()),
            ("journal_backlog_bytes", "Journal that waits for the database", recorder.backlog() as i64),
            ("memory_codes", "Codes in memory", app.memory.count() as i64),
            ("memory_bytes", "What they take of DUAN_CACHE_MB", app.memory.bytes() as i64),
        ]);
        ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
    };
    Router::new().route("/metrics", get(render))
}
