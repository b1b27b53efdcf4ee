//! A code's first segment belongs to one workspace.

use reqwest::Method;

use super::*;
use crate::workspaces::create_team;

async fn claim(client: &Client, alias: &str) -> u16 {
    client.post(LINKS, with(json!({"alias": alias}))).await.status
}

#[tokio::test]
async fn nobody_else_can_add_a_code_at_or_under_a_live_or_retired_one() {
    let (server, owner) = start(&[]).await;
    let stranger = server.user("stranger@example.com").await;
    owner.alias("Yours", URL).await;
    owner.delete(&owner.alias("old/page", URL).await).await.expect(204);
    for alias in ["yours/login", "YOURS/a/b", "old", "Old/other"] {
        let refused = stranger.post(LINKS, with(json!({"alias": alias}))).await.expect(409);
        assert!(refused.text().contains("belong to another workspace"), "{alias}");
        let import = stranger.request(Method::POST, "/api/v1/imports").body(format!("alias,url\n{alias},{URL}\n"));
        assert_eq!(Reply::to(import).await.json()["rejected"][0]["code"], "alias_taken", "{alias}");
        assert_eq!(claim(&owner, alias).await, 201, "{alias}");
    }
    assert_eq!([claim(&stranger, "yours2/login").await, claim(&stranger, "yours.x/a").await], [201; 2]);
}

#[tokio::test]
async fn of_two_who_race_for_a_segment_one_gets_all_of_it() {
    let (server, owner) = start(&[]).await;
    let rival = server.user("rival@example.com").await;
    let body = |who| move |number| with(json!({"alias": format!("docs/{who}{number}")}));
    let (ours, theirs) = tokio::join!(race(&owner, body("a")), race(&rival, body("b")));
    let mut outcomes = [statuses(&ours), statuses(&theirs)];
    outcomes.sort();
    assert_eq!(outcomes, [[(201, 50)], [(409, 50)]]);
}

#[tokio::test]
async fn a_blocked_links_deletion_costs_its_workspace_only_that_code() {
    let (server, owner) = start(&[]).await;
    let admin = server.admin("admin@example.com").await;
    let bad = owner.link(with(json!({"alias": "docs/a"}))).await;
    owner.alias("docs/b", URL).await;
    block(&admin, json!({"link_id": bad["id"]})).await;
    owner.delete(&at(&bad)).await.expect(204);
    assert_eq!(
        [claim(&owner, "docs/a").await, claim(&owner, "docs/c").await, claim(&admin, "docs/d").await],
        [409, 201, 409]
    );
}

#[tokio::test]
async fn a_move_or_a_transfer_takes_a_whole_segment_or_nothing() {
    let (server, owner) = start(&[]).await;
    let (admin, team) = (server.admin("admin@example.com").await, create_team(&owner, "Team").await);
    let mut ids = Vec::new();
    for alias in ["docs", "docs/api"] {
        let link = owner.link(with(json!({"alias": alias}))).await;
        ids.push(link["id"].to_string());
    }
    let user = server.db.number(&format!("SELECT id FROM users WHERE email = '{EMAIL}'")).await.to_string();
    let session = server.signed_in("admin@example.com").await;
    for id in &ids {
        assert_eq!(owner.patch(&format!("{LINKS}/{id}"), json!({"workspace_id": team})).await.problem(), "conflict");
        let transfer = [("id", &*user), ("link_id", id), ("to", "admin@example.com")];
        session.form("/app/fn/transfer-links", &transfer).await.expect(409);
    }
    let both = [("ids[]", &*ids[0]), ("ids[]", &ids[1]), ("to", &team.to_string())];
    server.signed_in(EMAIL).await.form("/app/fn/move-links", &both).await.expect(200);
    let claims =
        [claim(&owner, "docs/x").await, claim(&admin, "docs/x").await, claim(&owner.within(team), "docs/x").await];
    assert_eq!(claims, [409, 409, 201]);
}

#[tokio::test]
async fn the_compatible_apis_find_a_code_with_slashes() {
    let (_server, owner) = start(&[]).await;
    owner.alias("docs/api", URL).await;
    for path in ["docs/api", "docs%2Fapi"] {
        assert_eq!(owner.get(&format!("/rest/v3/short-urls/{path}")).await.json()["shortCode"], "docs/api");
    }
    owner.get("/rest/v3/short-urls/docs/api/visits").await.expect(200);
    let expand = format!(
        "/yourls-api.php?action=expand&format=json&shorturl=docs/api&signature={}",
        owner.key.as_ref().unwrap()
    );
    assert_eq!(owner.get(&expand).await.json()["longurl"], URL);
}
