//! Starting a link's figures again, and following a link without adding to them.

use reqwest::Method;

use super::following::hold_rows;
use super::*;
use crate::support::{Reply, eventually};

#[tokio::test]
async fn a_reset_takes_a_links_clicks_out_of_everything_and_refills_no_limit() {
    let server = Server::start().await;
    let owner = server.admin("owner@example.com").await;
    let file = json!([{"code": "a", "url": "https://example.com/", "clicks": 40, "max_clicks": 3, "clicks_used": 0}]);
    owner.post("/api/v1/imports", file).await.expect(200);
    let (id, other) = (server.db.number("SELECT id FROM links").await, link(&owner, "b").await);
    let path = format!("/api/v1/links/{id}");
    keep(&server, &[ago(id, 30, 4), ago(other, 30, 2)].concat().into_iter().map(click).collect::<Vec<_>>()).await;
    settle(&server).await;
    for _ in 0..2 {
        server.visit("/a").await.expect(302);
    }
    eventually(json!(46), async || owner.get(&path).await.json()["clicks"].clone()).await;

    let held = hold_rows(&server).await;
    owner.delete(&format!("{path}/stats")).await.expect(204);
    let link = owner.get(&path).await.json();
    assert_eq!((&link["clicks"], &link["last_clicked_at"]), (&json!(0), &Value::Null));
    let noted = &owner.get(&format!("{path}/history")).await.json()["items"][0];
    assert_eq!(json!([noted["field"], noted["old"], noted["new"]]), json!(["clicks", 46, 0]));
    server.visit("/a").await.expect(302);
    server.visit("/a").await.expect(410);
    let check = async || {
        eventually(json!([1, 1, false]), async || totals(&owner, &format!("/links/{id}/stats")).await).await;
        assert_eq!(totals(&owner, "/stats").await, json!([3, 2, false]));
        assert_eq!(visits_of(&owner, "").await.len(), 3);
        for period in ["week", "all"] {
            let top = format!("/api/v1/stats/top?period={period}&scope=all");
            eventually(vec![2, 1], async || clicks_in(&owner.get(&top).await.json()["items"])).await;
        }
        let site = server.signed_in("owner@example.com").await.form("/app/fn/overview", &[]).await.expect(200).json();
        assert_eq!(site["stats"]["clicks"], 3);
    };
    check().await;
    held.rollback().await.unwrap();
    settle(&server).await;
    eventually(3, async || visit_rows(&server, "0 = 0").await).await;
    check().await;
}

#[tokio::test]
async fn trying_a_link_follows_its_rules_and_counts_nothing() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let rules = json!([{"when": {"device": "desktop"}, "url": "https://example.com/desk"}]);
    let guarded = json!({"url": "https://example.com/", "rules": rules, "password": "secret", "max_clicks": 1});
    let (id, plain) = (owner.link(guarded).await["id"].clone(), link(&owner, "plain").await);
    let browser = server.signed_in("owner@example.com").await;
    let try_link = async |id: &dyn std::fmt::Display| {
        Reply::to(browser.request(Method::GET, &format!("/app/links/{id}/try")).header("user-agent", BROWSER)).await
    };
    for _ in 0..2 {
        assert_eq!(try_link(&id).await.expect(302).header("location"), "https://example.com/desk");
        try_link(&plain).await.expect(302);
    }
    server.visit("/plain").await.expect(302);
    eventually(json!([1, 1, false]), async || totals(&owner, "/stats").await).await;
    owner.patch(&format!("/api/v1/links/{id}"), json!({"disabled": true})).await.expect(200);
    try_link(&id).await.expect(410);
}
