//! The settings page's download of an account's data.

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use axum::routing::get;

use super::files;
use super::session::SignedIn;
use crate::model::Result;
use crate::server::{App, accounts};

/// This belongs behind the session.
pub fn routes() -> Router<App> {
    Router::new().route("/app/settings/data", get(download))
}

async fn download(State(app): State<App>, SignedIn(actor): SignedIn) -> Result<Response> {
    let body = Body::from_stream(accounts::my_data(&app, &actor).await?);
    Ok(files::attachment("duan-account.json", "application/json", body))
}
