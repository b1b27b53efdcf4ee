//! HTTP/1.1. Common redirects are answered straight from their bytes. hyper gets the connection for any other request,
//! and gives it back once that is read and answered to its end, so the two cannot disagree on where a request ends.

use std::convert::Infallible;
use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;
use std::time::Instant;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::HeaderValue;
use axum::http::header::CONNECTION;
use axum::response::Response;
use futures::FutureExt;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1::Builder;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::Server;
use crate::connection::{Connection, HEAD_BYTES, HEAD_DEADLINE};
use crate::socket::Socket;

/// What the buffers of the short way hold between requests.
const IDLE_BUFFER_BYTES: usize = 4096;
/// Short requests sent together may ask for long answers. Past this, those so far are sent first.
const OUTPUT_BYTES: usize = 16 << 10;

pub async fn serve(
    server: &Server,
    mut socket: Socket,
    connection: &Arc<Connection>,
    closing: &CancellationToken,
) -> io::Result<()> {
    let mut direct = server.direct(connection.peer);
    let (mut input, mut output) = (Vec::with_capacity(IDLE_BUFFER_BYTES), Vec::new());
    let idle_deadline = server.idle_deadline(connection.peer);
    let mut last_heard = None;
    // One timer for the connection, moved when it fires, costs less than one for each request.
    let (mut idle, mut closed) = (pin!(sleep(HEAD_DEADLINE)), pin!(closing.cancelled()));
    loop {
        while input.is_empty() {
            tokio::select! {
                biased;
                read = socket.stream.read_buf(&mut input) => if read? == 0 { return Ok(()) },
                () = &mut closed => return say_goodbye(socket),
                () = &mut idle => match last_heard.map(|heard: Instant| heard + idle_deadline) {
                    Some(end) if end > Instant::now() => idle.as_mut().reset(end.into()),
                    _ => return say_goodbye(socket),
                }
            }
        }
        let now = Instant::now();
        last_heard = Some(now);
        connection.wait_for_client(now);
        // hyper can tell the client that an answer is the last.
        let may_go_on = !closing.is_cancelled() && !connection.should_close();
        let mut answered = 0;
        while may_go_on
            && answered < input.len()
            && output.len() < OUTPUT_BYTES
            && let Some(length) = direct.answer(&input[answered..], &mut output)
        {
            server.traffic.direct.observe(now);
            answered += length;
        }
        if answered > 0 {
            input.drain(..answered);
            socket.send(&output).await?;
            output.clear();
            output.shrink_to(IDLE_BUFFER_BYTES);
            continue;
        }
        if !Box::pin(lend_to_hyper(server, &mut socket, &mut input, connection, closing)).await? {
            closing.run_until_cancelled(Box::pin(socket.linger())).await;
            return Ok(());
        }
        last_heard = Some(Instant::now());
    }
}

/// Tells a TLS client that the end is meant, if that takes no waiting.
fn say_goodbye(mut socket: Socket) -> io::Result<()> {
    socket.stream.shutdown().now_or_never().unwrap_or(Ok(()))
}

/// Has hyper go on from `input`. True if it gave the connection back, with what it had read ahead in `input`.
async fn lend_to_hyper(
    server: &Server,
    socket: &mut Socket,
    input: &mut Vec<u8>,
    connection: &Arc<Connection>,
    closing: &CancellationToken,
) -> io::Result<bool> {
    socket.put_back(input);
    connection.is_answered.store(false, Relaxed);
    let service = service_fn(|request: Request<Incoming>| {
        connection.begin_request(request.body().size_hint().upper());
        let response = (server.door)(request.map(Body::new), connection.clone());
        response.map(|response| Ok::<_, Infallible>(finish(response, connection)))
    });
    let mut builder = Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(server.idle_deadline(connection.peer));
    let mut serving = builder.max_buf_size(HEAD_BYTES).serve_connection(TokioIo::new(&mut *socket), service);
    let until_idle = poll_fn(|cx| match Pin::new(&mut serving).poll(cx) {
        Poll::Pending if connection.is_between_requests() => Poll::Ready(Ok(true)),
        other => other.map_ok(|()| false),
    });
    let is_idle = tokio::select! {
        biased;
        outcome = until_idle => outcome,
        () = closing.cancelled() => {
            Pin::new(&mut serving).graceful_shutdown();
            (&mut serving).await.map(|()| false)
        }
    };
    if !is_idle.map_err(io::Error::other)? {
        return Ok(false);
    }
    let read_ahead = serving.into_parts().read_buf;
    input.clear();
    input.extend_from_slice(&read_ahead);
    input.extend_from_slice(&socket.take_back());
    Ok(true)
}

fn finish(mut response: Response, connection: &Arc<Connection>) -> Response {
    connection.end_request();
    if connection.should_close() {
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    let answering = Answering(connection.clone());
    // Of the adapters, this one keeps the body's size.
    let hold = move |error| {
        let _until_dropped = &answering;
        error
    };
    response.map(|body| Body::new(body.map_err(hold)))
}

/// Lives as long as hyper has more of an answer to take.
struct Answering(Arc<Connection>);

impl Drop for Answering {
    fn drop(&mut self) {
        self.0.is_answered.store(true, Relaxed);
    }
}
