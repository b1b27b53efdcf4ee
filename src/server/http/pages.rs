//! Leptos pages and server functions, behind the session and the cross-site guard.

use axum::Router;

use crate::server::App;

/// These routes guard themselves with `app.db.guard`, so that an outage gives a 503 page.
pub fn routes(_app: &App) -> Router<App> {
    Router::new()
}
