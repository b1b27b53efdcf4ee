//! HTTP/2. A connection's streams all run in its task, so it has one core at most, and they end with it.
//!
//! It uses `h2` without hyper, which would hide an answer that waits for its client's window.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;
use std::time::{Duration, Instant, SystemTime};

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::header::{CACHE_CONTROL, CONNECTION, CONTENT_LENGTH, COOKIE, DATE, HOST, LOCATION, TRANSFER_ENCODING};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode, Uri};
use axum::response::Response;
use bytes::Bytes;
use duan_edge::{Direct, Portion};
use futures::stream::{self, FuturesUnordered};
use futures::{StreamExt, TryStreamExt};
use h2::server::{Builder, SendResponse};
use h2::{Reason, RecvStream, SendStream};
use parking_lot::Mutex;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::Server;
use crate::backlog::Backlog;
use crate::connection::{Connection, HEAD_DEADLINE, SMALL_HEAD_BYTES};
use crate::socket::{LINGER, Socket};

/// What clients assume until they are told.
const MOST_STREAMS: u32 = 100;
const MOST_HEAD_BYTES: u32 = 64 << 10;
const SEND_BUFFER_BYTES: usize = 32 << 10;
/// How long a client has to take note that the connection is ending.
const FAREWELL: Duration = Duration::from_secs(2);

pub async fn serve(
    server: &Server,
    socket: Socket,
    connection: &Arc<Connection>,
    closing: &CancellationToken,
) -> Result<(), h2::Error> {
    let mut builder = Builder::new();
    builder.max_concurrent_streams(MOST_STREAMS).max_header_list_size(MOST_HEAD_BYTES);
    let handshake = builder.max_send_buffer_size(SEND_BUFFER_BYTES).handshake(socket);
    let Some(Ok(session)) = closing.run_until_cancelled(timeout(HEAD_DEADLINE, handshake)).await else { return Ok(()) };
    let mut session = session?;
    let direct = server.direct(connection.peer);
    let mut streams = FuturesUnordered::new();
    let (mut idle, mut closed) = (pin!(sleep(HEAD_DEADLINE)), pin!(closing.cancelled()));
    let mut last_used = Instant::now();
    let mut patience = HEAD_DEADLINE;
    let mut is_ending = false;
    loop {
        let should_end = tokio::select! {
            biased;
            Some(()) = streams.next() => connection.should_close(),
            () = &mut closed, if !is_ending => true,
            next = session.accept() => {
                let Some((request, mut reply)) = next.transpose()? else { return Ok(()) };
                let began = Instant::now();
                connection.wait_for_client(began);
                if let Some(response) = redirect(&direct, &request) {
                    reply.send_response(response, true).ok();
                    server.traffic.direct.observe(began);
                } else if let Some(stream) = OpenStream::admit(connection, &request) {
                    streams.push(stream.exchange(server, request, reply));
                } else {
                    reply.send_reset(Reason::REFUSED_STREAM);
                }
                if !is_ending {
                    patience = server.idle_deadline(connection.peer);
                }
                connection.should_close()
            }
            () = &mut idle => {
                let is_in_use = !streams.is_empty() || !connection.is_flushed.load(Relaxed);
                let end = if is_in_use { Instant::now() + FAREWELL } else { last_used + patience };
                if end > Instant::now() {
                    idle.as_mut().reset(end.into());
                    continue;
                }
                if is_ending {
                    return Ok(());
                }
                true
            }
        };
        last_used = Instant::now();
        connection.in_request.store(!streams.is_empty(), Relaxed);
        if should_end && !is_ending {
            session.graceful_shutdown();
            is_ending = true;
            patience = FAREWELL;
            idle.as_mut().reset((last_used + patience).into());
        }
    }
}

fn redirect(direct: &Direct<'_>, request: &Request<RecvStream>) -> Option<Response<()>> {
    if request.method() != Method::GET || !request.body().is_end_stream() {
        return None;
    }
    let uri = request.uri();
    let host = uri.host().map(|host| (HOST.as_str(), host.as_bytes()));
    let headers = request.headers().iter().map(|(name, value)| (name.as_str(), value.as_bytes())).chain(host);
    let target = (uri.path(), uri.query().unwrap_or_default());
    let (status, url) = direct.redirect(target, headers, |status, url, _| (status, HeaderValue::from_str(url)))?;
    let response = Response::builder().status(status).header(LOCATION, url.ok()?).header(DATE, date());
    response.header(CACHE_CONTROL, HeaderValue::from_static("no-store")).header(CONTENT_LENGTH, 0).body(()).ok()
}

fn date() -> HeaderValue {
    httpdate::fmt_http_date(SystemTime::now()).try_into().expect("a date is ASCII")
}

/// A request that has its share of what all may hold.
struct OpenStream {
    state: Arc<Connection>,
    _shares: (Portion, Option<Portion>),
}

