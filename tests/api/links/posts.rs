use serde::Deserialize;

use super::*;

#[derive(Deserialize)]
struct Case {
    text: String,
    urls: Vec<String>,
}

async fn shorten(client: &Client, text: &str) -> Reply {
    client.post("/api/v1/text", json!({"text": text})).await
}

fn numbered(numbers: impl Iterator<Item = usize>) -> String {
    numbers.map(|number| format!("{URL}{number}")).collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn each_url_in_a_post_gets_its_link_and_the_rest_stays_as_it_was() {
    let (server, owner) = start(&[]).await;
    for Case { text, urls } in cases(include_str!("cases/posts.toml")) {
        let post = shorten(&owner, &text).await.expect(200).json();
        let (mut expected, mut rest, mut links) = (String::new(), text.as_str(), Vec::new());
        for url in &urls {
            // It answers 200 only if the post made this very link.
            let link = owner.post(LINKS, json!({"url": url, "reuse": true})).await.expect(200).json();
            let (before, after) = rest.split_once(url).unwrap();
            expected.extend([before, link["short_url"].as_str().unwrap()]);
            rest = after;
            links.push(link);
        }
        links.dedup();
        assert_eq!([&post["text"], &post["links"]], [&json!(expected + rest), &json!(links)]);
    }
    let untouched = format!("{}/abc https://me@example.com/ http://[ 👨‍👩‍👧", server.base);
    let length = untouched.chars().count() - 4;
    assert_eq!(shorten(&owner, &untouched).await.json(), json!({"text": untouched, "links": [], "length": length}));

    assert!(shorten(&owner, &"短".repeat(20_001)).await.expect(422).text().contains("20,000"));
    assert!(shorten(&owner, &numbered(0..101)).await.expect(422).text().contains("100"));
    let (up, down) = (numbered(0..100), numbered((0..100).rev()));
    let before = listed(&owner, "limit=500").await.len();
    assert_eq!(statuses(&join_all([&up, &down].map(|text| shorten(&owner, text))).await), [(200, 2)]);
    assert_eq!(listed(&owner, "limit=500").await.len(), before + 100);
}

#[tokio::test]
async fn a_refused_post_makes_no_link_and_costs_nothing() {
    let (server, owner) = start(&[("DUAN_RATE_LIMIT", "4/day"), ("DUAN_LINK_QUOTA", "5")]).await;
    block(&server.admin("admin@example.com").await, json!({"host": "bad.example"})).await;
    let blocked = shorten(&owner, "www.example.com and https://bad.example/x").await;
    assert!(blocked.problem() == "blocked_destination" && blocked.text().contains("https://bad.example/x"));
    assert_eq!(shorten(&owner, &numbered(0..6)).await.problem(), "quota_exceeded");
    assert!(shorten(&owner, &numbered(0..5)).await.expect(422).text().contains("At most 4"));
    assert_eq!(listed(&owner, "").await, [""; 0]);

    shorten(&owner, &numbered(0..3)).await.expect(200);
    shorten(&owner, &numbered(0..5)).await.expect(429);
    shorten(&owner, &numbered(0..4)).await.expect(200);
    assert_eq!(listed(&owner, "").await.len(), 4);
}
