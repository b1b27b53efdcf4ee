//! Faults, on real processes and a real PostgreSQL: no click is lost or doubled, and known links go on redirecting.

mod clickhouse;
mod connections;
mod crashes;
mod database;
mod idle;
mod journal;
mod load;
mod memory;
mod nodes;
mod outages;
mod proxy;
mod snapshot;
mod visits;

use std::path::PathBuf;

use tokio::process::Command;

use crate::support::{Client, Database, Server, eventually};
use proxy::Proxy;

const URL: &str = "https://example.com/there";
/// Lets the server say where it serves its metrics.
pub const METRICS: (&str, &str) = ("DUAN_METRICS_LISTEN", "127.0.0.1:0");

/// Gives a server an admin, whose link `/go` leads to `URL`.
async fn with_link(server: &Server) -> Client {
    let owner = server.admin("owner@example.com").await;
    owner.alias("go", URL).await;
    owner
}

/// A node that reaches its database through a proxy, which a test can make fail.
async fn behind_proxy(db: Database, settings: &[(&str, &str)]) -> (Server, Proxy) {
    let proxy = Proxy::start(&db.url).await;
    let server = Server::on(db, &[&[("DATABASE_URL", &*proxy.url), METRICS], settings].concat()).await;
    (server, proxy)
}

async fn click(server: &Server, times: i64) {
    let visitor = server.visitor();
    for _ in 0..times {
        assert_eq!(visitor.get("/go").await.expect(302).header("location"), URL);
    }
}

/// Clicks and robots, of all links.
async fn stored(db: &Database) -> i64 {
    db.number("SELECT coalesce(sum(clicks + bots), 0)::bigint FROM link_totals").await
}

/// What is stored once the server has folded all that it has.
async fn stored_in_the_end(server: &Server) -> i64 {
    eventually(0, async || metric(server, "journal_backlog_bytes").await).await;
    eventually(0, async || metric(server, "visits_backlog_bytes").await).await;
    stored(&server.db).await
}

/// Fails if one is there twice.
async fn visits(db: &Database) -> i64 {
    let count = db.number("SELECT count(*) FROM visits").await;
    assert_eq!(db.number("SELECT count(DISTINCT id) FROM visits").await, count);
    count
}

/// The settings of a node whose clock is so many seconds ahead.
async fn clock_ahead(seconds: i64) -> [(&'static str, String); 3] {
    // The program itself would stay between the test and the server, and take its signals.
    let library = Command::new("faketime").args(["-f", "+0", "printenv", "LD_PRELOAD"]).output().await;
    let library = String::from_utf8(library.expect("install faketime").stdout).unwrap();
    let ahead = format!("{seconds:+}");
    [("LD_PRELOAD", library.trim().to_owned()), ("FAKETIME", ahead), ("FAKETIME_DONT_FAKE_MONOTONIC", "1".to_owned())]
}

pub async fn metric(server: &Server, name: &str) -> i64 {
    let log = server.log();
    let url = log.rsplit("serving metrics url=").next().unwrap().split_whitespace().next().unwrap();
    let text = Client::new(url, None).get("").await.expect(200).text();
    let value = text.lines().find_map(|line| line.strip_prefix(&format!("duan_{name} ")));
    value.unwrap_or_else(|| panic!("no {name} in {text}")).parse().unwrap()
}

async fn notices_outage(server: &Server) {
    eventually("unreachable".into(), async || {
        server.visitor().get("/readyz").await.expect(200).json()["database"].clone()
    })
    .await;
}

fn journal_files(server: &Server) -> Vec<PathBuf> {
    let files = std::fs::read_dir(server.data_dir().join("journal")).unwrap().map(|file| file.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "journal")).collect()
}
