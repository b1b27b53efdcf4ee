//! `duan health`, for a container that has no HTTP client.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

const DEADLINE: Duration = Duration::from_secs(4);

pub async fn check(mut address: SocketAddr) -> Result<()> {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    let answer = tokio::time::timeout(DEADLINE, status_line(address)).await.unwrap_or_else(|late| Err(late.into()));
    let line = answer.with_context(|| format!("no answer from {address}"))?;
    ensure!(line.split(' ').nth(1) == Some("200"), "the server at {address} is not ready: {}", line.trim());
    Ok(())
}

async fn status_line(address: SocketAddr) -> std::io::Result<String> {
    let mut stream = TcpStream::connect(address).await?;
    stream
        .write_all(format!("GET /readyz HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n").as_bytes())
        .await?;
    Ok(BufReader::new(stream).lines().next_line().await?.unwrap_or_default())
}
