//! Invitations and password-reset links, as an admin copies them.

use futures::future::join_all;
use serde_json::json;

use super::two_step::Enrolled;
use super::*;

const EXPIRE: &str = "UPDATE tickets SET expires_at = now() - interval '1 minute'";

async fn with_admin(settings: &[(&str, &str)]) -> (Server, Client) {
    let server = Server::with(settings).await;
    server.admin(ROOT).await;
    let admin = signed_in(&server, ROOT).await;
    (server, admin)
}

async fn invitation(admin: &Client, email: &str) -> String {
    token_in(call(admin, "invite-user", &[("email", email)]).await.expect(200).json()["url"].as_str().unwrap())
}

async fn reset_link(server: &Server, admin: &Client) -> String {
    let id = server.db.number(&format!("SELECT id FROM users WHERE email = '{ADA}'")).await.to_string();
    token_in(call(admin, "make-reset-link", &[("id", &id)]).await.expect(200).json()["url"].as_str().unwrap())
}

async fn join(server: &Server, email: &str, token: &str) -> Reply {
    call(&server.visitor(), "sign-up", &[("email", email), ("password", PASSWORD), ("token", token)]).await
}

async fn reset(browser: &Client, token: &str, password: &str) -> Reply {
    call(browser, "reset-password", &[("token", token), ("password", password)]).await
}

#[tokio::test]
async fn an_invitation_lets_one_person_in_until_it_expires() {
    let (server, admin) = with_admin(&[("DUAN_SIGNUP", "invite")]).await;
    let token = invitation(&admin, "").await;
    join(&server, ROOT, &token).await.expect(422);
    let replies = join_all((0..4).map(async |n| join(&server, &format!("{n}@example.com"), &token).await)).await;
    assert_eq!((count(&replies, 200), count(&replies, 403)), (1, 3));

    let token = invitation(&admin, "").await;
    reset(&server.visitor(), &token, NEW_PASSWORD).await.expect(403);
    let closed = Server::on(server.db.clone(), &[("DUAN_SIGNUP", "closed")]).await;
    join(&closed, ADA, &token).await.expect(403);
    server.db.execute(EXPIRE).await;
    assert!(refusal(&join(&server, ADA, &token).await.expect(403)).1.contains("expired"));
}

#[tokio::test]
async fn an_invitation_with_an_email_is_for_that_email() {
    let (server, admin) = with_admin(&[("DUAN_SIGNUP", "invite")]).await;
    let token = invitation(&admin, "Ada@example.com").await;
    assert!(server.visit(&format!("/app/signup?token={token}")).await.text().contains(&format!(r#"value="{ADA}""#)));
    assert_eq!(refusal(&join(&server, "eve@example.com", &token).await).0, "email");
    join(&server, ADA, &token).await.expect(200);
}

#[tokio::test]
async fn a_reset_link_works_once_and_ends_the_account_s_sessions() {
    let (server, admin) = with_admin(&[]).await;
    server.user(ADA).await;
    let (old, new) = (signed_in(&server, ADA).await, server.visitor());
    let token = reset_link(&server, &admin).await;
    assert!(new.get(&format!("/app/reset?token={token}")).await.text().contains(ADA));
    reset(&new, &token, "short").await.expect(422);
    reset(&new, &token, NEW_PASSWORD).await.expect(200);
    assert_eq!((is_signed_in(&old).await, is_signed_in(&new).await), (false, true));
    reset(&server.visitor(), &token, "yet another one").await.expect(403);
    assert_eq!(
        (try_password(&server, ADA, PASSWORD).await, try_password(&server, ADA, NEW_PASSWORD).await),
        (422, 200)
    );
}

#[tokio::test]
async fn a_reset_link_ends_with_its_time_a_newer_link_or_a_change_to_the_account() {
    let (server, admin) = with_admin(&[]).await;
    server.user(ADA).await;
    let ada = signed_in(&server, ADA).await;
    let is_dead = async |token: &str| reset(&server.visitor(), token, NEW_PASSWORD).await.status == 403;
    let (older, newer) = (reset_link(&server, &admin).await, reset_link(&server, &admin).await);
    assert!(is_dead(&older).await);
    server.db.execute(EXPIRE).await;
    assert!(is_dead(&newer).await);
    for (function, field) in [("change-password", ("password", PASSWORD)), ("change-email", ("email", "a@example.com"))]
    {
        let token = reset_link(&server, &admin).await;
        call(&ada, function, &[("current_password", PASSWORD), field]).await.expect(200);
        assert!(is_dead(&token).await, "{function}");
    }
}

#[tokio::test]
async fn a_reset_link_does_not_skip_the_second_step() {
    let (server, admin) = with_admin(&[]).await;
    let ada = Enrolled::new(&server).await;
    let browser = server.visitor();
    reset(&browser, &reset_link(&server, &admin).await, NEW_PASSWORD).await.expect(200);
    assert!(!is_signed_in(&browser).await);
    call(&browser, "sign-in-code", &[("code", &ada.recovery_codes[0])]).await.expect(200);
    assert!(is_signed_in(&browser).await);
}

#[tokio::test]
async fn without_mail_nobody_is_told_that_a_link_was_sent() {
    let server = Server::start().await;
    assert!(!server.visit("/app/login").await.text().contains("/app/forgot"));
    let reply = call(&server.visitor(), "forgot-password", &[("email", ADA)]).await.expect(403);
    assert!(refusal(&reply).1.contains("Ask an admin"));
}

#[tokio::test]
async fn an_admins_links_are_in_the_audit_log_and_end_with_their_rights() {
    let (server, _) = with_admin(&[("DUAN_SIGNUP", "invite")]).await;
    let ada = server.admin(ADA).await;
    for (email, change) in
        [("demoted@example.com", json!({"is_admin": false})), ("banned@example.com", json!({"state": "banned"}))]
    {
        server.admin(email).await;
        let leaver = signed_in(&server, email).await;
        let (invitation, reset_link) = (invitation(&leaver, "").await, reset_link(&server, &leaver).await);
        let logged =
            format!("SELECT count(*) FROM audit_log WHERE admin = '{email}' AND action IN ('invite', 'reset_link')");
        assert_eq!(server.db.number(&logged).await, 2);

        let id = server.db.number(&format!("SELECT id FROM users WHERE email = '{email}'")).await;
        ada.patch(&format!("/api/v1/admin/users/{id}"), change).await.expect(200);
        join(&server, "eve@example.com", &invitation).await.expect(403);
        reset(&server.visitor(), &reset_link, NEW_PASSWORD).await.expect(403);
    }
}
