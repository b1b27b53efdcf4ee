//! The snapshot: how soon a node is up without its database, and what writing one costs visitors.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rustix::process::Signal;
use tokio::time::sleep;

use crate::figures::spread;
use crate::reactions::until;
use crate::rig::{Rig, client, free_address};
use crate::{Options, links, wrk};

/// The write takes longer.
const SECONDS: u64 = 2;

pub async fn run(options: &Options) -> Result<()> {
    let mut rig = Rig::with_links(options.links).await?;
    let base = rig.add_https()?;
    let folder = rig.folder.path().join("second/snapshot");
    let is_being_written = || folder.join("links.unfinished").exists();
    let link = format!("{base}/{}", links::code(options.links));
    let without_database = async |settings: &[(&str, &str)]| {
        let began = Instant::now();
        let (mut node, _) = rig.second_node(&[], settings).await?;
        ensure!(client()?.head(&link).send().await?.status() == 302, "{link} does not redirect");
        let seconds = began.elapsed().as_secs_f64();
        node.kill().map(|()| seconds)
    };

    let (mut during, mut after, mut stopped, mut frozen) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for _ in 0..options.rounds {
        let (mut node, plain) = rig.second_node(&[], &[]).await?;
        until(async || Ok(is_being_written())).await?;
        during.push(wrk::run(&plain, options.links, SECONDS, None).await?);
        ensure!(is_being_written(), "the write ended before the load did; use more links");
        until(async || Ok(!is_being_written())).await?;
        rig.settle().await?;
        sleep(Duration::from_secs(SECONDS)).await;
        after.push(wrk::run(&plain, options.links, SECONDS, None).await?);
        node.kill()?;

        stopped
            .push(without_database(&[("DATABASE_URL", &format!("postgres://duan@{}/duan", free_address()?))]).await?);
        rig.signal_postgres(Signal::STOP)?;
        let seconds = without_database(&[]).await;
        rig.signal_postgres(Signal::CONT)?;
        frozen.push(seconds?);
        // The killed node's clicks would otherwise be counted during the next write.
        std::fs::remove_dir_all(folder.with_file_name("journal"))?;
    }
    println!("\nThe snapshot of {} links has {} MB", options.links, folder.join("links").metadata()?.len() / 1_000_000);
    println!("From the start to a redirect over HTTPS, with PostgreSQL stopped: {} s", spread(stopped, 1));
    println!("The same with PostgreSQL frozen: {} s", spread(frozen, 1));
    for (when, loads) in [("While it is written", during), ("Afterwards", after)] {
        let (rates, times) = (loads.iter().map(|load| load.per_second), loads.iter().map(|load| load.p99_ms));
        println!("{when}: {} redirects a second, p99 {} ms", spread(rates, 0), spread(times, 1));
    }
    Ok(())
}
