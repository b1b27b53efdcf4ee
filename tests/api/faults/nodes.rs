//! Two nodes on one database.

use futures::future::join_all;
use serde_json::json;
use sqlx::Executor;

use super::*;

async fn two_nodes() -> (Server, Server) {
    let db = Database::new().await;
    tokio::join!(Server::on(db.clone(), &[]), Server::on(db, &[]))
}

async fn leads_to(server: &Server, path: &str, url: &str) {
    eventually(url.to_owned(), async || server.visit(path).await.header("location")).await;
}

#[tokio::test]
async fn nodes_that_start_together_on_an_empty_database_share_every_change() {
    let (one, other) = two_nodes().await;
    let owner = one.user("owner@example.com").await;
    other.visit("/new").await.expect(404);
    let link = owner.alias("new", URL).await;
    other.visit("/new").await.expect(302);

    owner.patch(&link, json!({"url": "https://example.org/edited"})).await.expect(200);
    assert_eq!(one.visit("/new").await.header("location"), "https://example.org/edited");
    leads_to(&other, "/new", "https://example.org/edited").await;

    owner.delete(&link).await.expect(204);
    one.visit("/new").await.expect(410);
    eventually(410, async || other.visit("/new").await.status).await;
}

#[tokio::test]
async fn a_node_that_was_cut_off_catches_up() {
    let (cut_off, proxy) = behind_proxy(Database::new().await, &[]).await;
    let other = Server::on(cut_off.db.clone(), &[]).await;
    let owner = other.user("owner@example.com").await;
    let link = owner.alias("go", URL).await;
    click(&cut_off, 1).await;
    proxy.cut();
    notices_outage(&cut_off).await;
    owner.patch(&link, json!({"url": "https://example.org/edited"})).await.expect(200);
    click(&cut_off, 1).await;
    proxy.mend();
    leads_to(&cut_off, "/go", "https://example.org/edited").await;
}

#[tokio::test]
async fn a_change_that_commits_after_a_later_one_is_not_skipped() {
    let server = Server::start().await;
    with_link(&server).await.alias("marker", URL).await;
    let edit = |code| {
        sqlx::AssertSqlSafe(format!(
            r#"UPDATE links SET url = 'https://example.org/{code}' WHERE code = '{code}';
               INSERT INTO changes (change) VALUES ('{{"links": [[0, "{code}"]]}}')"#
        ))
    };
    let mut slow = server.db.pool.begin().await.unwrap();
    slow.execute(edit("go")).await.unwrap();
    server.db.pool.execute(edit("marker")).await.unwrap();
    leads_to(&server, "/marker", "https://example.org/marker").await;
    slow.commit().await.unwrap();
    leads_to(&server, "/go", "https://example.org/go").await;
}

#[tokio::test]
async fn a_node_reloads_when_the_database_is_no_longer_the_one_that_it_followed() {
    let server = Server::start().await;
    with_link(&server).await.alias("undone", URL).await;
    // What a restore looks like to a node: other rows, and a feed that says nothing of them.
    server
        .db
        .execute(
            "UPDATE links SET url = 'https://example.org/restored'; DELETE FROM codes WHERE code = 'undone';
             CREATE TABLE restored (LIKE changes INCLUDING ALL); DROP TABLE changes; ALTER TABLE restored RENAME TO changes",
        )
        .await;
    leads_to(&server, "/go", "https://example.org/restored").await;
    eventually(404, async || server.visit("/undone").await.status).await;
}

#[tokio::test]
async fn no_stale_value_survives_edits_that_race_with_loads() {
    let (one, mut other) = two_nodes().await;
    let owner = one.user("owner@example.com").await;
    let link = owner.alias("go", URL).await;
    for round in 0..3 {
        let edits =
            (0..12).map(|edit| owner.patch(&link, json!({"url": format!("https://example.org/{round}/{edit}")})));
        let (edits, ()) = tokio::join!(join_all(edits), other.restart());
        assert!(edits.iter().all(|edit| edit.status == 200));
        let last = owner.get(&link).await.json()["url"].as_str().unwrap().to_owned();
        assert_eq!(one.visit("/go").await.header("location"), last);
        leads_to(&other, "/go", &last).await;
    }
}
