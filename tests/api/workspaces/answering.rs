//! Quotas, rate limits, bans and reports stay with people.

use serde_json::json;

use super::{ANN, BO, LINKS, Team, add_member, codes, create_team, listed};
use crate::support::{PASSWORD, eventually};

#[tokio::test]
async fn no_workspace_edit_or_move_escapes_a_quota() {
    let team = Team::with(&[("DUAN_LINK_QUOTA", "1")]).await;
    let new = json!({"url": "https://example.com/"});
    let bos = team.bo.within(team.id).alias("bos", "https://example.com/").await;
    team.ann.patch(&bos, json!({"url": "https://example.com/edited"})).await.expect(200);
    let anns = team.ann.alias("anns", "https://example.com/").await;
    team.ann.patch(&anns, json!({"workspace_id": team.id})).await.expect(200);

    let fresh = create_team(&team.bo, "Fresh").await;
    for client in [&team.ann, &team.bo, &team.bo.within(fresh)] {
        assert_eq!(client.post(LINKS, new.clone()).await.expect(403).problem(), "quota_exceeded");
    }
    assert_eq!(team.ann.patch(&bos, json!({"workspace_id": null})).await.expect(403).problem(), "quota_exceeded");
    team.ann.patch(&anns, json!({"workspace_id": null})).await.expect(200);
}

#[tokio::test]
async fn one_rate_limit_serves_all_of_an_accounts_workspaces() {
    let team = Team::with(&[("DUAN_RATE_LIMIT", "1/day")]).await;
    team.bo.link(json!({"url": "https://example.com/"})).await;
    team.bo.within(team.id).post(LINKS, json!({"url": "https://example.com/"})).await.expect(429);
    team.ann.within(team.id).link(json!({"url": "https://example.com/"})).await;
}

#[tokio::test]
async fn whoever_last_set_a_team_links_addresses_answers_for_it() {
    let team = Team::start().await;
    let (server, shared) = (&team.server, team.ann.within(team.id));
    let admin = server.admin("admin@example.com").await;
    let repointed = shared.alias("repointed", "https://example.com/").await;
    let retitled = shared.alias("retitled", "https://example.com/").await;
    team.bo.patch(&repointed, json!({"fallback_url": "https://bad.example/"})).await.expect(200);
    team.bo.patch(&retitled, json!({"title": "New", "url": "https://example.com/"})).await.expect(200);
    let report = json!({"short_url": format!("{}/repointed", server.base), "reason": "spam"});
    server.visitor().post("/api/v1/reports", report).await.expect(202);
    let reports = admin.get("/api/v1/admin/reports").await.expect(200).text();
    assert!(reports.contains(BO) && !reports.contains(ANN), "{reports}");

    team.set_state(&admin, BO, "banned").await;
    server.visit("/repointed").await.expect(403);
    server.visit("/retitled").await.expect(302);
    team.ann.patch(&repointed, json!({"workspace_id": null})).await.expect(409);

    let transfers = format!("/api/v1/admin/users/{}/transfers", team.user_id(BO).await);
    assert_eq!(admin.post(&transfers, json!({"to": "admin@example.com"})).await.expect(200).json()["links"], 1);
    server.visit("/repointed").await.expect(302);
    assert_eq!(codes(&shared).await, ["repointed", "retitled"]);
    team.ann.delete(&repointed).await.expect(204);
    shared.alias("repointed", "https://example.com/").await;
}

#[tokio::test]
async fn a_deleted_account_leaves_its_team_links_to_the_longest_standing_owner() {
    let team = Team::start().await;
    let (server, shared) = (&team.server, team.bo.within(team.id));
    let (admin, _) = tokio::join!(server.admin("admin@example.com"), server.user("cy@example.com"));
    add_member(server, team.id, "cy@example.com", "owner").await;
    team.bo.alias("own", "https://example.com/").await;
    shared.alias("ours", "https://example.com/").await;
    let deleted = shared.alias("deleted", "https://example.com/").await;
    shared.delete(&deleted).await.expect(204);

    let farewell = [("email", BO), ("current_password", PASSWORD)];
    server.signed_in(BO).await.form("/app/fn/delete-account", &farewell).await.expect(200);
    eventually(3, async || server.db.number("SELECT count(*) FROM users").await).await;
    server.visit("/own").await.expect(410);
    server.visit("/ours").await.expect(302);
    let id = deleted.rsplit('/').next().unwrap();
    server.signed_in(ANN).await.form("/app/fn/restore-link", &[("id", id)]).await.expect(200);
    assert_eq!(listed(&team.ann.within(team.id), LINKS, "created_by").await, ["null", "null"]);

    team.set_state(&admin, ANN, "banned").await;
    server.visit("/ours").await.expect(403);
    server.visit("/deleted").await.expect(403);
}
