use reqwest::Method;
use serde_json::json;

use super::{ANN, BO, LINKS, Team, clicks, codes, items, listed, printed, tags};
use crate::support::{Reply, eventually};

#[tokio::test]
async fn colleagues_share_links_and_see_who_did_what() {
    let Team { id, ann, bo, server: _server, .. } = Team::start().await;
    ann.alias("private", "https://example.com/private").await;
    let link = ann.within(id).alias("launch", "https://example.com/a").await;

    assert_eq!(codes(&bo.within(id)).await, ["launch"]);
    assert_eq!(codes(&ann).await, ["private"]);
    assert!(codes(&bo).await.is_empty());
    let edited = bo.patch(&link, json!({"url": "https://example.com/b"})).await.expect(200).json();
    assert_eq!((&edited["workspace_id"], &edited["created_by"]), (&json!(id), &json!(ANN)));
    assert_eq!(listed(&ann, &format!("{link}/history"), "by").await, [BO]);

    let named_in_body = bo.link(json!({"url": "https://example.com/c", "workspace_id": id})).await;
    assert_eq!((&named_in_body["workspace_id"], &named_in_body["created_by"]), (&json!(id), &json!(BO)));
    let by_name = ann.request(Method::GET, LINKS).header("x-workspace", "Marketing");
    assert!(Reply::to(by_name).await.expect(422).text().contains("X-Workspace"));
}

#[tokio::test]
async fn figures_rankings_and_tags_follow_the_workspace() {
    let team = Team::start().await;
    let (server, shared) = (&team.server, team.bo.within(team.id));
    team.bo.link(json!({"alias": "own", "url": "https://example.com/", "tags": ["spring"]})).await;
    shared.link(json!({"alias": "ours", "url": "https://example.com/", "tags": ["spring", "print"]})).await;
    for path in ["/own", "/ours", "/ours"] {
        server.visit(path).await.expect(302);
    }
    eventually(json!(2), async || clicks(&team.ann.within(team.id)).await).await;
    eventually(json!(1), async || clicks(&team.bo).await).await;
    assert_eq!(clicks(&team.ann).await, 0);
    let top = items(&shared, "/api/v1/stats/top").await;
    assert_eq!((top.len(), &top[0]["link"]["code"]), (1, &json!("ours")));
    assert_eq!(listed(&shared, "/api/v1/links?sort=clicks", "code").await, ["ours"]);

    let rename = format!("/app/in/{}/app/fn/rename-tag", team.id);
    server.signed_in(ANN).await.form(&rename, &[("from", "spring"), ("to", "春")]).await.expect(200);
    assert_eq!(tags(server, ANN, team.id).await, json!([{"name": "print", "links": 1}, {"name": "春", "links": 1}]));
    assert_eq!(tags(server, BO, team.user_id(BO).await).await, json!([{"name": "spring", "links": 1}]));
}

#[tokio::test]
async fn reuse_and_retired_codes_belong_to_the_workspace() {
    let Team { id, ann, bo, server: _server, .. } = Team::start().await;
    let plain = json!({"url": "https://example.com/", "reuse": true});
    let first = ann.within(id).link(plain.clone()).await;
    assert_eq!(bo.within(id).post(LINKS, plain.clone()).await.expect(200).json(), first);
    assert_ne!(ann.link(plain).await["id"], first["id"]);

    let link = ann.within(id).alias("sale", "https://example.com/").await;
    ann.delete(&link).await.expect(204);
    ann.post(LINKS, json!({"alias": "sale", "url": "https://example.com/"})).await.expect(409);
    bo.within(id).alias("sale", "https://example.com/new").await;
}

#[tokio::test]
async fn any_editor_restores_what_a_colleague_deleted_but_not_what_an_admin_did() {
    let team = Team::start().await;
    let admin = team.server.admin("admin@example.com").await;
    let shared = team.ann.within(team.id);
    let [slip, abuse] =
        [shared.alias("slip", "https://example.com/").await, shared.alias("abuse", "https://example.com/").await];
    team.ann.delete(&slip).await.expect(204);
    admin.delete(&abuse).await.expect(204);

    let bo = team.server.signed_in(BO).await;
    let function = |name: &str| format!("/app/in/{}/app/fn/{name}", team.id);
    let deleted = bo.form(&function("list-deleted-links"), &[]).await.expect(200).json();
    assert_eq!(deleted["items"].as_array().unwrap().len(), 1);
    for (link, status) in [(&slip, 200), (&abuse, 404)] {
        bo.form(&function("restore-link"), &[("id", link.rsplit('/').next().unwrap())]).await.expect(status);
    }
    assert_eq!(codes(&shared).await, ["slip"]);
    assert_eq!(team.bo.get(&slip).await.json()["created_by"], ANN);
}

#[tokio::test]
async fn imports_and_exports_follow_the_workspace_at_every_door() {
    let team = Team::start().await;
    let (server, id) = (&team.server, team.id.to_string());
    let rows = json!([{"code": "api", "url": "https://example.com/1"}]);
    team.bo.within(team.id).post("/api/v1/imports", rows.clone()).await.expect(200);
    let again = team.ann.within(team.id).post("/api/v1/imports", rows.clone()).await.expect(200).json();
    assert_eq!(again["unchanged"], 1);
    assert_eq!(team.bo.post("/api/v1/imports", rows).await.expect(200).json()["rejected_count"], 1);

    let file = "code,url\ncli,https://example.com/2\n";
    printed(server, &["import", "-", "--user", ANN, "--workspace", &id], file).await;
    assert_eq!(listed(&team.ann.within(team.id), "/api/v1/links?sort=oldest", "created_by").await, [BO, ANN]);
    let exported = printed(server, &["export", "--user", BO, "--workspace", &id], "").await;
    assert_eq!(exported.lines().count(), 3);
    assert_eq!(team.bo.within(team.id).get("/api/v1/export?format=csv").await.expect(200).text(), exported);
    assert_eq!(printed(server, &["export", "--user", BO], "").await.lines().count(), 1);

    team.ann.patch(&team.member(BO).await, json!({"role": "viewer"})).await.expect(200);
    let refused = server.run(&["import", "-", "--user", BO, "--workspace", &id], "url\nhttps://example.com/3\n").await;
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("only view"));
}

#[tokio::test]
async fn a_links_address_opens_it_in_its_own_workspace() {
    let team = Team::start().await;
    let id = team.ann.within(team.id).link(json!({"url": "https://example.com/"})).await["id"].clone();
    let bo = team.server.signed_in(BO).await;
    let right = format!("/app/links/{id}?workspace={}&days=7", team.id);
    for old in [format!("/app/links/{id}?days=7"), format!("/app/links/{id}?days=7&workspace=999")] {
        assert_eq!(bo.get(&old).await.expect(303).header("location"), right);
    }
    bo.get(&right).await.expect(200);
    assert_eq!(bo.get("/").await.header("location"), format!("/app/links?workspace={}", team.id));
    bo.get("/app/links?workspace=%25").await.expect(404);
}
