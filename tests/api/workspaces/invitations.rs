use serde_json::{Value, json};

use super::{ANN, BO, Team, add_member, items, text};
use crate::support::{Client, PASSWORD, Reply};

const CY: &str = "cy@example.com";

/// The token in a new invitation's link.
async fn invite(team: &Team, owner: &Client, terms: Value) -> String {
    let made = owner.post(&format!("{}/invitations", team.path), terms).await.expect(201).json();
    text(&made["url"]).split_once("/app/join?token=").unwrap().1.to_owned()
}

async fn join(browser: &Client, token: &str) -> Reply {
    browser.form("/app/fn/join", &[("token", token)]).await
}

async fn sign_up(team: &Team, email: &str, token: &str) -> Reply {
    let fields = [("email", email), ("password", PASSWORD), ("token", token)];
    team.server.visitor().form("/app/fn/sign-up-and-join", &fields).await
}

#[tokio::test]
async fn an_invitation_works_once_and_only_its_hash_is_stored() {
    let team = Team::start().await;
    let token = invite(&team, &team.ann, json!({"role": "viewer"})).await;
    let stored = format!("SELECT count(*) FROM workspace_invitations i WHERE strpos(i::text, '{token}') > 0");
    assert_eq!(team.server.db.number(&stored).await, 0);
    assert!(!json!(items(&team.ann, &format!("{}/invitations", team.path)).await).to_string().contains(&token));
    assert!(team.server.visit(&format!("/app/join?token={token}")).await.expect(200).text().contains("Marketing"));
    // Someone who has more already neither spends it nor loses their role.
    join(&team.server.signed_in(BO).await, &token).await.expect(200);

    let (first, second) = tokio::join!(sign_up(&team, CY, &token), sign_up(&team, "di@example.com", &token));
    let (won, lost) = if first.status == 200 { (first, second) } else { (second, first) };
    assert_eq!(won.expect(200).json()["go_to"], format!("/app/links?workspace={}", team.id));
    lost.expect(403);
    assert_eq!(team.server.db.number("SELECT count(*) FROM users").await, 3);
    let roster = team.roster(&team.ann).await;
    assert!(roster.len() == 3 && roster[1].ends_with("editor") && roster[2].ends_with("viewer"), "{roster:?}");
}

#[tokio::test]
async fn an_invitation_with_an_email_is_for_that_account_alone() {
    let team = Team::start().await;
    tokio::join!(team.server.user(CY), team.server.user("di@example.com"));
    team.ann.post(&format!("{}/invitations", team.path), json!({"role": "owner", "email": BO})).await.expect(422);
    let replaced = invite(&team, &team.ann, json!({"role": "owner", "email": CY})).await;
    let token = invite(&team, &team.ann, json!({"role": "editor", "email": " Cy@Example.com "})).await;
    join(&team.server.signed_in("di@example.com").await, &token).await.expect(403);
    sign_up(&team, "eve@example.com", &token).await.expect(422);
    let cy = team.server.signed_in(CY).await;
    join(&cy, &replaced).await.expect(403);
    join(&cy, &token).await.expect(200);
    assert_eq!(team.roster(&team.ann).await[2], format!("{CY} editor"));
}

#[tokio::test]
async fn an_invitation_ends_with_its_week_its_revocation_or_its_makers_role() {
    let team = Team::start().await;
    let (admin, _) = tokio::join!(team.server.admin("admin@example.com"), team.server.user(CY));
    let (cy, open) = (team.server.signed_in(CY).await, format!("{}/invitations", team.path));

    let old = invite(&team, &team.ann, json!({"role": "viewer"})).await;
    team.server
        .db
        .execute("UPDATE workspace_invitations SET expires_at = expires_at - interval '7 days 1 minute'")
        .await;
    join(&cy, &old).await.expect(403);
    let revoked = invite(&team, &team.ann, json!({"role": "viewer"})).await;
    team.ann.delete(&format!("{open}/{}", items(&team.ann, &open).await[0]["id"])).await.expect(204);
    join(&cy, &revoked).await.expect(403);

    add_member(&team.server, team.id, BO, "owner").await;
    let demoted = invite(&team, &team.bo, json!({"role": "owner"})).await;
    for role in ["editor", "owner"] {
        team.ann.patch(&team.member(BO).await, json!({"role": role})).await.expect(200);
    }
    join(&cy, &demoted).await.expect(403);
    let banned = invite(&team, &team.ann, json!({"role": "owner"})).await;
    team.set_state(&admin, ANN, "banned").await;
    join(&cy, &banned).await.expect(403);
    assert!(items(&team.bo, &open).await.is_empty());
}

#[tokio::test]
async fn whether_an_invitation_makes_an_account_follows_the_sites_sign_up() {
    for (signup, expected) in [("open", [200, 200]), ("invite", [403, 200]), ("closed", [403, 403])] {
        let team = Team::with(&[("DUAN_SIGNUP", signup)]).await;
        let admin = team.server.admin("admin@example.com").await;
        add_member(&team.server, team.id, "admin@example.com", "owner").await;
        let by_user = invite(&team, &team.ann, json!({"role": "viewer"})).await;
        let by_admin = invite(&team, &admin, json!({"role": "viewer"})).await;
        let statuses =
            [sign_up(&team, CY, &by_user).await.status, sign_up(&team, "di@example.com", &by_admin).await.status];
        assert_eq!(statuses, expected, "{signup}");

        let promotion = invite(&team, &team.ann, json!({"role": "owner"})).await;
        join(&team.server.signed_in(BO).await, &promotion).await.expect(200);
        assert_eq!(team.roster(&team.ann).await[1], format!("{BO} owner"));
    }
}
