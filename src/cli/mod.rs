//! The command line: reads the settings, opens the database and runs one command.

mod accounts;
mod backup;
mod blocks;
mod database;
mod health;
mod imports;
mod output;
mod visits;
mod workspaces;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, FromArgMatches};
use duan_core::config::Config;
use duan_core::db::{self, Db};
use tokio::signal::unix::{SignalKind, signal};

use self::database::{DatabaseUse, with_database};
use crate::App;

#[derive(clap::Parser)]
#[command(name = "duan", version, about, max_term_width = 120)]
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
    #[command(flatten)]
    Task(Task),
    /// Write one snapshot of the database, while the server runs or not
    Backup {
        /// The file to write, or - for standard output
        file: PathBuf,
    },
    /// Fill an empty database from a backup, all or nothing
    Restore {
        /// The file to read, or - for standard input
        file: PathBuf,
    },
    /// Succeed if the server at the listen address is ready
    Health,
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
}

/// The commands that work on a migrated database, and then end.
#[derive(clap::Subcommand)]
enum Task {
    /// Bring the database to this version's schema
    Migrate,
    /// Make and list accounts, and reset their passwords
    #[command(subcommand)]
    User(accounts::UserCommand),
    /// Make API keys
    #[command(subcommand)]
    Key(accounts::KeyCommand),
    /// Make and list workspaces, and add members to them
    #[command(subcommand)]
    Workspace(workspaces::WorkspaceCommand),
    /// Import links from a file; fails if a row was rejected
    Import(imports::ImportCommand),
    /// Write a workspace's links to standard output
    Export(imports::ExportCommand),
    /// Block the hosts in a list
    #[command(subcommand)]
    Block(blocks::BlockCommand),
    /// Look after the visits and sums in ClickHouse
    #[command(subcommand)]
    Visits(visits::VisitsCommand),
}

impl Task {
    async fn run(self, config: Config, db: Db) -> Result<ExitCode> {
        db::migrate(&db).await?;
        let app = App::open(config, db).await?;
        match self {
            Self::Migrate => drop(app),
            Self::User(command) => accounts::user(&app, command).await?,
            Self::Key(command) => accounts::key(&app, command).await?,
            Self::Workspace(command) => command.run(&app).await?,
            Self::Import(command) => return command.run(app).await,
            Self::Export(command) => command.run(app).await?,
            Self::Block(command) => blocks::block(&app, command).await?,
            Self::Visits(command) => command.run(&app).await?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

pub fn run() -> ExitCode {
    let cli = parse();
    let format = cli.config.log_format;
    output::start_log(&cli.config);
    let outcome = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let outcome = runtime.block_on(dispatch(cli));
        // Dropping it would wait for blocking work, such as a name lookup that hangs.
        runtime.shutdown_background();
        outcome
    });
    outcome.unwrap_or_else(|error| {
        output::report(&error, format);
        ExitCode::FAILURE
    })
}

fn parse() -> Cli {
    // Compose files and environment files say "unset" with an empty value.
    let command = Cli::command().mut_args(|arg| match arg.get_env().and_then(std::env::var_os) {
        Some(value) if value.is_empty() => arg.env(None),
        _ => arg,
    });
    Cli::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
}

async fn dispatch(Cli { command, config }: Cli) -> Result<ExitCode> {
    config.check()?;
    match command {
        Command::Serve => database::serve(config).await?,
        Command::Task(task) => {
            return with_database(&config, DatabaseUse::Write, |db| until_signal(task.run(config.clone(), db))).await;
        }
        Command::Backup { file } => {
            with_database(&config, DatabaseUse::Read, |db| until_signal(backup::backup(db, &file))).await?;
        }
        Command::Restore { file } => {
            // A file that is no backup is refused before any cluster is made for it.
            let archive = backup::open(&file)?;
            with_database(&config, DatabaseUse::Write, |db| until_signal(backup::restore(db, archive))).await?;
        }
        Command::Health => health::check(config.listen()).await?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "duan", &mut script);
            stdout().write_all(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Turns Ctrl-C and SIGTERM into an error, so that temporary files go and a private cluster is stopped.
async fn until_signal<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! {
        outcome = work => outcome,
        _ = interrupt.recv() => bail!("interrupted"),
        _ = terminate.recv() => bail!("terminated"),
    }
}
