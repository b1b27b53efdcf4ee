//! Whose figures a click is in, as links are tagged, handed over and deleted.

use chrono::{TimeDelta, Utc};
use duan_core::stats::storage;
use duan_model::LinkId;
use serde_json::json;

use super::{ago, by_name, fold, link, settle, stats};
use crate::support::Server;

#[tokio::test]
async fn only_the_owner_and_admins_see_a_links_statistics() {
    let server = Server::start().await;
    let (admin, owner) = (server.admin("admin@example.com").await, server.user("owner@example.com").await);
    let other = server.user("other@example.com").await;
    let id = link(&owner, "a").await;
    fold(&server, ago(id, 1, 2)).await;
    other.get(&format!("/api/v1/links/{id}/stats")).await.expect(404);
    assert_eq!(stats(&other, "/stats").await["clicks"], 0);
    assert_eq!(stats(&admin, &format!("/links/{id}/stats")).await["clicks"], 2);
    assert_eq!(stats(&admin, "/stats").await["clicks"], 0);
}

#[tokio::test]
async fn a_tag_has_all_the_clicks_of_the_links_that_carry_it_now() {
    let server = Server::start().await;
    let (owner, other) = (server.user("owner@example.com").await, server.user("other@example.com").await);
    let ids = [link(&owner, "a").await, link(&owner, "b").await, link(&owner, "c").await, link(&other, "d").await];
    fold(&server, [ago(ids[0], 1, 1), ago(ids[1], 50, 2), ago(ids[2], 1, 4), ago(ids[3], 1, 8)].concat()).await;
    for (client, id) in [(&owner, ids[0]), (&owner, ids[1]), (&other, ids[3])] {
        client.patch(&format!("/api/v1/links/{id}"), json!({"tags": ["春季"]})).await.expect(200);
    }
    for (path, clicks) in [("/stats?tag=春季", 3), ("/stats?tag=none", 0), ("/stats?tag=", 7), ("/stats", 7)] {
        assert_eq!(stats(&owner, path).await["clicks"], clicks, "{path}");
    }
}

#[tokio::test]
async fn clicks_follow_a_link_to_its_new_owner_and_leave_with_it() {
    let server = Server::start().await;
    let (first, second) = (server.user("first@example.com").await, server.user("second@example.com").await);
    let (kept, moved) = (link(&first, "kept").await, link(&first, "moved").await);
    // Together they have more referrers than the owner's quarter of an hour can name.
    let at = Utc::now() - TimeDelta::hours(2);
    let clicks = |id: i64, count| (0..count).map(move |number| (id, at, format!("https://r{number}.l{id}.example/")));
    fold(&server, clicks(kept, 40).chain(clicks(moved, 45))).await;
    settle(&server).await;
    fold(&server, ago(moved, 100, 5)).await;
    let totals =
        async || [stats(&first, "/stats").await["clicks"].clone(), stats(&second, "/stats").await["clicks"].clone()];

    let to_second = "UPDATE links SET user_id = (SELECT max(id) FROM users) WHERE code = 'moved'";
    server.db.execute(to_second).await;
    fold(&server, ago(moved, 0, 1)).await;
    assert_eq!(totals().await, [40, 51]);
    settle(&server).await;
    assert_eq!(totals().await, [40, 51]);
    assert_eq!(by_name(&stats(&second, "/stats").await["referrers"])["direct"], 6);

    server.db.execute("CREATE TABLE saved AS SELECT * FROM links WHERE code = 'moved'").await;
    let remove = async || server.db.execute("DELETE FROM links WHERE code = 'moved'").await;
    remove().await;
    assert_eq!(totals().await, [40, 0]);
    fold(&server, ago(moved, 0, 1)).await;
    server.db.execute("INSERT INTO links SELECT * FROM saved").await;
    assert_eq!(totals().await, [40, 52], "an undone deletion brings everything back");

    fold(&server, ago(moved, 0, 1)).await;
    remove().await;
    storage::forget(&server.db.pool, &[moved, kept].map(LinkId)).await.unwrap();
    fold(&server, ago(moved, 0, 1)).await;
    settle(&server).await;
    assert_eq!(totals().await, [40, 0]);
    match &server.db.clickhouse {
        Some(house) => assert_eq!(house.rows("sums", &format!("link_id = {moved}")).await, 0),
        // What is left is one day each for the kept link, its owner and the site.
        None => assert_eq!(server.db.number("SELECT count(*) FROM click_days").await, 3),
    }
}

#[tokio::test]
async fn folds_at_once_with_settling_and_transfers_lose_nothing() {
    let server = Server::start().await;
    let (first, second) = (server.user("first@example.com").await, server.user("second@example.com").await);
    let ids = [link(&first, "a").await, link(&first, "b").await, link(&second, "c").await];
    let folds = async || {
        for hours in 0..20 {
            fold(&server, ids.iter().flat_map(|&id| ago(id, hours * 3, 1))).await;
        }
    };
    let upkeep = async {
        for _ in 0..10 {
            server.db.execute("UPDATE links SET user_id = (SELECT id FROM users WHERE id <> user_id)").await;
            storage::follow_owners(&server.db.pool).await.unwrap();
            settle(&server).await;
        }
    };
    tokio::join!(folds(), folds(), upkeep);
    assert_eq!(stats(&first, "/stats").await["clicks"], 80);
    assert_eq!(stats(&second, "/stats").await["clicks"], 40);
    assert_eq!(server.db.number("SELECT count(*) FROM link_totals WHERE clicks = 40").await, 3);
}
