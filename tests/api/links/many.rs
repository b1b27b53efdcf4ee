//! The list's count and pages, and changes to all the links that match.

use reqwest::Method;
use rustix::process::Signal;

use super::*;
use crate::support::eventually;
use crate::workspaces::{add_member, create_team};

const REPLACE: &str = "/api/v1/links/replace";

/// Imports links `n0`, `n1` and so on, of which the even ones have the tag `even`.
async fn numbered(owner: &Client, count: usize) {
    let row = |n: usize| format!("n{n},https://old.example/{n},{}\n", if n.is_multiple_of(2) { "even" } else { "" });
    let file = "alias,url,tags\n".to_owned() + &(0..count).map(row).collect::<String>();
    assert_eq!(Reply::to(owner.request(Method::POST, "/api/v1/imports").body(file)).await.json()["imported"], count);
}

fn counts(reply: Reply) -> Value {
    let answer = reply.expect(200).json();
    json!([answer["matched"], answer["changed"], answer["refused"]])
}

/// Presses a toast's Undo, and gives the next toast in English.
async fn undo(browser: &Client, done: &Value) -> String {
    let fields: Vec<(String, String)> = serde_json::from_value(done["undo"]["fields"].clone()).unwrap();
    let fields: Vec<_> = fields.iter().map(|(name, value)| (&**name, &**value)).collect();
    let answer = browser.form(done["undo"]["action"].as_str().unwrap(), &fields).await;
    answer.json()["toast"][0].as_str().map_or(answer.status.to_string(), str::to_owned)
}

#[tokio::test]
async fn the_pages_backwards_are_the_pages_forwards_in_every_order() {
    let (_server, owner) = start(&[]).await;
    numbered(&owner, 7).await;
    for sort in ["newest", "oldest", "clicks"] {
        let page = async |cursor: &Value| {
            let cursor = cursor.as_str().unwrap_or_default();
            owner.get(&format!("{LINKS}?limit=3&sort={sort}&cursor={cursor}")).await.expect(200).json()
        };
        let first = page(&Value::Null).await;
        let second = page(&first["next"]).await;
        let third = page(&second["next"]).await;
        assert!(first["previous"].is_null() && third["next"].is_null());
        assert_eq!([page(&third["previous"]).await, page(&second["previous"]).await], [second, first]);
    }
}

#[tokio::test]
async fn the_count_and_the_statistics_are_of_just_the_links_that_the_list_has() {
    let (server, owner) = start(&[]).await;
    let (admin, team) = (server.admin("admin@example.com").await, create_team(&owner, "Team").await);
    add_member(&server, team, "admin@example.com", "editor").await;
    admin.post("/api/v1/admin/domains", json!({"host": "go.example"})).await.expect(201);
    let owner = owner.within(team);
    numbered(&owner, 40).await;
    admin.within(team).link(with(json!({"alias": "theirs", "domain": "go.example"}))).await;
    for number in 0..4 {
        server.visit(&format!("/n{number}")).await.expect(302);
    }
    eventually(json!(4), async || owner.get("/api/v1/stats").await.json()["clicks"].clone()).await;
    block(&admin, json!({"url": "https://old.example/3"})).await;

    let browser = server.signed_in(EMAIL).await;
    for (name, value, links, clicks) in [
        ("status", "active", 40, 3),
        ("status", "blocked", 1, 1),
        ("q", "example/1", 11, 1),
        ("created_by", "Owner@example.com", 40, 4),
        ("domain", "go.example", 1, 0),
    ] {
        let fields = [(&*format!("wanted[{name}]"), value), ("wanted[limit]", "5")];
        let page = browser.form(&format!("/app/in/{team}/app/fn/list-links"), &fields).await.expect(200).json();
        let stats =
            owner.get(&format!("/api/v1/stats?{}={value}", name.replace('q', "search"))).await.expect(200).json();
        assert_eq!([&page["count"], &stats["clicks"]], [links, clicks], "{name}={value}");
    }
    let shared = owner.post("/api/v1/shares", json!({})).await.json();
    let shared = shared["url"].as_str().unwrap().strip_prefix(&server.base).unwrap();
    for probe in ["search=old.example", "created_by=owner@example.com", "status=blocked"] {
        server.visitor().get(&format!("{shared}?{probe}")).await.expect(422);
    }
}

