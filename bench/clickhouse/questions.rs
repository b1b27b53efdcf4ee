//! How fast pages and filters answer with a year of many visits, and what a visit takes on the disk.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use chrono::{Days, Utc};
use duan_core::db::clickhouse::{ClickHouse, ClickHouseAddress};
use duan_core::stats::clickhouse::Warehouse;

use super::ClickHouseServer;
use crate::Options;
use crate::figures::percentile;
use crate::rig::Rig;
use crate::scale::{sign_in, slow_answer_ms};
use crate::visits::{ask, reaching_back_for};
use crate::{seed, usage};

const PAGES: u64 = 20;
const REQUESTS: usize = 3;
const FILTERS: [&str; 8] = [
    "only=clicks",
    "referrer=site7.example",
    "country=DE",
    "country=US&device=mobile",
    "tag=channel1",
    "source=direct",
    "",
    "utm_source=newsletter",
];
const TARGET_BYTES: i64 = 30;
const TARGET_PAGE_MS: f64 = 300.0;
const TARGET_FILTER_MS: f64 = 2000.0;

pub async fn run(&Options { links, visits, .. }: &Options) -> Result<()> {
    eprintln!("Seeding {links} links and {visits} visits");
    let (mut rig, began) = (Rig::start().await?, Instant::now());
    seed::links(&rig.pool, links).await?;
    rig.tidy().await?;
    let clickhouse = ClickHouseServer::start_for(&mut rig).await?;
    let server = ClickHouse::new(ClickHouseAddress::new(clickhouse.url.parse()?)?, None);
    let warehouse = Warehouse::of(&seed::database(&rig.pool).await?.with_clickhouse(Some(server)))
        .context("it has no ClickHouse")?;
    warehouse.open().await?;
    seed::shipments(&rig.pool, warehouse, links, visits, Utc::now().timestamp() as u32).await?;
    clickhouse.settle(&rig).await?;
    let count = clickhouse.number("SELECT count() FROM duan.visits").await?;
    let bytes =
        clickhouse.number("SELECT sum(bytes_on_disk) FROM system.parts WHERE active AND database = 'duan'").await?;
    let each = bytes as f64 / count as f64;
    println!("\n{count} visits, seeded in {:.0?}: {each:.1} bytes each, against {TARGET_BYTES}", began.elapsed());
    pages(&rig, links).await?;
    filters(&rig, visits as i64 / 10).await?;
    println!("\nduan's memory at its peak: {:.0} MB", usage::megabytes(rig.id(), "VmHWM")?);
    Ok(())
}

fn verdict(ms: f64, target: f64) -> &'static str {
    if ms < target { "met" } else { "MISSED" }
}

async fn pages(rig: &Rig, links: u64) -> Result<()> {
    let cookie = sign_in(rig).await?;
    // Every fifth in popularity is the team's.
    let of_ranks = |first: u64, step: u64, path: fn(i64) -> String| {
        (0..PAGES).map(|number| path(seed::link_ranked(first + number * step, links))).collect::<Vec<_>>()
    };
    let (page, whole) = (|id| format!("/app/links/{id}"), |id| format!("/api/v1/links/{id}/stats"));
    let same = |path: &str| vec![path.to_owned(); PAGES as usize];
    println!(
        "\n95th percentile of {PAGES} requests, against {TARGET_PAGE_MS} ms\n| Request | ms | |\n| --- | ---: | --- |"
    );
    for (name, paths) in [
        ("A link's page, among the busiest 2,000", of_ranks(100, 100, page)),
        ("Its figures with visitors", of_ranks(100, 100, whole)),
        ("The busiest link's page", of_ranks(0, 0, page)),
        ("Its figures with visitors", of_ranks(0, 0, whole)),
        ("The dashboard, by clicks", same("/app/links?sort=clicks")),
        ("The workspace's page", same("/app/stats")),
        ("The latest visits", same("/api/v1/visits")),
        ("Everyone's top links of a month", same("/api/v1/stats/top?period=month&scope=all")),
    ] {
        let ms = slow_answer_ms(rig, &cookie, paths).await?;
        println!("| {name} | {ms:.0} | {} |", verdict(ms, TARGET_PAGE_MS));
    }
    Ok(())
}

/// Each answer also counts as many days before its range. The first days of the year have none before them.
async fn filters(rig: &Rig, visits: i64) -> Result<()> {
    let ((from, found), today) = (reaching_back_for(rig, "/stats?", visits).await?, Utc::now().date_naive());
    let first = today - Days::new(365);
    let ranges = [format!("from={first}&to={}", first + Days::new(1) + (today - from)), format!("from={from}")];
    println!("\nAbout {found} visits of a workspace. The slowest of {REQUESTS}, against {TARGET_FILTER_MS} ms");
    println!(
        "| Filter | Clicks | ms | | With as many before: clicks | ms | |\n| --- | ---: | ---: | --- | ---: | ---: | --- |"
    );
    for filter in FILTERS {
        print!("| {} |", if filter.is_empty() { "None" } else { filter });
        for range in &ranges {
            let (mut times, mut clicks) = (Vec::new(), String::new());
            for _ in 0..REQUESTS {
                let (stats, took) = ask(rig, &format!("/stats?{range}&{filter}")).await?;
                let is_whole =
                    stats["partial"] == false && stats["previous_partial"] == false && stats["visitors"] != 0;
                ensure!(is_whole || filter == "only=clicks", "{filter} lacks visits");
                times.push(took.as_secs_f64() * 1000.0);
                clicks = stats["clicks"].to_string();
            }
            let ms = percentile(times, 1.0);
            print!(" {clicks} | {ms:.0} | {} |", verdict(ms, TARGET_FILTER_MS));
        }
        println!();
    }
    Ok(())
}
