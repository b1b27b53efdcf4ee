//! What admins do to accounts, and the log of it.

use serde_json::{Value, json};

use super::{Site, block, statuses};
use crate::support::{Client, Server, eventually};

/// The path of the one user whom a search finds.
async fn user_path(admin: &Client, search: &str) -> String {
    let found = admin.get(&format!("/api/v1/admin/users?q={search}")).await.expect(200).json();
    let [user] = &found["items"].as_array().unwrap()[..] else { panic!("{found}") };
    format!("/api/v1/admin/users/{}", user["id"])
}

#[tokio::test]
async fn a_ban_ends_sessions_and_keys_and_stops_the_links_on_every_node() {
    let Site { server, admin, owner } = Site::start().await;
    let other = Server::on(server.db.clone(), &[]).await;
    owner.alias("theirs", "https://example.com/").await;
    admin.alias("mine", "https://example.com/").await;
    let session = server.signed_in("owner@example.com").await;
    assert_eq!(statuses(&other, &["theirs"]).await, [302]);

    let path = user_path(&admin, &format!("{}/theirs", server.base)).await;
    admin.patch(&path, json!({"state": "banned"})).await.expect(200);
    assert_eq!(statuses(&server, &["theirs", "mine"]).await, [403, 302]);
    eventually(vec![403, 302], async || statuses(&other, &["theirs", "mine"]).await).await;

    for state in ["banned", "active"] {
        admin.patch(&path, json!({"state": state})).await.expect(200);
        owner.get("/api/v1/links").await.expect(401);
        session.get("/app/links").await.expect(303);
    }
    eventually(vec![302], async || statuses(&other, &["theirs"]).await).await;
    server.signed_in("owner@example.com").await.get("/app/links").await.expect(200);
}

#[tokio::test]
async fn a_leaver_is_shut_out_while_the_links_go_on_and_pass_to_another_with_their_clicks() {
    let Site { server, admin, owner } = Site::start().await;
    let heir = server.user("heir@example.com").await;
    let first = owner.link(json!({"alias": "first", "url": "https://example.com/"})).await["id"].clone();
    let second = owner.alias("second", "https://example.com/").await;
    let path = user_path(&admin, "OWNER@").await;
    admin.patch(&path, json!({"state": "deactivated"})).await.expect(200);
    owner.get("/api/v1/links").await.expect(401);
    assert_eq!(statuses(&server, &["first", "second", "second"]).await, [302; 3]);
    eventually(json!(2), async || admin.get(&second).await.json()["clicks"].clone()).await;

    let transfer = async |body: Value| admin.post(&format!("{path}/transfers"), body).await;
    for to in ["nobody@example.com", "owner@example.com", "not an email"] {
        assert_eq!(transfer(json!({"to": to})).await.expect(422).json()["field"], "to", "{to}");
    }
    assert_eq!(transfer(json!({"to": "Heir@example.com", "link_id": first})).await.json(), json!({"links": 1}));
    transfer(json!({"to": "admin@example.com", "link_id": first})).await.expect(404);
    heir.get(&second).await.expect(404);
    assert_eq!(transfer(json!({"to": "heir@example.com"})).await.json(), json!({"links": 1}));
    assert_eq!(heir.get(&second).await.json()["clicks"], 2);
    eventually(json!(3), async || heir.get("/api/v1/stats").await.json()["clicks"].clone()).await;

    admin.patch(&path, json!({"state": "banned"})).await.expect(200);
    assert_eq!(statuses(&server, &["first", "second"]).await, [302; 2], "they are the heir's now");
    admin.patch(&user_path(&admin, "heir").await, json!({"state": "banned"})).await.expect(200);
    assert_eq!(statuses(&server, &["first", "second"]).await, [403; 2]);
}

