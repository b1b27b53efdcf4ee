//! The HTTP doors. Redirects are answered before the router; everything else is put together here.

mod admission;
pub mod api;
pub mod assets;
pub mod board;
pub mod call;
pub mod client;
mod compat;
mod cookies;
mod files;
pub mod form;
pub mod frame;
pub mod health;
mod host_lists;
mod https;
mod imports;
mod logo;
mod my_data;
pub mod pages;
pub mod problem;
mod qr;
pub mod redirect;
pub mod security;
pub mod serve;
pub mod session;
pub mod shared;
mod sheets;
pub mod sso;
mod trace;
pub mod visitor;
mod workspace;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn, from_fn_with_state};
use duan_wire::BODY_LIMIT_MIB;
use tower_http::catch_panic::CatchPanicLayer;

use crate::App;

pub fn router(app: &App) -> Router {
    Router::new()
        .merge(api::routes(app))
        .merge(compat::routes(app))
        .layer(from_fn(admission::for_keys))
        .merge(pages::routes(app))
        .layer(DefaultBodyLimit::max(BODY_LIMIT_MIB << 20))
        .layer(CatchPanicLayer::custom(trace::panicked))
        .layer(from_fn_with_state(app.clone(), trace::traced))
        .merge(assets::routes())
        .merge(https::routes())
        .with_state(app.clone())
}
