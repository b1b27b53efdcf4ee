use reqwest::Method;

use super::*;
use crate::support::{BROWSER, eventually};

const SECRET: &str = "https://secret.example/plans";

#[tokio::test]
async fn two_hundred_visitors_on_two_nodes_get_exactly_ten_redirects() {
    let (server, owner) = start(&[]).await;
    let second = Server::on(server.db.clone(), &[]).await;
    let link = owner.link(with(json!({"alias": "ten", "max_clicks": 10}))).await;
    let nodes = [server.visitor(), second.visitor()];
    let visit = |number: usize| Reply::to(nodes[number % 2].request(Method::GET, "/ten").header("user-agent", BROWSER));
    assert_eq!(statuses(&join_all((0..200).map(visit)).await), [(302, 10), (410, 190)]);
    eventually(json!(10), async || owner.get(&at(&link)).await.json()["clicks"].take()).await;

    owner.patch(&at(&link), json!({"max_clicks": 11, "fallback_url": "example.org"})).await.expect(200);
    assert_eq!([leads(&server, "ten").await, leads(&server, "ten").await], [URL, "https://example.org/"]);
}

#[tokio::test]
async fn nothing_reveals_a_protected_destination_or_uses_up_a_one_time_link() {
    let (server, owner) = start(&[]).await;
    owner.link(json!({"alias": "locked", "url": SECRET, "password": "open sesame"})).await;
    owner.link(json!({"alias": "once", "url": SECRET, "max_clicks": 1})).await;
    owner.link(json!({"alias": "later", "url": SECRET, "starts_at": "2099-01-01"})).await;
    owner.link(json!({"alias": "off", "url": SECRET, "disabled": true})).await;
    let (visitor, stranger) = (server.visitor(), server.user("stranger@example.com").await);
    let mut replies =
        vec![server.visit("/locked").await.expect(200), visitor.form("/locked", &[("password", "no")]).await];
    for code in ["locked", "once", "later", "off"] {
        let path = format!("/{code}");
        replies.extend([
            Reply::to(visitor.request(Method::HEAD, &path).header("user-agent", BROWSER)).await,
            server.visit(&format!("{path}+")).await,
            server.visit_with(&path, &[("user-agent", "Slackbot-LinkExpanding 1.0")]).await,
            server.visit_with(&path, &[("user-agent", BROWSER), ("sec-purpose", "prefetch")]).await,
            stranger.post(LINKS, with(json!({"alias": code}))).await,
            stranger.post(LINKS, json!({"url": format!("{}{path}", server.base)})).await,
        ]);
    }
    for reply in replies {
        let whole = format!("{:?} {}", reply.headers, reply.text());
        assert!(reply.status < 500 && !whole.contains("secret.example"), "{whole}");
    }
    assert!(!owner.get(LINKS).await.text().contains("argon2"));

    assert_eq!([leads(&server, "once").await, leads(&server, "once").await], [SECRET, "410"]);
    assert_eq!(visitor.form("/locked", &[("password", "open sesame")]).await.expect(303).header("location"), SECRET);
    let mut guesses = 0;
    while visitor.form("/locked", &[("password", "no")]).await.status != 429 {
        guesses += 1;
        assert!(guesses < 50, "guesses are not limited");
    }
}
