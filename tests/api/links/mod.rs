//! Links: making, finding and changing them, and what their options do to a visit.

mod access;
mod cards;
mod codes;
mod deleted;
mod destinations;
mod domains;
mod editing;
mod expiry;
mod finding;
mod forms;
mod forwarding;
mod limits;
mod many;
mod members;
mod notes;
mod posts;
mod qr;
mod routing;
mod segments;

use std::collections::BTreeMap;

use futures::future::join_all;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::support::{Client, Reply, Server};

const LINKS: &str = "/api/v1/links";
const EMAIL: &str = "owner@example.com";
const URL: &str = "https://example.com/";

async fn start(settings: &[(&str, &str)]) -> (Server, Client) {
    let server = Server::with(settings).await;
    let owner = server.user(EMAIL).await;
    (server, owner)
}

fn cases<T: DeserializeOwned>(file: &str) -> Vec<T> {
    toml::from_str::<BTreeMap<String, Vec<T>>>(file).unwrap().remove("case").unwrap()
}

/// A link's path in the API.
fn at(link: &Value) -> String {
    format!("{LINKS}/{}", link["id"])
}

fn code(link: &Value) -> &str {
    link["code"].as_str().unwrap()
}

/// Where a browser is sent from `/{path}`, or the status if it is sent nowhere.
async fn leads(server: &Server, path: &str) -> String {
    outcome(&server.visit(&format!("/{path}")).await)
}

fn outcome(reply: &Reply) -> String {
    if reply.status == 302 { reply.header("location") } else { reply.status.to_string() }
}

/// The codes in one page of the list.
async fn listed(client: &Client, query: &str) -> Vec<String> {
    let page = client.get(&format!("{LINKS}?{query}")).await.expect(200).json();
    page["items"].as_array().unwrap().iter().map(|link| code(link).to_owned()).collect()
}

/// Asks for fifty links at once.
async fn race(client: &Client, body: impl Fn(usize) -> Value) -> Vec<Reply> {
    join_all((0..50).map(|number| client.post(LINKS, body(number)))).await
}

fn statuses(replies: &[Reply]) -> Vec<(u16, usize)> {
    let mut counts = BTreeMap::new();
    replies.iter().for_each(|reply| *counts.entry(reply.status).or_default() += 1);
    counts.into_iter().collect()
}

async fn block(admin: &Client, what: Value) {
    admin.post("/api/v1/admin/blocks", what).await.expect(201);
}

/// A request for a link to `URL` with these fields too.
fn with(mut fields: Value) -> Value {
    fields["url"] = fields.get("url").cloned().unwrap_or(json!(URL));
    fields
}
