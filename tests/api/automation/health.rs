//! Titles, and destinations that die.

use std::time::Duration;

use serde_json::{Value, json};

use super::listener::{Act, Listener, closed_port};
use super::{ADMIN, Hook, LINKS, start};
use crate::support::{Client, Server, eventually};

const FETCH: (&str, &str) = ("DUAN_FETCH", "on");

async fn field(client: &Client, path: &str, name: &str) -> Value {
    client.get(path).await.expect(200).json()[name].clone()
}

/// Waits until so many links are enrolled, and none is due or being checked.
async fn settled(server: &Server, links: i64) {
    let settled = "SELECT count(*) FROM link_checks
        WHERE due_at > now() AND NOT EXISTS (SELECT FROM jobs WHERE kind = 'check')";
    eventually(links, async || server.db.number(settled).await).await;
}

async fn next_day(server: &Server, links: i64) {
    let shift =
        "UPDATE link_checks SET due_at = due_at - interval '1 day', failing_since = failing_since - interval '1 day'";
    server.db.execute(shift).await;
    settled(server, links).await;
}

#[tokio::test]
async fn a_link_is_broken_after_three_failed_checks_over_two_days_and_its_workspace_is_told_once() {
    let (server, admin) = start(&[FETCH]).await;
    let (site, hook, (_socket, silent)) =
        (Listener::start().await, Hook::on(&admin, &["link.broken"]).await, closed_port());
    site.says("/dead", 404, "");
    site.says("/shy", 403, "");
    let dead = admin.alias("dead", &site.url("/dead")).await;
    let links = [
        &dead,
        &admin.alias("silent", &silent).await,
        &admin.alias("shy", &site.url("/shy")).await,
        &admin.alias("ok", &site.url("/")).await,
    ];
    let healths =
        async || Value::from(futures::future::join_all(links.map(|link| field(&admin, link, "health"))).await);
    settled(&server, 4).await;
    for _ in 0..3 {
        assert_eq!(admin.post(&format!("{dead}/check"), json!({})).await.expect(200).json()["check"]["status"], 404);
    }
    next_day(&server, 4).await;
    assert_eq!(healths().await, json!(["unknown", "unknown", "unknown", "ok"]));
    next_day(&server, 4).await;
    assert_eq!(healths().await, json!(["broken", "broken", "unknown", "ok"]));
    assert_eq!(site.calls().iter().filter(|call| call.path == "/").count(), 1, "a sound link is checked weekly");

    admin.post(&format!("{dead}/check"), json!({})).await.expect(200);
    let events = hook.news().await;
    assert!(events.len() == 2 && events.iter().all(|event| event["data"]["link"]["health"] == "broken"), "{events:?}");
    for (health, count) in [("broken", 2), ("ok", 1), ("unknown", 1)] {
        assert_eq!(field(&admin, &format!("{LINKS}?health={health}"), "items").await.as_array().unwrap().len(), count);
    }
    assert!(server.signed_in(ADMIN).await.get("/app/links").await.text().contains("2 links lead to a dead page"));
    server.visit("/dead").await.expect(302);
    let team = crate::workspaces::create_team(&admin, "Team").await;
    assert_eq!(admin.patch(&dead, json!({"workspace_id": team})).await.json()["health"], "broken");
    assert_eq!(field(&admin.within(team), &format!("{LINKS}?health=broken"), "items").await[0]["code"], "dead");
    admin.patch(&dead, json!({"workspace_id": null})).await.expect(200);

    site.says("/dead", 200, "");
    assert_eq!(admin.post(&format!("{dead}/check"), json!({})).await.json()["health"], "ok");
    assert_ne!(admin.patch(links[1], json!({"url": site.url("/")})).await.json()["health"], "broken");
    eventually(json!(["ok", "ok", "unknown", "ok"]), healths).await;
}

