//! The settings page's download of an account's data.

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use axum::routing::get;
use duan_core::my_data::my_data;

use super::files;
use super::problem::Answer;
use super::session::SignedIn;
use crate::App;

/// This belongs behind the session.
pub fn routes() -> Router<App> {
    Router::new().route("/app/settings/data", get(download))
}

async fn download(State(app): State<App>, SignedIn(scope): SignedIn) -> Answer<Response> {
    let body = Body::from_stream(my_data(&app.links, &scope).await?);
    Ok(files::attachment("duan-account.json", "application/json", body))
}