#[tokio::test]
async fn a_replacement_changes_every_address_of_each_match_through_the_usual_checks() {
    let (server, owner) = start(&[]).await;
    let admin = server.admin("admin@example.com").await;
    let routed = json!({
        "alias": "routed", "url": URL, "tags": ["a"], "fallback_url": "https://old.example/over",
        "rules": [{"when": {"device": "linux"}, "url": "https://old.example/短?again=old.example"}],
    });
    let routed = owner.link(routed).await;
    owner.link(json!({"alias": "bad", "url": "https://old.example/bad", "tags": ["a"]})).await;
    owner.alias("untagged", "https://old.example/").await;
    admin.alias("theirs", "https://old.example/").await;
    block(&admin, json!({"url": "https://new.example/bad"})).await;

    let asked = json!({"find": "old.example", "replace": "new.example", "tag": "a"});
    assert_eq!(counts(owner.post(&format!("{REPLACE}?dry_run=true"), asked.clone()).await), json!([2, 1, 1]));
    for (query, field) in [("dry_run=true", "dry_run"), ("tag=b", "tag")] {
        let body = json!({"find": "old.example", "replace": "new.example", "tag": "a", "dry_run": false});
        assert_eq!(owner.post(&format!("{REPLACE}?{query}"), body).await.expect(422).json()["field"], field);
    }
    assert_eq!(owner.get(&at(&routed)).await.json()["rules"], routed["rules"]);
    let done = owner.post(REPLACE, asked).await;
    assert!(done.json()["examples"][0]["detail"].as_str().unwrap().contains("blocked"));
    assert_eq!(counts(done), json!([2, 1, 1]));
    for (code, url) in [
        ("routed", "https://new.example/%E7%9F%AD?again=new.example"),
        ("bad", "https://old.example/bad"),
        ("untagged", "https://old.example/"),
        ("theirs", "https://old.example/"),
    ] {
        assert_eq!(leads(&server, code).await, url);
    }
    let history = owner.get(&format!("{}/history", at(&routed))).await.json();
    assert_eq!([&history["items"][0]["field"], &history["items"][1]["field"]], ["fallback_url", "rules"]);

    let dry_run =
        async |find, replace| owner.post(REPLACE, json!({"find": find, "replace": replace, "dry_run": true})).await;
    assert_eq!(counts(dry_run("短", "长").await), json!([1, 1, 0]));
    assert_eq!(counts(dry_run("https", "javascript").await), json!([3, 0, 3]));
    assert_eq!(dry_run(" ", "x").await.json()["field"], "find");
    owner.link(json!({"url": "https://c.example/?utm_campaign=R%26D%2050%25"})).await;
    let renamed = dry_run("R&D 50%", "A&B").await.json();
    assert_eq!(renamed["examples"][0]["new"], "https://c.example/?utm_campaign=A%26B");
    let misspelt = owner.post(&format!("{REPLACE}?dryrun=true"), json!({"find": "短", "replace": "长"})).await;
    assert!(misspelt.expect(422).text().contains("dryrun"));
}

#[tokio::test]
async fn a_large_replacement_outlives_a_kill_changes_each_link_once_and_is_undone() {
    let (mut server, owner) = start(&[]).await;
    numbered(&owner, 700).await;
    let mut held = server.db.pool.begin().await.unwrap();
    sqlx::query("SELECT FROM links WHERE code = 'n450' FOR UPDATE").execute(&mut *held).await.unwrap();
    let request = owner.request(Method::POST, REPLACE).json(&json!({"find": "old", "replace": "old.new"}));
    let replacing = tokio::spawn(request.send());
    server.db.wait_until_blocked(1).await;
    server.end(Signal::KILL).await;
    assert!(replacing.await.unwrap().is_err());
    held.rollback().await.unwrap();
    server.db.execute("UPDATE jobs SET due_at = now()").await;
    server.restart().await;
    let on = async |host: &str| server.db.number(&format!("SELECT count(*) FROM links WHERE host = '{host}'")).await;
    eventually(700, async || on("old.new.example").await).await;

    let (owner, browser) = (Client::new(&server.base, owner.key), server.signed_in(EMAIL).await);
    let edited = owner.get(&format!("{LINKS}?limit=1")).await.json()["items"][0].clone();
    owner.patch(&at(&edited), json!({"url": URL})).await.expect(200);
    let past = browser.form("/app/fn/list-replacements", &[]).await.json();
    let done = json!({"undo": {"action": "/app/fn/undo-mass-edit", "fields": [["id", past[0]["id"].to_string()]]}});
    assert_eq!(undo(&browser, &done).await, "699 links are as before. 1 changed since, or cannot go back.");
    assert_eq!((on("old.example").await, leads(&server, "n5").await), (699, "https://old.example/5".into()));
    assert_eq!(undo(&browser, &done).await, "404");
}

#[tokio::test]
async fn all_that_match_are_tagged_disabled_and_deleted_and_each_can_be_undone() {
    let (server, owner) = start(&[]).await;
    numbered(&owner, 1100).await;
    let browser = server.signed_in(EMAIL).await;
    let already = owner.get(&format!("{LINKS}?tag=even&limit=1")).await.json()["items"][0].clone();
    owner.patch(&at(&already), json!({"disabled": true, "tags": ["even", "new"]})).await.expect(200);
    let count =
        async |condition: &str| server.db.number(&format!("SELECT count(*) FROM links WHERE {condition}")).await;
    for (op, condition, before, after) in
        [("tag", "'new' = ANY (tags)", 1, 550), ("disable", "disabled", 1, 550), ("delete", "true", 1100, 550)]
    {
        let fields = [("op", op), ("tag", "new"), ("matching", "tag=even&")];
        let done = browser.form("/app/fn/change-links", &fields).await.expect(200).json();
        assert_eq!(count(condition).await, after, "{op}");
        assert_eq!([leads(&server, "n0").await == "410", leads(&server, "n1").await == "410"], [op != "tag", false]);
        undo(&browser, &done).await;
        assert_eq!(count(condition).await, before, "{op}");
    }
    assert_eq!(leads(&server, "n0").await, "https://old.example/0");
}
