//! Clicks on their way to a webhook: how soon they arrive, and what sending them costs redirects.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use reqwest::Method;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::time::sleep;

use crate::figures::{percentile, spread};
use crate::rig::{Rig, client};
use crate::steady::{self, BROWSER, STEADY, on_client_core};
use crate::{Options, links, usage};

const VISITS_A_SECOND: u32 = 5000;

struct Trial {
    rig: Rig,
    links: u64,
    receiver: String,
    /// The visits that the receiver has got.
    heard: Arc<AtomicI64>,
}

pub async fn run(options: &Options) -> Result<()> {
    let links = options.links / 10;
    let mut rig = Rig::with_links(links).await?;
    rig.set("DUAN_OUTBOUND_ALLOW", "127.0.0.1/32");
    rig.restart().await?;
    let heard = Arc::<AtomicI64>::default();
    let trial = Trial { rig, links, receiver: start_receiver(heard.clone()).await?, heard };

    let webhook = trial.add_webhook().await?;
    trial.when_quiet().await?;
    println!("\n{VISITS_A_SECOND} visits a second for {STEADY:?}");
    println!("| Webhook | Visits a second | p99 ms | Share of the core | Delivered | The last came after |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    trial.steadily(true).await?;
    trial.rig.api(Method::DELETE, &webhook, json!(null)).await?;
    trial.steadily(false).await
}

/// On a thread of its own, on the clients' core.
async fn start_receiver(heard: Arc<AtomicI64>) -> Result<String> {
    let socket = TcpListener::bind("127.0.0.1:0").await?.into_std()?;
    let url = format!("http://{}/", socket.local_addr()?);
    let count = move |body: String| {
        heard.fetch_add(body.matches("\"short_url\"").count() as i64, Relaxed);
        std::future::ready(())
    };
    let router = axum::Router::new().fallback(count);
    on_client_core(async { Ok(axum::serve(TcpListener::from_std(socket)?, router).await?) });
    Ok(url)
}

impl Trial {
    async fn add_webhook(&self) -> Result<String> {
        let fields = json!({"url": self.receiver, "events": ["link.clicked"]});
        Ok(format!("/webhooks/{}", self.rig.api(Method::POST, "/webhooks", fields).await?["id"]))
    }

    /// How long it takes from now until the receiver has had `count` visits in all.
    async fn until_heard(&self, count: i64) -> Result<Duration> {
        let began = Instant::now();
        while self.heard.load(Relaxed) < count {
            ensure!(began.elapsed() < Duration::from_secs(120), "{:?} of {count} visits came", self.heard);
            sleep(Duration::from_millis(5)).await;
        }
        Ok(began.elapsed())
    }

    /// Each click finds the node idle.
    async fn when_quiet(&self) -> Result<()> {
        let mut seconds = Vec::new();
        for count in 1..=8 {
            sleep(Duration::from_millis(rand::random_range(17_000..20_000))).await;
            let visit = client()?.get(format!("{}/{}", self.rig.base, links::code(1)));
            visit.header("user-agent", BROWSER).send().await?;
            seconds.push(self.until_heard(count).await?.as_secs_f64());
        }
        println!("\nA click on an idle server reaches a webhook after {} s, against 5", spread(seconds, 1));
        Ok(())
    }

    async fn steadily(&self, has_webhook: bool) -> Result<()> {
        self.rig.settle().await?;
        let (heard, cpu, began) = (self.heard.load(Relaxed), usage::cpu_seconds(self.rig.id())?, Instant::now());
        let times = steady::visit(&self.rig.base, self.links, VISITS_A_SECOND).await?;
        let (took, cpu) = (began.elapsed().as_secs_f64(), usage::cpu_seconds(self.rig.id())? - cpu);
        let made = times.len() as i64;
        let lag = if has_webhook { format!("{:.1?}", self.until_heard(heard + made).await?) } else { String::new() };
        self.rig.settle().await?;
        println!(
            "| {} | {:.0} | {:.1} | {:.0}% | {} of {made} | {lag} |",
            if has_webhook { "One" } else { "None" },
            made as f64 / took,
            percentile(times, 0.99),
            cpu / took * 100.0,
            self.heard.load(Relaxed) - heard,
        );
        Ok(())
    }
}
