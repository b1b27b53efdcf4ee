//! What one client's connection may cost: a descriptor, time and memory. Redirects, pages and APIs all sit on this.

mod accept;
mod body;
mod files;
mod socket;

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use duan_core::limits::Budget;
use duan_edge::client::network;
use parking_lot::Mutex;

pub use accept::{Connections, listen};
pub use body::{BodyFault, meter};
pub use files::room_for_connections;

pub use socket::Socket;

/// How long a request's head may take to arrive, and a visitor's connection stay idle.
pub const HEAD_DEADLINE: Duration = Duration::from_secs(10);
/// Room for the longest address that hyper reads, 64 KiB, and as much again.
pub const HEAD_BYTES: usize = 128 << 10;
/// How long a body or an answer may stand still.
const STALL_DEADLINE: Duration = Duration::from_secs(30);
/// In place of a time: it is the client that waits for the server.
const WORKING: u64 = u64::MAX;

/// What all connections have in common.
struct Shared {
    began: Instant,
    /// Someone is waiting for a connection to close.
    crowded: AtomicBool,
    /// Bytes of large heads and bodies. Parsed, they take several times as much.
    requests: Budget,
    /// Bytes of answers that their clients are slow to take.
    answers: Budget,
}

impl Default for Shared {
    fn default() -> Self {
        Self {
            began: Instant::now(),
            crowded: AtomicBool::new(false),
            requests: Budget::new(32 << 20, 8 << 20),
            answers: Budget::new(64 << 20, 32 << 20),
        }
    }
}

/// Where one connection stands.
pub struct Connection {
    pub peer: IpAddr,
    shared: Arc<Shared>,
    /// Whose allowance it draws on: the peer's network, until a trusted proxy names a client.
    network: Mutex<IpAddr>,
    /// Since when the server has been waiting for the client, in milliseconds after `Shared::began`.
    waiting_since: AtomicU64,
    in_request: AtomicBool,
    /// A large head has grown its buffer, which only closing frees.
    grown: AtomicBool,
    /// The size of the request's body, until all of it has been read. `usize::MAX` if it is unknown.
    unread_body: AtomicUsize,
}

impl Connection {
    fn new(peer: IpAddr, shared: Arc<Shared>) -> Self {
        Self {
            peer,
            network: Mutex::new(network(peer)),
            waiting_since: AtomicU64::new(shared.millis(Instant::now())),
            in_request: AtomicBool::new(false),
            grown: AtomicBool::new(false),
            unread_body: AtomicUsize::new(0),
            shared,
        }
    }

    pub fn begin_request(&self) {
        self.in_request.store(true, Relaxed);
        self.work();
    }

    pub fn end_request(&self) {
        self.in_request.store(false, Relaxed);
        self.wait_for_client(Instant::now());
    }

    pub fn wait_for_client(&self, since: Instant) {
        self.waiting_since.store(self.shared.millis(since), Relaxed);
    }

    /// Names the client of the request that has begun.
    pub fn speaks_for(&self, address: IpAddr) {
        *self.network.lock() = network(address);
    }

    /// Whether the next answer should be its last.
    pub fn should_close(&self) -> bool {
        // hyper skips an unread body only if it takes one read.
        let is_body_in_the_way = self.unread_body.load(Relaxed) > socket::READ_BYTES as usize;
        self.shared.crowded.load(Relaxed) || self.grown.load(Relaxed) || is_body_in_the_way
    }

    fn work(&self) {
        self.waiting_since.store(WORKING, Relaxed);
    }

    fn network(&self) -> IpAddr {
        *self.network.lock()
    }
}

impl Shared {
    fn millis(&self, instant: Instant) -> u64 {
        instant.saturating_duration_since(self.began).as_millis() as u64
    }
}
