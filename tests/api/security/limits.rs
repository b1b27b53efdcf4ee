//! Each stated limit lets its last value through, and refuses the next by name.

use reqwest::Method;
use serde_json::{Value, json};

use crate::moderation::Site;
use crate::support::Reply;

const URL: &str = "https://example.com/";

#[tokio::test]
async fn the_limits_of_links_and_posts_hold_exactly() {
    let Site { server: _running, owner, .. } = Site::start().await;
    type OfSize = fn(usize) -> Value;
    let limits: [(&str, usize, OfSize); 8] = [
        ("links", 32_768, |n| json!({"url": format!("{URL}{}", "a".repeat(n - URL.len()))})),
        ("links", 500, |n| json!({"url": URL, "title": "题".repeat(n)})),
        ("links", 20, |n| json!({"url": URL, "tags": Vec::from_iter((0..n).map(|tag| format!("t{tag}")))})),
        ("links", 50, |n| json!({"url": URL, "tags": ["签".repeat(n)]})),
        ("links", 20, |n| json!({"url": URL, "rules": vec![json!({"when": {"device": "ios"}, "url": URL}); n]})),
        ("links", 20, |n| json!({"url": URL, "split": vec![json!({"url": URL, "weight": 1}); n]})),
        ("text", 20_000, |n| json!({"text": "文".repeat(n)})),
        ("text", 100, |n| json!({"text": (0..n).map(|page| format!("{URL}{n}/{page} ")).collect::<String>()})),
    ];
    for (route, limit, request) in limits {
        let path = format!("/api/v1/{route}");
        let accepted = owner.post(&path, request(limit)).await;
        assert!(accepted.status < 300, "{limit}: {}", accepted.text());
        let refused = owner.post(&path, request(limit + 1)).await;
        assert!([413, 422].contains(&refused.status), "{limit}: {}", refused.status);
        assert!(
            refused.json()["detail"].as_str().unwrap().replace(',', "").contains(&limit.to_string()),
            "{}",
            refused.text()
        );
    }
}

#[tokio::test]
async fn a_series_has_at_most_2000_points() {
    let Site { server: _running, owner, .. } = Site::start().await;
    let days_to = async |last: &str| owner.get(&format!("/api/v1/stats?interval=day&from=2020-01-01&to={last}")).await;
    assert_eq!(days_to("2025-06-22").await.expect(200).json()["series"].as_array().unwrap().len(), 2000);
    assert!(days_to("2025-06-23").await.expect(422).text().contains("2,000"));
}

#[tokio::test]
async fn a_body_of_more_than_a_mebibyte_is_refused_at_every_kind_of_door() {
    let Site { server, owner, .. } = Site::start().await;
    let session = server.signed_in("owner@example.com").await;
    let link = json!({"url": URL}).to_string();
    let padded = |size: usize| link.clone() + &" ".repeat(size - link.len());
    Reply::to(owner.request(Method::POST, "/api/v1/links").body(padded(1 << 20))).await.expect(201);

    let keyed = ["/api/v1/links", "/api/v1/reports", "/create-short", "/rest/v3/short-urls", "/yourls-api.php"];
    let doors =
        keyed.map(|path| (&owner, path)).into_iter().chain([(&session, "/app/links"), (&session, "/app/fn/frame")]);
    for (client, path) in doors {
        let refused = Reply::to(client.request(Method::POST, path).body(padded((1 << 20) + 1))).await;
        assert!(
            refused.status == 413 && refused.text().contains("1 MiB"),
            "{path}: {} {}",
            refused.status,
            refused.text()
        );
    }
}
