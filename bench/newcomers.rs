//! Visitors as they really come: each opens a connection, shakes hands in full, follows one link and leaves. wrk would
//! resume its sessions.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use rustls::client::Resumption;
use rustls::crypto::CryptoProvider;
use rustls::crypto::aws_lc_rs::{cipher_suite, default_provider, kx_group};
use rustls::{ClientConfig, HandshakeKind, RootCertStore};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use crate::certificate::CERTIFICATE;
use crate::figures::percentile;
use crate::links;
use crate::reactions::milliseconds;
use crate::rig::{CLIENT_CORE, pin_this_thread};
use crate::wrk::{CONNECTIONS, Load};

const AGENT: &str =
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Mobile Safari/537.36";
const REFERRER: &str = "https://www.google.com/";

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Http1,
    Http2,
}

/// Fails unless every visitor is sent where their link leads.
pub async fn run(base: &str, links: u64, seconds: u64, protocol: Protocol) -> Result<Load> {
    let (address, connector) = (base.trim_start_matches("https://").to_owned(), connector(protocol)?);
    let (done, outcome) = tokio::sync::oneshot::channel();
    let visitors = async move {
        let began = Instant::now();
        let one_after_another = async |_| {
            let mut times = Vec::new();
            while began.elapsed() < Duration::from_secs(seconds) {
                let came = Instant::now();
                visit(&connector, &address, &links::code(links::popular_rank(links)), protocol).await?;
                times.push(milliseconds(came));
            }
            anyhow::Ok(times)
        };
        let times = try_join_all((0..CONNECTIONS).map(one_after_another)).await?.concat();
        let (requests, per_second) = (times.len() as i64, times.len() as f64 / began.elapsed().as_secs_f64());
        Ok(Load { requests, per_second, p99_ms: percentile(times, 0.99), ..Load::default() })
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    std::thread::spawn(move || done.send(pin_this_thread(CLIENT_CORE).and_then(|()| runtime.block_on(visitors))).ok());
    outcome.await?
}

/// It offers one key exchange and one cipher, so that every server does the same work.
fn connector(protocol: Protocol) -> Result<TlsConnector> {
    let (kx_groups, cipher_suites) = (vec![kx_group::X25519], vec![cipher_suite::TLS13_AES_128_GCM_SHA256]);
    let provider = CryptoProvider { kx_groups, cipher_suites, ..default_provider() };
    let mut roots = RootCertStore::empty();
    roots.add(CERTIFICATE.cert.der().clone())?;
    let builder =
        ClientConfig::builder_with_provider(provider.into()).with_protocol_versions(&[&rustls::version::TLS13])?;
    let mut config = builder.with_root_certificates(roots).with_no_client_auth();
    config.resumption = Resumption::disabled();
    config.alpn_protocols = vec![if protocol == Protocol::Http2 { "h2" } else { "http/1.1" }.into()];
    Ok(Arc::new(config).into())
}

async fn visit(connector: &TlsConnector, address: &str, code: &str, protocol: Protocol) -> Result<()> {
    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    let stream = connector.connect("127.0.0.1".try_into()?, stream).await?;
    ensure!(stream.get_ref().1.handshake_kind() == Some(HandshakeKind::Full), "the handshake was not a full one");
    let location = match protocol {
        Protocol::Http1 => by_http1(stream, address, code).await?,
        Protocol::Http2 => by_http2(stream, address, code).await?,
    };
    ensure!(location == links::url(code), "{address}/{code} leads to {location}");
    Ok(())
}

async fn by_http1(mut stream: TlsStream<TcpStream>, host: &str, code: &str) -> Result<String> {
    let request = format!("GET /{code} HTTP/1.1\r\nHost: {host}\r\nUser-Agent: {AGENT}\r\nReferer: {REFERRER}\r\n\r\n");
    stream.write_all(request.as_bytes()).await?;
    stream.flush().await?;
    let mut answer = Vec::with_capacity(1024);
    while !answer.windows(4).any(|four| four == b"\r\n\r\n") {
        ensure!(stream.read_buf(&mut answer).await? > 0, "the connection ended");
    }
    stream.shutdown().await?;
    let answer = String::from_utf8(answer)?;
    Ok(answer.split_once("ocation: ").and_then(|(_, rest)| rest.lines().next()).context("no location")?.to_owned())
}

async fn by_http2(stream: TlsStream<TcpStream>, host: &str, code: &str) -> Result<String> {
    let (mut sender, connection) = h2::client::handshake(stream).await?;
    let ask = async move {
        let request = http::Request::get(format!("https://{host}/{code}")).header("user-agent", AGENT);
        let answer = sender.send_request(request.header("referer", REFERRER).body(())?, true)?.0.await?;
        Ok(answer.headers().get("location").context("no location")?.to_str()?.to_owned())
    };
    // The connection ends by itself once nothing can use it.
    tokio::join!(ask, connection).0
}
