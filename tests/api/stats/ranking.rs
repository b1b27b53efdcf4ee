//! The most visited links.

use duan_core::stats::storage;
use serde_json::{Value, json};

use super::{ago, fold, in_postgres, link, settle};
use crate::support::{Client, Server};

/// Codes and clicks, best first.
async fn top(client: &Client, query: &str) -> Value {
    let top = client.get(&format!("/api/v1/stats/top?{query}")).await.expect(200).json();
    top["items"].as_array().unwrap().iter().map(|item| json!([item["link"]["code"], item["clicks"]])).collect()
}

#[tokio::test]
async fn each_period_ranks_its_own_clicks_and_forgets_them_as_time_passes() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let (new, old) = (link(&owner, "new").await, link(&owner, "old").await);
    link(&owner, "unvisited").await;
    fold(&server, [ago(new, 20, 2), ago(old, 26, 4), ago(old, 8 * 24, 8), ago(old, 31 * 24, 16)].concat()).await;
    settle(&server).await;
    fold(&server, [ago(new, 1, 1), ago(new, 20, 1)].concat()).await;
    assert_eq!(top(&owner, "period=day").await, json!([["new", 4]]));
    assert_eq!(top(&owner, "period=month").await, json!([["old", 12], ["new", 4]]));
    assert_eq!(top(&owner, "period=all&limit=1").await, json!([["old", 28]]));

    // ClickHouse has no counters that could fail to forget.
    if !in_postgres(&server) {
        return;
    }
    let later = async |hours: i32| {
        // The server would bring back a window that is ahead of the database's idea of the quarter.
        let shifted = format!(
            "CREATE OR REPLACE FUNCTION quarter_of(at timestamptz) RETURNS integer LANGUAGE sql
             AS 'SELECT floor(extract(epoch FROM at) / 900)::integer + {hours} * 4'"
        );
        server.db.execute(&shifted).await;
        storage::advance_windows(&server.db.pool).await.unwrap();
    };
    later(10).await;
    assert_eq!(top(&owner, "period=day").await, json!([["new", 1]]));
    later(6 * 24).await;
    assert_eq!(top(&owner, "period=day").await, json!([]));
    assert_eq!(top(&owner, "period=week").await, json!([["new", 4]]));
    later(25 * 24).await;
    assert_eq!(top(&owner, "period=month").await, json!([["old", 4], ["new", 4]]));
    assert_eq!(top(&owner, "period=all").await, json!([["old", 28], ["new", 4]]));
}

#[tokio::test]
async fn only_an_admin_ranks_everyones_links_and_deleted_ones_drop_out() {
    let server = Server::start().await;
    let (admin, user) = (server.admin("admin@example.com").await, server.user("user@example.com").await);
    let (mine, theirs) = (link(&admin, "mine").await, link(&user, "theirs").await);
    fold(&server, [ago(mine, 0, 1), ago(theirs, 0, 2)].concat()).await;
    assert_eq!(top(&admin, "").await, json!([["mine", 1]]));
    assert_eq!(top(&admin, "scope=all").await, json!([["theirs", 2], ["mine", 1]]));
    assert_eq!(user.get("/api/v1/stats/top?scope=all").await.expect(403).problem(), "forbidden");
    user.delete(&format!("/api/v1/links/{theirs}")).await.expect(204);
    assert_eq!(top(&admin, "scope=all&limit=1").await, json!([["mine", 1]]));
}

#[tokio::test]
async fn the_ranking_is_exact_while_a_bulk_fold_has_left_the_ranks_behind() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let (ahead, rising, small) =
        (link(&owner, "ahead").await, link(&owner, "rising").await, link(&owner, "small").await);
    let crowd = "INSERT INTO links (id, user_id, code, url, host, search)
                 SELECT n, users.id, n, '', '', '' FROM users, generate_series(1, 1200) n";
    server.db.execute(crowd).await;
    fold(&server, [ago(ahead, 0, 300), ago(rising, 0, 200)].concat()).await;
    let crowd = (1..=1200).flat_map(|id| ago(id, 0, 1));
    fold(&server, crowd.chain(ago(rising, 0, 150)).chain(ago(small, 0, 9))).await;
    let behind = "SELECT count(*) FROM link_totals WHERE ranked_day <> day OR ranked_clicks <> clicks";
    for ranks_behind in [if in_postgres(&server) { 1202 } else { 0 }, 0] {
        assert_eq!(server.db.number(behind).await, ranks_behind);
        assert_eq!(top(&owner, "period=day&limit=1").await, json!([["rising", 350]]));
        assert_eq!(top(&owner, "period=all&limit=3").await, json!([["rising", 350], ["ahead", 300], ["small", 9]]));
        settle(&server).await;
    }
}
