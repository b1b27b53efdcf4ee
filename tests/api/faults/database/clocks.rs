//! Clocks that are wrong.

use duan_core::stats::storage;
use serde_json::Value;

use super::*;
use crate::faults::clock_ahead;

const PURGE: (&str, &str) = ("DUAN_PURGE_EXPIRED_AFTER", "7d");

async fn node_40_days_ahead(db: Database) -> Server {
    let clock = clock_ahead(40 * 86_400).await;
    let settings: Vec<_> = clock.iter().map(|(name, value)| (*name, value.as_str())).chain([PURGE]).collect();
    Server::on(db, &settings).await
}

/// The clicks of the best link of the day, the week and the month.
async fn best(client: &Client) -> Value {
    let mut clicks = Vec::new();
    for period in ["day", "week", "month"] {
        let top = client.get(&format!("/api/v1/stats/top?period={period}")).await.expect(200).json();
        clicks.push(top["items"][0]["clicks"].clone());
    }
    clicks.into()
}

#[tokio::test]
async fn a_node_whose_clock_is_ahead_erases_nothing_early_and_its_clicks_count_today() {
    let right = Server::start().await;
    let admin = right.admin(ADMIN).await;
    admin.alias("go", URL).await;
    let expiring = admin.alias("expiring", URL).await;
    admin.alias("expired", URL).await;
    let expire =
        "UPDATE links SET expires_at = now() + CASE code WHEN 'expiring' THEN 20 ELSE -8 END * interval '1 day'
                  WHERE code <> 'go'";
    right.db.execute(expire).await;
    right.visit("/go").await.expect(302);
    eventually(json!([1, 1, 1]), async || best(&admin).await).await;

    let ahead = node_40_days_ahead(right.db.clone()).await;
    eventually(0, async || right.db.number("SELECT count(*) FROM links WHERE code = 'expired'").await).await;
    admin.get(&expiring).await.expect(200);
    ahead.visit("/go").await.expect(302);
    eventually(json!([2, 2, 2]), async || best(&admin).await).await;
    assert_eq!(admin.get("/api/v1/stats").await.expect(200).json()["clicks"], 2);
    assert_eq!(admin.get("/api/v1/stats").await.expect(200).json()["partial"], false);

    Client::new(&ahead.base, admin.key.clone()).delete(&expiring).await.expect(204);
    assert_eq!(right.db.number("SELECT count(*) FROM link_trash WHERE keep_until > now() + '31 days'").await, 0);
}

#[tokio::test]
async fn rankings_that_a_wrong_clock_has_emptied_come_back() {
    let mut server = Server::start().await;
    let admin = server.admin(ADMIN).await;
    admin.alias("go", URL).await;
    server.visit("/go").await.expect(302);
    eventually(json!([1, 1, 1]), async || best(&admin).await).await;
    storage::settle_all(&server.db.pool).await.unwrap();
    server.visit("/go").await.expect(302);
    server.end(rustix::process::Signal::TERM).await;

    let in_40_days = storage::quarter(chrono::Utc::now().timestamp() + 40 * 86_400);
    storage::slide_windows(&server.db.pool, in_40_days).await.unwrap();
    assert_eq!(server.db.number("SELECT day + week + month FROM link_totals").await, 0);
    server.restart().await;
    server.visit("/go").await.expect(302);
    eventually(json!([3, 3, 3]), async || best(&admin).await).await;
}
