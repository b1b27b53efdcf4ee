//! A client's socket, which fails when a head is too slow or an answer is not taken, or when either would hold more
//! memory than is left for that client.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use bytes::Bytes;
use duan_core::limits::Portion;
use duan_edge::client::network;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep, timeout};

use super::{Connection, HEAD_BYTES, HEAD_DEADLINE, STALL_DEADLINE};

/// hyper's buffer grows to the size of its reads, and stays so.
pub const READ_BYTES: u64 = 8 << 10;
/// A head up to this size needs no share of the budget.
const SMALL_HEAD_BYTES: usize = 16 << 10;
/// An answer that is taken within this time needs none either.
const PROMPT: Duration = Duration::from_secs(1);
/// What lies behind the bytes of an answer: its stream, and maybe a compressor.
const ANSWER_OVERHEAD_BYTES: usize = 256 << 10;
const LINGER: Duration = Duration::from_secs(2);

pub struct Socket {
    pub stream: TcpStream,
    connection: Arc<Connection>,
    put_back: Bytes,
    head: Head,
    large_head: Option<Portion>,
    backlog: Option<Backlog>,
}

/// What has come of the next request's head.
#[derive(Default)]
struct Head {
    bytes: usize,
    deadline: Option<Pin<Box<Sleep>>>,
}

/// An answer that the kernel could not take at once.
struct Backlog {
    last_moved: Instant,
    next_look: Pin<Box<Sleep>>,
    share: Option<Portion>,
}

impl Socket {
    pub fn new(stream: TcpStream, connection: Arc<Connection>) -> Self {
        Self { stream, connection, put_back: Bytes::new(), head: Head::default(), large_head: None, backlog: None }
    }

    /// Makes `bytes` the next that are read.
    pub fn put_back(&mut self, bytes: Vec<u8>) {
        self.put_back = bytes.into();
    }

    /// Discards what is left of a refused body. Closing on it would reset the connection, and lose the refusal.
    pub async fn linger(&mut self) {
        if self.connection.unread_body.load(Relaxed) > 0 {
            timeout(LINGER, tokio::io::copy(&mut self.stream, &mut tokio::io::sink())).await.ok();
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

    fn poll_head(&mut self, cx: &mut Context<'_>, buf: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let before = buf.filled().len();
        if self.poll_next_bytes(cx, buf)?.is_pending() {
            if self.head.bytes == 0 {
                return Poll::Pending;
            }
            ready!(self.head.deadline.get_or_insert_with(|| Box::pin(sleep(HEAD_DEADLINE))).as_mut().poll(cx));
            return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
        }
        self.head.bytes += buf.filled().len() - before;
        if self.head.bytes > SMALL_HEAD_BYTES && self.large_head.is_none() {
            let share = self.connection.shared.requests.try_take(network(self.connection.peer), HEAD_BYTES);
            self.large_head = Some(share.ok_or(io::ErrorKind::OutOfMemory)?);
            self.connection.grown.store(true, Relaxed);
        }
        Poll::Ready(Ok(()))
    }

    /// Ready once the client may no longer keep `bytes` of an answer waiting.
    fn poll_given_up(&mut self, cx: &mut Context<'_>, bytes: usize) -> Poll<io::ErrorKind> {
        let backlog = self.backlog.get_or_insert_with(|| Backlog {
            last_moved: Instant::now(),
            next_look: Box::pin(sleep(PROMPT)),
            share: None,
        });
        loop {
            ready!(backlog.next_look.as_mut().poll(cx));
            if backlog.share.is_none() {
                let answers = &self.connection.shared.answers;
                backlog.share = answers.try_take(self.connection.network(), bytes + ANSWER_OVERHEAD_BYTES);
            }
            if backlog.share.is_none() {
                return Poll::Ready(io::ErrorKind::OutOfMemory);
            }
            if backlog.last_moved.elapsed() >= STALL_DEADLINE {
                return Poll::Ready(io::ErrorKind::TimedOut);
            }
            backlog.next_look.as_mut().reset((backlog.last_moved + STALL_DEADLINE).into());
        }
    }
}

impl AsyncRead for Socket {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buf: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        if self.connection.in_request.load(Relaxed) {
            self.head = Head::default();
            self.poll_next_bytes(cx, buf)
        } else {
            self.poll_head(cx, buf)
        }
    }
}

impl AsyncWrite for Socket {
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.head = Head::default();
        let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write_vectored(cx, slices) else {
            let cause = ready!(self.poll_given_up(cx, slices.iter().map(|slice| slice.len()).sum()));
            // Otherwise the kernel would go on offering its part, and the client take a cut answer for a whole one.
            self.stream.set_zero_linger()?;
            return Poll::Ready(Err(cause.into()));
        };
        if let Some(backlog) = &mut self.backlog {
            let now = Instant::now();
            backlog.last_moved = now;
            self.connection.wait_for_client(now);
        } else if !self.connection.in_request.load(Relaxed) {
            // A download that is moving is not an idle connection.
            self.connection.wait_for_client(Instant::now());
        }
        Poll::Ready(written)
    }

    fn poll_write(self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    /// A writer flushes when it has nothing left to write.
    fn poll_flush(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.backlog = None;
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
