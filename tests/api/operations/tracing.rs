//! The id, the span and the count of each request.

use crate::faults::{METRICS, metric};
use crate::support::Server;

const EMAIL: &str = "owner@example.com";

#[tokio::test]
async fn a_fault_shows_the_id_under_which_the_log_has_its_cause_at_every_door() {
    let server = Server::with(&[METRICS]).await;
    let (owner, browser) = (server.user(EMAIL).await, server.signed_in(EMAIL).await);
    let key = owner.key.clone().unwrap();
    owner.get("/api/v1/links").await.expect(200);
    server.db.execute("ALTER TABLE links RENAME title TO lost").await;
    server.db.execute("ALTER TABLE links RENAME created_at TO also_lost").await;

    let form = [("_action", "/app/fn/create-link"), ("url", "https://example.com/"), ("alias", "go")];
    let replies = [
        owner.get("/api/v1/links").await,
        owner.get("/rest/v3/short-urls").await,
        owner.get(&format!("/yourls-api.php?signature={key}&action=stats&filter=last&limit=1")).await,
        browser.get("/app/links").await,
        browser.get("/app/qr.zip?tag=a").await,
        browser.form("/app/fn/create-link", &form[1..]).await,
        browser.form("/app/links", &form).await,
    ];
    for reply in replies {
        let reply = reply.expect(500);
        let id = reply.header("x-request-id");
        assert!(reply.text().contains(&format!("Request ID: {id}")) && id.len() == 16, "{id}: {}", reply.text());
        assert!(!reply.text().contains("does not exist"));
        let log = server.log();
        assert!(log.lines().any(|line| line.contains(&id) && line.contains("does not exist")), "{id}: {log}");
    }
    for (door, status, count) in
        [("api", 200, 1), ("api", 500, 1), ("shlink", 500, 1), ("yourls", 500, 1), ("pages", 500, 4)]
    {
        assert_eq!(metric(&server, &format!(r#"requests_total{{door="{door}",status="{status}"}}"#)).await, count);
    }
}

#[tokio::test]
async fn the_fullest_log_names_a_requests_route_but_not_its_address_and_has_no_redirects() {
    let server = Server::with(&[("DUAN_LOG_LEVEL", "trace")]).await;
    let owner = server.user(EMAIL).await;
    let link = owner.alias("go", "https://example.com/").await;
    let id = owner.get(&format!("{link}?secret=1")).await.expect(200).header("x-request-id");
    let log = server.log();
    let line = log.lines().find(|line| line.contains(&id)).unwrap();
    assert!(line.contains("method=GET route=/api/v1/links/{id}") && line.contains("status=200"), "{line}");
    assert!(!log.contains("secret"));

    for (path, status) in [("/go", 302), ("/go+", 200), ("/unknown", 404)] {
        assert_eq!(server.visit(path).await.expect(status).header("x-request-id"), "");
    }
    assert_eq!(server.log(), log);
}
