//! Starts a server's parts in order, and stops them in order.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, bail};
use axum::Extension;
use duan_core::config::Config;
use duan_core::db::Db;
use duan_core::feed::Follower;
use duan_core::stats::Flusher;
use duan_core::tasks::Tasks;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::App;
use crate::http;
use crate::http::connection::{self, room_for_connections};
use crate::http::health::{self, Readiness};
use crate::http::redirect::Redirector;
use crate::http::serve::Server;
use duan_core::accounts;

/// A stop has 10 s. These two leave some of it for stopping a private cluster.
const TIME_FOR_REQUESTS: Duration = Duration::from_secs(3);
const TIME_FOR_CLICKS: Duration = Duration::from_secs(4);

/// Serves a migrated database until SIGTERM or Ctrl-C.
pub async fn serve(mut config: Config, db: Db) -> anyhow::Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let listener = listen(config.listen, "DUAN_LISTEN")?;
    config.listen = listener.local_addr()?;
    let metrics_listener = config.metrics_listen.map(|address| listen(address, "DUAN_METRICS_LISTEN")).transpose()?;
    let most_connections = room_for_connections(db.connections());

    let app = App::open(config, db).await?;
    let tasks = Tasks::new(app.db.clone());
    let flusher = Flusher::start(&app.db, &app.config, &tasks).await?;
    let redirector = Arc::new(Redirector::new(&app, flusher.journal.clone(), &tasks).await?);
    let (draining, closing) = (CancellationToken::new(), CancellationToken::new());
    let readiness =
        Readiness { app: app.clone(), loaded: Follower::start(&app.feed, &tasks).await?, draining: draining.clone() };
    let address = accounts::setup_link(&app.accounts).await?.unwrap_or_else(|| app.config.base_url().into());

    // It must end with this function, or it would take the stop of a private cluster for an outage.
    let db = app.db.clone();
    let _watching =
        AbortOnDropHandle::new(tokio::spawn(tasks.supervise("watch the database", move || db.clone().watch())));
    app.start(&tasks);
    if let Some(listener) = metrics_listener {
        tracing::info!(url = %format_args!("http://{}/metrics", listener.local_addr()?), "serving metrics");
        tokio::spawn(axum::serve(listener, health::metrics(app.clone(), flusher.clone(), tasks.clone())).into_future());
    }
    let router = http::router(&app).merge(health::routes(readiness)).layer(Extension(redirector.clone()));
    let server = Server { app: app.clone(), redirector, router, most_connections };
    let mut serving = tokio::spawn(server.run(listener, closing.clone()));
    tracing::info!(address = %app.config.listen, "listening");
    writeln!(io::stdout(), "duan is running. Open {address}").ok();

    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
        _ = &mut serving => bail!("connections are no longer accepted; the log has the cause"),
    }
    tracing::info!("stopping");
    draining.cancel();
    sleep(app.config.drain).await;
    closing.cancel();
    if timeout(TIME_FOR_REQUESTS, serving.await?.finish()).await.is_err() {
        tracing::warn!("some requests did not finish in time");
    }
    tasks.stop();
    flusher.finish(TIME_FOR_CLICKS).await;
    tracing::info!("stopped");
    Ok(())
}

fn listen(address: SocketAddr, setting: &str) -> anyhow::Result<TcpListener> {
    let example = SocketAddr::new(address.ip(), if address.port() == 8080 { 8081 } else { 8080 });
    connection::listen(address).map_err(|cause| match cause.kind() {
        io::ErrorKind::AddrInUse => {
            anyhow!("{address} is in use. Stop what is listening there, or set {setting}={example}")
        }
        _ => anyhow!("cannot listen on {address}: {cause}. Set {setting} to another address, such as 127.0.0.1:8080"),
    })
}
