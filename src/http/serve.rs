//! Where every request that is not a common redirect comes in, and is given to the redirector or the router.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::header::{ACCEPT, HOST};
use axum::http::{HeaderValue, StatusCode, Version};
use axum::response::{IntoResponse, Response};
use duan_edge::client::{address, is_trusted};
use duan_edge::path::is_routed;
use duan_model::text::requests as text;
use duan_model::{Error, Lang};
use duan_wire::{BodyFault, Connection, Server};
use tower::ServiceExt;

use super::client::{self, Address, Peer, UntrustedProxy};
use super::problem::Problem;
use super::redirect::{self, Redirector};
use super::{compat, form, https, visitor};
use crate::App;

pub struct Entrance {
    pub app: App,
    pub redirector: Arc<Redirector>,
    pub router: Router,
}

impl Entrance {
    pub fn into_server(self, most_connections: usize) -> Server {
        let (app, redirector, door) = (self.app.clone(), self.redirector.clone(), Arc::new(self));
        Server {
            edge: app.edge.clone(),
            classifier: redirector.classifier.clone(),
            journal: redirector.journal.clone(),
            trusted_proxies: app.config.trusted_proxies.clone(),
            country_header: app.config.proxies().country_header.map(str::to_owned),
            traffic: app.metrics.traffic.clone(),
            most_connections,
            door: Box::new(move |request, connection| Box::pin(door.clone().respond(request, connection))),
        }
    }

    async fn respond(self: Arc<Self>, mut request: Request, connection: Arc<Connection>) -> Response {
        if !settle_host(&mut request) {
            (StatusCode::BAD_REQUEST, text::one_host().to_string()).into_response()
        } else if let Some(proof) = https::challenge(&self.app, request.uri().path()) {
            proof
        } else if request.body().is_end_stream() && !is_routed(request.uri().path()) {
            self.redirector.respond(connection.peer, request).await
        } else {
            Box::pin(self.respond_within_limits(request, &connection)).await
        }
    }

    async fn respond_within_limits(&self, mut request: Request, connection: &Arc<Connection>) -> Response {
        let peer = connection.peer;
        let forwarded = request.headers().get_all("x-forwarded-for");
        let proxies = &self.app.config.trusted_proxies;
        let address = address(peer, forwarded.iter().map(|line| line.as_bytes()), proxies);
        if forwarded.iter().next().is_some() && !is_trusted(peer, proxies) {
            request.extensions_mut().insert(UntrustedProxy(peer));
        }
        request.extensions_mut().insert(Address(address));
        request.extensions_mut().insert(Peer(peer));
        connection.speaks_for(address);

        let page_language = page_language(&request);
        let refusal = |error: Error| match page_language {
            Some(lang) => visitor::refusal(&self.app.edge, lang, &error),
            None => Problem(error).into_response(),
        };
        if let Err(error) = form::check_fields(request.uri().query().unwrap_or_default().as_bytes()) {
            return refusal(error);
        }
        if request.body().is_end_stream() {
            return self.route(connection, request).await;
        }
        let meter = duan_wire::meter(request.body_mut(), connection.clone());
        let response = self.route(connection, request).await;
        // A route knows only that the body broke off, and would blame what it holds.
        match meter.fault() {
            None => response,
            Some(BodyFault::NoRoom) => refusal(Error::rate_limited(Duration::from_secs(5), text::no_room)),
            Some(BodyFault::Stalled) => {
                let why = text::stalled().get(page_language.unwrap_or_default()).to_owned();
                (StatusCode::REQUEST_TIMEOUT, why).into_response()
            }
        }
    }

    async fn route(&self, connection: &Connection, mut request: Request) -> Response {
        let Self { app, router, redirector, .. } = self;
        if !is_routed(request.uri().path()) {
            return redirector.respond(connection.peer, request).await;
        }
        if request.uri().path() == "/"
            && let Some(Ok(host)) = request.headers().get(HOST).map(|host| host.to_str())
            && let Some(url) = app.edge.root_for(host)
        {
            return redirect::redirect(StatusCode::FOUND, url);
        }
        if !connection.is_secure
            && let Some(onward) = https::upgrade(app, &request)
        {
            return onward;
        }
        compat::escape_code(request.uri_mut());
        router.clone().oneshot(request).await.into_response()
    }
}

/// Leaves the host that a request is for in `Host`: that of an absolute target comes first (RFC 9112, 3.2). False if
/// the header is repeated, or missing where it is required.
fn settle_host(request: &mut Request) -> bool {
    let hosts = request.headers().get_all(HOST).iter().count();
    if hosts > 1 || (hosts == 0 && request.version() == Version::HTTP_11) {
        return false;
    }
    let named = request.uri().authority().and_then(|authority| authority.as_str().rsplit('@').next());
    if let Some(Ok(host)) = named.map(HeaderValue::from_str) {
        request.headers_mut().insert(HOST, host);
    }
    true
}

/// The language to show a refusal in, if the request is a browser's for a page.
fn page_language(request: &Request) -> Option<Lang> {
    let accept = request.headers().get(ACCEPT)?;
    accept.as_bytes().starts_with(b"text/html").then(|| client::language(request.headers()))
}
