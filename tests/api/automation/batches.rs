//! Many links in one request.

use futures::future::join_all;
use serde_json::{Value, json};

use super::{BATCH, LINKS, many, plain};
use crate::support::{Client, Server};

async fn items(client: &Client, body: Value) -> Vec<Value> {
    client.post(BATCH, body).await.expect(200).json()["items"].as_array().unwrap().clone()
}

fn outcomes(items: &[Value]) -> Vec<String> {
    let outcome = |item: &Value| format!("{} {}", item["status"], item["error"]["code"].as_str().unwrap_or("link"));
    items.iter().map(outcome).collect()
}

#[tokio::test]
async fn each_item_fares_as_if_it_were_sent_alone() {
    let server = Server::start().await;
    let (ann, bo) = tokio::join!(server.user("ann@example.com"), server.user("bo@example.com"));
    bo.alias("taken", "https://example.com/").await;
    let old = ann.link(json!({"url": "https://example.com/old"})).await;
    let url = "https://example.com/短";
    let links = json!([
        {"url": url, "alias": "Fine", "tags": ["mail"], "external_id": "1", "password": "pw"},
        {"url": "javascript:1"},
        {"url": url, "alias": "TAKEN"},
        {"url": url, "alias": "fine"},
        {"url": url, "external_id": "1"},
        {"url": url, "titel": "misspelt"},
        7,
        {"url": "https://example.com/old", "reuse": true},
        {"url": url, "reuse": true},
        {"url": url, "reuse": true},
    ]);
    let items = items(&ann, json!({"links": links})).await;
    let expected = [
        "201 link",
        "422 invalid_url",
        "409 alias_taken",
        "409 alias_taken",
        "409 external_id_taken",
        "422 invalid_request",
        "422 invalid_request",
        "200 link",
        "201 link",
        "200 link",
    ];
    assert_eq!(outcomes(&items), expected);
    assert_eq!((&items[7]["link"]["id"], &items[9]["link"]["id"]), (&old["id"], &items[8]["link"]["id"]));
    for made in [&items[0]["link"], &items[8]["link"]] {
        assert_eq!(&ann.get(&format!("{LINKS}/{}", made["id"])).await.json(), made);
    }
    server.visit(&format!("/{}", items[8]["link"]["code"].as_str().unwrap())).await.expect(302);
    assert_eq!(ann.get(LINKS).await.json()["items"].as_array().unwrap().len(), 3);
}

#[tokio::test]
async fn a_batch_draws_on_the_day_and_a_single_link_on_the_rate_limit() {
    let server = Server::with(&[("DUAN_RATE_LIMIT", "2/hour")]).await;
    let ann = server.user("ann@example.com").await;
    let made = ann.post(BATCH, many(1000, plain)).await.expect(200);
    assert_eq!(made.header("ratelimit-policy"), r#""daily";q=10000;w=86400"#);
    assert_eq!(made.header("ratelimit-remaining"), "9000");
    assert_eq!(made.json()["items"][999]["link"]["url"], "https://example.com/999");
    for size in [0, 1001] {
        assert_eq!(ann.post(BATCH, many(size, plain)).await.expect(422).json()["field"], "links");
    }

    server.db.execute("UPDATE import_usage SET links = 9998").await;
    let refused = ann.post(BATCH, many(3, plain)).await.expect(429);
    assert!(refused.text().contains("2 are left") && refused.header("retry-after").parse::<u32>().unwrap() > 80_000);
    assert_eq!(server.db.number("SELECT count(*) FROM links").await, 1000);
    assert_eq!(ann.post(BATCH, many(2, plain)).await.expect(200).header("ratelimit-remaining"), "0");

    for (status, left) in [(201, "1"), (201, "0"), (429, "0")] {
        let reply = ann.post(LINKS, plain(0)).await.expect(status);
        assert_eq!((&*reply.header("ratelimit-limit"), &*reply.header("ratelimit-remaining")), ("2", left));
        assert!(reply.header("ratelimit").starts_with(&format!(r#""links";r={left};t="#)));
    }
}

#[tokio::test]
async fn the_quota_and_the_limit_on_passwords_refuse_only_the_items_past_them() {
    let server = Server::with(&[("DUAN_LINK_QUOTA", "3"), ("DUAN_RATE_LIMIT", "1/hour")]).await;
    let ann = server.user("ann@example.com").await;
    let guarded = |_| json!({"url": "https://example.com/", "password": "pw"});
    assert_eq!(outcomes(&items(&ann, many(2, guarded)).await), ["201 link", "422 invalid_request"]);
    ann.post(BATCH, many(2, guarded)).await.expect(429);
    assert_eq!(outcomes(&items(&ann, many(3, plain)).await), ["201 link", "201 link", "403 quota_exceeded"]);
}

#[tokio::test]
async fn batches_that_race_for_the_same_aliases_give_each_once() {
    let server = Server::start().await;
    let users = join_all(["a", "b", "c"].map(async |name| server.user(&format!("{name}@example.com")).await)).await;
    let batch = many(200, |number| json!({"url": "https://example.com/", "alias": format!("race{number}")}));
    let all = join_all(users.iter().map(|user| items(user, batch.clone()))).await.concat();
    let count = |status| all.iter().filter(|item| item["status"] == status).count();
    assert_eq!((count(201), count(409)), (200, 400));
}
