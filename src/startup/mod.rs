//! Starts a server's parts in order, and stops them in order.

mod contact;
mod membership;
mod ports;

use std::io::{self, Write};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use axum::Extension;
use contact::Beginning;
use duan_core::accounts;
use duan_core::config::Config;
use duan_core::db::Db;
use duan_core::stats::Flusher;
use duan_core::tasks::Tasks;
use duan_wire::room_for_connections;
use membership::Membership;
use ports::Ports;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::app::empty_edge;
use crate::http::health::{self, Readiness};
use crate::http::redirect::Redirector;
use crate::http::serve::Entrance;
use crate::{App, http};

pub use contact::Unreached;

/// A stop has 10 s. These two leave some of it for the snapshot, and for stopping a private cluster.
const TIME_FOR_REQUESTS: Duration = Duration::from_secs(3);
const TIME_FOR_CLICKS: Duration = Duration::from_secs(4);

/// Serves until SIGTERM or Ctrl-C. `reach` makes one try to reach `db`.
pub async fn serve(mut config: Config, db: Db, reach: impl AsyncFn() -> Result<(), Unreached>) -> Result<()> {
    let Beginning { restored, installation, contact } = contact::begin(&config, &db, &reach).await?;
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let mut told_to_stop = pin!(async {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    });
    let Ports { listeners, metrics } = Ports::bind(&mut config)?;
    let most_connections = room_for_connections(db.connections());

    let (edge, snapshot_age) = restored.unzip();
    let mut edge = edge.unwrap_or_else(|| empty_edge(&config));
    // The system may have chosen its port.
    edge.domains.set_base_url(config.base_url());
    let app = App::new(config, db, edge);
    let tasks = Tasks::new(app.db.clone());
    let flusher = Flusher::start(&app.db, &app.edge, &app.config, installation, &tasks)?;
    let readiness = Readiness::new(app.clone());
    let mut joining = pin!(Membership::join(&app, &flusher, &tasks, installation, contact, &readiness));
    let mut membership = None;
    match snapshot_age {
        Some(age) => {
            app.feed.begins_behind(age);
            readiness.has_links.cancel();
        }
        None => tokio::select! {
            joined = &mut joining => membership = Some(joined?),
            () = &mut told_to_stop => return Ok(()),
        },
    }
    let redirector = Arc::new(Redirector::new(&app, flusher.journal.clone(), &tasks).await?);
    app.start(&tasks)?;

    if let Some(listener) = metrics {
        tracing::info!(url = %format_args!("http://{}/metrics", listener.local_addr()?), "serving metrics");
        tokio::spawn(axum::serve(listener, health::metrics(app.clone(), flusher.clone(), tasks.clone())).into_future());
    }
    let router = http::router(&app).merge(health::routes(readiness.clone())).layer(Extension(redirector.clone()));
    let closing = CancellationToken::new();
    let server = Entrance { app: app.clone(), redirector, router }.into_server(most_connections);
    let mut serving = tokio::spawn(server.run(listeners, closing.clone()));
    announce(&app).await?;

    let outcome = loop {
        tokio::select! {
            () = &mut told_to_stop => break Ok(()),
            ended = &mut serving => {
                ended??;
                bail!("connections are no longer accepted; the log has the cause");
            }
            joined = &mut joining, if membership.is_none() => match joined {
                Ok(joined) => {
                    tracing::info!("the database is back");
                    membership = Some(joined);
                    if let Ok(Some(link)) = app.db.guard(accounts::setup_link(&app.accounts)).await {
                        writeln!(io::stdout(), "There is no admin yet. Open {link}").ok();
                    }
                }
                Err(error) => break Err(error),
            }
        }
    };
    tracing::info!("stopping");
    readiness.draining.cancel();
    sleep(app.config.drain).await;
    closing.cancel();
    if timeout(TIME_FOR_REQUESTS, serving.await??.finish()).await.is_err() {
        tracing::warn!("some requests did not finish in time");
    }
    tasks.stop();
    let leaving = async {
        if let Some(membership) = &membership {
            membership.leave().await;
        }
    };
    tokio::join!(flusher.finish(TIME_FOR_CLICKS), leaving);
    tracing::info!("stopped");
    outcome
}

async fn announce(app: &App) -> Result<()> {
    let setup = if app.db.is_reachable() { accounts::setup_link(&app.accounts).await? } else { None };
    if let Some(address) = app.config.tls_listen() {
        tracing::info!(%address, "serving HTTPS");
    }
    tracing::info!(address = %app.config.listen(), "listening");
    writeln!(io::stdout(), "duan is running. Open {}", setup.unwrap_or_else(|| app.config.base_url().into())).ok();
    Ok(())
}
