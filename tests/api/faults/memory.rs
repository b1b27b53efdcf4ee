//! More links than memory holds, and codes that are nowhere.

use futures::future::join_all;
use serde_json::json;

use super::*;

#[tokio::test]
async fn links_beyond_the_memory_limit_all_answer_and_the_newest_outlive_the_database() {
    let (mut server, proxy) = behind_proxy(Database::new().await, &[("DUAN_CACHE_MB", "1")]).await;
    let owner = server.user("owner@example.com").await;
    let url = |number: u32| format!("https://example.com/{number}/{}", "x".repeat(20_000));
    for number in 0..80 {
        owner.link(json!({"alias": format!("n{number}"), "url": url(number)})).await;
    }
    server.restart().await;
    assert!((30..53).contains(&metric(&server, "memory_codes").await));

    proxy.cut();
    server.visit("/n79").await.expect(302);
    server.visit("/n0").await.expect(503);
    notices_outage(&server).await;
    proxy.mend();
    eventually(302, async || server.visit("/n0").await.status).await;

    for number in 0..80 {
        assert_eq!(owner.get(&format!("/n{number}")).await.header("location"), url(number));
    }
    assert!(metric(&server, "memory_bytes").await <= 1 << 20);
}

#[tokio::test]
async fn huge_links_keep_to_their_share_of_memory_and_all_answer() {
    let mut server = Server::with(&[METRICS, ("DUAN_CACHE_MB", "1024")]).await;
    let owner = server.user("owner@example.com").await;
    let growing = owner.alias("growing", URL).await;
    let huge = "WITH made AS (
            INSERT INTO links (user_id, code, url, host, search)
            SELECT 1, 'n' || n, 'https://example.com/' || repeat('x', 32000), 'example.com', ''
            FROM generate_series(1, 2200) n RETURNING id, code
        )
        INSERT INTO codes (domain_id, folded, code, any_case, link_id, user_id) SELECT 0, code, code, true, id, 1 FROM made";
    server.db.execute(huge).await;
    server.restart().await;
    assert!((60 << 20..65 << 20).contains(&metric(&server, "memory_bytes").await));
    for code in ["/n1", "/n2200", "/growing"] {
        owner.get(code).await.expect(302);
    }
    let url = format!("https://example.com/{}", "y".repeat(32_700));
    owner.patch(&growing, json!({"url": url})).await.expect(200);
    assert!(owner.get("/growing").await.header("location") == url);
    assert!(metric(&server, "memory_bytes").await < 65 << 20);
}

#[tokio::test]
async fn a_flood_of_unknown_codes_leaves_the_pool_and_the_memory_to_others() {
    let server = Server::with(&[METRICS]).await;
    let owner = with_link(&server).await;
    let flood = (0..100).map(async |flooder| {
        let client = server.visitor();
        for number in 0..10 {
            client.get(&format!("/unknown-{flooder}-{number}")).await.expect(404);
        }
    });
    let work = async {
        for _ in 0..10 {
            owner.link(json!({"url": URL})).await;
            owner.get("/api/v1/links").await.expect(200);
        }
    };
    tokio::join!(join_all(flood), work);
    assert_eq!(metric(&server, "memory_codes").await, 11);
    assert_eq!(metric(&server, "redirects_total{outcome=\"unknown\"}").await, 1000);
    let backends =
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'duan'";
    assert!(server.db.number(backends).await < 16, "the flood did not fill the pool");
}
