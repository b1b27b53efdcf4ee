//! Whom duan may call, and for whom. The table of addresses has its own test, beside it.

use serde_json::json;

use super::listener::{Act, Listener};
use super::{ADMIN, CHANGES, Hook, LINKS, WEBHOOKS, plain, start};
use crate::support::{Server, eventually};
use crate::workspaces::{add_member, create_team};

const SETTING: &str = "DUAN_OUTBOUND_ALLOW";

#[tokio::test]
async fn without_the_setting_loopback_is_refused_however_it_is_spelt() {
    let server = Server::with(&[("DUAN_FETCH", "on")]).await;
    let (admin, listener) = (server.admin(ADMIN).await, Listener::start().await);
    for host in ["127.0.0.1", "localhost", "LOCALHOST.", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"] {
        let url = listener.url("/in").replace("127.0.0.1", host);
        let refusal = admin.post(WEBHOOKS, json!({"url": url, "events": CHANGES})).await.expect(422).json();
        assert!(refusal["detail"].as_str().unwrap().contains(SETTING), "{refusal}");
    }
    let link = admin.alias("inside", &listener.url("/")).await;
    let checked = admin.post(&format!("{link}/check"), json!({})).await.expect(200).json();
    assert!(checked["check"]["detail"].as_str().unwrap().contains(SETTING) && checked["health"] == "unknown");
    assert!(listener.calls().is_empty());
}

#[tokio::test]
async fn each_redirect_is_judged_and_their_number_is_bounded() {
    let (_server, admin) = start(&[("DUAN_FETCH", "on")]).await;
    let (allowed, other) = (Listener::start().await, Listener::on("127.0.0.2").await);
    allowed.does("/in", Act::Redirect(allowed.url("/page").replace("127.0.0.1", "localhost")));
    allowed.does("/out", Act::Redirect(other.url("/")));
    allowed.does("/round", Act::Redirect("/round".into()));
    for (path, words) in [("/in", "answers as it should"), ("/out", SETTING), ("/round", "more than 10 times")] {
        let link = admin.link(json!({"url": allowed.url(path)})).await;
        let checked = admin.post(&format!("{LINKS}/{}/check", link["id"]), json!({})).await.expect(200);
        assert!(checked.text().contains(words), "{}", checked.text());
    }
    assert!(other.calls().is_empty());
}

#[tokio::test]
async fn only_a_workspace_with_an_admin_among_its_owners_reaches_the_listed_addresses() {
    let (server, _admin) = start(&[("DUAN_SIGNUP", "invite")]).await;
    let ann = server.user("ann@example.com").await;
    let (team, listener) = (create_team(&ann, "Team").await, Listener::start().await);
    let ann = ann.within(team);
    let refusal = ann.post(WEBHOOKS, json!({"url": listener.url("/in"), "events": CHANGES})).await.expect(422).text();
    assert!(refusal.contains(SETTING) && refusal.contains("an admin among its owners"));

    add_member(&server, team, ADMIN, "owner").await;
    let hook = Hook::on(&ann, &CHANGES).await;
    assert_eq!(hook.post("test").await["state"], "delivered");
    server.db.execute("UPDATE users SET is_admin = false").await;
    assert!(hook.post("test").await["error"].as_str().unwrap().contains(SETTING));
    assert_eq!(hook.receiver.calls().len(), 1);
}

#[tokio::test]
async fn where_anyone_can_sign_up_strangers_have_no_webhooks() {
    let (server, admin) = start(&[("DUAN_SIGNUP", "open")]).await;
    let (ann, hook) = (server.user("ann@example.com").await, Hook::on(&admin, &CHANGES).await);
    ann.post(WEBHOOKS, json!({"url": hook.receiver.url("/in"), "events": CHANGES})).await.expect(403);

    server.db.execute("UPDATE users SET is_admin = false").await;
    admin.link(plain(1)).await;
    eventually(json!("not_allowed"), async || hook.read().await["paused_because"].clone()).await;
    admin.patch(&hook.path, json!({"paused": false})).await.expect(403);
    admin.post(&format!("{}/test", hook.path), json!({})).await.expect(403);
    assert!(hook.receiver.calls().is_empty());
}
