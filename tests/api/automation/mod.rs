//! Batches, retries, webhooks and checks of destinations. Whatever duan calls here, the test has started on loopback.

mod batches;
mod events;
mod guard;
mod health;
mod listener;
mod receivers;
mod retries;
mod webhooks;

use listener::Listener;
use serde_json::{Value, json};

use crate::support::{Client, Server, eventually};

const LINKS: &str = "/api/v1/links";
const BATCH: &str = "/api/v1/links/batch";
const WEBHOOKS: &str = "/api/v1/webhooks";
const ADMIN: &str = "admin@example.com";
const ALLOW: (&str, &str) = ("DUAN_OUTBOUND_ALLOW", "127.0.0.1/32");
const CHANGES: [&str; 3] = ["link.created", "link.updated", "link.deleted"];

/// A server that may call 127.0.0.1, and its admin.
async fn start(settings: &[(&str, &str)]) -> (Server, Client) {
    let server = Server::with(&[&[ALLOW], settings].concat()).await;
    let admin = server.admin(ADMIN).await;
    (server, admin)
}

/// A webhook, with a receiver of its own.
struct Hook {
    receiver: Listener,
    owner: Client,
    /// In the API.
    path: String,
    secret: String,
}

impl Hook {
    async fn on(owner: &Client, events: &[&str]) -> Self {
        Self::with(owner, json!({"events": events})).await
    }

    async fn with(owner: &Client, mut fields: Value) -> Self {
        let receiver = Listener::start().await;
        fields["url"] = receiver.url("/in").into();
        let made = owner.post(WEBHOOKS, fields).await.expect(201).json();
        let (path, secret) = (format!("{WEBHOOKS}/{}", made["id"]), made["secret"].as_str().unwrap().to_owned());
        Self { receiver, owner: owner.clone(), path, secret }
    }

    async fn read(&self) -> Value {
        self.owner.get(&self.path).await.expect(200).json()
    }

    async fn deliveries(&self) -> Vec<Value> {
        let page = self.owner.get(&format!("{}/deliveries", self.path)).await.expect(200).json();
        page["items"].as_array().unwrap().clone()
    }

    async fn post(&self, rest: &str) -> Value {
        self.owner.post(&format!("{}/{rest}", self.path), json!({})).await.expect(200).json()
    }

    /// The bodies that have come since this was last called, once nothing waits any more.
    async fn news(&self) -> Vec<Value> {
        eventually(0, async || self.read().await["waiting"].as_i64().unwrap()).await;
        self.receiver.take().iter().map(|call| call.json()).collect()
    }
}

fn many(count: usize, link: impl Fn(usize) -> Value) -> Value {
    json!({"links": (0..count).map(link).collect::<Vec<_>>()})
}

fn plain(number: usize) -> Value {
    json!({"url": format!("https://example.com/{number}")})
}
