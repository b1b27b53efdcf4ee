//! Import, export and the compatible APIs.

mod blocks;
mod command;
mod compat;
mod formats;
mod guesses;
mod kinds;
mod limits;
mod properties;
mod rows;
mod rules;

use std::path::{Path, PathBuf};

use reqwest::Method;
use serde_json::Value;

use crate::support::{BROWSER, Client, Reply, Server};

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/imports").join(name)
}

async fn upload(user: &Client, query: &str, file: impl AsRef<[u8]>) -> Reply {
    Reply::to(user.request(Method::POST, &format!("/api/v1/imports?{query}")).body(file.as_ref().to_vec())).await
}

async fn import(user: &Client, file: impl AsRef<[u8]>) -> Value {
    upload(user, "", file).await.expect(200).json()
}

/// A report in a line: "2 new, 1 unchanged, row 4 alias_taken".
fn outline(report: &Value) -> String {
    let rejected = report["rejected"].as_array().unwrap().iter();
    let rows: String = rejected.map(|row| format!(", row {} {}", row["row"], row["code"].as_str().unwrap())).collect();
    format!("{} new, {} unchanged{rows}", report["imported"], report["unchanged"])
}

fn notes(report: &Value) -> String {
    report["notes"].to_string()
}

/// All of a user's links, oldest first, as the JSON export has them but for their ids.
async fn exported(user: &Client) -> Vec<Value> {
    let mut links =
        user.get("/api/v1/export?format=json").await.expect(200).json()["links"].as_array().unwrap().clone();
    links.iter_mut().for_each(|link| link["id"] = Value::Null);
    links
}

fn field(links: &[Value], name: &str) -> Value {
    links.iter().map(|link| link[name].clone()).collect()
}

/// Where a code leads, or else the status of its answer. It is a prefetch, so that no click changes an export.
async fn follow(server: &Server, code: &str) -> String {
    let reply = server.visit_with(&format!("/{code}"), &[("user-agent", BROWSER), ("sec-purpose", "prefetch")]).await;
    if (301..=308).contains(&reply.status) { reply.header("location") } else { reply.status.to_string() }
}

/// Lets one server stand in for many empty ones. Its memory is not told, so only the API is to be believed afterwards.
async fn forget_links(server: &Server) {
    server.db.execute("DELETE FROM codes; DELETE FROM links").await;
}

/// A YOURLS file whose codes are `c` and each of `numbers`.
fn numbered(numbers: impl Iterator<Item = usize>) -> String {
    numbers.fold("keyword,url\n".into(), |file: String, n| file + &format!("c{n},https://example.com/{n}\n"))
}
