use serde_json::json;

use super::{ANN, BO, LINKS, Team, add_member, bound_key, codes, create_team, items, listed, printed};
use crate::support::{Client, PASSWORD, Server};

#[tokio::test]
async fn an_account_starts_with_a_personal_workspace_that_takes_no_members() {
    let server = Server::start().await;
    let ann = server.user(ANN).await;
    let personal = json!({"id": 1, "name": "Personal", "role": "owner", "personal": true, "everyone": null});
    assert_eq!(items(&ann, "/api/v1/workspaces").await, [personal]);
    assert_eq!(listed(&ann, "/api/v1/workspaces/1/members", "email").await, [ANN]);
    ann.post("/api/v1/workspaces/1/invitations", json!({"role": "viewer"})).await.expect(422);
    ann.delete("/api/v1/workspaces/1").await.expect(422);
    assert!(!server.run(&["workspace", "add", "1", ANN, "--role", "viewer"], "").await.status.success());
    for name in ["", "  ", "two\nlines", &"长".repeat(61)] {
        ann.post("/api/v1/workspaces", json!({"name": name})).await.expect(422);
    }
}

#[tokio::test]
async fn commands_make_fill_and_list_workspaces() {
    let server = Server::start().await;
    let (_ann, bo) = tokio::join!(server.user(ANN), server.user(BO));
    let id = printed(&server, &["workspace", "create", "市场 & 100%", "--owner", ANN], "").await;
    let id: i64 = id.strip_suffix('\n').unwrap().parse().unwrap();
    add_member(&server, id, BO, "viewer").await;
    assert_eq!(printed(&server, &["workspace", "list"], "").await, format!("{id}\t市场 & 100%\t2\t{ANN}\n"));
    assert_eq!(listed(&bo, "/api/v1/workspaces", "role").await, ["owner", "viewer"]);
    let last = server.run(&["workspace", "add", &id.to_string(), ANN, "--role", "editor"], "").await;
    assert!(!last.status.success() && String::from_utf8_lossy(&last.stderr).contains("needs an owner"));
}

#[tokio::test]
async fn a_lower_role_and_a_removal_hold_at_once_on_another_node() {
    let team = Team::start().await;
    let other = Server::on(team.server.db.clone(), &[]).await;
    let link = team.bo.within(team.id).alias("ours", "https://example.com/").await;
    let key = Client::new(&other.base, team.bo.key.clone());
    let (bound, tab) = (bound_key(&other, BO, team.id).await, other.signed_in(BO).await);
    let create = format!("/app/in/{}/app/fn/create-link", team.id);
    let tries = async || {
        let new = json!({"url": "https://example.com/new"});
        [
            key.get(&link).await.status,
            key.patch(&link, json!({"title": "Mine"})).await.status,
            key.within(team.id).post(LINKS, new.clone()).await.status,
            bound.post(LINKS, new).await.status,
            tab.form(&create, &[("url", "https://example.com/new")]).await.status,
        ]
    };
    assert_eq!(tries().await, [200, 200, 201, 201, 200]);
    team.ann.patch(&team.member(BO).await, json!({"role": "viewer"})).await.expect(200);
    assert_eq!(tries().await, [200, 403, 403, 403, 403]);
    team.ann.delete(&team.member(BO).await).await.expect(204);
    assert_eq!(tries().await, [404, 404, 404, 401, 404]);
    other.visit("/ours").await.expect(302);

    add_member(&other, team.id, BO, "editor").await;
    assert_eq!(tries().await, [200, 200, 201, 401, 200], "the bound key came back");
}

#[tokio::test]
async fn of_two_owners_who_remove_each_other_at_once_one_stays() {
    let team = Team::start().await;
    add_member(&team.server, team.id, BO, "owner").await;
    let [ann, bo] = [team.member(ANN).await, team.member(BO).await];
    // Both are past their first check before either may go on.
    let mut hold = team.server.db.pool.begin().await.unwrap();
    sqlx::query("SELECT FROM workspaces FOR UPDATE").execute(&mut *hold).await.unwrap();
    let release = async {
        team.server.db.wait_until_blocked(2).await;
        hold.rollback().await.unwrap();
    };
    let (first, second, ()) = tokio::join!(team.ann.delete(&bo), team.bo.delete(&ann), release);
    let mut statuses = [first.status, second.status];
    statuses.sort_unstable();
    assert_eq!(statuses, [204, 404]);
    assert_eq!(team.server.db.number("SELECT count(*) FROM members WHERE role = 'owner'").await, 1);
}

