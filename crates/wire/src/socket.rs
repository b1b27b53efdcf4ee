//! A client's socket, which fails when a head is too slow or an answer is not taken, or when either would hold more
//! memory than is left for that client.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use bytes::Bytes;
use duan_edge::Portion;
use duan_edge::client::network;
use futures::FutureExt;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep, timeout};
use tokio_util::either::Either;

use crate::backlog::Backlog;
use crate::connection::{Connection, HEAD_BYTES, HEAD_DEADLINE, SMALL_HEAD_BYTES};
use crate::tls::TlsStream;

/// hyper's buffer grows to the size of its reads, and stays so.
pub const READ_BYTES: u64 = 8 << 10;
/// How long the rest of a refused body is read, and dropped.
pub const LINGER: Duration = Duration::from_secs(2);

pub type Transport = Either<TcpStream, Box<TlsStream>>;

pub struct Socket {
    pub stream: Transport,
    connection: Arc<Connection>,
    put_back: Bytes,
    /// None under HTTP/2, which has its own bounds on heads.
    head: Option<Head>,
    large_head: Option<Portion>,
    backlog: Option<Backlog>,
}

/// What has come of the next request's head.
#[derive(Default)]
struct Head {
    bytes: usize,
    deadline: Option<Pin<Box<Sleep>>>,
}

impl Socket {
    pub fn for_http1(stream: Transport, connection: Arc<Connection>) -> Self {
        Self { head: Some(Head::default()), ..Self::for_http2(stream, connection) }
    }

    pub fn for_http2(stream: Transport, connection: Arc<Connection>) -> Self {
        Self { stream, connection, put_back: Bytes::new(), head: None, large_head: None, backlog: None }
    }

    /// Makes `bytes` the next that are read.
    pub fn put_back(&mut self, bytes: &[u8]) {
        self.put_back = Bytes::copy_from_slice(bytes);
    }

    /// What is left of those.
    pub fn take_back(&mut self) -> Bytes {
        self.forget_head();
        std::mem::take(&mut self.put_back)
    }

    /// Writes and flushes, with no bookkeeping if the kernel takes it all at once.
    pub async fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        let sent = self.stream.write(bytes).now_or_never().unwrap_or(Ok(0))?;
        if sent < bytes.len() || self.stream.flush().now_or_never().transpose()?.is_none() {
            self.write_all(&bytes[sent..]).await?;
            self.flush().await?;
        }
        Ok(())
    }

    /// Discards what is left of a refused body. Closing on it would reset the connection, and lose the refusal.
    pub async fn linger(&mut self) {
        if self.connection.unread_body.load(Relaxed) > 0 {
            timeout(LINGER, tokio::io::copy(&mut self.stream, &mut tokio::io::sink())).await.ok();
        }
    }

    fn forget_head(&mut self) {
        if let Some(head) = &mut self.head {
            *head = Head::default();
        }
    }

    fn poll_next_bytes(&mut self, cx: &mut Context<'_>, buf: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        if self.put_back.is_empty() {
            return Pin::new(&mut (&mut self.stream).take(READ_BYTES)).poll_read(cx, buf);
        }
        let mut rest = std::mem::take(&mut self.put_back);
        buf.put_slice(&rest.split_to(rest.len().min(buf.remaining())));
        if !rest.is_empty() {
            self.put_back = rest;
        }
        Poll::Ready(Ok(()))
    }

    /// For a write that must wait, with `bytes` behind it. Ready once the client has kept them waiting too long.
    fn poll_given_up<T>(&mut self, cx: &mut Context<'_>, bytes: usize) -> Poll<io::Result<T>> {
        let cause = ready!(self.backlog.get_or_insert_with(Backlog::new).poll_given_up(cx, &self.connection, bytes));
        // Otherwise the kernel would go on offering its part, and the client take a cut answer for a whole one.
        match &self.stream {
            Either::Left(plain) => plain.set_zero_linger()?,
            Either::Right(secure) => secure.get_ref().0.writer().as_ref().set_zero_linger()?,
        }
        Poll::Ready(Err(cause))
    }
}

impl AsyncRead for Socket {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, buf: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let socket = self.get_mut();
        let before = buf.filled().len();
        let read = socket.poll_next_bytes(cx, buf)?;
        let Some(head) = &mut socket.head else { return read.map(Ok) };
        if socket.connection.in_request.load(Relaxed) {
            *head = Head::default();
            return read.map(Ok);
        }
        if read.is_pending() {
            if head.bytes == 0 {
                return Poll::Pending;
            }
            ready!(head.deadline.get_or_insert_with(|| Box::pin(sleep(HEAD_DEADLINE))).as_mut().poll(cx));
            return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
        }
        head.bytes += buf.filled().len() - before;
        if head.bytes > SMALL_HEAD_BYTES && socket.large_head.is_none() {
            let share = socket.connection.shared.requests.try_take(network(socket.connection.peer), HEAD_BYTES);
            socket.large_head = Some(share.ok_or(io::ErrorKind::OutOfMemory)?);
            socket.connection.grown.store(true, Relaxed);
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Socket {
    fn poll_write_vectored(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let socket = self.get_mut();
        socket.forget_head();
        socket.connection.is_flushed.store(false, Relaxed);
        let Poll::Ready(written) = Pin::new(&mut socket.stream).poll_write_vectored(cx, slices) else {
            return socket.poll_given_up(cx, slices.iter().map(|slice| slice.len()).sum());
        };
        if let Some(backlog) = &mut socket.backlog {
            backlog.moved(&socket.connection);
        } else if socket.head.is_some() && !socket.connection.in_request.load(Relaxed) {
            // A download that is moving is not an idle connection.
            socket.connection.wait_for_client(Instant::now());
        }
        Poll::Ready(written)
    }

    fn poll_write(self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    /// A writer flushes when it has nothing left to write. TLS may have.
    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        if Pin::new(&mut self.stream).poll_flush(cx)?.is_pending() {
            return self.poll_given_up(cx, 0);
        }
        self.backlog = None;
        self.connection.is_flushed.store(true, Relaxed);
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.connection.is_flushed.store(false, Relaxed);
        match Pin::new(&mut self.stream).poll_shutdown(cx) {
            Poll::Pending => self.poll_given_up(cx, 0),
            done => done,
        }
    }
}