impl OpenStream {
    fn admit(connection: &Arc<Connection>, request: &Request<RecvStream>) -> Option<Self> {
        let (shared, client) = (&connection.shared, connection.network());
        let target = request.uri().path_and_query().map_or(0, |target| target.as_str().len());
        // RFC 9113 reckons 32 bytes for each header beside its text.
        let headers = request.headers().iter().map(|(name, value)| name.as_str().len() + value.len() + 32);
        let bytes = target + headers.sum::<usize>();
        let head = if bytes > SMALL_HEAD_BYTES { Some(shared.requests.try_take(client, bytes)?) } else { None };
        Some(Self { _shares: (shared.streams.try_take(client, 1)?, head), state: Arc::new(connection.stream()) })
    }

    async fn exchange(self, server: &Server, request: Request<RecvStream>, mut reply: SendResponse<Bytes>) {
        let is_head = request.method() == Method::HEAD;
        let stated = request.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
        self.state.begin_request(if request.body().is_end_stream() { Some(0) } else { stated });
        let (head, body) = request.into_parts();
        let body = (!body.is_end_stream()).then(|| Arc::new(Mutex::new(body)));
        let response = tokio::select! {
            biased;
            response = (server.door)(as_http1(head, body.clone()), self.state.clone()) => response,
            _ = poll_fn(|cx| reply.poll_reset(cx)) => return,
        };
        // Dropping a stream that has not ended resets it.
        self.send(response, is_head, reply).await;
        // The reset that ends an unread body is legal, but curl drops the refusal that came before it.
        if let Some(unread) = body.and_then(Arc::into_inner) {
            self.state.end_request();
            timeout(LINGER, async { while let Ok(Some(_)) = next_chunk(&unread).await {} }).await.ok();
        }
    }

    async fn send(&self, response: Response, is_head: bool, mut reply: SendResponse<Bytes>) -> Option<()> {
        let (mut head, body) = response.into_parts();
        head.headers.remove(CONNECTION);
        head.headers.remove(TRANSFER_ENCODING);
        head.headers.insert(DATE, date());
        let is_bodiless = matches!(head.status, StatusCode::NO_CONTENT | StatusCode::NOT_MODIFIED);
        if let Some(length) = body.size_hint().exact().filter(|_| !is_bodiless) {
            head.headers.entry(CONTENT_LENGTH).or_insert(length.into());
        }
        let is_whole = is_head || is_bodiless || body.is_end_stream();
        let mut stream = reply.send_response(Response::from_parts(head, ()), is_whole).ok()?;
        if is_whole {
            return Some(());
        }
        let mut chunks = body.into_data_stream();
        loop {
            let chunk = tokio::select! {
                biased;
                chunk = chunks.try_next() => chunk.ok()?,
                _ = poll_fn(|cx| stream.poll_reset(cx)) => return None,
            };
            let Some(chunk) = chunk else { return stream.send_data(Bytes::new(), true).ok() };
            self.send_chunk(&mut stream, chunk).await?;
            self.state.work();
        }
    }

    /// As fast as the client makes room, if that is fast enough.
    async fn send_chunk(&self, stream: &mut SendStream<Bytes>, mut chunk: Bytes) -> Option<()> {
        let (bytes, mut backlog) = (chunk.len(), None::<Backlog>);
        while !chunk.is_empty() {
            stream.reserve_capacity(chunk.len());
            if stream.capacity() == 0 {
                let backlog = backlog.get_or_insert_with(Backlog::new);
                backlog.moved(&self.state);
                let room = poll_fn(|cx| match stream.poll_capacity(cx) {
                    Poll::Ready(room) => Poll::Ready(room.and_then(Result::ok)),
                    Poll::Pending => backlog.poll_given_up(cx, &self.state, bytes).map(|_| None),
                });
                room.await?;
            }
            stream.send_data(chunk.split_to(stream.capacity().min(chunk.len())), false).ok()?;
        }
        Some(())
    }
}

impl Drop for OpenStream {
    fn drop(&mut self) {
        self.state.end_request();
    }
}

/// The request as routes know it: with a `Host`, a bare path, and its cookies on one line.
fn as_http1(mut head: Parts, body: Option<Arc<Mutex<RecvStream>>>) -> Request {
    if let Some(Ok(host)) = head.uri.authority().map(|authority| HeaderValue::from_str(authority.as_str())) {
        head.headers.insert(HOST, host);
    }
    head.uri = head.uri.path_and_query().cloned().map(Uri::from).unwrap_or_default();
    let crumbs: Vec<_> = head.headers.get_all(COOKIE).iter().map(HeaderValue::as_bytes).collect();
    if crumbs.len() > 1
        && let Ok(line) = HeaderValue::from_bytes(&crumbs.join(&b"; "[..]))
    {
        head.headers.insert(COOKIE, line);
    }
    let Some(body) = body else { return Request::from_parts(head, Body::empty()) };
    let chunks = stream::try_unfold(body, |body| async move {
        let chunk = next_chunk(&body).await;
        chunk.map(|chunk| chunk.map(|chunk| (chunk, body)))
    });
    Request::from_parts(head, Body::from_stream(chunks))
}

async fn next_chunk(body: &Mutex<RecvStream>) -> Result<Option<Bytes>, h2::Error> {
    let Some(chunk) = poll_fn(|cx| body.lock().poll_data(cx)).await.transpose()? else { return Ok(None) };
    body.lock().flow_control().release_capacity(chunk.len())?;
    Ok(Some(chunk))
}
