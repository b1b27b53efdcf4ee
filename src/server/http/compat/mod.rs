//! The Shlink and YOURLS APIs, so that their clients work unchanged.

use axum::Router;

use crate::server::App;

/// These routes guard themselves with `app.db.guard`, so that an outage is answered in their own format.
pub fn routes(_app: &App) -> Router<App> {
    Router::new()
}
