//! Handshakes and streams have the deadlines and the caps of plain connections.

use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::http::Request;
use futures::future::join_all;
use h2::client::SendRequest;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, HandshakeKind, NamedGroup, RootCertStore, SupportedProtocolVersion, version};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use super::*;

/// Past every deadline.
const PATIENCE: Duration = Duration::from_secs(90);

fn connector(files: &PemFiles, version: &'static SupportedProtocolVersion, protocol: &str) -> TlsConnector {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(files.chain()).unwrap()).unwrap();
    let builder = ClientConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
    let mut config =
        builder.with_protocol_versions(&[version]).unwrap().with_root_certificates(roots).with_no_client_auth();
    config.alpn_protocols = vec![protocol.into()];
    Arc::new(config).into()
}

async fn connect(server: &Server, connector: &TlsConnector) -> TlsStream<TcpStream> {
    let stream = TcpStream::connect(secure_address(server)).await.unwrap();
    connector.connect(HOST.try_into().unwrap(), stream).await.unwrap()
}

/// The task ends with the connection. The server may send `window` bytes of each answer before it is read.
async fn http2(server: &Server, files: &PemFiles, window: u32) -> (SendRequest<Bytes>, JoinHandle<()>) {
    let stream = connect(server, &connector(files, &version::TLS13, "h2")).await;
    let (sender, connection) = h2::client::Builder::new().initial_window_size(window).handshake(stream).await.unwrap();
    (sender, tokio::spawn(async move { drop(connection.await) }))
}

fn request(method: &str, path: &str) -> Request<()> {
    Request::builder().method(method).uri(format!("https://{HOST}{path}")).body(()).unwrap()
}

async fn is_closed(mut stream: impl AsyncRead + Unpin) -> bool {
    timeout(PATIENCE, stream.read_to_end(&mut Vec::new())).await.is_ok()
}

#[tokio::test]
async fn a_returning_client_resumes_its_session() {
    let (server, files) = start().await;
    for (version, group) in [(&version::TLS12, NamedGroup::X25519), (&version::TLS13, NamedGroup::X25519MLKEM768)] {
        let connector = connector(&files, version, "http/1.1");
        for kind in [HandshakeKind::Full, HandshakeKind::Resumed] {
            let mut stream = connect(&server, &connector).await;
            stream.write_all(b"GET /go HTTP/1.0\r\n\r\n").await.unwrap();
            let mut answer = String::new();
            stream.read_to_string(&mut answer).await.unwrap();
            let session = stream.get_ref().1;
            assert_eq!((&answer[9..12], session.handshake_kind()), ("302", Some(kind)));
            assert!(kind != HandshakeKind::Full || session.negotiated_key_exchange_group().unwrap().name() == group);
        }
    }
}

#[tokio::test]
async fn what_stands_still_is_cut_off() {
    let (server, files) = start().await;
    let handshake = async |bytes: &[u8]| {
        let mut stream = TcpStream::connect(secure_address(&server)).await.unwrap();
        stream.write_all(bytes).await.unwrap();
        is_closed(stream).await
    };
    let silent =
        async |protocol| is_closed(connect(&server, &connector(&files, &version::TLS13, protocol)).await).await;
    let idle = async {
        let (mut sender, connection) = http2(&server, &files, 65_535).await;
        assert_eq!(sender.send_request(request("GET", "/go"), true).unwrap().0.await.unwrap().status(), 302);
        timeout(PATIENCE, connection).await.is_ok()
    };
    let stalled_body = async {
        let (mut sender, _connection) = http2(&server, &files, 65_535).await;
        let (answer, mut body) = sender.send_request(request("POST", "/app/login"), false).unwrap();
        body.send_data("email=".into(), false).unwrap();
        answer.await.unwrap().status() == 408
    };
    let unread_answer = async {
        let (mut sender, _connection) = http2(&server, &files, 100).await;
        let (answer, mut stream) = sender.send_request(request("GET", "/api/openapi.json"), true).unwrap();
        let answer = answer.await.unwrap();
        answer.status() == 200 && timeout(PATIENCE, poll_fn(|cx| stream.poll_reset(cx))).await.is_ok()
    };
    let outcomes = tokio::join!(
        handshake(b""),
        handshake(&[22, 3, 1, 2, 0, 1]),
        handshake(b"GET /go HTTP/1.1\r\nHost: x\r\n\r\n"),
        silent("http/1.1"),
        silent("h2"),
        idle,
        stalled_body,
        unread_answer
    );
    assert_eq!(<[bool; 8]>::from(outcomes), [true; 8]);
    assert_eq!(metric(&server, "tls_handshakes_failed_total").await, 3);
}

