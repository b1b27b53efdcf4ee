//! What HTTPS needs of plain requests: an authority's challenge, the way over to HTTPS, and a proxy's question.

use axum::Router;
use axum::extract::{RawQuery, Request, State};
use axum::http::StatusCode;
use axum::http::header::HOST;
use axum::http::uri::Authority;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use duan_model::page::parameters;

use super::{assets, redirect};
use crate::App;

const CHALLENGES: &str = "/.well-known/acme-challenge/";
const KNOWN_HOST: &str = "/api/known-host";
/// What programs ask, and follow no redirect for.
const STAY_PLAIN: [&str; 5] = ["/healthz", "/readyz", "/robots.txt", "/favicon.ico", KNOWN_HOST];

pub fn routes() -> Router<App> {
    Router::new().route(KNOWN_HOST, get(known_host))
}

/// From memory, so that it holds in an outage.
async fn known_host(State(app): State<App>, RawQuery(query): RawQuery) -> StatusCode {
    let asked = parameters(&query.unwrap_or_default()).into_iter().find(|(name, _)| name == "domain");
    if asked.is_some_and(|(_, host)| app.edge.domains.host_for(&host).is_some()) {
        StatusCode::OK
    } else {
        StatusCode::NOT_FOUND
    }
}

/// The answer, if `path` is that of a challenge.
pub fn challenge(app: &App, path: &str) -> Option<Response> {
    let proof = app.edge.certificates.proof_for(path.strip_prefix(CHALLENGES)?);
    Some(proof.ok_or(StatusCode::NOT_FOUND).into_response())
}

/// For a routed request that came by plain HTTP. Visitors' pages are shown there too, so their assets stay.
pub fn upgrade(app: &App, request: &Request) -> Option<Response> {
    let own_port = app.config.tls_listen()?.port();
    let path = request.uri().path();
    if !path.starts_with('/') || STAY_PLAIN.contains(&path) || assets::is_asset(path) {
        return None;
    }
    let base_url = app.config.base_url();
    let asked = request.headers().get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let known = asked.and_then(|asked| app.edge.domains.host_for(asked.host()));
    let host = known.as_deref().or(base_url.host_str())?;
    let port = if base_url.scheme() == "https" { base_url.port() } else { Some(own_port) };
    let port = port.filter(|&port| port != 443).map(|port| format!(":{port}")).unwrap_or_default();
    let target = request.uri().path_and_query()?;
    Some(redirect::redirect(StatusCode::PERMANENT_REDIRECT, format!("https://{host}{port}{target}")))
}
