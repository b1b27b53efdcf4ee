//! An answer that its client could not take at once. It must keep moving, and a slow one needs a share of memory.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use duan_edge::Portion;
use tokio::time::{Sleep, sleep};

use crate::connection::{Connection, STALL_DEADLINE};

/// An answer that is taken within this time needs no share of the budget.
const PROMPT: Duration = Duration::from_secs(1);
/// What lies behind the bytes of an answer: its stream, and maybe a compressor.
const ANSWER_OVERHEAD_BYTES: usize = 256 << 10;

pub struct Backlog {
    last_moved: Instant,
    next_look: Pin<Box<Sleep>>,
    share: Option<Portion>,
}

impl Backlog {
    pub fn new() -> Self {
        Self { last_moved: Instant::now(), next_look: Box::pin(sleep(PROMPT)), share: None }
    }

    pub fn moved(&mut self, connection: &Connection) {
        self.last_moved = Instant::now();
        connection.wait_for_client(self.last_moved);
    }

    /// Ready once the client may no longer keep `bytes` waiting.
    pub fn poll_given_up(&mut self, cx: &mut Context<'_>, connection: &Connection, bytes: usize) -> Poll<io::Error> {
        loop {
            ready!(self.next_look.as_mut().poll(cx));
            if self.share.is_none() {
                self.share = connection.shared.answers.try_take(connection.network(), bytes + ANSWER_OVERHEAD_BYTES);
            }
            if self.share.is_none() {
                return Poll::Ready(io::ErrorKind::OutOfMemory.into());
            }
            if self.last_moved.elapsed() >= STALL_DEADLINE {
                return Poll::Ready(io::ErrorKind::TimedOut.into());
            }
            self.next_look.as_mut().reset((self.last_moved + STALL_DEADLINE).into());
        }
    }
}
