//! The upload of a host list, which is too large for a server function.

use std::io::Cursor;

use axum::Router;
use axum::extract::multipart::{MultipartError, MultipartRejection};
use axum::extract::{DefaultBodyLimit, Multipart, State};
use axum::http::StatusCode;
use axum::response::Redirect;
use axum::routing::post;
use bytes::Bytes;
use duan_core::moderation::block_lists;
use duan_model::moderation::{LIST_UPLOAD, LIST_UPLOAD_MIB};
use duan_model::{ErrorCode, Result};

use super::problem::Answer;
use super::session::SignedIn;
use crate::App;

/// This belongs behind the session.
pub fn routes() -> Router<App> {
    Router::new().route(LIST_UPLOAD, post(upload).layer(DefaultBodyLimit::max(LIST_UPLOAD_MIB << 20)))
}

/// Leads back to the page, with the outcome in its query as numbers or a code.
async fn upload(
    State(app): State<App>,
    SignedIn(scope): SignedIn,
    form: Result<Multipart, MultipartRejection>,
) -> Answer<Redirect> {
    let admin = scope.admin()?;
    let back = |outcome: &str| Ok(Redirect::to(&format!("/app/admin/blocks?{outcome}")));
    let Ok(form) = form else { return back("refused=empty") };
    let (name, file) = match first_file(form).await {
        Ok(file) => file,
        Err(error) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => return back("refused=large"),
        Err(_) => return back("refused=empty"),
    };
    match block_lists::load(&app.moderation, Some(admin), &name, Cursor::new(file)).await {
        Ok(loaded) => back(&format!("loaded={}", loaded.to_query())),
        Err(error) if error.code == ErrorCode::InvalidFile => back("refused=empty"),
        Err(error) => Err(error.into()),
    }
}

async fn first_file(mut form: Multipart) -> Result<(String, Bytes), MultipartError> {
    let Some(field) = form.next_field().await? else { return Ok(Default::default()) };
    Ok((field.file_name().unwrap_or_default().to_owned(), field.bytes().await?))
}
