use chrono::{DateTime, TimeDelta, Utc};
use reqwest::Method;

use super::*;
use crate::support::eventually;

#[tokio::test]
async fn a_link_ends_on_time_in_its_owners_zone_and_can_be_revived() {
    let (server, owner) = start(&[]).await;
    server.db.execute("UPDATE users SET time_zone = 'Asia/Taipei'").await;
    let dated = owner.link(with(json!({"starts_at": "2099-05-01", "expires_at": "2099-05-01"}))).await;
    assert_eq!([&dated["starts_at"], &dated["expires_at"]], ["2099-04-30T16:00:00Z", "2099-05-01T15:59:59Z"]);
    assert_eq!((dated["status"].as_str(), &*leads(&server, code(&dated)).await), (Some("scheduled"), "404"));
    for change in [json!({"expires_at": "2020-01-01"}), json!({"starts_at": "2099-06-01"})] {
        assert_eq!(owner.patch(&at(&dated), change).await.problem(), "invalid_expiry");
    }

    let (brief, poster) = (owner.alias("brief", URL).await, owner.alias("poster", URL).await);
    owner.patch(&poster, json!({"fallback_url": "example.org/over"})).await.expect(200);
    for link in [&poster, &brief] {
        owner.patch(link, json!({"expires_at": Utc::now() + TimeDelta::seconds(4)})).await.expect(200);
    }
    eventually("410".to_owned(), async || leads(&server, "brief").await).await;
    assert_eq!(leads(&server, "poster").await, "https://example.org/over");
    let ended = owner.get(&brief).await.json();
    assert!(ended["expires_at"].as_str().unwrap().parse::<DateTime<Utc>>().unwrap() <= Utc::now());
    let resent = json!({"title": "Over", "expires_at": ended["expires_at"]});
    assert_eq!(owner.patch(&brief, resent).await.expect(200).json()["status"], "expired");
    owner.patch(&brief, json!({"expires_at": null})).await.expect(200);
    assert_eq!(outcome(&Reply::to(owner.request(Method::HEAD, "/brief")).await), URL);
}

#[tokio::test]
async fn the_default_expiry_applies_unless_null_is_given() {
    let (_server, owner) = start(&[("DUAN_DEFAULT_EXPIRY", "90d")]).await;
    let link = owner.link(with(json!({}))).await;
    let [made, end] = ["created_at", "expires_at"].map(|field| link[field].as_str().unwrap().parse::<DateTime<Utc>>());
    assert_eq!(end.unwrap().timestamp() - made.unwrap().timestamp(), 90 * 86_400);
    assert_eq!(owner.post(LINKS, with(json!({"reuse": true}))).await.expect(200).json()["id"], link["id"]);
    assert_eq!(owner.link(with(json!({"expires_at": null, "reuse": true}))).await["expires_at"], Value::Null);
}

#[tokio::test]
async fn the_sweep_erases_old_expired_links_and_leaves_their_codes_retired() {
    let (mut server, owner) = start(&[("DUAN_PURGE_EXPIRED_AFTER", "30d")]).await;
    let old = owner.alias("old", URL).await;
    owner.patch(&old, json!({"fallback_url": "example.org"})).await.expect(200);
    owner.alias("recent", URL).await;
    let undoable = owner.alias("undoable", URL).await;
    owner.delete(&undoable).await.expect(204);
    server
        .db
        .execute(
            "UPDATE links SET expires_at = now() - CASE code WHEN 'old' THEN 31 ELSE 29 END * interval '1 day';
         INSERT INTO links (user_id, code, url, host, search, expires_at)
         SELECT user_id, n, url, host, '', expires_at FROM links, generate_series(1, 1100) n WHERE code = 'old'",
        )
        .await;
    // A sweep runs at each start.
    server.restart().await;
    eventually(2, async || server.db.number("SELECT count(*) FROM link_totals").await).await;
    eventually(0, async || server.db.number("SELECT count(*) FROM link_history").await).await;
    assert_eq!(listed(&owner, "").await, ["recent"]);
    assert_eq!(leads(&server, "old").await, "410");
    assert_eq!(server.user("other@example.com").await.post(LINKS, with(json!({"alias": "old"}))).await.status, 409);
}

#[tokio::test]
async fn a_default_expiry_beyond_the_calendar_is_refused() {
    let (_server, owner) = start(&[("DUAN_DEFAULT_EXPIRY", "90d")]).await;
    owner.post(LINKS, with(json!({"starts_at": "9999-12-30"}))).await.expect(422);
}
