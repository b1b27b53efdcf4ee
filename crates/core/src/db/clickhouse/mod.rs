//! The way to ClickHouse, over HTTP, and knowing whether it is there. `stats` says what is kept in it.

mod native;

use std::fmt;
use std::io::{self, BufReader};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use duan_model::postgres::{internal, warn_seldom};
use duan_model::text::stats as text;
use duan_model::{Error, Result};
use futures::TryStreamExt;
use http_body_util::BodyExt;
use reqwest::{Body, Client, Response, StatusCode, redirect};
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio_util::io::{StreamReader, SyncIoBridge};
use tokio_util::sync::CancellationToken;
use url::Url;

pub use native::{Coded, ColumnBlock};

const DEFAULT_DATABASE: &str = "duan";
/// Lists of links make long statements. An insert returns once each shard has its part.
const SETTINGS: [(&str, &str); 4] = [
    ("max_query_size", "268435456"),
    ("max_ast_elements", "10000000"),
    ("max_expanded_ast_elements", "10000000"),
    ("insert_distributed_sync", "1"),
];

/// Has one statement after another read the same replicas.
pub const IN_ORDER: (&str, &str) = ("load_balancing", "in_order");
/// Lets a large grouping use the disk.
pub const SPILLS: (&str, &str) = ("max_bytes_before_external_group_by", "1000000000");

/// `DUAN_CLICKHOUSE_URL`. It is shown without its user, password and settings.
#[derive(Clone)]
pub struct ClickHouseAddress {
    server: Url,
    database: String,
}

impl ClickHouseAddress {
    pub fn new(mut url: Url) -> anyhow::Result<Self> {
        let database = Some(url.path().trim_matches('/')).filter(|name| !name.is_empty()).unwrap_or(DEFAULT_DATABASE);
        let is_name = database.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        ensure!(is_name, "its path names a database, in letters, digits and _");
        let database = database.to_owned();
        url.set_path("/");
        Ok(Self { server: url, database })
    }
}

impl fmt::Display for ClickHouseAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.server.origin().ascii_serialization(), self.database)
    }
}

/// Cheap to clone.
#[derive(Clone)]
pub struct ClickHouse(Arc<ClickHouseInner>);

struct ClickHouseInner {
    address: ClickHouseAddress,
    cluster: Option<String>,
    http: Client,
    /// None until the first look; then what is wrong, if anything is.
    state: watch::Sender<Option<Result<(), String>>>,
}

/// A statement, and how to run it.
pub struct Statement {
    sql: String,
    deadline: Duration,
    settings: &'static [(&'static str, &'static str)],
}

impl From<String> for Statement {
    fn from(sql: String) -> Self {
        Self { sql, deadline: Duration::from_secs(20), settings: &[] }
    }
}

impl Statement {
    pub fn new(sql: String, deadline: Duration, settings: &'static [(&'static str, &'static str)]) -> Self {
        Self { sql, deadline, settings }
    }
}

impl ClickHouse {
    pub fn new(address: ClickHouseAddress, cluster: Option<String>) -> Self {
        // ClickHouse closes a connection that has been idle for as little as 3 s.
        let http = Client::builder().no_proxy().redirect(redirect::Policy::none());
        let http = http.pool_idle_timeout(Duration::from_secs(2)).build().expect("these settings are valid");
        Self(Arc::new(ClickHouseInner { address, cluster, http, state: watch::Sender::new(None) }))
    }

    pub fn address(&self) -> &ClickHouseAddress {
        &self.0.address
    }

    pub fn database(&self) -> &str {
        &self.0.address.database
    }

    pub fn cluster(&self) -> Option<&str> {
        self.0.cluster.as_deref()
    }

    /// Why it cannot be used, as of the last look.
    pub fn trouble(&self) -> Option<String> {
        self.0.state.borrow().clone()?.err()
    }

    /// Takes in the outcome of a look at it.
    pub fn note(&self, outcome: Result<(), String>) {
        self.0.state.send_if_modified(|state| state.replace(outcome.clone()) != Some(outcome));
    }

