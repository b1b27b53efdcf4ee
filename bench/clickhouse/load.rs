//! How many redirects a second are held, and how little of that reaches PostgreSQL.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use reqwest::Method;
use serde_json::Value;
use tokio::time::sleep;

use super::{ClickHouseServer, PATIENCE};
use crate::redirects::{SUSTAINED_SECONDS, stored};
use crate::rig::Rig;
use crate::steady::{self, STEADY};
use crate::wrk::{self, CONNECTIONS};
use crate::{Options, usage};

const RATES: [u32; 2] = [1500, 15_000];

pub async fn run(options: &Options) -> Result<()> {
    let links = options.links / 10;
    let rig = Rig::with_links(links).await?;
    println!("\nWhat PostgreSQL writes for {STEADY:?} of visits to {links} links, until it has all of them");
    println!("| Figures in | Visits a second | Log, kB a second |\n| --- | ---: | ---: |");
    for rate in RATES {
        steadily(&rig, links, rate, "PostgreSQL").await?;
    }
    drop(rig);
    let mut rig = Rig::with_links(links).await?;
    let clickhouse = ClickHouseServer::start_for(&mut rig).await?;
    for rate in RATES {
        steadily(&rig, links, rate, "ClickHouse").await?;
    }
    clickhouse.settle(&rig).await?;
    at_full_speed(&rig, &clickhouse, links).await
}

/// The bytes of PostgreSQL's write-ahead log so far, which hold all that it writes.
async fn written(rig: &Rig) -> Result<i64> {
    Ok(sqlx::query_scalar("SELECT (pg_current_wal_insert_lsn() - '0/0')::bigint").fetch_one(&rig.pool).await?)
}

/// Gives the seconds that it took.
async fn until_stored(rig: &Rig, clicks: i64) -> Result<f64> {
    let began = Instant::now();
    while stored(rig).await? < clicks {
        ensure!(began.elapsed() < PATIENCE, "{} of {clicks} clicks are stored", stored(rig).await?);
        rig.wake().await?;
        sleep(Duration::from_secs(1)).await;
    }
    Ok(began.elapsed().as_secs_f64())
}

async fn steadily(rig: &Rig, links: u64, rate: u32, store: &str) -> Result<()> {
    rig.tidy().await?;
    let (clicks, log, began) = (stored(rig).await?, written(rig).await?, Instant::now());
    let visits = steady::visit(&rig.base, links, rate).await?.len();
    let seconds = began.elapsed().as_secs_f64();
    until_stored(rig, clicks + visits as i64).await?;
    rig.settle().await?;
    println!(
        "| {store} | {:.0} | {:.0} |",
        visits as f64 / seconds,
        (written(rig).await? - log) as f64 / seconds / 1e3
    );
    Ok(())
}

async fn at_full_speed(rig: &Rig, clickhouse: &ClickHouseServer, links: u64) -> Result<()> {
    let cpu = || anyhow::Ok([usage::cpu_seconds(rig.id())?, usage::cpu_seconds(clickhouse.server.id())?]);
    let (before, log, cpu_before) = (stored(rig).await?, written(rig).await?, cpu()?);
    let load = wrk::run(&rig.base, links, SUSTAINED_SECONDS, None).await?;
    let (ended, seen) = (Instant::now(), before + load.requests);
    while clickhouse.number("SELECT count() FROM duan.visits").await? < seen {
        ensure!(ended.elapsed() < PATIENCE, "some visits have not reached ClickHouse");
        sleep(Duration::from_millis(200)).await;
    }
    let shipped = ended.elapsed().as_secs_f64();
    let copied = shipped + until_stored(rig, seen).await?;
    let log = (written(rig).await? - log) as f64 / SUSTAINED_SECONDS as f64 / 1e3;
    clickhouse.settle(rig).await?;
    let cpu_after = cpu()?;
    let [own, other] = [0, 1].map(|which| (cpu_after[which] - cpu_before[which]) * 1e6 / load.requests as f64);

    let (stats, totals) = (rig.api(Method::GET, "/stats?only=clicks", Value::Null).await?, stored(rig).await?);
    let counted: i64 = ["clicks", "bots"].iter().filter_map(|name| stats[name].as_i64()).sum();
    let is_right = (seen..=seen + CONNECTIONS).contains(&counted) && totals == counted;
    ensure!(is_right, "wrk saw {seen} redirects; statistics have {counted}, and the totals {totals}");
    println!("\nFor {SUSTAINED_SECONDS} s: {:.0} redirects a second, p99 {:.1} ms", load.per_second, load.p99_ms);
    println!("CPU for each: {own:.1} µs of duan and PostgreSQL, {other:.1} µs of ClickHouse");
    println!(
        "Visits were stored {shipped:.1} s after the end, and the totals of {links} links {copied:.0} s, against 60"
    );
    println!(
        "PostgreSQL's log: {log:.0} kB a second. duan's memory at its peak: {:.0} MB",
        usage::megabytes(rig.id(), "VmHWM")?
    );
    Ok(())
}
