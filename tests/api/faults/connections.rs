//! Requests as bytes on a socket: the direct way and hyper must answer alike, and count each request once.

use rustix::process::Signal;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::*;

const GET: &str = "GET /go HTTP/1.1\r\nHost: x\r\n\r\n";
const LAST: &str = "GET /go HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n";

async fn connect(server: &Server) -> TcpStream {
    TcpStream::connect(server.base.trim_start_matches("http://")).await.unwrap()
}

async fn rest(mut stream: TcpStream) -> String {
    let mut answers = String::new();
    stream.read_to_string(&mut answers).await.unwrap();
    answers
}

/// Sends each piece in a packet of its own, and gives the status of each answer until the server closes.
async fn statuses(server: &Server, pieces: &[&str]) -> Vec<String> {
    let mut stream = connect(server).await;
    for piece in pieces {
        stream.write_all(piece.as_bytes()).await.unwrap();
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }
    rest(stream).await.split("HTTP/1.").skip(1).map(|answer| answer[2..5].to_owned()).collect()
}

#[tokio::test]
async fn requests_are_told_apart_however_they_arrive() {
    let server = Server::with(&[METRICS]).await;
    with_link(&server).await;
    let pipelined = [GET, GET, "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n", GET, LAST].concat();
    assert_eq!(statuses(&server, &[&pipelined]).await, ["302", "302", "200", "302", "302"]);
    assert_eq!(statuses(&server, &[GET, &GET[..9], &GET[9..], LAST]).await, ["302"; 3]);
    let with_a_request_as_its_body =
        format!("GET /go HTTP/1.1\r\nHost: x\r\nContent-Length: {}\r\n\r\n{GET}{LAST}", GET.len());
    assert_eq!(statuses(&server, &[&with_a_request_as_its_body]).await, ["302"; 2]);
    assert_eq!(statuses(&server, &["GET /go HTTP/1.0\r\n\r\n"]).await, ["302"]);
    assert_eq!(statuses(&server, &[GET, "nonsense\r\n\r\n"]).await, ["302", "400"]);
    assert_eq!(stored_in_the_end(&server).await, 4 + 3 + 2 + 1 + 1);
    assert!(!server.log().contains("/go"), "a redirect is not logged");
}

#[tokio::test]
async fn both_ways_send_the_same_headers() {
    let server = Server::start().await;
    with_link(&server).await;
    let client = server.visitor();
    let mut direct = client.get("/go").await.expect(302).headers;
    client.get("/healthz").await.expect(200);
    let mut through_hyper = client.get("/go").await.expect(302).headers;
    for headers in [&mut direct, &mut through_hyper] {
        chrono::DateTime::parse_from_rfc2822(headers.remove("date").unwrap().to_str().unwrap()).unwrap();
    }
    assert_eq!(direct, through_hyper);
    assert_eq!((direct.len(), direct["cache-control"].to_str().unwrap()), (3, "no-store"));
}

#[tokio::test]
async fn a_connection_that_sends_no_whole_request_is_closed() {
    let server = Server::start().await;
    let (silent, mut slow) = tokio::join!(connect(&server), connect(&server));
    slow.write_all(&GET.as_bytes()[..20]).await.unwrap();
    let closed =
        tokio::time::timeout(std::time::Duration::from_secs(60), async { tokio::join!(rest(silent), rest(slow)) });
    assert_eq!(closed.await.unwrap().0, "");
}

#[tokio::test]
async fn sigterm_lets_a_request_in_flight_finish() {
    let server = Server::start().await;
    let key = with_link(&server).await.key.unwrap();
    let body = format!(r#"{{"url": "{URL}"}}"#);
    let mut stream = connect(&server).await;
    let head = format!(
        "POST /api/v1/links HTTP/1.1\r\nHost: x\r\nX-Api-Key: {key}\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    stream.write_all(head.as_bytes()).await.unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).await.unwrap();
    server.signal(Signal::TERM);
    eventually(true, async || server.log().contains("stopping")).await;
    stream.write_all(body.as_bytes()).await.unwrap();
    assert!(rest(stream).await.starts_with("HTTP/1.1 201"));
}
