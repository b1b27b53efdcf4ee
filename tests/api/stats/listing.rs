//! The list of visits, the links that were clicked lately, and pages with many visits.

use super::*;
use crate::support::eventually;

#[tokio::test]
async fn visits_are_listed_newest_first_each_once_and_without_their_visitor() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let id = link(&owner, "a").await;
    keep(&server, &ago(id, 24 * 60, 5).into_iter().map(click).collect::<Vec<_>>()).await;
    for referer in ["https://t.co/x", "https://l.instagram.com/"] {
        server.visit_with("/a", &[("user-agent", BROWSER), ("referer", referer)]).await;
    }
    server.visit_with("/a", &[("user-agent", "curl/8")]).await;
    eventually(8, async || visits_of(&owner, "bots=true").await.len()).await;
    let all = visits_of(&owner, "").await;
    let newest = json!({
        "id": all[0]["id"], "at": all[0]["at"], "link_id": id, "short_url": format!("{}/a", server.base), "bot": false,
        "source": "Instagram", "referrer": "l.instagram.com", "country": "unknown", "device": "desktop",
        "browser": "Firefox", "system": "Linux",
    });
    assert_eq!((&all[0], &all[1]["source"], all.len()), (&newest, &json!("X"), 7));

    let (mut paged, mut cursor) = (Vec::new(), json!(""));
    while let Some(after) = cursor.as_str() {
        let page = owner.get(&format!("/api/v1/visits?limit=2&cursor={after}")).await.expect(200).json();
        paged.extend(page["items"].as_array().unwrap().clone());
        cursor = page["next"].clone();
    }
    assert_eq!(paged, all);
    for query in ["limit=0", "limit=1001", "cursor=x", "from=2030-01-02&to=2030-01-01"] {
        owner.get(&format!("/api/v1/visits?{query}")).await.expect(422);
    }
}

#[tokio::test]
async fn links_know_their_last_click() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let (old, fresh) = (link(&owner, "old").await, link(&owner, "fresh").await);
    link(&owner, "robots").await;
    let then = DateTime::from_timestamp(Utc::now().timestamp() - 5 * 86_400, 0).unwrap();
    fold(&server, [(old, then, String::new()), (old, then - TimeDelta::days(1), String::new())]).await;
    server.visit_with("/robots", &[]).await;
    server.visit("/fresh").await;
    let since = async |since: String| -> Value {
        let links = owner.get(&format!("/api/v1/links?clicked_since={since}")).await.expect(200).json();
        links["items"].as_array().unwrap().iter().map(|link| link["id"].clone()).collect()
    };
    eventually(json!([fresh]), async || since((then + TimeDelta::days(1)).date_naive().to_string()).await).await;
    settle(&server).await;
    assert_eq!(since(then.format("%FT%TZ").to_string()).await, json!([fresh, old]));
    assert_eq!(owner.get(&format!("/api/v1/links/{old}")).await.json()["last_clicked_at"], json!(then));
    assert_eq!(owner.get("/api/v1/links?clicked_since=soon").await.expect(422).json()["field"], "clicked_since");
}

#[tokio::test]
async fn a_page_with_many_visits_comes_without_them_and_a_sheet_has_them_all() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let id = link(&owner, "a").await;
    keep(&server, &vec![click((id, Utc::now(), String::new())); 10_001]).await;
    let browser = server.signed_in("owner@example.com").await;
    let quick = browser.get("/app/stats").await.expect(200).text();
    assert!(quick.contains("10,001") && quick.contains("whole=true") && !quick.contains("Latest visits"));
    assert!(browser.get("/app/stats?whole=true").await.expect(200).text().contains("Latest visits"));
    let sheet = browser.get(&format!("/app/download/visits/{id}")).await.expect(200).text();
    assert_eq!(sheet.lines().collect::<std::collections::BTreeSet<_>>().len(), 10_002);
}

#[tokio::test]
async fn the_most_visited_of_a_range_are_found_behind_links_with_more_clicks_outside_it() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let file: Value =
        (0..50).map(|number| json!({"code": format!("c{number}"), "url": "https://example.com/"})).collect();
    owner.post("/api/v1/imports", file).await.expect(200);
    let ids: Vec<i64> = sqlx::query_scalar("SELECT id FROM links").fetch_all(&server.db.pool).await.unwrap();
    let late = ids[1..].iter().flat_map(|&id| [ago(id, 1, 9), ago(id, 24 * 50, 1)].concat());
    fold(&server, late.chain(ago(ids[0], 24 * 50, 5))).await;
    let asked = format!("days=30&to={}", (Utc::now() - TimeDelta::days(40)).date_naive());
    let browser = server.signed_in("owner@example.com").await;
    let ranking = browser.form("/app/fn/ranking", &[("asked", &asked)]).await.expect(200).json();
    assert_eq!(clicks_in(&ranking["items"]), [&[5][..], &[1; 19]].concat());
    assert_eq!((&ranking["items"][0]["link"]["id"], &ranking["stats"]["clicks"]), (&json!(ids[0]), &json!(54)));
}
