//! Takes each connection from its first byte to the protocol that it speaks.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::extract::Request;
use axum::response::Response;
use duan_edge::client::{Proxies, is_trusted};
use duan_edge::journal::Journal;
use duan_edge::visitor::Classifier;
use duan_edge::{Direct, Edge};
use futures::future::BoxFuture;
use ipnet::IpNet;
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;

use crate::connection::{Connection, HEAD_DEADLINE};
use crate::socket::Socket;
use crate::{Connections, Listeners, Traffic, http1, http2, tls};

/// Longer than the two minutes for which Caddy keeps an idle connection: whichever side closes first must be the one
/// that sends requests, or now and then one is sent into a closing connection.
const PROXY_IDLE_DEADLINE: Duration = Duration::from_secs(150);

/// Answers any request. It must put a body that it reads under [`meter`](crate::meter).
pub type FrontDoor = Box<dyn Fn(Request, Arc<Connection>) -> BoxFuture<'static, Response> + Send + Sync>;

pub struct Server {
    pub edge: Arc<Edge>,
    pub classifier: Arc<Classifier>,
    pub journal: Arc<Journal>,
    pub trusted_proxies: Vec<IpNet>,
    pub country_header: Option<String>,
    pub traffic: Arc<Traffic>,
    pub most_connections: usize,
    pub door: FrontDoor,
}

impl Server {
    /// Serves until `closing` is cancelled. Gives the connections that are still finishing a request.
    pub fn run(self, listeners: Listeners, closing: CancellationToken) -> BoxFuture<'static, io::Result<Connections>> {
        // Boxed here, so that it is compiled here.
        Box::pin(async move {
            let acceptor = tls::acceptor(self.edge.clone()).map_err(io::Error::other)?;
            let mut connections = Connections::new(self.traffic.clone(), self.most_connections);
            let server = Arc::new(self);
            let serve = |stream, connection: Arc<Connection>| {
                let acceptor = connection.is_secure.then(|| acceptor.clone());
                // A child token has a lock of its own, which keeps the cores from meeting on each request.
                server.clone().serve(stream, acceptor, connection, closing.child_token())
            };
            closing.run_until_cancelled(connections.accept(listeners, serve)).await;
            Ok(connections)
        })
    }

    async fn serve(
        self: Arc<Self>,
        stream: TcpStream,
        acceptor: Option<TlsAcceptor>,
        connection: Arc<Connection>,
        closing: CancellationToken,
    ) -> io::Result<()> {
        let stream = match acceptor {
            None => Either::Left(stream),
            Some(acceptor) => {
                let handshake = Box::pin(closing.run_until_cancelled(tls::handshake(&acceptor, stream)));
                let Some(shaken) = handshake.await else { return Ok(()) };
                let stream = shaken.inspect_err(|_| _ = self.traffic.failed_handshakes.fetch_add(1, Relaxed))?;
                match stream.get_ref().1.alpn_protocol() {
                    Some(tls::ACME_CHECK) => return Ok(()),
                    Some(tls::HTTP_2) => {
                        let socket = Socket::for_http2(Either::Right(stream), connection.clone());
                        let served = Box::pin(http2::serve(&self, socket, &connection, &closing));
                        return served.await.map_err(io::Error::other);
                    }
                    _ => Either::Right(stream),
                }
            }
        };
        http1::serve(&self, Socket::for_http1(stream, connection.clone()), &connection, &closing).await
    }

    /// The short way, for one connection.
    pub(crate) fn direct(&self, peer: IpAddr) -> Direct<'_> {
        let proxies = Proxies { trusted: &self.trusted_proxies, country_header: self.country_header.as_deref() };
        Direct::new(&self.edge, &self.classifier, &self.journal, proxies, peer)
    }

    /// How long a connection may stay idle after an answer.
    pub(crate) fn idle_deadline(&self, peer: IpAddr) -> Duration {
        if is_trusted(peer, &self.trusted_proxies) { PROXY_IDLE_DEADLINE } else { HEAD_DEADLINE }
    }
}
