//! A connection's requests: answering redirects directly, and handing the rest to hyper and the router.

use std::convert::Infallible;
use std::io;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::header::{ACCEPT, CONNECTION, HOST};
use axum::http::{HeaderValue, StatusCode, Version};
use axum::response::{IntoResponse, Response};
use duan_edge::client::{address, is_trusted};
use duan_edge::path::is_routed;
use duan_model::text::requests as text;
use duan_model::{Error, Lang};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use super::client::{self, Address, UntrustedProxy};
use super::connection::{self, BodyFault, Connection, Connections, HEAD_BYTES, HEAD_DEADLINE, Socket};
use super::problem::Problem;
use super::redirect::{self, Redirector};
use super::{form, visitor};
use crate::App;

/// Longer than the two minutes for which Caddy keeps an idle connection: whichever side closes first must be the one
/// that sends requests, or now and then one is sent into a closing connection.
const PROXY_IDLE_DEADLINE: Duration = Duration::from_secs(150);
const READ_BYTES: usize = 4096;
/// Short requests sent together may ask for long answers. Past this, hyper gives them one by one.
const DIRECT_OUTPUT_BYTES: usize = 16 << 10;

pub struct Server {
    pub app: App,
    pub redirector: Arc<Redirector>,
    pub router: Router,
    pub most_connections: usize,
}

impl Server {
    /// Serves until `closing` is cancelled. Gives the connections that are still finishing a request.
    pub async fn run(self, listener: TcpListener, closing: CancellationToken) -> Connections {
        let mut connections = Connections::new(self.app.clone(), self.most_connections);
        let server = Arc::new(self);
        // A child token has a lock of its own, which keeps the cores from meeting on each request.
        let serve = |stream, connection| server.clone().serve(stream, connection, closing.child_token());
        closing.run_until_cancelled(connections.accept(listener, serve)).await;
        connections
    }

    async fn serve(
        self: Arc<Self>,
        stream: TcpStream,
        connection: Arc<Connection>,
        closing: CancellationToken,
    ) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut socket = Socket::new(stream, connection.clone());
        let Some(unread) = self.redirect_directly(&mut socket, &connection, &closing).await? else {
            return Ok(());
        };
        socket.put_back(unread);
        Box::pin(self.hand_to_hyper(&mut socket, &connection, &closing)).await.map_err(io::Error::other)?;
        closing.run_until_cancelled(Box::pin(socket.linger())).await;
        Ok(())
    }

    /// How long a connection may stay idle after an answer.
    fn idle_deadline(&self, peer: IpAddr) -> Duration {
        if is_trusted(peer, &self.app.config.trusted_proxies) { PROXY_IDLE_DEADLINE } else { HEAD_DEADLINE }
    }

    /// Answers common redirects until the connection ends, or something else comes, which it gives back.
    async fn redirect_directly(
        &self,
        socket: &mut Socket,
        connection: &Connection,
        closing: &CancellationToken,
    ) -> io::Result<Option<Vec<u8>>> {
        let mut direct = self.redirector.direct(connection.peer);
        let (mut input, mut output) = (Vec::with_capacity(READ_BYTES), Vec::new());
        let idle_deadline = self.idle_deadline(connection.peer);
        let mut last_heard = None;
        // One timer for the connection, moved when it fires, costs less than one for each request.
        let (mut idle, mut closed) = (pin!(sleep(HEAD_DEADLINE)), pin!(closing.cancelled()));
        while input.is_empty() {
            tokio::select! {
                biased;
                read = socket.stream.read_buf(&mut input) => if read? == 0 { return Ok(None) },
                () = &mut closed => return Ok(None),
                () = &mut idle => {
                    match last_heard.map(|heard: Instant| heard + idle_deadline) {
                        Some(end) if end > Instant::now() => idle.as_mut().reset(end.into()),
                        _ => return Ok(None),
                    }
                    continue;
                }
            }
            let now = Instant::now();
            last_heard = Some(now);
            connection.wait_for_client(now);
            // hyper can tell the client that an answer is the last.
            if closing.is_cancelled() || connection.should_close() {
                break;
            }
            while !input.is_empty()
                && output.len() < DIRECT_OUTPUT_BYTES
                && let Some(length) = direct.answer(&input, &mut output)
            {
                self.app.metrics.redirected_directly(now);
                input.drain(..length);
            }
            if !output.is_empty() {
                let sent = socket.stream.try_write(&output).unwrap_or(0);
                if sent < output.len() {
                    socket.write_all(&output[sent..]).await?;
                    socket.flush().await?;
                }
                output.clear();
                output.shrink_to(READ_BYTES);
            }
        }
        Ok(Some(input))
    }

    async fn hand_to_hyper(
        &self,
        socket: &mut Socket,
        connection: &Arc<Connection>,
        closing: &CancellationToken,
    ) -> hyper::Result<()> {
        let service = service_fn(|request| {
            connection.begin_request();
            self.exchange(request.map(Body::new), connection)
        });
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(self.idle_deadline(connection.peer));
        let mut serving = pin!(builder.max_buf_size(HEAD_BYTES).serve_connection(TokioIo::new(socket), service));
        tokio::select! {
            biased;
            ended = &mut serving => return ended,
            () = closing.cancelled() => serving.as_mut().graceful_shutdown(),
        }
        serving.await
    }

    async fn exchange(&self, mut request: Request, connection: &Arc<Connection>) -> Result<Response, Infallible> {
        let mut response = if !settle_host(&mut request) {
            (StatusCode::BAD_REQUEST, text::one_host().to_string()).into_response()
        } else if request.body().is_end_stream() && !is_routed(request.uri().path()) {
            self.redirector.respond(connection.peer, request).await
        } else {
            Box::pin(self.respond_within_limits(request, connection)).await
        };
        connection.end_request();
        if connection.should_close() {
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
        Ok(response)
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
            return self.route(peer, request).await;
        }
        let meter = connection::meter(request.body_mut(), connection.clone());
        let response = self.route(peer, request).await;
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

    async fn route(&self, peer: IpAddr, request: Request) -> Response {
        let Self { app, router, redirector, .. } = self;
        if !is_routed(request.uri().path()) {
            return redirector.respond(peer, request).await;
        }
        if request.uri().path() == "/"
            && let Some(Ok(host)) = request.headers().get(HOST).map(|host| host.to_str())
            && let Some(url) = app.edge.root_url(app.edge.domains.id_for_host(host))
        {
            return redirect::redirect(StatusCode::FOUND, url);
        }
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
