//! Redirects a second. The servers take turns, because a machine's speed drifts within minutes.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::time::sleep;

use crate::figures::spread;
use crate::newcomers::{self, Protocol};
use crate::nginx::Nginx;
use crate::rig::Rig;
use crate::wrk::{self, CONNECTIONS, Load};
use crate::{Options, usage};

pub const SUSTAINED_SECONDS: u64 = 300;

enum Server<'a> {
    Duan(&'a Rig),
    Nginx(&'a Nginx),
    Peer(&'a str),
}

struct Contender<'a> {
    name: String,
    server: Server<'a>,
    links: u64,
    base: String,
    visitors: Visitors,
}

#[derive(Clone, Copy)]
enum Visitors {
    /// With the last argument of `visitors.lua`.
    Kept(Option<&'static str>),
    New(Protocol),
}

struct Round {
    load: Load,
    /// For each redirect, with all the work that followed the load.
    cpu_us: Option<f64>,
    /// From the end of the load until all its clicks were stored.
    lag_s: Option<f64>,
    /// The same for its visits.
    visits_lag_s: Option<f64>,
}

pub async fn against_nginx(options: &Options) -> Result<()> {
    let (few, many) = (options.links / 10, options.links);
    let (small, mut large) = (Rig::with_links(few).await?, Rig::with_links(many).await?);
    let loaded = large.restart().await?.as_secs_f64();
    let at_rest = usage::megabytes(large.id(), "VmRSS")?;
    let nginx = Nginx::with_links(few).await?;
    let mut contenders = vec![
        Contender::new(format!("nginx, {few} links"), Server::Nginx(&nginx), few),
        Contender::new(format!("duan, {few} links"), Server::Duan(&small), few),
        Contender::new(format!("duan, {many} links"), Server::Duan(&large), many),
    ];
    contenders.extend(
        options.peer.as_deref().map(|url| Contender::new(url.into(), Server::Peer(url.trim_end_matches('/')), few)),
    );
    let rounds = compare(&contenders, options).await?;
    println!("\nLarge against small: {}", spread(ratios(&rounds[2], &rounds[1]), 2));
    let peak = usage::megabytes(large.id(), "VmHWM")?;
    println!("With {many} links: ready {loaded:.1} s after the start; {at_rest:.0} MB then, {peak:.0} MB at its peak");
    Ok(())
}

pub async fn https(options: &Options) -> Result<()> {
    let links = options.links / 10;
    let (mut rig, nginx) = (Rig::with_links(links).await?, Nginx::with_links(links).await?);
    let base = rig.add_https()?;
    rig.restart().await?;
    for (how, visitors) in [
        ("new connections, HTTP/1.1", Visitors::New(Protocol::Http1)),
        ("new connections, HTTP/2", Visitors::New(Protocol::Http2)),
        ("kept connections", Visitors::Kept(None)),
    ] {
        let contenders = [("nginx", Server::Nginx(&nginx), &nginx.secure_base), ("duan", Server::Duan(&rig), &base)];
        let contenders = contenders.map(|(name, server, base)| Contender {
            name: format!("{name}, {how}"),
            server,
            links,
            base: base.clone(),
            visitors,
        });
        let rounds = compare(&contenders, options).await?;
        let thrift = rounds[0].iter().zip(&rounds[1]).filter_map(|(nginx, duan)| Some(nginx.cpu_us? / duan.cpu_us?));
        println!("\nRedirects for each CPU second, against nginx: {}", spread(thrift, 2));
    }
    Ok(())
}

pub async fn mixed(options: &Options) -> Result<()> {
    let links = options.links / 10;
    let (rig, nginx) = (Rig::with_links(links).await?, Nginx::with_links(links).await?);
    let contenders = [
        ("nginx, misses and pages", Server::Nginx(&nginx), "both"),
        ("duan, misses", Server::Duan(&rig), "misses"),
        ("duan, misses and pages", Server::Duan(&rig), "both"),
    ];
    let contenders = contenders.map(|(name, server, others)| Contender {
        visitors: Visitors::Kept(Some(others)),
        ..Contender::new(name.into(), server, links)
    });
    compare(&contenders, options).await.map(drop)
}

pub async fn variants(options: &Options) -> Result<()> {
    let links = options.links / 10;
    let (plain, blocking) = (Rig::with_links(links).await?, Rig::with_links(links).await?);
    blocking.block_hosts().await?;
    let contenders = [
        Contender::new("duan".into(), Server::Duan(&plain), links),
        Contender::new("duan, 200000 blocked hosts".into(), Server::Duan(&blocking), links),
        Contender {
            visitors: Visitors::Kept(Some("Content-Length: 0")),
            ..Contender::new("duan, through hyper".into(), Server::Duan(&plain), links)
        },
    ];
    compare(&contenders, options).await.map(drop)
}

/// One long round, between two of nginx. Visits must keep up, or the time to catch up shows it.
pub async fn sustained(options: &Options) -> Result<()> {
    let links = options.links / 10;
    let (rig, nginx) = (Rig::with_links(links).await?, Nginx::with_links(links).await?);
    let nginx = Contender::new("nginx".into(), Server::Nginx(&nginx), links);
    let duan = Contender::new("duan".into(), Server::Duan(&rig), links);
    let before = nginx.round(options.seconds).await?.load.per_second;
    let Round { load, cpu_us, lag_s, visits_lag_s } = duan.round(SUSTAINED_SECONDS).await?;
    let after = nginx.round(options.seconds).await?.load.per_second;
    let [cpu_us, lag_s, visits_lag_s] = [cpu_us, lag_s, visits_lag_s].map(Option::unwrap_or_default);
    let with_catching_up = load.requests as f64 / (SUSTAINED_SECONDS as f64 + visits_lag_s);
    println!("\nFor {SUSTAINED_SECONDS} s; nginx did {before:.0} a second before, and {after:.0} after");
    println!("Redirects a second: {:.0}, p99 {:.1} ms, {cpu_us:.1} µs of CPU for each", load.per_second, load.p99_ms);
    println!("Clicks were stored {lag_s:.1} s after the end, and visits {visits_lag_s:.1} s");
    println!(
        "Until the last visit: {with_catching_up:.0} a second, {:.2} of nginx",
        2.0 * with_catching_up / (before + after)
    );
    Ok(())
}

/// Prints a table in which each contender is set against the first.
async fn compare(contenders: &[Contender<'_>], options: &Options) -> Result<Vec<Vec<Round>>> {
    let mut rounds: Vec<Vec<Round>> = Vec::new();
    for contender in contenders {
        wrk::check_links(&contender.base, contender.links).await?;
        rounds.push(Vec::new());
    }
    for number in 1..=options.rounds {
        for (contender, rounds) in contenders.iter().zip(&mut rounds) {
            let round = contender.round(options.seconds).await?;
            let Load { per_second, p99_ms, .. } = round.load;
            eprintln!("Round {number}, {}: {per_second:.0} a second, p99 {p99_ms:.1} ms", contender.name);
            rounds.push(round);
        }
    }
    println!(
        "\n| Server | Redirects a second | Against the first | p99, ms | CPU for each, µs | Clicks stored after, s | Visits, s |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (contender, own) in contenders.iter().zip(&rounds) {
        let column = |read: fn(&Round) -> Option<f64>, decimals| {
            own.iter().map(read).collect::<Option<Vec<_>>>().map(|values| spread(values, decimals)).unwrap_or_default()
        };
        let cells = [
            column(|round| Some(round.load.per_second), 0),
            spread(ratios(own, &rounds[0]), 2),
            column(|round| Some(round.load.p99_ms), 1),
            column(|round| round.cpu_us, 1),
            column(|round| round.lag_s, 1),
            column(|round| round.visits_lag_s, 1),
        ];
        println!("| {} | {} |", contender.name, cells.join(" | "));
    }
    Ok(rounds)
}

/// Round by round.
fn ratios(these: &[Round], those: &[Round]) -> Vec<f64> {
    these.iter().zip(those).map(|(this, that)| this.load.per_second / that.load.per_second).collect()
}

impl<'a> Contender<'a> {
    fn new(name: String, server: Server<'a>, links: u64) -> Self {
        let base = match server {
            Server::Duan(rig) => &rig.base,
            Server::Nginx(nginx) => &nginx.base,
            Server::Peer(url) => url,
        };
        Self { name, base: base.to_owned(), server, links, visitors: Visitors::Kept(None) }
    }

    fn cpu_seconds(&self) -> Result<Option<f64>> {
        match self.server {
            Server::Duan(rig) => usage::cpu_seconds(rig.id()).map(Some),
            Server::Nginx(nginx) => usage::cpu_seconds(nginx.server.id()).map(Some),
            Server::Peer(_) => Ok(None),
        }
    }

    async fn round(&self, seconds: u64) -> Result<Round> {
        let duan = if let Server::Duan(rig) = self.server { Some((rig, stored(rig).await?)) } else { None };
        let cpu_before = self.cpu_seconds()?;
        let load = match self.visitors {
            Visitors::Kept(variant) => wrk::run(&self.base, self.links, seconds, variant).await?,
            Visitors::New(protocol) => newcomers::run(&self.base, self.links, seconds, protocol).await?,
        };
        let redirects = load.requests - load.refused - load.pages;
        let (lag_s, visits_lag_s) = match duan {
            Some((rig, before)) => Some(wait_for_clicks(rig, before + redirects).await?).unzip(),
            None => (None, None),
        };
        let cpu = self.cpu_seconds()?.zip(cpu_before).map(|(after, before)| after - before);
        if let Some((rig, _)) = duan {
            let visits: i64 = sqlx::query_scalar("SELECT count(*) FROM visits").fetch_one(&rig.pool).await?;
            let clicks = stored(rig).await?;
            ensure!(visits == clicks, "{clicks} clicks are stored, and {visits} visits");
        }
        Ok(Round { cpu_us: cpu.map(|cpu| cpu * 1e6 / load.requests as f64), lag_s, visits_lag_s, load })
    }
}

/// Clicks and robots.
pub async fn stored(rig: &Rig) -> Result<i64> {
    Ok(sqlx::query_scalar("SELECT sum(clicks + bots)::bigint FROM link_totals").fetch_one(&rig.pool).await?)
}

/// Gives the seconds until `seen` clicks were stored, and until their visits were. Fails if any click is missing, or if
/// more are stored than wrk can have had in flight when it stopped.
async fn wait_for_clicks(rig: &Rig, seen: i64) -> Result<(f64, f64)> {
    let ended = Instant::now();
    while stored(rig).await? < seen && ended.elapsed() < Duration::from_secs(120) {
        sleep(Duration::from_secs(1)).await;
    }
    let lag = ended.elapsed().as_secs_f64();
    let trail = "SELECT EXISTS (SELECT file, position FROM journal_positions EXCEPT SELECT file, position FROM visit_positions)";
    while sqlx::query_scalar(trail).fetch_one(&rig.pool).await? && ended.elapsed() < Duration::from_secs(600) {
        sleep(Duration::from_millis(500)).await;
    }
    let visits_lag = ended.elapsed().as_secs_f64();
    // PostgreSQL would otherwise do these during the next server's round.
    for statement in ["VACUUM ANALYZE visits", "CHECKPOINT"] {
        sqlx::raw_sql(statement).execute(&rig.pool).await?;
    }
    // A quiet server merges its sums a minute later, which would be in another's round.
    let hurry = "UPDATE click_batches SET at = at - interval '1 minute' WHERE NOT bulk";
    while sqlx::raw_sql(hurry).execute(&rig.pool).await?.rows_affected() > 0 {
        rig.wake().await?;
        sleep(Duration::from_secs(1)).await;
    }
    rig.settle().await?;
    let stored = stored(rig).await?;
    ensure!((seen..=seen + CONNECTIONS).contains(&stored), "wrk saw {seen} redirects, and {stored} are stored");
    Ok((lag, visits_lag))
}
