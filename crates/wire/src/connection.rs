//! Where a client's connection stands, and what all of them may cost together: descriptors, time and memory.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use duan_edge::Budget;
use duan_edge::client::network;
use parking_lot::Mutex;

use crate::socket::READ_BYTES;

/// How long a handshake or a request's head may take to arrive, and a visitor's connection stay idle.
pub const HEAD_DEADLINE: Duration = Duration::from_secs(10);
/// Room for the longest address that hyper reads, 64 KiB, and as much again.
pub const HEAD_BYTES: usize = 128 << 10;
/// A head up to this size needs no share of the budget.
pub const SMALL_HEAD_BYTES: usize = 16 << 10;
/// How long a body or an answer may stand still.
pub const STALL_DEADLINE: Duration = Duration::from_secs(30);
/// In place of a time: it is the client that waits for the server.
const WORKING: u64 = u64::MAX;

/// What all connections have in common.
pub(crate) struct Shared {
    began: Instant,
    /// Someone is waiting for a connection to close.
    pub crowded: AtomicBool,
    /// Bytes of large heads and bodies. Parsed, they take several times as much.
    pub requests: Budget,
    /// Bytes of answers that their clients are slow to take.
    pub answers: Budget,
    /// HTTP/2 requests that are being worked on. Each costs about what a connection does.
    pub streams: Budget,
}

impl Shared {
    pub fn new(most_connections: usize) -> Self {
        Self {
            began: Instant::now(),
            crowded: AtomicBool::new(false),
            requests: Budget::new(32 << 20, 8 << 20),
            answers: Budget::new(64 << 20, 32 << 20),
            streams: Budget::new(most_connections, most_connections / 4),
        }
    }

    pub fn millis(&self, instant: Instant) -> u64 {
        instant.saturating_duration_since(self.began).as_millis() as u64
    }
}

/// One connection, or one HTTP/2 stream of it.
pub struct Connection {
    pub peer: IpAddr,
    pub is_secure: bool,
    pub(crate) shared: Arc<Shared>,
    /// A stream's connection.
    parent: Option<Arc<Connection>>,
    /// Whose allowance it draws on: the peer's network, until a trusted proxy names a client.
    network: Mutex<IpAddr>,
    /// Since when the server has been waiting for the client, in milliseconds after `Shared::began`.
    waiting_since: AtomicU64,
    working_streams: AtomicUsize,
    pub(crate) in_request: AtomicBool,
    /// The last request's answer has been handed over to its end.
    pub(crate) is_answered: AtomicBool,
    /// All that was written has gone to the kernel, and more can be.
    pub(crate) is_flushed: AtomicBool,
    /// A large head has grown its buffer, which only closing frees.
    pub(crate) grown: AtomicBool,
    /// The size of the request's body, until all of it has been read. `usize::MAX` if it is unknown.
    pub(crate) unread_body: AtomicUsize,
}

impl Connection {
    pub(crate) fn new(peer: IpAddr, is_secure: bool, shared: Arc<Shared>) -> Self {
        Self {
            peer,
            is_secure,
            parent: None,
            network: Mutex::new(network(peer)),
            waiting_since: AtomicU64::new(shared.millis(Instant::now())),
            working_streams: AtomicUsize::new(0),
            in_request: AtomicBool::new(false),
            is_answered: AtomicBool::new(false),
            is_flushed: AtomicBool::new(true),
            grown: AtomicBool::new(false),
            unread_body: AtomicUsize::new(0),
            shared,
        }
    }

    /// Its request must be ended, even if it is cut off.
    pub(crate) fn stream(self: &Arc<Self>) -> Self {
        Self { parent: Some(self.clone()), ..Self::new(self.peer, self.is_secure, self.shared.clone()) }
    }

    /// `body` is its size, if that is known.
    pub(crate) fn begin_request(&self, body: Option<u64>) {
        self.unread_body.store(body.map_or(usize::MAX, |length| length as usize), Relaxed);
        self.is_answered.store(false, Relaxed);
        self.in_request.store(true, Relaxed);
        self.work();
    }

    pub(crate) fn end_request(&self) {
        self.in_request.store(false, Relaxed);
        self.wait_for_client(Instant::now());
    }

    pub(crate) fn wait_for_client(&self, since: Instant) {
        let millis = self.shared.millis(since);
        let Some(parent) = &self.parent else { return self.waiting_since.store(millis, Relaxed) };
        parent.waiting_since.store(millis, Relaxed);
        if self.waiting_since.swap(millis, Relaxed) == WORKING {
            parent.working_streams.fetch_sub(1, Relaxed);
        }
    }

    /// A body may be read on after its request has ended, which is no longer work for the client.
    pub(crate) fn work(&self) {
        if self.in_request.load(Relaxed)
            && self.waiting_since.swap(WORKING, Relaxed) != WORKING
            && let Some(parent) = &self.parent
        {
            parent.working_streams.fetch_add(1, Relaxed);
        }
    }

    pub(crate) fn waiting_since(&self) -> u64 {
        if self.working_streams.load(Relaxed) > 0 { WORKING } else { self.waiting_since.load(Relaxed) }
    }

    /// Names the client of the request that has begun.
    pub fn speaks_for(&self, address: IpAddr) {
        *self.network.lock() = network(address);
    }

    /// Whether the next answer should be its last.
    pub(crate) fn should_close(&self) -> bool {
        // hyper skips an unread body only if it takes one read.
        let is_body_in_the_way = self.unread_body.load(Relaxed) > READ_BYTES as usize;
        self.shared.crowded.load(Relaxed) || self.grown.load(Relaxed) || is_body_in_the_way
    }

    /// Whether nothing of the last request is left to read, and nothing of its answer to write.
    pub(crate) fn is_between_requests(&self) -> bool {
        self.is_answered.load(Relaxed) && self.is_flushed.load(Relaxed) && self.unread_body.load(Relaxed) == 0
    }

    pub(crate) fn network(&self) -> IpAddr {
        *self.network.lock()
    }
}