#[tokio::test]
async fn the_last_owner_can_neither_leave_nor_step_down_nor_delete_their_account() {
    let team = Team::start().await;
    let me = team.member(ANN).await;
    assert_eq!(team.ann.delete(&me).await.expect(409).problem(), "conflict");
    team.ann.patch(&me, json!({"role": "editor"})).await.expect(409);
    let browser = team.server.signed_in(ANN).await;
    let farewell = [("email", ANN), ("current_password", PASSWORD)];
    assert!(browser.form("/app/fn/delete-account", &farewell).await.expect(409).text().contains("Marketing"));

    team.bo.delete(&team.member(BO).await).await.expect(204);
    browser.form("/app/fn/delete-account", &farewell).await.expect(200);
    assert_eq!(team.server.db.number("SELECT count(*) FROM workspaces").await, 0);
}

#[tokio::test]
async fn only_an_empty_workspace_can_be_deleted() {
    let team = Team::start().await;
    let link = team.bo.within(team.id).alias("ours", "https://example.com/").await;
    team.ann.delete(&team.path).await.expect(409);
    team.bo.delete(&link).await.expect(204);
    team.ann.delete(&team.path).await.expect(204);
    team.bo.within(team.id).get(LINKS).await.expect(404);
    let next = create_team(&team.ann, "Marketing").await;
    team.ann.within(next).post(LINKS, json!({"alias": "ours", "url": "https://example.com/"})).await.expect(409);
}

#[tokio::test]
async fn an_admin_opens_a_workspace_to_everyone_and_closes_it_again() {
    let team = Team::start().await;
    let (admin, cy) = tokio::join!(team.server.admin("admin@example.com"), team.server.user("cy@example.com"));
    let link = team.bo.within(team.id).alias("ours", "https://example.com/").await;
    admin.patch(&team.path, json!({"everyone": "owner"})).await.expect(422);
    admin.patch(&team.path, json!({"everyone": "viewer"})).await.expect(200);
    assert_eq!(listed(&cy, "/api/v1/workspaces", "role").await, ["owner", "viewer"]);
    assert_eq!(listed(&team.bo, "/api/v1/workspaces", "role").await, ["owner", "editor"]);
    assert_eq!(codes(&cy.within(team.id)).await, ["ours"]);
    cy.delete(&link).await.expect(403);
    let bound = bound_key(&team.server, "cy@example.com", team.id).await;

    admin.patch(&team.path, json!({"everyone": "editor"})).await.expect(200);
    bound.patch(&link, json!({"title": "Ours"})).await.expect(200);
    let (remove, bo) = (format!("/app/in/{}/app/fn/remove-member", team.id), team.user_id(BO).await.to_string());
    let said = team.server.signed_in(ANN).await.form(&remove, &[("user_id", &bo)]).await.expect(200).text();
    assert!(said.contains("everyone on this site is at least: Editor"), "{said}");
    admin.patch(&team.path, json!({"everyone": null})).await.expect(200);
    cy.get(&link).await.expect(404);
    admin.patch(&team.path, json!({"everyone": "editor"})).await.expect(200);
    bound.get(&link).await.expect(401);
    let log = team.server.signed_in("admin@example.com").await.get("/app/admin/audit").await.text();
    assert!(log.contains("Opened a workspace to everyone") && log.contains("Kept a workspace to its members"));
}

#[tokio::test]
async fn an_admin_appoints_an_owner_only_where_none_is_left() {
    let team = Team::start().await;
    let admin = team.server.admin("admin@example.com").await;
    let bo = team.member(BO).await;
    admin.patch(&bo, json!({"role": "owner"})).await.expect(403);
    team.set_state(&admin, ANN, "deactivated").await;
    assert_eq!(listed(&admin, "/api/v1/admin/workspaces?q=BO@", "owners").await, ["[]"]);
    assert!(items(&admin, "/api/v1/admin/workspaces?q=%25").await.is_empty());
    admin.patch(&bo, json!({"role": "owner"})).await.expect(200);
    assert_eq!(team.roster(&admin).await, [format!("{ANN} owner"), format!("{BO} owner")]);
    team.bo.delete(&bo).await.expect(409);
}

#[tokio::test]
async fn an_account_is_in_a_hundred_teams_at_most() {
    let Team { ann, server: _server, .. } = Team::start().await;
    for number in 1..100 {
        create_team(&ann, &number.to_string()).await;
    }
    assert_eq!(ann.post("/api/v1/workspaces", json!({"name": "More"})).await.expect(403).problem(), "quota_exceeded");
}