    /// Waits for the first look, and fails if the last found trouble.
    pub async fn ready(&self) -> Result<()> {
        let is_there = self.0.state.subscribe().wait_for(Option::is_some).await.is_ok() && self.trouble().is_none();
        if is_there { Ok(()) } else { Err(away()) }
    }

    /// Does `work` unless ClickHouse is away, and gives up on it if it goes away. The cause of a failure is logged.
    pub async fn guard<T>(&self, work: impl Future<Output = anyhow::Result<T>>) -> Result<T> {
        self.ready().await?;
        let mut state = self.0.state.subscribe();
        tokio::select! {
            biased;
            done = work => done.map_err(|cause| {
                warn_seldom("ClickHouse failed a statement", format_args!("{cause:#}"));
                Error { detail: Box::new(text::clickhouse_failed()), ..Error::unavailable() }
            }),
            _ = state.wait_for(|state| matches!(state, Some(Err(_)))) => Err(away()),
        }
    }

    pub async fn execute(&self, statement: impl Into<Statement>) -> anyhow::Result<()> {
        self.send(statement.into(), Vec::new(), true).await?.bytes().await?;
        Ok(())
    }

    /// `into` is a table and its columns, and `rows` are in the format RowBinary.
    pub async fn insert(&self, into: &str, rows: Vec<u8>) -> anyhow::Result<()> {
        self.send(format!("INSERT INTO {into} FORMAT RowBinary").into(), rows, true).await?.bytes().await?;
        Ok(())
    }

    /// For a query with few rows.
    pub async fn select(&self, query: impl Into<Statement>) -> anyhow::Result<Vec<ColumnBlock>> {
        self.each_block(query, Vec::new(), Vec::push).await
    }

    /// Gives `step` each block of the answer as it arrives, on the blocking pool.
    pub async fn each_block<S: Send + 'static>(
        &self,
        query: impl Into<Statement>,
        mut state: S,
        mut step: impl FnMut(&mut S, ColumnBlock) + Send + 'static,
    ) -> anyhow::Result<S> {
        let mut query = query.into();
        query.sql.push_str(" FORMAT Native");
        let body = Body::from(self.send(query, Vec::new(), false).await?).into_data_stream().map_err(io::Error::other);
        let abandoned = CancellationToken::new();
        let body = futures::StreamExt::take_until(body, abandoned.clone().cancelled_owned());
        let _on_drop = abandoned.drop_guard();
        let mut bytes = BufReader::with_capacity(1 << 16, SyncIoBridge::new(StreamReader::new(Box::pin(body))));
        let read = move || {
            while let Some(block) = native::read(&mut bytes)? {
                step(&mut state, block);
            }
            io::Result::Ok(state)
        };
        let read = spawn_blocking(read).await.map_err(internal)?;
        read.map_err(|cause| anyhow!("its answer broke off, and its own log may say why: {cause}"))
    }

    /// With `at_end`, no answer begins before the statement has ended, so that the status tells of any failure.
    async fn send(&self, statement: Statement, data: Vec<u8>, at_end: bool) -> anyhow::Result<Response> {
        let Statement { sql, deadline, settings } = statement;
        let request = self.0.http.post(self.0.address.server.clone()).query(&SETTINGS).query(settings);
        let request =
            request.query(&[("max_execution_time", deadline.as_secs()), ("wait_end_of_query", at_end.into())]);
        let request = if data.is_empty() { request.body(sql) } else { request.query(&[("query", sql)]).body(data) };
        let response = request.timeout(deadline).send().await.map_err(reqwest::Error::without_url)?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let said = response.text().await.unwrap_or_default();
        let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_refusal = matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN);
        let advice = if is_refusal { "check the user and password in DUAN_CLICKHOUSE_URL; " } else { "" };
        Err(anyhow!("{advice}it answers {status}: {said:.300}"))
    }
}

fn away() -> Error {
    Error { detail: Box::new(text::clickhouse_away()), ..Error::unavailable() }
}

/// As a literal in ClickHouse's SQL.
pub fn quoted(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b' ' | b'-' | b'.' | b'_' | b'/' | b'{' | b'}' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    format!("'{}'", text.bytes().map(escaped).collect::<String>())
}
