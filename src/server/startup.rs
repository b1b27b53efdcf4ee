//! Starts a server's parts in order, and stops them in order.

use anyhow::Context;
use tokio::net::TcpListener;

use super::config::Config;
use super::db::Db;
use super::{App, accounts, http, links, moderation, stats};

/// Serves a migrated database until SIGTERM or Ctrl-C.
pub async fn serve(mut config: Config, db: Db) -> anyhow::Result<()> {
    let listener = TcpListener::bind(config.listen).await.context("cannot listen")?;
    config.listen = listener.local_addr()?;
    let app = App::open(config, db).await?;
    tokio::spawn(app.db.clone().watch());
    for start in [accounts::start, links::start, moderation::start, stats::start] {
        start(&app);
    }
    tracing::info!(address = %app.config.listen, "listening");
    let address = accounts::setup_link(&app).await?.unwrap_or_else(|| app.config.base_url().into());
    println!("duan is running. Open {address}");
    let service = http::router(&app).layer(axum::Extension(http::client::Address([127, 0, 0, 1].into())));
    Ok(axum::serve(listener, service).await?)
}
