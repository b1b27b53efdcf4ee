//! Gives a command its database: the server that `DATABASE_URL` names, or the private cluster.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use duan_core::config::Config;
use duan_core::db::cluster::Cluster;
use duan_core::db::{Db, Opener, is_outage};
use sqlx::postgres::PgConnectOptions;

use crate::startup::{self, Unreached};

/// What is left of a server's 10 seconds to exit. A cluster that needs longer finishes stopping by itself.
const SERVER_PATIENCE: Duration = Duration::from_secs(2);
const COMMAND_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
pub enum DatabaseUse {
    Write,
    /// No cluster is made for it.
    Read,
}

pub async fn serve(config: Config) -> Result<()> {
    let (data_dir, database) = locate(&config)?;
    tracing::info!(database, data_dir = %data_dir.display(), version = env!("CARGO_PKG_VERSION"), "starting");
    let _claim = claim(&data_dir)?;
    let opener = Opener::Server(config.db_connections);
    if let Some(options) = config.database_url.clone() {
        let db = Db::unreached(options, opener).with_clickhouse(config.clickhouse());
        return startup::serve(config, db.clone(), async || reach(&db, &database).await).await;
    }

    let cluster = Cluster::open(&data_dir, config.postgres_bin.as_deref()).await?;
    let db = Db::unreached(cluster.options(), opener).with_clickhouse(config.clickhouse());
    let (watched, started) = (cluster.clone(), db.clone());
    let supervisor = tokio::spawn(async move {
        started.until_reachable().await;
        watched.keep_running().await
    });
    let start_and_reach = async || {
        cluster.start().await.map_err(|error| Unreached { error, may_pass: true })?;
        reach(&db, &database).await
    };
    let outcome = startup::serve(config, db.clone(), start_and_reach).await;
    supervisor.abort();
    cluster.stop(SERVER_PATIENCE).await;
    outcome
}

pub async fn with_database<T, F>(config: &Config, usage: DatabaseUse, work: impl FnOnce(Db) -> F) -> Result<T>
where
    F: Future<Output = Result<T>>,
{
    let (data_dir, name) = locate(config)?;
    eprintln!("Database: {name}");
    let work = async |options| {
        let db = Db::unreached(options, Opener::Command(config.db_connections)).with_clickhouse(config.clickhouse());
        reach(&db, &name).await.map_err(|unreached| unreached.error)?;
        db.begin_work();
        work(db).await
    };
    if let Some(options) = &config.database_url {
        return work(options.clone()).await;
    }

    ensure!(
        usage != DatabaseUse::Read || Cluster::folder(&data_dir).try_exists()?,
        "there is no database in {}. Set DUAN_DATA_DIR or DATABASE_URL as the server has them",
        data_dir.display()
    );
    make(&data_dir)?;
    let cluster = Cluster::open(&data_dir, config.postgres_bin.as_deref()).await?;
    let started_here = cluster.start().await?;
    let outcome = work(cluster.options()).await;
    if started_here {
        cluster.stop_if_unused(COMMAND_PATIENCE).await;
    }
    outcome
}

/// The data folder, and what to call the database.
fn locate(config: &Config) -> Result<(PathBuf, String)> {
    let data_dir = std::path::absolute(config.data_dir())?;
    let name = match &config.database_url {
        Some(options) => describe(options),
        None => format!("the private cluster in {}", Cluster::folder(&data_dir).display()),
    };
    Ok((data_dir, name))
}

async fn reach(db: &Db, name: &str) -> Result<(), Unreached> {
    db.reach().await.map_err(|error| Unreached {
        may_pass: is_outage(&error),
        error: anyhow!("cannot open {name}: {}", with_advice(&error)),
    })
}

fn with_advice(error: &anyhow::Error) -> String {
    const TOO_MANY_CONNECTIONS: &str = "53300";
    const CHECK: &str = "Check DATABASE_URL, and that PostgreSQL is running";
    match error.downcast_ref::<sqlx::Error>() {
        Some(sqlx::Error::Database(said)) if said.code().as_deref() == Some(TOO_MANY_CONNECTIONS) => {
            format!("{}. Raise that limit, or lower DUAN_DB_CONNECTIONS on the nodes that run", said.message())
        }
        Some(sqlx::Error::Database(said)) => format!("{}. {CHECK}", said.message()),
        Some(cause) => format!("{cause}. {CHECK}"),
        None => error.to_string(),
    }
}

/// The database's URL, less the password and the options.
fn describe(options: &PgConnectOptions) -> String {
    let (user, port) = (options.get_username(), options.get_port());
    let host = options.get_socket().map_or_else(|| options.get_host().to_owned(), |path| path.display().to_string());
    format!("postgres://{user}@{host}:{port}/{}", options.get_database().unwrap_or(user))
}

fn make(data_dir: &Path) -> Result<()> {
    fs::create_dir_all(data_dir).with_context(|| cannot_write(data_dir))
}

fn cannot_write(data_dir: &Path) -> String {
    format!("set DUAN_DATA_DIR to a folder that this user can write; {} is not one", data_dir.display())
}

/// Keeps other servers out of the data folder for as long as the file is open.
fn claim(data_dir: &Path) -> Result<File> {
    make(data_dir)?;
    let lock = File::create(data_dir.join("server.lock")).with_context(|| cannot_write(data_dir))?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => bail!(
            "another duan server is using {}. Stop it, or give this one its own folder with DUAN_DATA_DIR",
            data_dir.display()
        ),
        Err(TryLockError::Error(cause)) => Err(cause).with_context(|| format!("cannot lock {}", data_dir.display())),
    }
}
