//! Lets a browser add a domain as a search engine, so that `go jira ABC-1` in its address bar opens `/jira/ABC-1`.

use axum::Router;
use axum::extract::State;
use axum::http::header::{CONTENT_TYPE, HOST};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use duan_model::DomainId;
use duan_model::page::encoded;
use quick_xml::escape::escape;
use serde::Deserialize;

use crate::App;
use crate::http::assets;
use crate::http::problem::Query;

pub const DESCRIPTION: &str = "/app/opensearch.xml";
pub const MEDIA_TYPE: &str = "application/opensearchdescription+xml";
/// OpenSearch allows no more.
const NAME_CHARS: usize = 16;

/// Neither needs a session, nor the database.
pub fn routes() -> Router<App> {
    Router::new().route(DESCRIPTION, get(describe)).route("/app/search", get(search))
}

/// The short URL of `path` on the domain that the request came to.
fn on_this_domain(app: &App, headers: &HeaderMap, path: &str) -> String {
    let domains = &app.edge.domains;
    let host = headers.get(HOST).and_then(|host| host.to_str().ok());
    domains.short_url(host.map_or(DomainId::DEFAULT, |host| domains.id_for_host(host)), "") + path
}

async fn describe(State(app): State<App>, headers: HeaderMap) -> Response {
    let site = app.edge.site();
    let root = on_this_domain(&app, &headers, "");
    let name = escape(site.name.chars().take(NAME_CHARS).collect::<String>());
    let description = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
<ShortName>{name}</ShortName><Description>{root}</Description><InputEncoding>UTF-8</InputEncoding>
<Image type="image/svg+xml">{root}{icon}</Image>
<Url type="text/html" method="get" template="{root}app/search?q={{searchTerms}}"/>
</OpenSearchDescription>
"#,
        icon = assets::url("favicon.svg").trim_start_matches('/'),
    );
    ([(CONTENT_TYPE, MEDIA_TYPE)], description).into_response()
}

#[derive(Deserialize)]
struct Typed {
    #[serde(default)]
    q: String,
}

/// The first word is the code, and the others are the rest.
async fn search(State(app): State<App>, headers: HeaderMap, Query(Typed { q }): Query<Typed>) -> Response {
    let terms = q.trim().trim_start_matches('/');
    let path = terms.split_once(char::is_whitespace).map(|(code, rest)| format!("{code}/{}", rest.trim_start()));
    let segments: Vec<_> = path.as_deref().unwrap_or(terms).split('/').map(encoded).collect();
    super::redirect(StatusCode::FOUND, on_this_domain(&app, &headers, &segments.join("/")))
}
