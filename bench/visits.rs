//! How fast visitors and filters are counted, and what visits cost to keep and to drop. `scale` has seeded them.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use chrono::{Days, NaiveDate, Utc};
use serde_json::Value;

use crate::figures::percentile;
use crate::rig::{Rig, client};
use crate::seed::{self, TEAM};

const REQUESTS: usize = 20;
const TARGET_MB: f64 = 160.0;

pub async fn run(rig: &Rig, links: u64) -> Result<()> {
    let size = "SELECT (SELECT count(*) FROM visits), sum(pg_total_relation_size(relid))::bigint
                FROM pg_partition_tree('visits')";
    let (count, bytes): (i64, i64) = sqlx::query_as(size).fetch_one(&rig.pool).await?;
    println!("\n{count} visits take {:.0} MB for each million, against {TARGET_MB}", bytes as f64 / count as f64);

    println!("\n95th percentile of {REQUESTS} requests. Each also reads as many days before, for the comparison");
    println!("| Request | Visits in the range | ms | Target | |\n| --- | ---: | ---: | ---: | --- |");
    let busiest = format!("/links/{}/stats?", seed::link_ranked(0, links));
    for (name, path, filter, visits, target_ms) in [
        ("The workspace", "/stats?", "", 100_000, 300.0),
        ("The workspace, by country and device", "/stats?", "&country=US&device=mobile", 100_000, 300.0),
        ("The workspace, by source", "/stats?", "&source=direct", 100_000, 300.0),
        ("A tag of a seventh of its tagged links", "/stats?tag=channel1", "", 100_000, 300.0),
        ("A UTM value of all its links", "/stats?utm_source=newsletter", "", 100_000, 300.0),
        ("The busiest link", &busiest, "", 100_000, 300.0),
        ("The busiest link, by country", &busiest, "&country=DE", 100_000, 300.0),
        ("The workspace", "/stats?", "", 1_000_000, 2000.0),
        ("The workspace, by country and device", "/stats?", "&country=US&device=mobile", 1_000_000, 2000.0),
    ] {
        let (from, found) = reaching_back_for(rig, path, visits).await?;
        let mut times = Vec::new();
        for _ in 0..REQUESTS {
            let (stats, took) = ask(rig, &format!("{path}&from={from}{filter}")).await?;
            ensure!(stats["partial"] == false && stats["visitors"] != 0, "{name} lacks visits");
            times.push(took.as_secs_f64() * 1000.0);
        }
        let ms = percentile(times, 0.95);
        println!("| {name} | {found} | {ms:.0} | {target_ms} | {} |", if ms <= target_ms { "met" } else { "MISSED" });
    }
    drop_half(rig).await
}

/// The first day of the shortest range up to today that has this many visits, or else of the year, and how many it has.
pub async fn reaching_back_for(rig: &Rig, path: &str, visits: i64) -> Result<(NaiveDate, i64)> {
    let today = Utc::now().date_naive();
    let count = async |days| {
        let (stats, _) = ask(rig, &format!("{path}&from={}&only=clicks", today - Days::new(days))).await?;
        anyhow::Ok(["clicks", "bots"].iter().filter_map(|name| stats[name].as_i64()).sum::<i64>())
    };
    let (mut too_few, mut enough) = (0, 364);
    while enough - too_few > 1 {
        let middle = (too_few + enough) / 2;
        *if count(middle).await? < visits { &mut too_few } else { &mut enough } = middle;
    }
    Ok((today - Days::new(enough), count(enough).await?))
}

pub async fn ask(rig: &Rig, path: &str) -> Result<(Value, Duration)> {
    let request = client()?.get(format!("{}/api/v1{path}", rig.base));
    let request = request.header("X-Workspace", TEAM.0).bearer_auth(&rig.key);
    let began = Instant::now();
    let body = request.send().await?.error_for_status()?.bytes().await?;
    let took = began.elapsed();
    Ok((serde_json::from_slice(&body)?, took))
}

/// Drops half a year of visits while a member keeps listing the latest.
async fn drop_half(rig: &Rig) -> Result<()> {
    let db = seed::database(&rig.pool).await?;
    let began = Instant::now();
    let dropping =
        tokio::spawn(async move { duan_core::stats::visits::drop_old(&db, Duration::from_secs(182 * 86_400)).await });
    let mut slowest = Duration::ZERO;
    while !dropping.is_finished() {
        let (_, took) = ask(rig, "/visits").await?;
        slowest = slowest.max(took);
    }
    let took = began.elapsed();
    dropping.await??;
    let left: i64 = sqlx::query_scalar("SELECT count(*) FROM visits").fetch_one(&rig.pool).await?;
    println!(
        "\nDropping all but {left} visits took {took:.1?}; the slowest list of visits meanwhile took {slowest:.0?}"
    );
    Ok(())
}
