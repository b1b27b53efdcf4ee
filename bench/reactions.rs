//! How soon things happen: a change reaching another node, an outage being answered, and service under a flood.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use reqwest::{Client, Method, Response};
use rustix::process::Signal;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::figures::spread;
use crate::rig::{CLIENT_CORE, Rig, Running, client, pinned};
use crate::usage;

const TRIES: u32 = 10;
const URL: &str = "https://example.com/";

/// A second node beside a rig's own, and a client for both.
struct Pair {
    node: Running,
    base: String,
    rig: Rig,
    client: Client,
}

pub async fn run() -> Result<()> {
    let pair = Pair::start().await?;
    let link =
        format!("/links/{}", pair.rig.api(Method::POST, "/links", json!({"url": URL, "alias": "go"})).await?["id"]);
    println!("\n| From | Until | ms |\n| --- | --- | --- |");
    pair.changes(&link).await?;
    pair.floods().await?;
    pair.outages().await
}

fn report(from: &str, until: &str, times: Vec<f64>) {
    println!("| {from} | {until} | {} |", spread(times, 0));
}

pub fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

/// The time until `holds` does.
pub async fn until(mut holds: impl AsyncFnMut() -> Result<bool>) -> Result<f64> {
    let began = Instant::now();
    while !holds().await? {
        ensure!(began.elapsed() < Duration::from_secs(60), "still waiting after a minute");
        sleep(Duration::from_millis(5)).await;
    }
    Ok(milliseconds(began))
}

/// Keeps tries from falling in step with a node's own timers.
async fn pause() {
    sleep(Duration::from_millis(rand::random_range(0..500))).await;
}

impl Pair {
    async fn start() -> Result<Self> {
        let rig = Rig::start().await?;
        rig.block_hosts().await?;
        let (node, base) = rig.second_node(&[], &[("DUAN_TRUSTED_PROXIES", "127.0.0.1/32")]).await?;
        Ok(Self { node, base, rig, client: client()? })
    }

    /// Asks the second node.
    async fn get(&self, path: &str) -> Result<Response> {
        let request = self.client.get(format!("{}{path}", self.base)).bearer_auth(&self.rig.key);
        Ok(request
            .header("user-agent", "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0")
            .send()
            .await?)
    }

    async fn until_status(&self, path: &str, status: u16) -> Result<f64> {
        until(async || Ok(self.get(path).await?.status() == status)).await
    }

    async fn changes(&self, link: &str) -> Result<()> {
        let [mut clicks, mut edits, mut blocks] = [const { Vec::new() }; 3];
        for count in 1..=TRIES {
            pause().await;
            self.get("/go").await?;
            clicks.push(
                until(async || Ok(self.rig.api(Method::GET, link, Value::Null).await?["clicks"] == count)).await?,
            );
        }
        for number in 0..TRIES {
            let url = format!("{URL}{number}");
            pause().await;
            self.rig.api(Method::PATCH, link, json!({"url": url})).await?;
            edits.push(until(async || Ok(self.get("/go").await?.headers()["location"] == url)).await?);
            pause().await;
            let block = self.rig.api(Method::POST, "/admin/blocks", json!({"host": "example.com"})).await?;
            blocks.push(self.until_status("/go", 403).await?);
            self.rig.api(Method::DELETE, &format!("/admin/blocks/{}", block["id"]), Value::Null).await?;
            self.until_status("/go", 302).await?;
        }
        let mut idle = Vec::new();
        for _ in 0..TRIES / 2 {
            sleep(Duration::from_secs(16)).await;
            pause().await;
            let url = format!("{URL}idle/{}", idle.len());
            self.rig.api(Method::PATCH, link, json!({"url": url})).await?;
            // A `HEAD` is no click, and so leaves the node idle.
            let look = || self.client.head(format!("{}/go", self.base)).send();
            idle.push(until(async || Ok(look().await?.headers()["location"] == url)).await?);
        }
        report("A click on a quiet server", "it is in the link's total", clicks);
        report("An edit", "it shows on another node", edits);
        report("An edit", "it shows on an idle node", idle);
        report("A block, beside 200,000 others", "it holds on another node", blocks);
        Ok(())
    }

    /// The times that `path` takes to give `status`, again and again while `load` lasts.
    async fn during(&self, load: impl Future<Output = Result<()>>, path: &str, status: u16) -> Result<Vec<f64>> {
        let mut times = Vec::new();
        let probe = async {
            loop {
                sleep(Duration::from_millis(50)).await;
                let began = Instant::now();
                ensure!(self.get(path).await?.status() == status, "{path} failed under load");
                times.push(milliseconds(began));
            }
        };
        tokio::select! {
            ended = load => ended?,
            failed = probe => return failed,
        }
        Ok(times)
    }

    async fn floods(&self) -> Result<()> {
        let unknown_codes = async {
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/visitors.lua");
            let wrk = pinned(CLIENT_CORE, "wrk")
                .args(["-t1", "-c64", "-d5s", "-s", script, &self.base, "--", "100000000"])
                .output()
                .await?;
            ensure!(wrk.status.success(), "wrk failed");
            Ok(())
        };
        report(
            "Listing links in a flood of unknown codes",
            "the answer",
            self.during(unknown_codes, "/api/v1/links", 200).await?,
        );

        let sign_in = async |number: u32| {
            let request =
                self.client.post(format!("{}/app/fn/sign-in", self.base)).header("accept", "application/json");
            let request = request.header("x-forwarded-for", format!("192.0.2.{number}"));
            let answer = request
                .form(&[("email", &*format!("{number}@example.com")), ("password", "not the password")])
                .send()
                .await?;
            // Neither a rate limit nor a fault may have spared the server the hashing.
            ensure!(
                answer.status() != 429 && !answer.status().is_server_error(),
                "a sign-in answers {}",
                answer.status()
            );
            Ok(())
        };
        let sign_ins = async { try_join_all((1..=200).map(sign_in)).await.map(drop) };
        let redirects = self.during(sign_ins, "/go", 302).await?;
        let peak = usage::megabytes(self.node.id(), "VmHWM")?;
        report(
            &format!("A redirect during 200 sign-ins at once (memory peaks at {peak:.0} MB)"),
            "the answer",
            redirects,
        );
        Ok(())
    }

    async fn outages(mut self) -> Result<()> {
        let [mut api, mut miss, mut recovery] = [const { Vec::new() }; 3];
        for _ in 0..TRIES / 2 {
            pause().await;
            self.rig.signal_postgres(Signal::STOP)?;
            let refused = tokio::try_join!(self.until_status("/api/v1/links", 503), self.until_status("/unknown", 503));
            self.rig.signal_postgres(Signal::CONT)?;
            let refused = refused?;
            api.push(refused.0);
            miss.push(refused.1);
            recovery.push(self.until_status("/api/v1/links", 200).await?);
        }
        report("PostgreSQL freezes", "the API answers 503", api);
        report("PostgreSQL freezes", "a code that is not in memory answers 503", miss);
        report("PostgreSQL thaws", "the API answers 200", recovery);

        self.rig.signal_postgres(Signal::STOP)?;
        let click = self.get("/go").await;
        let began = Instant::now();
        self.node.stop();
        report("SIGTERM while PostgreSQL is frozen", "the node has exited", vec![milliseconds(began)]);
        self.rig.signal_postgres(Signal::CONT)?;
        ensure!(click?.status() == 302, "a known link failed in the outage");
        Ok(())
    }
}
