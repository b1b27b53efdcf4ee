//! What is counted, and what the statistics then say.

mod all_time;
mod counting;
mod owners;
mod ranges;
mod ranking;
mod reading;
mod targets;
mod visitors;

use std::net::Ipv4Addr;
use std::sync::LazyLock;

use chrono::{DateTime, TimeDelta, Utc};
use duan_core::stats::storage::{self, Tally};
use duan_edge::journal::Click;
use duan_edge::visitor::{Classifier, Headers};
use duan_model::LinkId;

use serde_json::{Value, json};

use crate::support::{BROWSER, Client, Server};

static CLASSIFIER: LazyLock<Classifier> = LazyLock::new(|| Classifier::new(None));

/// A click that could not be made now: a link, a time and a `Referer`.
type Past = (i64, DateTime<Utc>, String);

/// Stores clicks as one fold does.
async fn fold(server: &Server, clicks: impl IntoIterator<Item = Past>) {
    let mut tally = Tally::default();
    for (link_id, at, referer) in clicks {
        let headers = Headers { user_agent: BROWSER.as_bytes(), referer: referer.as_bytes(), country: b"" };
        let visitor = CLASSIFIER.classify(headers, Ipv4Addr::LOCALHOST.into(), false);
        tally.add(&Click { link_id: LinkId(link_id), at: at.timestamp() as u32, target: None, visitor });
    }
    let mut txn = server.db.pool.begin().await.unwrap();
    tally.store(&mut txn).await.unwrap();
    txn.commit().await.unwrap();
}

async fn settle(server: &Server) {
    storage::settle_all(&server.db.pool).await.unwrap();
}

/// `count` direct clicks, `hours` ago.
fn ago(link: i64, hours: i64, count: usize) -> Vec<Past> {
    vec![(link, Utc::now() - TimeDelta::hours(hours), String::new()); count]
}

async fn link(owner: &Client, alias: &str) -> i64 {
    owner.link(json!({"alias": alias, "url": "https://example.com/"})).await["id"].as_i64().unwrap()
}

/// The statistics at a path under `/api/v1`, in which the series and each breakdown must add up to the total.
async fn stats(client: &Client, path: &str) -> Value {
    let stats = client.get(&format!("/api/v1{path}")).await.expect(200).json();
    for part in ["series", "referrers", "countries", "devices", "browsers", "systems"] {
        assert_eq!(clicks_in(&stats[part]).iter().sum::<i64>(), stats["clicks"], "{part} of {path}: {stats}");
    }
    stats
}

fn clicks_in(list: &Value) -> Vec<i64> {
    list.as_array().unwrap().iter().map(|item| item["clicks"].as_i64().unwrap()).collect()
}

/// A breakdown as an object of names and clicks.
fn by_name(list: &Value) -> Value {
    let pairs = list.as_array().unwrap().iter();
    pairs.map(|share| (share["name"].as_str().unwrap().to_owned(), share["clicks"].clone())).collect()
}
