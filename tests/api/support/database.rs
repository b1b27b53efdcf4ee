//! A test's own database.

use std::sync::Arc;

use sqlx::postgres::PgPoolOptions;
use sqlx::{AssertSqlSafe, Connection, PgConnection, PgPool};

use super::{ClickHouseDatabase, eventually, finish_in_drop};

/// An empty database on the server that `DUAN_TEST_POSTGRES` names. It is dropped with its last clone.
#[derive(Clone)]
pub struct Database {
    pub url: String,
    pub pool: PgPool,
    /// Where servers on it keep their figures.
    pub clickhouse: Option<Arc<ClickHouseDatabase>>,
    _cleanup: Option<Arc<Cleanup>>,
}

struct Cleanup(String);

impl Database {
    /// With `DUAN_TEST_FIGURES=clickhouse`, it has a database there too.
    pub async fn new() -> Self {
        let in_clickhouse = std::env::var("DUAN_TEST_FIGURES").is_ok_and(|store| store == "clickhouse");
        Self::with(in_clickhouse.then(ClickHouseDatabase::new)).await
    }

    pub async fn with(clickhouse: Option<ClickHouseDatabase>) -> Self {
        let name = format!("duan_{}", uuid::Uuid::new_v4().simple());
        administer(format!("CREATE DATABASE {name}")).await;
        let mut url = postgres();
        url.set_path(&name);
        Self { clickhouse: clickhouse.map(Arc::new), _cleanup: Some(Arc::new(Cleanup(name))), ..Self::at(url.into()) }
    }

    /// A database that the test made itself.
    pub fn at(url: String) -> Self {
        Self {
            pool: PgPoolOptions::new().max_connections(3).connect_lazy(&url).unwrap(),
            url,
            clickhouse: None,
            _cleanup: None,
        }
    }

    /// The one `bigint` that a query gives.
    pub async fn number(&self, query: &str) -> i64 {
        sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(&self.pool).await.unwrap()
    }

    /// Until this many statements wait for a lock.
    pub async fn wait_until_blocked(&self, count: i64) {
        let blocked =
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        eventually(count, async || self.number(blocked).await).await;
    }

    pub async fn execute(&self, statements: &str) {
        sqlx::raw_sql(AssertSqlSafe(statements)).execute(&self.pool).await.unwrap();
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        finish_in_drop(administer(format!("DROP DATABASE {} WITH (FORCE)", self.0)));
    }
}

fn postgres() -> url::Url {
    let url = std::env::var("DUAN_TEST_POSTGRES");
    url.expect("run ./x test, or set DUAN_TEST_POSTGRES to the URL of a PostgreSQL server").parse().unwrap()
}

async fn administer(statement: String) {
    let mut connection = PgConnection::connect(postgres().as_str()).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(statement)).execute(&mut connection).await.unwrap();
}
