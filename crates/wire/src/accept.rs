//! Accepts connections, up to a limit. At the limit a newcomer still gets in: busy connections close after their next
//! answer, and if that frees no place, those of whoever holds the most and keeps the server waiting are closed.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use axum::serve::Listener;
use duan_edge::client::network;
use futures::future::OptionFuture;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::{AbortHandle, Id, JoinError, JoinSet};
use tokio::time::timeout;

use crate::Traffic;
use crate::connection::{Connection, Shared};

/// Connections that may wait to be accepted: a link on television brings them all at once.
const BACKLOG: u32 = 4096;
/// Left alone, the kernel takes megabytes of an answer and then asks for no more until a third has gone, so that a
/// slow download looks like a stalled one.
const SEND_BUFFER_BYTES: u32 = 128 << 10;
/// How long a newcomer waits for a connection to close by itself.
const WAIT_FOR_A_PLACE: Duration = Duration::from_millis(10);
/// The time that a client always has to send its request.
const GRACE_MILLIS: u64 = 200;

pub struct Listeners {
    pub plain: TcpListener,
    pub secure: Option<TcpListener>,
}

impl Listeners {
    /// A new connection, and whether it came for HTTPS.
    async fn next(&mut self) -> ((TcpStream, SocketAddr), bool) {
        tokio::select! {
            accepted = Listener::accept(&mut self.plain) => (accepted, false),
            Some(accepted) = OptionFuture::from(self.secure.as_mut().map(Listener::accept)) => (accepted, true),
        }
    }
}

/// `[::]` means every address, also on a machine without IPv6.
pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = match if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() } {
        Err(_) if address.is_ipv6() && address.ip().is_unspecified() => {
            return listen((Ipv4Addr::UNSPECIFIED, address.port()).into());
        }
        made => made?,
    };
    if address.is_ipv6() {
        rustix::net::sockopt::set_ipv6_v6only(&socket, false)?;
    }
    // Each connection inherits this.
    socket.set_nodelay(true)?;
    socket.set_reuseaddr(true)?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// The open connections. Dropping it ends them.
pub struct Connections {
    traffic: Arc<Traffic>,
    most: usize,
    shared: Arc<Shared>,
    tasks: JoinSet<io::Result<()>>,
    open: HashMap<Id, (Arc<Connection>, AbortHandle)>,
}

impl Connections {
    pub(crate) fn new(traffic: Arc<Traffic>, most: usize) -> Self {
        Self { traffic, most, shared: Arc::new(Shared::new(most)), tasks: JoinSet::new(), open: HashMap::new() }
    }

    /// Gives each connection to `serve`, in a task of its own, until the future is dropped.
    pub(crate) async fn accept<F>(&mut self, mut listeners: Listeners, serve: impl Fn(TcpStream, Arc<Connection>) -> F)
    where
        F: Future<Output = io::Result<()>> + Send + 'static,
    {
        loop {
            tokio::select! {
                biased;
                Some(ended) = self.tasks.join_next_with_id() => self.forget(ended),
                ((stream, peer), is_secure) = listeners.next() => {
                    self.make_room().await;
                    let connection = Arc::new(Connection::new(peer.ip().to_canonical(), is_secure, self.shared.clone()));
                    let task = self.tasks.spawn(serve(stream, connection.clone()));
                    self.open.insert(task.id(), (connection, task));
                }
            }
            self.traffic.connections.store(self.open.len(), Relaxed);
        }
    }

    /// Waits until all have ended.
    pub async fn finish(mut self) {
        while self.tasks.join_next().await.is_some() {}
    }

    /// A connection's error is the client's: it went away, or sent what is not HTTP.
    fn forget(&mut self, ended: Result<(Id, io::Result<()>), JoinError>) {
        self.open.remove(&ended.map_or_else(|error| error.id(), |(id, _)| id));
    }

    async fn make_room(&mut self) {
        while self.open.len() >= self.most {
            self.shared.crowded.store(true, Relaxed);
            if let Ok(Some(ended)) = timeout(WAIT_FOR_A_PLACE, self.tasks.join_next_with_id()).await {
                self.forget(ended);
                self.shared.crowded.store(false, Relaxed);
            } else {
                self.shed();
            }
        }
    }

    /// Closes some connections at once, so that a flood does not cost a search for each.
    fn shed(&self) {
        let mut held = HashMap::<IpAddr, usize>::new();
        for (connection, _) in self.open.values() {
            *held.entry(network(connection.peer)).or_default() += 1;
        }
        let most_held = held.values().copied().max().unwrap_or_default();
        let overdue = self.shared.millis(Instant::now()).saturating_sub(GRACE_MILLIS);
        let mut candidates = Vec::new();
        for (connection, task) in self.open.values() {
            let since = connection.waiting_since();
            if since < overdue && 2 * held[&network(connection.peer)] > most_held {
                // Closing an idle connection costs its client least, so those go first.
                candidates.push(((connection.in_request.load(Relaxed), since), task));
            }
        }
        candidates.sort_unstable_by_key(|&(order, _)| order);
        for (_, task) in candidates.into_iter().take(self.most.div_ceil(16)) {
            task.abort();
            self.traffic.shed.fetch_add(1, Relaxed);
        }
    }
}
