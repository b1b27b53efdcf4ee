//! A workspace's logo on its way in and out, for its page and the API.

use std::io::{Read, Seek};

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use duan_core::links;
use duan_core::scope::Scope;
use duan_model::ErrorCode;
use duan_model::page::in_workspace;
use duan_model::postgres::internal;
use duan_model::qr::LOGO_KIB;

use super::files;
use super::problem::Answer;
use super::session::SignedIn;
use crate::App;

/// A file at the limit, and the form around it.
const FORM_LIMIT: u64 = (LOGO_KIB as u64 + 4) << 10;

pub fn routes() -> Router<App> {
    let shown = async |State(app): State<App>, SignedIn(scope): SignedIn| image(&app, &scope).await;
    let upload = post(upload).layer(DefaultBodyLimit::max(FORM_LIMIT as usize));
    Router::new().route("/app/logo.png", get(shown)).route("/app/logo/upload", upload)
}

pub async fn image(app: &App, scope: &Scope) -> Answer<Response> {
    Ok(([(CONTENT_TYPE, "image/png")], links::logo_file(&app.db, scope).await?).into_response())
}

async fn upload(State(app): State<App>, SignedIn(scope): SignedIn, request: Request) -> Answer<Redirect> {
    let stored = async {
        files::check_length(request.headers(), FORM_LIMIT)?;
        let (_, mut file) = files::receive_form(request).await?;
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.take(FORM_LIMIT).read_to_end(&mut bytes)).map_err(internal)?;
        links::set_logo(&app.links, &scope, bytes).await
    };
    let page = match stored.await {
        Ok(()) => "/app/logo",
        Err(error) if error.code == ErrorCode::TooLarge => "/app/logo?refused=large",
        Err(error) if error.code.status() == 422 => "/app/logo?refused=broken",
        Err(error) => return Err(error.into()),
    };
    Ok(Redirect::to(&in_workspace(page, scope.team())))
}
