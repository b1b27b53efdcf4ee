//! Visits are kept for as long as the setting says, and clicks that have none stay in the sums.

use super::*;
use crate::support::eventually;

#[tokio::test]
async fn old_visits_are_hidden_at_once_and_dropped_whole_while_their_sums_stay() {
    let mut server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let id = link(&owner, "a").await;
    let clicks = [ago(id, 24 * 25, 4), ago(id, 24 * 10 + 1, 2), ago(id, 1, 1)].concat();
    keep(&server, &clicks.into_iter().map(click).collect::<Vec<_>>()).await;
    server.db.execute("UPDATE visits_kept SET since = '2020-01-01'").await;
    assert_eq!(totals(&owner, "/stats").await, json!([7, 3, false]));

    server.settings.push(("DUAN_KEEP_VISITS".into(), "10d".into()));
    server.restart().await;
    assert_eq!(totals(&owner, "/stats").await, json!([7, 1, true]));
    assert_eq!(totals(&owner, "/stats?source=direct").await, json!([1, 1, true]));
    assert_eq!(visits_of(&owner, "").await.len(), 1);
    let since: DateTime<Utc> = stats(&owner, "/stats").await["visits_since"].as_str().unwrap().parse().unwrap();
    assert_eq!((Utc::now() - since).num_days(), 10);
    settle(&server).await;
    let old = format!("at < '{} 00:00:00'", (Utc::now() - TimeDelta::days(18)).date_naive());
    eventually(0, async || visit_rows(&server, &old).await).await;
    assert_eq!(totals(&owner, "/stats").await, json!([7, 1, true]));

    server.settings.push(("DUAN_KEEP_VISITS".into(), "off".into()));
    server.restart().await;
    server.visit("/a").await.expect(302);
    eventually(json!([8, 0, true]), async || totals(&owner, "/stats").await).await;
    settle(&server).await;
    eventually(0, async || visit_rows(&server, "0 = 0").await).await;
    assert_eq!(totals(&owner, "/stats").await, json!([8, 0, true]));

    server.settings.push(("DUAN_KEEP_VISITS".into(), "3d".into()));
    server.restart().await;
    server.visit("/a").await.expect(302);
    eventually(json!([9, 1, true]), async || totals(&owner, "/stats").await).await;
}

#[tokio::test]
async fn clicks_from_before_visits_were_kept_stay_whole_under_filters_that_choose_links() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let tagged = json!({"alias": "a", "url": "https://example.com/?utm_source=news", "tags": ["t"]});
    let (id, other) = (owner.link(tagged).await["id"].as_i64().unwrap(), link(&owner, "b").await);
    fold(&server, [ago(id, 72, 5), ago(other, 72, 2)].concat()).await;
    server.visit("/a").await.expect(302);
    eventually(json!([8, 1, true]), async || totals(&owner, "/stats").await).await;
    let all = stats(&owner, "/stats").await;
    assert_eq!(by_name(&all["utm_sources"]), json!({"news": 6, "none": 2}));
    assert!(all["visits_since"].is_string());
    for filter in ["tag=t", "utm_source=news", &format!("link_id={id}")] {
        assert_eq!(totals(&owner, &format!("/stats?{filter}")).await, json!([6, 1, true]));
    }
    assert_eq!(totals(&owner, "/stats?device=desktop").await, json!([1, 1, true]));
    let yesterday = (Utc::now() - TimeDelta::days(1)).date_naive();
    assert_eq!(totals(&owner, &format!("/stats?from={yesterday}")).await, json!([1, 1, false]));
    let page = server.signed_in("owner@example.com").await.get("/app/stats").await.expect(200).text();
    assert!(page.contains("Visitors are known from"));
    for file in ["report", "statistics"] {
        let sheet = server.signed_in("owner@example.com").await.get(&format!("/app/download/{file}")).await.text();
        assert!(sheet.contains("some clicks have no visit"), "{file}");
    }
}
