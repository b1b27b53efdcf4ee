//! Visits that come at a fixed rate, however fast they are answered.

use std::time::Duration;

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use tokio::time::interval_at;

use crate::links;
use crate::rig::{CLIENT_CORE, client, pin_this_thread};

pub const BROWSER: &str = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0";
pub const STEADY: Duration = Duration::from_secs(60);
const VISITORS: u32 = 50;

pub fn on_client_core<T: Send + 'static>(
    work: impl Future<Output = Result<T>> + Send + 'static,
) -> std::thread::JoinHandle<Result<T>> {
    std::thread::spawn(|| {
        pin_this_thread(CLIENT_CORE)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work)
    })
}

/// Gives each visit's milliseconds, counted from when it was due.
pub async fn visit(base: &str, links: u64, per_second: u32) -> Result<Vec<f64>> {
    let visiting = on_client_core(paced_visits(base.to_owned(), links, per_second));
    tokio::task::spawn_blocking(|| visiting.join().expect("the visitors do not panic")).await?
}

async fn paced_visits(base: String, links: u64, per_second: u32) -> Result<Vec<f64>> {
    let (client, began) = (client()?, tokio::time::Instant::now());
    let pause = Duration::from_secs(1) * VISITORS / per_second;
    let visitor = async |number| {
        let (mut ticks, mut times) = (interval_at(began + pause * number / VISITORS, pause), Vec::new());
        while let due = ticks.tick().await
            && due < began + STEADY
        {
            let visit = client.get(format!("{base}/{}", links::code(links::popular_rank(links))));
            ensure!(visit.header("user-agent", BROWSER).send().await?.status().is_redirection(), "a visit was refused");
            times.push(due.elapsed().as_secs_f64() * 1e3);
        }
        Ok(times)
    };
    Ok(try_join_all((0..VISITORS).map(visitor)).await?.concat())
}
