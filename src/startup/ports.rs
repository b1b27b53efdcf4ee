//! Binding the addresses that a server listens on.

use std::io;
use std::net::SocketAddr;

use anyhow::{Result, anyhow};
use duan_core::config::Config;
use duan_wire::Listeners;
use tokio::net::TcpListener;

pub struct Ports {
    pub listeners: Listeners,
    pub metrics: Option<TcpListener>,
}

impl Ports {
    /// Notes in `config` which ports they got.
    pub fn bind(config: &mut Config) -> Result<Self> {
        let plain = listen(config.listen(), "DUAN_LISTEN", 8080)?;
        let secure = config.tls_listen().map(|address| listen(address, "DUAN_TLS_LISTEN", 8443)).transpose()?;
        let metrics = config.metrics_listen.map(|address| listen(address, "DUAN_METRICS_LISTEN", 9464)).transpose()?;
        config.listens_on(plain.local_addr()?, secure.as_ref().map(TcpListener::local_addr).transpose()?);
        Ok(Self { listeners: Listeners { plain, secure }, metrics })
    }
}

/// `usual` is the port to suggest in its place.
fn listen(address: SocketAddr, setting: &str, usual: u16) -> Result<TcpListener> {
    let example = SocketAddr::new(address.ip(), usual + u16::from(address.port() == usual));
    duan_wire::listen(address).map_err(|cause| match cause.kind() {
        io::ErrorKind::AddrInUse => {
            anyhow!("{address} is in use. Stop what is listening there, or set {setting}={example}")
        }
        io::ErrorKind::PermissionDenied => anyhow!(
            "this user may not listen on port {}. Use duan's systemd unit, or run `sudo setcap cap_net_bind_service=+ep \
             {}`, or set {setting}={example}",
            address.port(),
            std::env::current_exe().unwrap_or_else(|_| "duan".into()).display()
        ),
        _ => anyhow!("cannot listen on {address}: {cause}. Set {setting} to another address, such as 127.0.0.1:{usual}"),
    })
}
