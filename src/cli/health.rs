//! `duan health`, for a container that has no HTTP client.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::Client;

const DEADLINE: Duration = Duration::from_secs(4);

pub async fn check(mut address: SocketAddr) -> Result<()> {
    // `[::]` takes IPv4 too, and a container may have no IPv6.
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let request = Client::builder().no_proxy().timeout(DEADLINE).build()?.get(format!("http://{address}/readyz"));
    let status = request.send().await.with_context(|| format!("no answer from {address}"))?.status();
    ensure!(status.is_success(), "the server at {address} is not ready: {status}");
    Ok(())
}
