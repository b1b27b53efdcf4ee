//! A test's own database in ClickHouse.

use super::finish_in_drop;

/// duan makes it, and it is dropped with this.
pub struct ClickHouseDatabase {
    /// For `DUAN_CLICKHOUSE_URL`.
    pub url: String,
    server: String,
    name: String,
}

impl ClickHouseDatabase {
    /// On the server that `DUAN_TEST_CLICKHOUSE` names.
    pub fn new() -> Self {
        Self::on(std::env::var("DUAN_TEST_CLICKHOUSE").expect("run ./x test, or set DUAN_TEST_CLICKHOUSE to a URL"))
    }

    pub fn on(server: String) -> Self {
        let name = format!("duan_{}", uuid::Uuid::new_v4().simple());
        Self { url: format!("{server}/{name}"), server, name }
    }

    /// The rows of a table for which a condition holds, whether they count or not.
    pub async fn rows(&self, table: &str, condition: &str) -> i64 {
        let query = format!("SELECT count() FROM {}.{table} WHERE {condition}", self.name);
        let answer = post(self.server.clone(), query).await.unwrap();
        answer.trim().parse().unwrap_or_else(|_| panic!("{answer}"))
    }
}

impl Drop for ClickHouseDatabase {
    fn drop(&mut self) {
        let dropping = post(self.server.clone(), format!("DROP DATABASE IF EXISTS {}", self.name));
        finish_in_drop(async { drop(dropping.await) });
    }
}

async fn post(server: String, statement: String) -> reqwest::Result<String> {
    reqwest::Client::builder().no_proxy().build()?.post(server).body(statement).send().await?.text().await
}
