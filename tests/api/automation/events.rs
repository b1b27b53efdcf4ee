//! Which events a webhook gets.

use serde_json::{Value, json};

use super::{BATCH, CHANGES, Hook, LINKS, many, plain, start};
use crate::support::eventually;
use crate::workspaces::create_team;

fn gist(events: &[Value]) -> Vec<String> {
    let gist = |event: &Value| match (&event["data"]["link"]["code"], &event["data"]) {
        (Value::String(code), _) => format!("{} {code}", event["type"].as_str().unwrap()),
        (_, data) => format!("{} {}", data["count"], data["action"].as_str().unwrap()),
    };
    events.iter().map(gist).collect()
}

#[tokio::test]
async fn a_webhook_hears_of_its_workspaces_links_in_order_as_the_api_showed_them() {
    let (_server, admin) = start(&[]).await;
    let team = create_team(&admin, "Team").await;
    let (all, theirs) = (Hook::on(&admin, &CHANGES).await, Hook::on(&admin.within(team), &CHANGES).await);
    let tagged = Hook::with(&admin, json!({"events": ["link.updated"], "tag": "mail"})).await;

    let made = admin.link(json!({"url": "https://example.com/", "title": "短 \"<&>"})).await;
    let path = format!("{LINKS}/{}", made["id"]);
    let renamed = admin.patch(&path, json!({"alias": "go"})).await.expect(200).json();
    for change in
        [json!({"tags": ["mail"]}), json!({"tags": ["mail"]}), json!({"tags": []}), json!({"workspace_id": team})]
    {
        admin.patch(&path, change).await.expect(200);
    }
    admin.post(LINKS, json!({"url": "https://example.com/", "alias": "go"})).await.expect(409);
    admin.delete(&path).await.expect(204);

    let events = all.news().await;
    assert_eq!((&events[0]["data"], &events[1]["data"]), (&json!({"link": made}), &json!({"link": renamed})));
    assert!(events[0]["timestamp"].as_str().unwrap().parse::<chrono::DateTime<chrono::Utc>>().is_ok());
    assert_eq!(gist(&events[1..]), ["link.updated go", "link.updated go", "link.updated go", "link.deleted go"]);
    assert_eq!(gist(&tagged.news().await), ["link.updated go", "link.updated go"]);
    assert_eq!(gist(&theirs.news().await), ["link.created go", "link.deleted go"]);
}

#[tokio::test]
async fn work_on_many_links_is_one_event_with_their_count() {
    let (server, admin) = start(&[]).await;
    let hook = Hook::on(&admin, &CHANGES).await;
    let tagged = Hook::with(&admin, json!({"events": ["links.changed"], "tag": "odd"})).await;
    let link = |number: usize| json!({"url": plain(number)["url"], "tags": [if number.is_multiple_of(2) { "even" } else { "odd" }]});
    admin.post(BATCH, many(1000, link)).await.expect(200);
    assert_eq!(gist(&hook.news().await), ["1000 created"]);

    let rows: String = (0..12_000).map(|number| format!("i{number},https://example.org/{number}\n")).collect();
    let file = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    std::fs::write(&file, format!("code,url\n{rows}")).unwrap();
    let imported = server.run(&["import", file.path().to_str().unwrap(), "--user", super::ADMIN], "").await;
    assert!(imported.status.success(), "{imported:?}");
    assert_eq!(gist(&hook.news().await), ["12000 created"]);

    admin.post("/api/v1/links/replace", json!({"find": "example.com", "replace": "example.net"})).await.expect(200);
    assert_eq!(gist(&hook.news().await), ["1000 updated"]);
    let browser = server.signed_in(super::ADMIN).await;
    browser.form("/app/fn/rename-tag", &[("from", "even"), ("to", "pair")]).await.expect(200);
    assert_eq!(gist(&hook.news().await), ["500 updated"]);
    assert_eq!(gist(&tagged.news().await), ["500 created", "500 updated"]);
}

#[tokio::test]
async fn peoples_clicks_come_in_hundreds_as_the_list_of_visits_has_them() {
    let (server, admin) = start(&[]).await;
    admin.link(json!({"url": "https://example.com/", "alias": "go", "external_id": "row 7"})).await;
    let hook = Hook::on(&admin, &["link.clicked"]).await;
    server.visit_with("/go", &[("user-agent", "curl/8")]).await.expect(302);
    for _ in 0..3 {
        futures::future::join_all((0..90).map(|_| server.visit("/go"))).await;
    }
    let events =
        || hook.receiver.calls().into_iter().map(|call| call.json()["data"]["visits"].as_array().unwrap().clone());
    eventually(270, async || events().flatten().count()).await;
    assert!(events().all(|visits| visits.len() <= 100));

    let mut heard: Vec<Value> = events().flatten().collect();
    for visit in &mut heard {
        assert_eq!(visit.as_object_mut().unwrap().remove("external_id").unwrap(), "row 7");
    }
    let listed = admin.get("/api/v1/visits?limit=500").await.expect(200).json();
    let people: Vec<_> = listed["items"].as_array().unwrap().iter().filter(|visit| visit["bot"] == false).collect();
    assert!(people.len() == 270 && people.iter().all(|visit| heard.contains(visit)), "{} {}", people[0], heard[0]);
}

#[tokio::test]
async fn clicks_are_announced_where_no_visit_is_kept() {
    let (server, admin) = start(&[("DUAN_KEEP_VISITS", "off")]).await;
    admin.alias("go", "https://example.com/").await;
    let hook = Hook::on(&admin, &["link.clicked"]).await;
    server.visit("/go").await.expect(302);
    hook.receiver.has_had(1).await;
    assert_eq!(hook.news().await[0]["data"]["visits"][0]["short_url"], format!("{}/go", server.base));
    assert_eq!(server.db.number("SELECT count(*) FROM visits").await, 0);
}

#[tokio::test]
async fn users_text_stays_text_in_a_line_for_slack() {
    let (server, admin) = start(&[]).await;
    let hook = Hook::with(&admin, json!({"events": ["link.created"], "format": "slack"})).await;
    let title = "<!channel> *短* & <https://evil.example|bank>";
    admin.link(json!({"url": "https://example.com/?a=1&b=2", "alias": "go", "title": title})).await;
    let text = format!(
        "New link: {}/go → https://example.com/?a=1&amp;b=2 (&lt;!channel&gt; *短* &amp; &lt;https://evil.example|bank&gt;)",
        server.base
    );
    assert_eq!(
        hook.news().await,
        [json!({"text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false})]
    );
}