#[tokio::test]
async fn a_new_link_gets_its_title_afterwards_and_stays_the_same_link() {
    let (server, admin) = start(&[FETCH]).await;
    let site = Listener::start().await;
    site.says("/", 200, "<title>Tea &amp; 茶</title>");
    let titled = admin.link(json!({"url": site.url("/"), "title": "Mine"})).await;
    let made = admin.link(json!({"url": site.url("/")})).await;
    assert_eq!(made["title"], json!(null));
    settled(&server, 2).await;
    let path = format!("{LINKS}/{}", made["id"]);
    assert_eq!(field(&admin, &path, "title").await, "Tea & 茶");
    assert_eq!(field(&admin, &format!("{LINKS}/{}", titled["id"]), "title").await, "Mine");
    assert_eq!(field(&admin, &format!("{LINKS}?q=茶"), "items").await[0]["id"], made["id"]);
    assert_eq!(
        admin.post(LINKS, json!({"url": site.url("/"), "reuse": true})).await.expect(200).json()["id"],
        made["id"]
    );
    let calls = site.calls();
    assert!(calls[1].at - calls[0].at >= Duration::from_secs(1), "one host gets a rest between two checks");

    admin.patch(&path, json!({"title": null})).await.expect(200);
    assert_eq!(admin.post(&format!("{path}/check"), json!({})).await.json()["title"], json!(null));
}

#[tokio::test]
async fn a_host_that_hangs_holds_up_neither_new_links_nor_other_hosts() {
    let (_server, admin) = start(&[FETCH]).await;
    let site = Listener::start().await;
    site.does("/slow", Act::Hang);
    admin.link(json!({"url": site.url("/slow")})).await;
    site.has_had(1).await;
    admin.link(json!({"url": site.url("/slow")})).await;
    let other = admin.alias("other", &site.url("/").replace("127.0.0.1", "localhost")).await;
    eventually(json!("ok"), async || field(&admin, &other, "health").await).await;
    assert_eq!(site.calls().iter().filter(|call| call.path == "/slow").count(), 1);
}

#[tokio::test]
async fn any_dead_destination_counts_and_guarded_links_are_never_fetched() {
    let (server, admin) = start(&[FETCH]).await;
    let site = Listener::start().await;
    let url = site.url("/secret");
    let unfetched = [
        json!({"url": url, "password": "pw"}),
        json!({"url": url, "max_clicks": 1}),
        json!({"url": url, "members_only": true}),
        json!({"url": url, "disabled": true}),
        json!({"url": site.url("/{path}"), "forward_path": true}),
        json!({"url": site.url("/?q={path}"), "forward_path": true}),
    ];
    for link in unfetched {
        admin.post(&format!("{LINKS}/{}/check", admin.link(link).await["id"]), json!({})).await.expect(409);
    }
    settled(&server, 6).await;
    assert!(site.calls().is_empty());

    site.says("/ios", 410, "");
    let routed = admin
        .link(json!({"url": site.url("/"), "rules": [{"when": {"device": "ios"}, "url": site.url("/ios")}]}))
        .await;
    assert_eq!(admin.post(&format!("{LINKS}/{}/check", routed["id"]), json!({})).await.json()["check"]["status"], 410);
}

#[tokio::test]
async fn by_default_nothing_is_fetched_and_an_admin_is_told_how_to_change_that() {
    let (mut server, admin) = start(&[]).await;
    let site = Listener::start().await;
    let link = admin.alias("go", &site.url("/")).await;
    assert!(admin.post(&format!("{link}/check"), json!({})).await.expect(409).text().contains("DUAN_FETCH=on"));
    let page = server.signed_in(ADMIN).await.get(&format!("{}/edit", link.replace("/api/v1", "/app"))).await;
    assert!(page.text().contains("DUAN_FETCH=on"));
    server.restart().await;
    assert_eq!((site.calls().len(), server.db.number("SELECT count(*) FROM link_checks").await), (0, 0));

    server.settings.push(("DUAN_FETCH".into(), "on".into()));
    server.restart().await;
    eventually(json!("ok"), async || field(&admin, &link, "health").await).await;
}
