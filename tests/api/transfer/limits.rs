//! No rule is skipped by coming in through an import.

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::{import, numbered, outline, upload};
use crate::support::{Client, Server, eventually};

/// Sends the head of an upload, and leaves its body to the caller.
async fn begin_upload(user: &Client, length: usize) -> TcpStream {
    let mut stream = TcpStream::connect(user.base.trim_start_matches("http://")).await.unwrap();
    let key = user.key.as_ref().unwrap();
    let headers = format!("Host: localhost\r\nX-Api-Key: {key}\r\nContent-Length: {length}\r\nExpect: 100-continue");
    stream.write_all(format!("POST /api/v1/imports HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes()).await.unwrap();
    stream
}

async fn status(stream: &mut TcpStream) -> String {
    let mut start = [0; 12];
    stream.read_exact(&mut start).await.unwrap();
    String::from_utf8_lossy(&start[9..]).into_owned()
}

#[tokio::test]
async fn an_import_obeys_the_quota() {
    let server = Server::with(&[("DUAN_LINK_QUOTA", "3")]).await;
    let user = server.user("mover@example.com").await;
    user.alias("c0", "https://example.com/0").await;
    let expected = "2 new, 1 unchanged, row 5 quota_exceeded";
    assert_eq!(outline(&upload(&user, "dry_run", numbered(0..4)).await.json()), expected);
    assert_eq!(outline(&import(&user, numbered(0..4)).await), expected);
}

#[tokio::test]
async fn an_import_obeys_the_block_list_in_every_url_of_a_link() {
    let server = Server::start().await;
    let (admin, user) = (server.admin("admin@example.com").await, server.user("mover@example.com").await);
    admin.post("/api/v1/admin/blocks", json!({"host": "bad.example"})).await.expect(201);
    let file = json!([
        {"code": "a", "url": "https://www.bad.example/"},
        {"code": "b", "url": "https://example.com/", "fallback_url": "https://bad.example/"},
        {"code": "c", "url": "https://example.com/", "split": [{"url": "https://bad.example/", "weight": 1}]},
        {"code": "d", "url": "https://example.com/", "rules": [{"when": {"device": "ios"}, "url": "javascript:go()"}]},
        {"code": "e", "url": "https://example.com/"},
    ]);
    let rows = "row 1 blocked_destination, row 2 blocked_destination, row 3 blocked_destination, row 4 invalid_url";
    assert_eq!(outline(&import(&user, file.to_string()).await), format!("1 new, 0 unchanged, {rows}"));
}

#[tokio::test]
async fn a_user_imports_ten_thousand_links_a_day_and_admins_and_the_command_any_number() {
    let server = Server::with(&[("DUAN_RATE_LIMIT", "1/hour")]).await;
    let (admin, user) = (server.admin("admin@example.com").await, server.user("mover@example.com").await);
    assert_eq!(outline(&import(&user, numbered(0..2)).await), "2 new, 0 unchanged");
    user.alias("by-hand", "https://example.com/").await;
    server.db.execute("INSERT INTO import_usage (user_id, links) SELECT id, 9997 FROM users").await;

    let expected = "1 new, 2 unchanged, row 5 rate_limited";
    assert_eq!(outline(&upload(&user, "dry_run", numbered(0..4)).await.json()), expected);
    assert_eq!(outline(&import(&user, numbered(0..4)).await), expected);
    assert_eq!(outline(&import(&admin, numbered(10..20)).await), "10 new, 0 unchanged");
    let command = server.run(&["import", "-", "--user", "mover@example.com"], &numbered(20..30)).await;
    assert!(command.status.success());

    server.db.execute("UPDATE import_usage SET at = at - interval '1 day'").await;
    assert_eq!(outline(&import(&user, numbered(0..4)).await), "1 new, 3 unchanged");
}

#[tokio::test]
async fn a_user_runs_one_import_at_a_time() {
    let server = Server::with(&[("DUAN_RATE_LIMIT", "60/minute")]).await;
    let (user, other) = (server.user("mover@example.com").await, server.user("other@example.com").await);
    let mut first = begin_upload(&user, 1000).await;
    assert_eq!(status(&mut first).await, "100");
    let second = upload(&user, "", numbered(0..1)).await.expect(429);
    assert!(!second.header("retry-after").is_empty());
    import(&other, numbered(1..2)).await;
    drop(first);
    eventually(200, async || upload(&user, "", numbered(0..1)).await.status).await;
}

#[tokio::test]
async fn an_upload_may_pass_the_ordinary_body_limit_but_not_a_hundred_mebibytes() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let padded = numbered(0..1) + &format!("{}\n", " ".repeat(1 << 10)).repeat(2 << 10);
    assert_eq!(outline(&import(&user, padded).await), "1 new, 0 unchanged");
    assert_eq!(status(&mut begin_upload(&user, (100 << 20) + 1).await).await, "413");
}

#[tokio::test]
async fn a_read_only_key_exports_but_does_not_import() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    server.db.execute("UPDATE api_keys SET read_only = true").await;
    assert_eq!(upload(&user, "", numbered(0..1)).await.problem(), "forbidden");
    user.get("/api/v1/export").await.expect(200);
}

#[tokio::test]
async fn one_huge_item_or_millions_of_tiny_rows_are_refused_as_a_file() {
    let server = Server::with(&[("DUAN_RATE_LIMIT", "60/minute")]).await;
    let user = server.user("ann@example.com").await;
    let item = format!(r#"[{{"url": "https://example.com/", "title": "{}"}}]"#, "a".repeat(5 << 20));
    for (file, limit) in [(item, "4 MiB"), (format!("url\n{}", "x\n".repeat(2_000_001)), "2,000,000 rows")] {
        let refusal = upload(&user, "", file).await;
        assert!(refusal.problem() == "invalid_file" && refusal.text().contains(limit), "{}", refusal.text());
    }
}

#[tokio::test]
async fn old_codes_count_against_the_daily_allowance() {
    let server = Server::with(&[("DUAN_RATE_LIMIT", "60/minute")]).await;
    let user = server.user("ann@example.com").await;
    server.db.execute("INSERT INTO import_usage (user_id, links) SELECT id, 9996 FROM users").await;
    let link = |code: &str| json!({"code": code, "url": "https://example.com/", "old_codes": [format!("{code}1"), format!("{code}2")]});
    let file = json!([link("a"), link("b")]).to_string();
    assert_eq!(outline(&import(&user, &file).await), "1 new, 0 unchanged, row 2 rate_limited");
    assert_eq!(outline(&import(&user, &file).await), "0 new, 1 unchanged, row 2 rate_limited");
}