#[tokio::test]
async fn unfinished_handshakes_give_way_and_one_client_holds_few_streams() {
    let files = PemFiles::naming(&[HOST]);
    let mut server = files.node(Database::new().await);
    // Room for 128 connections, and as many streams.
    server.launcher = ["sh", "-c", "ulimit -n 256 && exec \"$@\"", "sh"].map(String::from).into();
    server.restart().await;
    let curl = Curl::of(&server, &files.chain());
    curl.with_link(&server).await;

    let hoard = join_all((0..300).map(|_| TcpStream::connect(&curl.address))).await;
    assert_eq!(curl.status(&format!("{HOST}/go")).await, "302");
    assert!(metric(&server, "connections_shed_total").await > 0);
    drop(hoard);

    let (mut sender, _connection) = http2(&server, &files, 65_535).await;
    let mut held = Vec::new();
    for _ in 0..40 {
        poll_fn(|cx| sender.poll_ready(cx)).await.unwrap();
        held.push(sender.send_request(request("POST", "/app/login"), false).unwrap());
    }
    let (last, _body) = held.pop().unwrap();
    assert_eq!(last.await.unwrap_err().reason(), Some(h2::Reason::REFUSED_STREAM));
    assert_eq!(curl.status(&format!("{HOST}/go")).await, "302");
    let from_another = ["--interface", "127.0.0.2", "-o", "/dev/null", "-w", "%{http_code}"];
    assert_eq!(curl.run(&[&from_another[..], &[&format!("https://{HOST}/app/login")]].concat()).await, "200");
}

#[tokio::test]
async fn large_bodies_and_answers_pass_whole_and_too_large_ones_are_refused() {
    let files = PemFiles::naming(&[HOST]);
    let mut server = files.node(Database::new().await);
    server.restart().await;
    let curl = Curl::of(&server, &files.chain());
    let key = curl.with_link(&server).await;
    let long_url = format!("{URL}/{}", "a".repeat(32_000));
    curl.post(&key, "/links", json!({"alias": "long", "url": long_url})).await;
    let body = tempfile::NamedTempFile::new().unwrap();
    let (from_file, links) = (format!("@{}", body.path().display()), format!("https://{HOST}/api/v1/links"));
    for http in ["--http1.1", "--http2"] {
        assert_eq!(curl.run(&[http, "-w", "%{redirect_url}", &format!("https://{HOST}/long")]).await, long_url);
        for (padding, status) in [(1_000_000, "201"), (1_100_000, "413")] {
            fs::write(body.path(), json!({"url": URL}).to_string() + &" ".repeat(padding)).unwrap();
            let post = [http, "-H", &key, "--json", &from_file, "-o", "/dev/null", "-w", "%{http_code}", &links];
            assert_eq!(curl.run(&post).await, status, "{http}");
        }
        let keyless = [http, "--json", &from_file, "-o", "/dev/null", "-w", "%{http_code}", &links];
        assert_eq!(curl.run(&keyless).await, "401", "{http}");
        let document = curl.run(&[http, "--limit-rate", "200k", &format!("https://{HOST}/api/openapi.json")]).await;
        assert!(serde_json::from_str::<Value>(&document).unwrap()["paths"].is_object());
    }
}
