//! Totals of all time, which hold imported clicks too.

use super::*;

#[tokio::test]
async fn all_time_holds_imported_clicks_and_no_shorter_period_does() {
    let server = Server::start().await;
    let (owner, _other) = (server.admin("owner@example.com").await, server.user("other@example.com").await);
    let imported = "INSERT INTO links (id, user_id, code, url, host, search, imported_clicks)
                    SELECT id, id, id, '', '', '', CASE WHEN is_admin THEN 2000 ELSE 500 END FROM users";
    server.db.execute(imported).await;
    let old = server.db.number("SELECT id FROM links WHERE imported_clicks = 2000").await;
    fold(&server, [ago(old, 1, 2), ago(link(&owner, "new").await, 40 * 24, 30)].concat()).await;

    let browser = server.signed_in("owner@example.com").await;
    for (asked, scope, imported, clicks) in
        [("days=all", "mine", 2000, 32), ("days=all", "all", 2500, 32), ("days=30", "mine", 0, 2)]
    {
        let ranking = browser.form("/app/fn/ranking", &[("asked", asked), ("scope", scope)]).await.expect(200).json();
        assert_eq!([&ranking["imported"], &ranking["stats"]["clicks"]], [imported, clicks], "{asked} of {scope}");
    }
    let page = browser.get(&format!("/app/links/{old}")).await.expect(200).text();
    assert!(["Clicks of all time", "2,002", "2,000 of them imported"].iter().all(|words| page.contains(words)));
}

#[tokio::test]
async fn a_flush_of_more_links_than_one_statement_takes_counts_each_once() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let many = "INSERT INTO links (id, user_id, code, url, host, search)
                SELECT n, users.id, n, '', '', '' FROM users, generate_series(1, 20002) n";
    server.db.execute(many).await;
    fold(&server, (1..=20_002).flat_map(|link| ago(link, 1, 2))).await;
    assert_eq!(server.db.number("SELECT count(*) FROM link_totals WHERE clicks = 2").await, 20_002);
    assert_eq!(owner.get("/api/v1/stats?only=clicks").await.expect(200).json()["clicks"], 40_004);
    for link in [20_000, 20_001] {
        assert_eq!(stats(&owner, &format!("/links/{link}/stats")).await["clicks"], 2);
    }
}
