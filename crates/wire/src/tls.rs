//! TLS: what is offered, which certificate a name gets, and the handshake's bounds.

use std::sync::Arc;
use std::{fmt, io};

use duan_edge::Edge;
use rustls::crypto::CryptoProvider;
use rustls::crypto::aws_lc_rs::{Ticketer, default_provider, kx_group};
use rustls::server::{ClientHello, ResolvesServerCert, ServerConfig};
use rustls::sign::CertifiedKey;
use tokio::io::{AsyncReadExt, Join, Take};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use crate::connection::{HEAD_DEADLINE, SMALL_HEAD_BYTES};

pub const HTTP_2: &[u8] = b"h2";
/// A certificate authority's check (RFC 8737). It ends with the handshake.
pub const ACME_CHECK: &[u8] = b"acme-tls/1";
/// Of an answer, encrypted and waiting for the kernel.
const BUFFER_BYTES: usize = 32 << 10;

pub type TlsStream = tokio_rustls::server::TlsStream<Join<Take<OwnedReadHalf>, OwnedWriteHalf>>;

pub fn acceptor(edge: Arc<Edge>) -> Result<TlsAcceptor, rustls::Error> {
    // Some clients ask first for P-384, which takes four times as long. All of them have one of these.
    let kx_groups = vec![kx_group::X25519MLKEM768, kx_group::X25519, kx_group::SECP256R1];
    let provider = CryptoProvider { kx_groups, ..default_provider() };
    let builder = ServerConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions()?;
    let mut config = builder.with_no_client_auth().with_cert_resolver(Arc::new(ByName(edge)));
    config.alpn_protocols = [HTTP_2, b"http/1.1", b"http/1.0", ACME_CHECK].map(Vec::from).into();
    config.ticketer = Ticketer::new()?;
    Ok(Arc::new(config).into())
}

/// It has the time and the bytes of a small head.
pub async fn handshake(acceptor: &TlsAcceptor, stream: TcpStream) -> io::Result<Box<TlsStream>> {
    let (reader, writer) = stream.into_split();
    let bounded = tokio::io::join(reader.take(SMALL_HEAD_BYTES as u64), writer);
    let mut stream = Box::new(timeout(HEAD_DEADLINE, acceptor.accept(bounded)).await??);
    let (bounded, session) = stream.get_mut();
    bounded.reader_mut().set_limit(u64::MAX);
    session.set_buffer_limit(Some(BUFFER_BYTES));
    Ok(stream)
}

struct ByName(Arc<Edge>);

impl ResolvesServerCert for ByName {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let Edge { certificates, domains, .. } = &*self.0;
        if hello.alpn().is_some_and(|mut protocols| protocols.any(|protocol| protocol == ACME_CHECK)) {
            return certificates.proving_certificate(hello.server_name()?);
        }
        let issued = || match hello.server_name() {
            Some(host) => certificates.issued_to(host).filter(|_| domains.host_for(host).is_some()),
            // Load balancers' checks name no host.
            None => certificates.issued_to(domains.hosts().first()?),
        };
        certificates.for_all().or_else(issued).map(|certificate| certificate.key)
    }
}

impl fmt::Debug for ByName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("ByName")
    }
}
