use serde_json::json;

use super::{BO, LINKS, Team, codes, items, listed};

const DOMAINS: &str = "/api/v1/admin/domains";

#[tokio::test]
async fn a_kept_domain_is_closed_to_others_at_every_door() {
    let team = Team::start().await;
    let (server, bo, shared) = (&team.server, &team.bo, team.bo.within(team.id));
    let admin = server.admin("admin@example.com").await;
    admin.post(DOMAINS, json!({"host": "Go.Example", "workspace_ids": [team.id]})).await.expect(201);
    assert_eq!(listed(&shared, "/api/v1/domains", "host").await[1..], ["go.example"]);
    assert_eq!(items(bo, "/api/v1/domains").await.len(), 1);
    assert!(!bo.get("/rest/v3/domains").await.expect(200).text().contains("go.example"));

    let wanted = json!({"alias": "hr", "url": "https://example.com/", "domain": "go.example"});
    assert!(bo.post(LINKS, wanted.clone()).await.expect(403).text().contains("go.example is kept"));
    admin.post(LINKS, wanted.clone()).await.expect(403);
    let own = bo.alias("own", "https://example.com/").await;
    bo.patch(&own, json!({"domain": "go.example"})).await.expect(403);
    bo.post("/rest/v3/short-urls", json!({"longUrl": "https://example.com/", "domain": "go.example"}))
        .await
        .expect(403);
    let browser = server.signed_in(BO).await;
    browser.form("/app/fn/create-link", &[("url", "https://example.com/"), ("domain", "go.example")]).await.expect(403);
    browser.form("/app/fn/check-alias", &[("alias", "hr"), ("domain", "go.example")]).await.expect(403);
    let rows = json!([
        {"code": "hr", "url": "https://example.com/", "domain": "go.example"},
        {"code": "fine", "url": "https://example.com/", "old_codes": ["go.example/hr"]},
    ]);
    assert_eq!(bo.post("/api/v1/imports", rows).await.expect(200).json()["rejected_count"], 2);
    assert_eq!(codes(bo).await, ["own"]);

    shared.link(wanted).await;
    bo.patch(&own, json!({"workspace_id": team.id, "domain": "go.example"})).await.expect(200);
    // Its old code would still answer there.
    team.ann.patch(&own, json!({"domain": null})).await.expect(200);
    assert!(team.ann.patch(&own, json!({"workspace_id": null})).await.expect(409).text().contains("go.example"));
}

#[tokio::test]
async fn keeping_the_default_domain_leaves_the_links_that_others_have() {
    let team = Team::start().await;
    let (server, bo) = (&team.server, &team.bo);
    let admin = server.admin("admin@example.com").await;
    let own = bo.alias("own", "https://example.com/").await;
    admin.patch(&format!("{DOMAINS}/0"), json!({"workspace_ids": [team.id]})).await.expect(200);

    server.visit("/own").await.expect(302);
    bo.patch(&own, json!({"url": "https://example.com/new"})).await.expect(200);
    bo.patch(&own, json!({"alias": "hr"})).await.expect(403);
    bo.post("/api/v1/text", json!({"text": "See https://example.com/"})).await.expect(403);
    bo.post("/create-short", json!({"longUrl": "https://example.com/"})).await.expect(403);
    let yourls =
        format!("/yourls-api.php?action=shorturl&url=https://example.com/&signature={}", bo.key.as_deref().unwrap());
    bo.get(&yourls).await.expect(403);
    let codeless = bo.post("/api/v1/imports", json!([{"url": "https://example.com/other"}])).await.expect(200).json();
    assert_eq!(codeless["rejected_count"], 1);

    admin.patch(&format!("{DOMAINS}/0"), json!({"workspace_ids": null})).await.expect(200);
    bo.patch(&own, json!({"alias": "hr"})).await.expect(200);
}

#[tokio::test]
async fn a_change_to_a_domain_keeps_what_it_leaves_out() {
    let team = Team::start().await;
    let admin = team.server.admin("admin@example.com").await;
    admin.post(DOMAINS, json!({"host": "go.example", "workspace_ids": [999]})).await.expect(422);
    let terms = json!({"host": "go.example", "root_url": "example.com", "workspace_ids": [team.id, team.id]});
    let id = admin.post(DOMAINS, terms).await.expect(201).json()["id"].clone();
    let path = format!("{DOMAINS}/{id}");
    admin.patch(&path, json!({"host": "other.example"})).await.expect(422);
    let changed = admin.patch(&path, json!({"not_found_url": "https://example.com/lost"})).await.expect(200).json();
    let expected = json!({
        "id": id, "host": "go.example", "root_url": "https://example.com/", "not_found_url": "https://example.com/lost",
        "workspace_ids": [team.id], "other_hosts": [],
    });
    assert_eq!(changed, expected);
    assert_eq!(items(&admin, DOMAINS).await[1], expected);
    admin.delete(&path).await.expect(204);
    admin.patch(&path, json!({})).await.expect(404);
}

#[tokio::test]
async fn a_link_that_names_no_domain_goes_on_one_that_its_workspace_may_use() {
    let team = Team::start().await;
    let (admin, shared) = (team.server.admin("admin@example.com").await, team.bo.within(team.id));
    admin.patch(&format!("{DOMAINS}/0"), json!({"workspace_ids": []})).await.expect(200);
    admin.post(DOMAINS, json!({"host": "go.example", "workspace_ids": [team.id]})).await.expect(201);

    let made = shared.link(json!({"url": "https://example.com/"})).await;
    assert_eq!(made["domain"], "go.example");
    let post = shared.post("/api/v1/text", json!({"text": "See https://example.com/"})).await.expect(200).json();
    assert_eq!(post["links"][0]["id"], made["id"]);
    shared.post(LINKS, json!({"url": "https://example.com/", "domain": "127.0.0.1"})).await.expect(403);
    assert!(team.server.signed_in(BO).await.get("/app/links").await.text().contains("no domain to make links on"));
}
