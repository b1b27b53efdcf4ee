//! The upload of a host list, which is too large for a server function.

use std::io::Seek;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::response::Redirect;
use axum::routing::post;
use duan_core::moderation::block_lists;
use duan_model::ErrorCode;
use duan_model::moderation::{LIST_UPLOAD, LIST_UPLOAD_MIB};
use duan_model::postgres::internal;

use super::files;
use super::problem::Answer;
use super::session::SignedIn;
use crate::App;

const FORM_LIMIT: usize = LIST_UPLOAD_MIB << 20;

/// This belongs behind the session.
pub fn routes() -> Router<App> {
    Router::new().route(LIST_UPLOAD, post(upload).layer(DefaultBodyLimit::max(FORM_LIMIT)))
}

/// Leads back to the page, with the outcome in its query as numbers or a code.
async fn upload(State(app): State<App>, SignedIn(scope): SignedIn, request: Request) -> Answer<Redirect> {
    let admin = scope.admin()?;
    let loading = async {
        files::check_length(request.headers(), FORM_LIMIT as u64)?;
        let (name, mut file) = files::receive_form(request).await?;
        file.rewind().map_err(internal)?;
        block_lists::load(&app.moderation, Some(admin), &name, file).await
    };
    let outcome = match loading.await {
        Ok(loaded) => format!("loaded={}", loaded.to_query()),
        Err(error) => match error.code {
            ErrorCode::TooLarge => "refused=large".to_owned(),
            ErrorCode::InvalidFile | ErrorCode::InvalidRequest => "refused=empty".to_owned(),
            _ => return Err(error.into()),
        },
    };
    Ok(Redirect::to(&format!("/app/admin/blocks?{outcome}")))
}
