//! Files on their way in and out, for the API and the pages alike.

use std::fmt::Display;
use std::fs::File;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::HeaderMap;
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use chrono::Utc;
use duan_core::documents::spreadsheet;
use duan_core::scope::Scope;
use duan_model::import::{ExportFormat, UPLOAD_LIMIT_MIB};
use duan_model::postgres::internal;
use duan_model::text::{common, imports as text};
use duan_model::{Error, ErrorCode, Result};
use futures::{Stream, StreamExt};
use tokio::io::AsyncWriteExt;

use crate::App;

pub const UPLOAD_LIMIT: u64 = UPLOAD_LIMIT_MIB << 20;
/// The parser of a form keeps all that comes before its file in memory.
const BYTES_BEFORE_FILE: usize = 256 << 10;

fn too_large() -> Error {
    ErrorCode::TooLarge.because(text::upload_too_large(UPLOAD_LIMIT_MIB))
}

pub fn broken_upload(cause: impl Display) -> Error {
    ErrorCode::InvalidRequest.because(common::unreadable_request(cause.to_string()))
}

/// How long a request says that its body is.
pub fn stated_length(headers: &HeaderMap) -> Option<u64> {
    headers.get(CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}

/// Refuses a request that says it is longer than `limit`, before any of it is read.
pub fn check_length(headers: &HeaderMap, limit: u64) -> Result<()> {
    if stated_length(headers).is_some_and(|length| length > limit) { Err(too_large()) } else { Ok(()) }
}

/// Writes the first file of a multipart form to a temporary file, and gives its name too.
pub async fn receive_form(request: Request) -> Result<(String, File)> {
    let file_began = Arc::new(AtomicBool::new(false));
    let has_begun = file_began.clone();
    let mut received = 0;
    let bounded = move |bytes: Result<Bytes, axum::Error>| {
        received += bytes.as_ref().map_or(0, Bytes::len);
        if received > BYTES_BEFORE_FILE && !has_begun.load(Relaxed) { Err(axum::Error::new("no file")) } else { bytes }
    };
    let request = request.map(|body| Body::from_stream(body.into_data_stream().map(bounded)));
    let mut form = Multipart::from_request(request, &()).await.map_err(broken_upload)?;
    let field = form.next_field().await.map_err(broken_upload)?.ok_or_else(|| broken_upload("no file"))?;
    file_began.store(true, Relaxed);
    let name = field.file_name().unwrap_or_default().to_owned();
    Ok((name, receive(field).await?))
}

/// Writes an upload to a temporary file.
pub async fn receive(upload: impl Stream<Item = Result<Bytes, impl Display + Send>>) -> Result<File> {
    let mut file = tokio::fs::File::from_std(tempfile::tempfile().map_err(internal)?);
    let mut upload = pin!(upload);
    let mut length = 0;
    while let Some(bytes) = upload.next().await {
        let bytes = bytes.map_err(broken_upload)?;
        length += bytes.len() as u64;
        if length > UPLOAD_LIMIT {
            return Err(too_large());
        }
        file.write_all(&bytes).await.map_err(internal)?;
    }
    file.flush().await.map_err(internal)?;
    Ok(file.into_std().await)
}

/// A response that browsers save as a file. `name` must need no escaping.
pub fn attachment(name: &str, content_type: &str, body: Body) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    let headers = [(CONTENT_TYPE, content_type), (CONTENT_DISPOSITION, &disposition), (CACHE_CONTROL, "no-store")];
    (headers, body).into_response()
}

/// A JSON answer that is written as it is read.
pub fn json_stream(pieces: impl Stream<Item = Result<Bytes>> + Send + 'static) -> Response {
    ([(CONTENT_TYPE, "application/json")], Body::from_stream(pieces)).into_response()
}

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ExportQuery {
    /// `csv` unless given.
    #[param(inline)]
    format: Option<ExportFormat>,
}

pub fn export(app: &App, scope: &Scope, query: &ExportQuery) -> Response {
    let format = query.format.unwrap_or_default();
    let (extension, content_type) = match format {
        ExportFormat::Csv => ("csv", spreadsheet::CONTENT_TYPE),
        ExportFormat::Json => ("json", "application/json"),
    };
    let name = format!("duan-links-{}.{extension}", Utc::now().with_timezone(&scope.time_zone).date_naive());
    let pieces = duan_core::export::export(&app.links, scope, format);
    attachment(&name, content_type, Body::from_stream(pieces))
}
