//! The command line.

use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;

use super::config::Config;
use super::db::{self, Db};
use super::startup;

#[derive(Parser)]
#[command(name = "duan", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    config: Config,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Migrate the database and serve
    Serve,
}

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_ansi(false).init();
    tokio::runtime::Runtime::new()
        .map_err(Into::into)
        .and_then(|runtime| runtime.block_on(dispatch(cli)))
        .unwrap_or_else(|error| {
            eprintln!("duan: {error:#}");
            ExitCode::FAILURE
        })
}

async fn dispatch(Cli { command, config }: Cli) -> anyhow::Result<ExitCode> {
    let db = Db::connect(config.database_url.as_deref().context("set DATABASE_URL")?.parse()?).await?;
    db::migrate(&db).await?;
    match command {
        Command::Serve => startup::serve(config, db).await?,
    }
    Ok(ExitCode::SUCCESS)
}
