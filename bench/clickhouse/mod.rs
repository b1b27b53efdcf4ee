//! Measurements with the figures in ClickHouse, which may use both cores.

pub mod load;
pub mod questions;

use std::fs::{self, File};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tempfile::TempDir;
use tokio::process::Command;
use tokio::time::sleep;

use crate::rig::{Rig, Running, client, free_address, open_folder};

const PATIENCE: Duration = Duration::from_secs(900);

struct ClickHouseServer {
    server: Running,
    url: String,
    _folder: TempDir,
}

impl ClickHouseServer {
    /// Starts one, and `rig` again with it.
    async fn start_for(rig: &mut Rig) -> Result<Self> {
        let (folder, address) = (open_folder()?, free_address()?);
        fs::write(folder.path().join("config.xml"), include_str!("../../scripts/clickhouse.xml"))?;
        let port = format!("--http_port={}", address.trim_start_matches("127.0.0.1:"));
        let mut command = Command::new("clickhouse-server");
        command.args(["--config-file=config.xml", "--", "--path=./", "--tmp_path=./tmp/", &port]);
        let log = File::create(folder.path().join("log"))?;
        let (mut server, url) =
            (Running::start(command.current_dir(folder.path()).stderr(log))?, format!("http://{address}"));
        server.answering(&url).await?;
        rig.set("DUAN_CLICKHOUSE_URL", &url);
        rig.restart().await?;
        until(rig, "SELECT EXISTS (SELECT FROM clickhouse WHERE tidy_after > now() + interval '2 hours')").await?;
        Ok(Self { server, url, _folder: folder })
    }

    async fn number(&self, query: &'static str) -> Result<i64> {
        Ok(client()?.post(&self.url).body(query).send().await?.error_for_status()?.text().await?.trim().parse()?)
    }

    /// Waits until the totals are copied, and ClickHouse merges nothing.
    async fn settle(&self, rig: &Rig) -> Result<()> {
        until(rig, "SELECT NOT EXISTS (SELECT FROM shipments WHERE state IN ('stored', 'copying'))").await?;
        while self.number("SELECT count() FROM system.merges").await? > 0 {
            sleep(Duration::from_secs(1)).await;
        }
        rig.tidy().await
    }
}

async fn until(rig: &Rig, is_so: &'static str) -> Result<()> {
    let began = Instant::now();
    while !sqlx::query_scalar::<_, bool>(is_so).fetch_one(&rig.pool).await? {
        ensure!(began.elapsed() < PATIENCE, "still false: {is_so}");
        rig.wake().await?;
        sleep(Duration::from_millis(500)).await;
    }
    Ok(())
}
