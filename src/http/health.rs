//! What load balancers and Prometheus ask of a node.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use duan_core::stats::Flusher;
use duan_core::tasks::Tasks;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::App;

const FEED_IS_BEHIND: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Readiness {
    app: App,
    /// Cancelled once links are in memory, from the database or the snapshot.
    pub has_links: CancellationToken,
    pub draining: CancellationToken,
}

impl Readiness {
    pub fn new(app: App) -> Self {
        Self { app, has_links: CancellationToken::new(), draining: CancellationToken::new() }
    }
}

pub fn routes(readiness: Readiness) -> Router {
    Router::new()
        .route("/healthz", get(async || Json(json!({"status": "alive"}))))
        .route("/readyz", get(ready))
        .with_state(readiness)
}

/// An outage, or a feed that is behind, leaves a node ready: its redirects are what the load balancer is there for.
async fn ready(State(Readiness { app, has_links, draining }): State<Readiness>) -> impl IntoResponse {
    let (code, status) = match (draining.is_cancelled(), has_links.is_cancelled()) {
        (true, _) => (StatusCode::SERVICE_UNAVAILABLE, "stopping"),
        (false, false) => (StatusCode::SERVICE_UNAVAILABLE, "loading"),
        (false, true) => (StatusCode::OK, "ready"),
    };
    let database = if app.db.is_reachable() { "reachable" } else { "unreachable" };
    let lag = app.feed.lag();
    let feed = if lag < FEED_IS_BEHIND { "current" } else { "behind" };
    (code, Json(json!({"status": status, "database": database, "feed": feed, "feed_lag_seconds": lag.as_secs()})))
}

pub fn metrics(app: App, flusher: Flusher, tasks: Tasks) -> Router {
    const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let render = async move || ([(CONTENT_TYPE, OPEN_METRICS)], crate::metrics::render(&app, &flusher, &tasks));
    Router::new().route("/metrics", get(render))
}
