//! What is counted, and what the statistics then say. `./x test` runs these with the figures in each store.

mod all_time;
mod counting;
mod countries;
mod filters;
mod following;
mod listing;
mod owners;
mod ranges;
mod ranking;
mod reading;
mod resets;
mod retention;
mod sharing;
mod stores;
mod switching;
mod targets;
mod visitors;

use std::net::Ipv4Addr;
use std::sync::LazyLock;

use chrono::{DateTime, TimeDelta, Utc};
use duan_edge::journal::Click;
use duan_edge::visitor::{Classifier, Headers};
use duan_model::LinkId;

use serde_json::{Value, json};

use crate::support::{BROWSER, Client, Server};
pub use stores::{add_to_sums, in_postgres, keep, settle, visit_rows};

static CLASSIFIER: LazyLock<Classifier> = LazyLock::new(|| Classifier::new(None));

/// A click that could not be made now: a link, a time and a `Referer`.
type Past = (i64, DateTime<Utc>, String);

/// Stores clicks in the sums alone, as 0.1.0 did.
async fn fold(server: &Server, clicks: impl IntoIterator<Item = Past>) {
    add_to_sums(server, &clicks.into_iter().map(click).collect::<Vec<_>>()).await;
}

fn click((link_id, at, referer): Past) -> Click {
    let headers = Headers { user_agent: BROWSER.as_bytes(), referer: referer.as_bytes(), country: b"" };
    let mut visitor = CLASSIFIER.classify(headers, Ipv4Addr::LOCALHOST.into(), false);
    visitor.hash = at.timestamp() / 86_400;
    Click { link_id: LinkId(link_id), at: at.timestamp() as u32, target: None, visitor }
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
    let of_links =
        if path.starts_with("/stats") { &["links", "utm_sources", "utm_mediums", "utm_campaigns"][..] } else { &[] };
    for part in ["series", "sources", "referrers", "countries", "devices", "browsers", "systems"].iter().chain(of_links)
    {
        assert_eq!(clicks_in(&stats[part]).iter().sum::<i64>(), stats["clicks"], "{part} of {path}: {stats}");
    }
    stats
}

/// Clicks, visitors and whether some visits are missing.
async fn totals(client: &Client, path: &str) -> Value {
    let stats = stats(client, path).await;
    json!([stats["clicks"], stats["visitors"], stats["partial"]])
}

/// The items at `/visits` with this query.
async fn visits_of(client: &Client, query: &str) -> Vec<Value> {
    client.get(&format!("/api/v1/visits?{query}")).await.expect(200).json()["items"].as_array().unwrap().clone()
}

fn clicks_in(list: &Value) -> Vec<i64> {
    list.as_array().unwrap().iter().map(|item| item["clicks"].as_i64().unwrap()).collect()
}

/// A breakdown as an object of names and clicks.
fn by_name(list: &Value) -> Value {
    let pairs = list.as_array().unwrap().iter();
    pairs.map(|share| (share["name"].as_str().unwrap().to_owned(), share["clicks"].clone())).collect()
}
