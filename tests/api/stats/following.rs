//! A link's visits go where it goes: at once for readers, and soon for the rows.

use super::*;
use crate::support::{PASSWORD, eventually};
use crate::workspaces::create_team;

/// While this lasts, no row follows its link.
pub(super) async fn hold_rows(server: &Server) -> sqlx::PgTransaction<'static> {
    let mut txn = server.db.pool.begin().await.unwrap();
    let strays = sqlx::query("SELECT pg_advisory_xact_lock($1, 2)").bind(duan_core::db::Lock::Visits as i32);
    strays.execute(&mut *txn).await.unwrap();
    txn
}

/// What each client's workspace has, by its figures under a filter and by its list.
async fn seen_by(clients: [&Client; 2]) -> [i64; 2] {
    let mut counts = [0; 2];
    for (count, client) in counts.iter_mut().zip(clients) {
        let stats = stats(client, "/stats?browser=Firefox").await;
        *count = visits_of(client, "").await.len() as i64;
        assert_eq!((&stats["clicks"], &stats["partial"]), (&json!(*count), &json!(false)));
    }
    counts
}

#[tokio::test]
async fn visits_follow_a_move_a_deletion_and_its_undoing() {
    let server = Server::start().await;
    let own = server.user("owner@example.com").await;
    let own_id = server.db.number("SELECT id FROM users").await;
    let team_id = create_team(&own, "Team").await;
    let team = own.within(team_id);
    let (moved, stays) = (link(&own, "moved").await, link(&own, "stays").await);
    let clicks: Vec<_> =
        [ago(moved, 300, 2), ago(moved, 1, 3), ago(stays, 2, 1)].concat().into_iter().map(click).collect();
    keep(&server, &clicks).await;
    let path = format!("/api/v1/links/{moved}");

    let held = hold_rows(&server).await;
    own.patch(&path, json!({"workspace_id": team_id})).await.expect(200);
    keep(&server, &clicks[..1]).await;
    assert_eq!(seen_by([&own, &team]).await, [1, 6]);
    // In ClickHouse, rows stay where their link began.
    let (in_team, follow) = (format!("workspace_id = {team_id}"), i64::from(in_postgres(&server)));
    assert_eq!(visit_rows(&server, &in_team).await, follow);
    held.rollback().await.unwrap();
    eventually(0, async || server.db.number("SELECT count(*) FROM stray_visits").await).await;
    assert_eq!((visit_rows(&server, &in_team).await, seen_by([&own, &team]).await), (6 * follow, [1, 6]));

    own.delete(&path).await.expect(204);
    keep(&server, &clicks[..1]).await;
    assert_eq!(seen_by([&own, &team]).await, [1, 0]);
    let browser = server.signed_in("owner@example.com").await;
    browser.form("/app/fn/restore-link", &[("id", &moved.to_string())]).await.expect(200);
    assert_eq!(seen_by([&own, &team]).await, [1, 7]);
    eventually(7 * follow, async || visit_rows(&server, &in_team).await).await;
    own.patch(&path, json!({"workspace_id": own_id})).await.expect(200);
    assert_eq!(seen_by([&own, &team]).await, [8, 0]);
}

#[tokio::test]
async fn deleting_an_account_erases_its_visits_and_its_shared_pages() {
    let mut server = Server::start().await;
    let (leaver, stayer) = (server.user("leaver@example.com").await, server.admin("stayer@example.com").await);
    let clicks = [ago(link(&leaver, "a").await, 1, 3), ago(link(&stayer, "b").await, 1, 2)].concat();
    keep(&server, &clicks.into_iter().map(click).collect::<Vec<_>>()).await;
    leaver.post("/api/v1/shares", json!({})).await.expect(201);
    let form = [("email", "leaver@example.com"), ("current_password", PASSWORD)];
    server.signed_in("leaver@example.com").await.form("/app/fn/delete-account", &form).await.expect(200);
    // The sweep runs at a start.
    server.restart().await;
    eventually(1, async || server.db.number("SELECT count(*) FROM link_totals").await).await;
    settle(&server).await;
    eventually(2, async || visit_rows(&server, "0 = 0").await).await;
    assert_eq!(server.db.number("SELECT count(*) FROM link_homes").await, 0);
    assert_eq!((visits_of(&stayer, "").await.len(), server.db.number("SELECT count(*) FROM shares").await), (2, 0));
}
