//! Downloading one's data, and deleting one's account.

use serde_json::json;

use super::*;
use crate::support::eventually;

async fn delete(browser: &Client, email: &str, password: &str) -> Reply {
    call(browser, "delete-account", &[("email", email), ("current_password", password)]).await
}

#[tokio::test]
async fn my_data_holds_my_account_and_links_and_no_secret() {
    let server = Server::start().await;
    let script = server.admin(ADA).await;
    script.alias("mine", "https://example.com/mine").await;
    server.user("bob@example.com").await.alias("his", "https://example.com/his").await;
    server.visit("/app/settings/data").await.expect(303);

    let reply = signed_in(&server, ADA).await.get("/app/settings/data").await.expect(200);
    assert!(reply.header("content-disposition").starts_with("attachment"));
    let data = reply.json();
    assert_eq!((&data["account"]["email"], &data["api_keys"][0]["name"]), (&json!(ADA), &json!("Command line")));
    assert!(reply.text().contains("https://example.com/mine"));
    for absent in ["example.com/his", "argon2", script.key.as_deref().unwrap()] {
        assert!(!reply.text().contains(absent), "{absent}");
    }

    let elsewhere = Server::start().await;
    let moved = elsewhere.user(ADA).await;
    assert_eq!(signed_in(&elsewhere, ADA).await.get("/app/settings/data").await.json()["links"], json!([]));
    let import = moved.request(reqwest::Method::POST, "/api/v1/imports").body(reply.body);
    assert_eq!(Reply::to(import).await.expect(200).json()["imported"], 1);
}

#[tokio::test]
async fn deleting_an_account_ends_its_links_and_keeps_its_codes_retired() {
    let server = Server::start().await;
    let (root, script) = (server.admin(ROOT).await, server.user(ADA).await);
    let link = script.alias("mine", "https://example.com/").await;
    script.patch(&link, json!({"title": "Has a history"})).await.expect(200);
    server.visit("/mine").await.expect(302);
    let browser = signed_in(&server, ADA).await;
    assert_eq!(refusal(&delete(&browser, ROOT, PASSWORD).await).0, "email");
    assert_eq!(refusal(&delete(&browser, ADA, "not the password").await).0, "current_password");

    delete(&browser, ADA, PASSWORD).await.expect(200);
    server.visit("/mine").await.expect(410);
    assert!(!is_signed_in(&browser).await);
    assert_eq!(script.get("/api/v1/links").await.problem(), "unauthorized");
    assert_eq!(server.db.number("SELECT (SELECT count(*) FROM users) + (SELECT count(*) FROM links)").await, 1);
    for claimant in [root, server.user(ADA).await] {
        let reply = claimant.post("/api/v1/links", json!({"alias": "MINE", "url": "https://example.org/"})).await;
        assert_eq!(reply.problem(), "alias_taken");
    }
}

#[tokio::test]
async fn a_deletion_that_was_cut_short_is_finished_later() {
    let mut server = Server::start().await;
    server.user(ADA).await.alias("mine", "https://example.com/").await;
    server.db.execute("UPDATE users SET leaving = true, state = 'deactivated'").await;
    server.restart().await;
    eventually(0, async || server.db.number("SELECT count(*) FROM users").await).await;
    eventually(410, async || server.visit("/mine").await.status).await;
}

#[tokio::test]
async fn of_two_admins_who_leave_at_once_one_must_stay() {
    let server = Server::start().await;
    let other = Server::on(server.db.clone(), &[]).await;
    server.admin(ROOT).await;
    server.admin(ADA).await;
    let (root, ada) = (signed_in(&server, ROOT).await, signed_in(&other, ADA).await);
    // Holding the rows stops each deletion after its count of the admins, unless the other's turn has stopped it before.
    let mut held = server.db.pool.begin().await.unwrap();
    sqlx::query("SELECT FROM users FOR UPDATE").execute(&mut *held).await.unwrap();
    let release = async {
        server.db.wait_until_blocked(2).await;
        held.rollback().await.unwrap();
    };
    let (first, second, ()) = tokio::join!(delete(&root, ROOT, PASSWORD), delete(&ada, ADA, PASSWORD), release);
    let replies = [first, second];
    assert_eq!((count(&replies, 200), count(&replies, 403)), (1, 1));
    assert_eq!(server.db.number("SELECT count(*) FROM users WHERE is_admin AND state = 'active'").await, 1);
}
