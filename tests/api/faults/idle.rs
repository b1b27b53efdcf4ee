//! A node with nothing to do.

use std::time::{Duration, Instant};

use serde_json::json;
use tokio::time::sleep;

use super::*;

#[tokio::test]
async fn an_idle_node_asks_little_and_still_hears_of_changes_and_outages() {
    let busy = Server::start().await;
    let owner = with_link(&busy).await;
    let (idle, proxy) = behind_proxy(busy.db.clone(), &[]).await;
    sleep(Duration::from_secs(17)).await;
    // A slow machine can only ask less.
    let (began, before) = (Instant::now(), proxy.statements());
    sleep(Duration::from_secs(20)).await;
    let asked = proxy.statements() - before;
    assert!(asked > 0 && asked <= 3 * began.elapsed().as_secs(), "{asked} statements");

    owner.post("/api/v1/admin/blocks", json!({"host": "example.com"})).await.expect(201);
    eventually(403, async || idle.visit("/go").await.status).await;
    proxy.cut();
    notices_outage(&idle).await;
}
