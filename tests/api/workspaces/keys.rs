use serde_json::json;

use super::{ANN, BO, LINKS, Team, add_member, bound_key, codes, create_team, listed};

#[tokio::test]
async fn a_bound_key_reaches_one_workspace_as_an_editor_at_most() {
    let team = Team::start().await;
    let admin = team.server.admin("admin@example.com").await;
    add_member(&team.server, team.id, "admin@example.com", "owner").await;
    let [own, anothers] =
        [admin.alias("own", "https://example.com/").await, team.bo.alias("bos", "https://example.com/").await];
    let key = bound_key(&team.server, "admin@example.com", team.id).await;

    let made = key.alias("ours", "https://example.com/").await;
    assert_eq!(codes(&key).await, ["ours"]);
    assert_eq!(listed(&key, "/api/v1/workspaces", "role").await, ["editor"]);
    let personal = team.user_id("admin@example.com").await;
    key.get(&own).await.expect(404);
    key.get(&anothers).await.expect(404);
    key.within(personal).get(LINKS).await.expect(404);
    key.post(LINKS, json!({"url": "https://example.com/", "workspace_id": personal})).await.expect(404);
    key.patch(&made, json!({"workspace_id": null})).await.expect(403);
    key.get("/api/v1/admin/users").await.expect(403);
    key.delete(&team.member("admin@example.com").await).await.expect(403);

    let only_personal = bound_key(&team.server, "admin@example.com", personal).await;
    assert_eq!(codes(&only_personal).await, ["own"]);
    only_personal.get(&made).await.expect(404);
}

#[tokio::test]
async fn the_shlink_and_yourls_apis_act_in_a_keys_workspace() {
    let team = Team::start().await;
    team.bo.alias("own", "https://example.com/").await;
    team.ann.within(team.id).alias("anns", "https://example.com/").await;
    let key = bound_key(&team.server, BO, team.id).await;
    let yourls = format!("/yourls-api.php?format=json&signature={}", key.key.as_deref().unwrap());

    key.post("/rest/v3/short-urls", json!({"longUrl": "https://example.com/1", "customSlug": "shlink"}))
        .await
        .expect(200);
    key.get(&format!("{yourls}&action=shorturl&keyword=yourls&url=https://example.com/2")).await.expect(200);
    assert_eq!(codes(&team.ann.within(team.id)).await, ["anns", "shlink", "yourls"]);
    for (code, status) in [("anns", 200), ("own", 404)] {
        key.patch(&format!("/rest/v3/short-urls/{code}"), json!({"title": "Edited"})).await.expect(status);
        key.get(&format!("{yourls}&action=expand&shorturl={code}")).await.expect(status);
    }
    let listing = team.bo.within(team.id).get("/rest/v3/short-urls").await.expect(200).json();
    assert_eq!(listing["shortUrls"]["pagination"]["totalItems"], 3);
}

#[tokio::test]
async fn no_key_is_made_for_anothers_workspace() {
    let team = Team::start().await;
    for workspace in [create_team(&team.ann, "Board").await, team.user_id(ANN).await] {
        let refused = team.server.run(&["key", "create", BO, "--workspace", &workspace.to_string()], "").await;
        assert!(!refused.status.success() && refused.stdout.is_empty());
    }
}
