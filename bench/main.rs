//! duan's benchmarks, which `./x bench` runs. docs/performance.md has the method and the figures.

mod certificate;
mod clickhouse;
mod create;
mod figures;
mod import;
mod links;
mod lookup;
mod newcomers;
mod nginx;
mod pressure;
mod reactions;
mod redirects;
mod rig;
mod scale;
mod seed;
mod snapshot;
mod steady;
mod usage;
mod visits;
mod webhooks;
mod wrk;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(name = "./x bench", bin_name = "./x bench")]
pub struct Options {
    /// What to measure; everything if none is named
    parts: Vec<Part>,
    /// Rounds for each server
    #[arg(long, default_value_t = 5)]
    rounds: usize,
    /// The length of a round
    #[arg(long, default_value_t = 30)]
    seconds: u64,
    /// Links in the large installation; the small one has a tenth of them
    #[arg(long, default_value_t = 1_000_000)]
    links: u64,
    /// Clicks in the large installation of `scale`
    #[arg(long, default_value_t = 10_000_000)]
    clicks: u64,
    /// Visits in the installation of `clickhouse-questions`
    #[arg(long, default_value_t = 100_000_000)]
    visits: u64,
    /// Also measure the server at this address, which must hold the links of --write-links
    #[arg(long, value_name = "URL")]
    peer: Option<String>,
    /// Write the small installation's links to a CSV file, and stop
    #[arg(long, value_name = "FILE")]
    write_links: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Finding a code in memory, and writing its click down on one thread and on two
    Lookup,
    /// Making links through the API, one by one and in batches
    Create,
    /// Clicks on their way to a webhook, and what that costs redirects
    Webhooks,
    /// Import and export from the command line
    Import,
    /// Redirects against nginx, with a small and a large installation
    Redirects,
    /// Redirects over HTTPS against nginx, on new connections and on kept ones
    Https,
    /// Redirects against nginx when one request in a hundred is a miss or a page
    Mixed,
    /// Starting without the database, and redirects while the snapshot is written
    Snapshot,
    /// Redirects for five minutes, with their visits stored as they come
    Sustained,
    /// Redirects with 200,000 blocked hosts, and through hyper
    Variants,
    /// How soon changes spread and outages are answered, and service while one visitor or user does their worst
    Reactions,
    /// Pages, reports, visitors and filters, with a year of clicks
    Scale,
    /// With the figures in ClickHouse: redirects for five minutes, and what PostgreSQL writes
    ClickhouseLoad,
    /// With the figures in ClickHouse: pages and filters, and the size of a visit
    ClickhouseQuestions,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    if let Some(file) = &options.write_links {
        return links::write_csv(file, options.links / 10);
    }
    let parts = if options.parts.is_empty() { Part::value_variants() } else { &options.parts };
    for part in parts {
        match part {
            Part::Lookup => lookup::run(&options)?,
            Part::Create => create::run().await?,
            Part::Webhooks => webhooks::run(&options).await?,
            Part::Import => import::run(&options).await?,
            Part::Redirects => redirects::against_nginx(&options).await?,
            Part::Https => redirects::https(&options).await?,
            Part::Mixed => redirects::mixed(&options).await?,
            Part::Snapshot => snapshot::run(&options).await?,
            Part::Sustained => redirects::sustained(&options).await?,
            Part::Reactions => {
                reactions::run().await?;
                pressure::run().await?;
            }
            Part::Scale => scale::run(&options).await?,
            Part::ClickhouseLoad => clickhouse::load::run(&options).await?,
            Part::ClickhouseQuestions => clickhouse::questions::run(&options).await?,
            Part::Variants => redirects::variants(&options).await?,
        }
    }
    Ok(())
}
