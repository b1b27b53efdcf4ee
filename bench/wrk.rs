//! One round of load.

use anyhow::{Context, Result, bail, ensure};

use crate::links;
use crate::rig::{CLIENT_CORE, client, pinned};

pub const CONNECTIONS: i64 = 64;

#[derive(Default)]
pub struct Load {
    pub requests: i64,
    pub per_second: f64,
    pub p99_ms: f64,
    /// Answers with an error status.
    pub refused: i64,
    /// Socket errors and timeouts.
    pub broken: i64,
    /// Requests for the sign-in page.
    pub pages: i64,
}

/// `variant` is the last argument of `visitors.lua`. Fails on a socket error, or an error status that was not asked for.
pub async fn run(base: &str, links: u64, seconds: u64, variant: Option<&str>) -> Result<Load> {
    let load = with_connections(CONNECTIONS, base, links, seconds, variant).await?;
    let others = if matches!(variant, Some("misses" | "both")) { (load.requests + CONNECTIONS) / 100 + 1 } else { 0 };
    let is_sound = load.broken == 0 && load.refused + load.pages <= others;
    ensure!(is_sound, "{base} refused {} requests, and {} broke", load.refused, load.broken);
    Ok(load)
}

pub async fn with_connections(
    connections: i64,
    base: &str,
    links: u64,
    seconds: u64,
    variant: Option<&str>,
) -> Result<Load> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/visitors.lua");
    let mut wrk = pinned(CLIENT_CORE, "wrk");
    wrk.args([
        "-t1",
        &format!("-c{connections}"),
        &format!("-d{seconds}s"),
        "-s",
        script,
        base,
        "--",
        &links.to_string(),
    ]);
    let printed = String::from_utf8(wrk.args(variant).output().await?.stdout)?;
    let numbers = printed.lines().last().context("wrk printed nothing")?.split('\t').map(str::parse);
    let Ok(&[requests, microseconds, p99, refused, broken, pages]) =
        numbers.collect::<Result<Vec<f64>, _>>().as_deref()
    else {
        bail!("wrk failed:\n{printed}");
    };
    Ok(Load {
        requests: requests as i64,
        per_second: requests / microseconds * 1e6,
        p99_ms: p99 / 1e3,
        refused: refused as i64,
        broken: broken as i64,
        pages: pages as i64,
    })
}

/// wrk takes any 2xx or 3xx for a success, so this makes sure that a sample of the links leads where it should.
pub async fn check_links(base: &str, links: u64) -> Result<()> {
    let client = client()?;
    for code in (1..=links).rev().step_by(links.div_ceil(200) as usize).map(links::code) {
        let answer = client.head(format!("{base}/{code}")).send().await?;
        let leads_there = answer.headers().get("location").is_some_and(|url| *url == links::url(&code));
        ensure!(answer.status().is_redirection() && leads_there, "{base}/{code} answers {answer:?}");
    }
    Ok(())
}
