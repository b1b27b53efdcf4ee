//! What a server function knows about the request that called it.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use duan_core::scope::Scope;
use duan_model::postgres::internal;
use duan_model::{Error, Result};
use leptos::context::use_context;

use super::session::Browser;
use crate::App;

/// The request's head. It is gone only if the request was given up, and then nobody reads the error.
pub fn parts() -> Result<Parts> {
    use_context().ok_or_else(Error::unavailable)
}

/// Runs an axum extractor, such as `Browser` or `Extension<Address>`.
pub async fn extract<T: FromRequestParts<()>>() -> Result<T> {
    T::from_request_parts(&mut parts()?, &()).await.map_err(|_| internal(std::any::type_name::<T>()))
}

/// For a function that signs someone in or out, or limits them by address.
pub async fn browser() -> Result<Browser> {
    extract().await
}

/// For a function that anyone may call.
pub async fn app() -> Result<App> {
    Ok(browser().await?.app)
}

/// For a function that needs an account. The capability that it calls decides what that account may do.
pub async fn signed_in() -> Result<(App, Scope)> {
    let browser = browser().await?;
    let scope = browser.signed_in()?.clone();
    Ok((browser.app, scope))
}