#[tokio::test]
async fn one_users_limit_and_quota_replace_the_sites() {
    let Site { server: _running, admin, owner } = Site::start().await;
    let path = user_path(&admin, "owner").await;
    let shorten = async |who: &Client| who.post("/api/v1/links", json!({"url": "https://example.com/"})).await.status;
    for (change, field) in [(json!({"rate_limit": "often"}), "rate_limit"), (json!({"link_quota": -1}), "link_quota")] {
        assert_eq!(admin.patch(&path, change).await.expect(422).json()["field"], field);
    }

    admin.patch(&path, json!({"rate_limit": "1/day"})).await.expect(200);
    assert_eq!([shorten(&owner).await, shorten(&owner).await, shorten(&admin).await], [201, 429, 201]);
    admin.patch(&path, json!({"rate_limit": null, "link_quota": 2})).await.expect(200);
    assert_eq!([shorten(&owner).await, shorten(&owner).await], [201, 403]);
    admin.patch(&path, json!({"link_quota": null})).await.expect(200);
    assert_eq!(shorten(&owner).await, 201);
}

#[tokio::test]
async fn the_last_admin_cannot_be_removed_even_by_two_admins_at_once() {
    let Site { server, admin, owner } = Site::start().await;
    let (first, second) = (user_path(&admin, "admin").await, user_path(&admin, "owner").await);
    for change in [json!({"is_admin": false}), json!({"state": "banned"}), json!({"state": "deactivated"})] {
        assert_eq!(admin.patch(&first, change).await.problem(), "forbidden");
    }
    for _ in 0..10 {
        server.db.execute("UPDATE users SET is_admin = true").await;
        tokio::join!(admin.patch(&second, json!({"is_admin": false})), owner.patch(&first, json!({"is_admin": false})));
        assert_eq!(server.db.number("SELECT count(*) FROM users WHERE is_admin").await, 1);
    }
}

#[tokio::test]
async fn a_list_pages_through_every_entry_once() {
    let Site { server, admin, .. } = Site::start().await;
    server.db.execute("INSERT INTO users (email) SELECT n || '@many.example' FROM generate_series(1, 6) n").await;
    let (mut seen, mut cursor) = (Vec::new(), Some(String::new()));
    while let Some(at) = cursor {
        let page = admin.get(&format!("/api/v1/admin/users?q=many&limit=3&cursor={at}")).await.expect(200).json();
        seen.push(
            page["items"]
                .as_array()
                .unwrap()
                .iter()
                .map(|user| &user["email"].as_str().unwrap()[..1])
                .collect::<String>(),
        );
        cursor = page["next"].as_str().map(str::to_owned);
    }
    assert_eq!(seen, ["654", "321"]);
    for query in ["cursor=x", "limit=0", "limit=501"] {
        assert_eq!(admin.get(&format!("/api/v1/admin/users?{query}")).await.problem(), "invalid_request");
    }
}

#[tokio::test]
async fn the_audit_log_holds_what_admins_did_and_not_what_was_refused() {
    let Site { server, admin, owner } = Site::start().await;
    let link = owner.alias("theirs", "https://example.com/").await;
    let path = user_path(&admin, "owner").await;
    admin.delete(&block(&admin, json!({"host": "Bad.example"})).await).await.expect(204);
    owner.patch(&link, json!({"title": "An owner's own edit"})).await.expect(200);
    admin.patch(&link, json!({"disabled": true})).await.expect(200);
    admin.patch(&path, json!({"is_admin": true, "link_quota": 1000})).await.expect(200);
    admin.patch(&path, json!({"state": "banned", "rate_limit": "often"})).await.expect(422);
    admin.patch(&path, json!({"state": "banned"})).await.expect(200);
    admin.post(&format!("{path}/transfers"), json!({"to": "admin@example.com"})).await.expect(200);

    let entries = "SELECT action || ' ' || subject FROM audit_log WHERE admin = 'admin@example.com' ORDER BY id";
    let entries: Vec<String> = sqlx::query_scalar(entries).fetch_all(&server.db.pool).await.unwrap();
    let expected = [
        "block bad.example",
        "lift bad.example",
        &format!("edit_link {}/theirs", server.base),
        "grant_admin owner@example.com",
        "set_limits owner@example.com",
        "ban owner@example.com",
        "transfer owner@example.com",
    ];
    assert_eq!(entries, expected);
    assert_eq!(server.db.number("SELECT count(*) FROM audit_log").await, 7);
}
