//! API keys.

use serde_json::{Value, json};

use super::*;

async fn listed(browser: &Client) -> Value {
    call(browser, "settings", &[("tab", "api")]).await.expect(200).json()["Keys"].clone()
}

#[tokio::test]
async fn a_key_is_shown_once_stored_hashed_and_revoked_by_its_owner_alone() {
    let server = Server::start().await;
    server.user(ADA).await;
    server.admin(ROOT).await;
    let ada = signed_in(&server, ADA).await;
    let key =
        call(&ada, "create-key", &[("name", "<b>script</b>")]).await.expect(200).json().as_str().unwrap().to_owned();
    assert_eq!(uuid::Uuid::parse_str(&key).unwrap().to_string(), key);
    let page = ada.get("/app/settings?tab=api").await.expect(200).text();
    assert!(page.contains("&lt;b&gt;script") && !page.contains("<b>script") && !page.contains(&key));
    let stored = format!("SELECT count(*) FROM api_keys WHERE hash = sha256('{key}') AND api_keys::text !~ '{key}'");
    assert_eq!(server.db.number(&stored).await, 1);

    let (script, id) = (Client::new(&server.base, Some(key)), listed(&ada).await[0]["id"].to_string());
    call(&signed_in(&server, ROOT).await, "revoke-key", &[("id", &id)]).await.expect(404);
    script.get("/api/v1/links").await.expect(200);
    call(&ada, "revoke-key", &[("id", &id)]).await.expect(200);
    assert_eq!(script.get("/api/v1/links").await.problem(), "unauthorized");
    for name in ["  ", "a\0b", &"n".repeat(101)] {
        assert_eq!(refusal(&call(&ada, "create-key", &[("name", name)]).await).0, "name");
    }
}

#[tokio::test]
async fn a_read_only_key_reads_and_changes_nothing() {
    let server = Server::start().await;
    let link = server.user(ADA).await.alias("kept", "https://example.com/").await;
    let fields = [("name", "reports"), ("read_only", "true")];
    let key = call(&signed_in(&server, ADA).await, "create-key", &fields).await.expect(200).json();
    let reader = Client::new(&server.base, key.as_str().map(str::to_owned));
    assert_eq!(reader.post("/api/v1/links", json!({"url": "https://example.com/2"})).await.problem(), "forbidden");
    assert_eq!(reader.delete(&link).await.problem(), "forbidden");
    assert_eq!(reader.get(&link).await.expect(200).json()["code"], "kept");
}

#[tokio::test]
async fn last_use_is_kept_without_a_write_for_each_request() {
    let server = Server::start().await;
    let script = server.user(ADA).await;
    assert!(listed(&signed_in(&server, ADA).await).await[0]["last_used_at"].is_null());
    let row_version = "SELECT xmin::text::bigint FROM api_keys WHERE last_used_at > now() - interval '1 hour'";
    script.get("/api/v1/links").await.expect(200);
    let written = server.db.number(row_version).await;
    script.get("/api/v1/links").await.expect(200);
    assert_eq!(server.db.number(row_version).await, written);
    server.db.execute("UPDATE api_keys SET last_used_at = now() - interval '1 day'").await;
    script.get("/api/v1/links").await.expect(200);
    assert_ne!(server.db.number(row_version).await, written);
}

#[tokio::test]
async fn a_key_opens_no_page_and_a_cookie_no_api_route() {
    let server = Server::start().await;
    assert!(!is_signed_in(&server.user(ADA).await).await);
    assert_eq!(signed_in(&server, ADA).await.get("/api/v1/links").await.problem(), "unauthorized");
}
