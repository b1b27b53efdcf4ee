//! What visitors meet: connections under pressure, guarded links, and addresses that arrive untidy.

mod addresses;
mod crowds;
mod dialects;
mod direct;
mod guarded;
mod pages;
mod slowness;

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::faults::{METRICS, metric};
use crate::support::{BROWSER, Client, Database, Reply, Server, eventually};

const EMAIL: &str = "owner@example.com";
const URL: &str = "https://example.com/there";
const GET: &str = "GET /go HTTP/1.1\r\nHost: x\r\n\r\n";
/// Lets a test speak for many addresses.
const TRUSTED: (&str, &str) = ("DUAN_TRUSTED_PROXIES", "127.0.0.1");

/// A server with an admin, whose link `/go` leads to `URL`.
async fn start(settings: &[(&str, &str)]) -> (Server, Client) {
    let server = Server::with(settings).await;
    let owner = server.admin(EMAIL).await;
    owner.alias("go", URL).await;
    (server, owner)
}

/// Opens a connection and sends `bytes` on it.
async fn send(server: &Server, bytes: impl AsRef<[u8]>) -> TcpStream {
    let mut stream = TcpStream::connect(server.base.trim_start_matches("http://")).await.unwrap();
    // The server may have refused it already.
    stream.write_all(bytes.as_ref()).await.ok();
    stream
}

/// The head of the next answer, or as much of it as came before the connection ended.
async fn head(stream: &mut TcpStream) -> String {
    let mut head = Vec::new();
    let read = async {
        let mut waiting = [0; 1024];
        while !head.ends_with(b"\r\n\r\n")
            && let Ok(length @ 1..) = stream.peek(&mut waiting).await
        {
            let end = waiting[..length].windows(4).position(|four| four == b"\r\n\r\n").map_or(length, |at| at + 4);
            stream.read_exact(&mut waiting[..end]).await.unwrap();
            head.extend_from_slice(&waiting[..end]);
        }
    };
    tokio::time::timeout(Duration::from_secs(60), read).await.expect("an answer, or the end of the connection");
    String::from_utf8(head).unwrap()
}

/// The status of the next answer; 0 if there is none.
async fn status(stream: &mut TcpStream) -> u16 {
    head(stream).await.get(9..12).map_or(0, |status| status.parse().unwrap())
}

fn post_head(path: &str, length: usize, headers: &str) -> String {
    format!("POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {length}\r\n{headers}\r\n")
}

/// Where a browser is sent from `path`, or the status if it is sent nowhere.
async fn leads(server: &Server, path: &str) -> String {
    let reply = server.visit(path).await;
    if reply.status == 302 { reply.header("location") } else { reply.status.to_string() }
}

/// Clicks and robots of all links, once the server has folded what it has.
async fn counted(server: &Server) -> i64 {
    eventually(0, async || metric(server, "journal_backlog_bytes").await).await;
    server.db.number("SELECT coalesce(sum(clicks + bots), 0)::bigint FROM link_totals").await
}
