//! QR codes for a signed-in browser to show and download.

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use duan_core::links::{self, QrFile};
use duan_model::LinkId;
use duan_model::link_list::LinkQuery;
use duan_model::page::{encoded, parameters};
use duan_model::postgres::internal;
use duan_model::qr::QrQuery;
use serde::Deserialize;
use tokio_util::io::ReaderStream;

use super::problem::{Answer, Path, Query};
use super::session::SignedIn;
use crate::App;

pub fn routes() -> Router<App> {
    Router::new().route("/app/links/{id}/qr", get(one)).route("/app/qr.zip", get(archive))
}

#[derive(Deserialize)]
struct Saving {
    #[serde(default)]
    download: bool,
}

async fn one(
    State(app): State<App>,
    SignedIn(scope): SignedIn,
    Path(id): Path<LinkId>,
    Query(query): Query<QrQuery>,
    Query(Saving { download }): Query<Saving>,
) -> Answer<Response> {
    let QrFile { name, media_type, bytes } = links::qr_file(&app.links, &scope, id, &query).await?;
    Ok(named(if download { "attachment" } else { "inline" }, &name, media_type, bytes.into()))
}

/// Takes `matching`, which is the query of a list; or `ids[]`; or else `tag`.
async fn archive(
    State(app): State<App>,
    SignedIn(scope): SignedIn,
    Query(query): Query<QrQuery>,
    Query(fields): Query<Vec<(String, String)>>,
) -> Answer<Response> {
    let values =
        |wanted: &'static str| fields.iter().filter(move |(name, _)| name == wanted).map(|(_, value)| value.trim());
    let ids: Vec<LinkId> = match values("matching").next() {
        Some(list) => links::all_matching(&app.links, &scope, &LinkQuery::of_page(&parameters(list))).await?,
        None => values("ids[]").filter_map(|id| id.parse().ok()).collect(),
    };
    let tag = values("tag").find(|tag| ids.is_empty() && !tag.is_empty()).map(str::to_owned);
    let zip = tokio::fs::File::from_std(links::qr_archive(&app.links, &scope, tag, &ids, &query).await?);
    let length = zip.metadata().await.map_err(internal)?.len();
    let body = Body::from_stream(ReaderStream::with_capacity(zip, 64 << 10));
    Ok(([(CONTENT_LENGTH, length)], named("inline", "qr-codes.zip", "application/zip", body)).into_response())
}

fn named(how: &str, name: &str, media_type: &'static str, body: Body) -> Response {
    let disposition = format!("{how}; filename*=UTF-8''{}", encoded(name));
    ([(CONTENT_TYPE, media_type)], [(CONTENT_DISPOSITION, disposition)], body).into_response()
}

pub fn image(file: QrFile) -> Response {
    named("inline", &file.name, file.media_type, file.bytes.into())
}
