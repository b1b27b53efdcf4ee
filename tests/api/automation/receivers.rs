//! Receivers that fail, and a sender that does.

use serde_json::{Value, json};

use super::listener::{Act, Listener, closed_port};
use super::{ADMIN, CHANGES, Hook, plain, start};
use crate::support::{Server, eventually};

/// As if this much time had passed.
async fn pass(server: &Server, time: &str) {
    let shift = format!(
        "UPDATE webhooks SET failing_since = failing_since - interval '{time}', rests_until = rests_until - interval '{time}';
         UPDATE deliveries SET at = at - interval '{time}', due_at = due_at - interval '{time}'"
    );
    server.db.execute(&shift).await;
}

/// The oldest delivery, once it has been tried so often.
async fn tried(hook: &Hook, times: i64) -> Value {
    eventually(true, async || hook.deliveries().await.last().unwrap()["tries"].as_i64().unwrap() >= times).await;
    hook.deliveries().await.pop().unwrap()
}

#[tokio::test]
async fn a_refused_event_is_tried_again_after_five_seconds_with_its_id_and_body() {
    let (_server, admin) = start(&[]).await;
    let hook = Hook::on(&admin, &CHANGES).await;
    hook.receiver.says("/in", 503, "later");
    admin.link(plain(1)).await;
    let failed = tried(&hook, 1).await;
    let time = |field: &str| failed[field].as_str().unwrap().parse::<chrono::DateTime<chrono::Utc>>().unwrap();
    assert_eq!(
        (time("next_try_at") - time("tried_at")).num_seconds(),
        5 * 6_i64.pow(failed["tries"].as_u64().unwrap() as u32 - 1)
    );
    hook.receiver.says("/in", 204, "");
    eventually(json!("delivered"), async || hook.deliveries().await[0]["state"].clone()).await;
    let calls = hook.receiver.calls();
    assert_eq!((calls[0].header("webhook-id"), &calls[0].body), (calls[1].header("webhook-id"), &calls[1].body));
}

#[tokio::test]
async fn a_receiver_that_comes_back_after_a_day_gets_all_that_it_missed() {
    let (server, admin) = start(&[]).await;
    let mut hook = Hook::on(&admin, &CHANGES).await;
    let (socket, url) = closed_port();
    admin.patch(&hook.path, json!({"url": url})).await.expect(200);
    for number in 0..20 {
        admin.link(plain(number)).await;
    }
    eventually(true, async || server.db.number("SELECT failures::bigint FROM webhooks").await >= 2).await;
    assert!(tried(&hook, 1).await["error"].as_str().unwrap().contains("Connection refused"));
    assert!(server.db.number("SELECT count(*) FROM deliveries WHERE tries > 0").await < 10, "it is left in peace");

    hook.receiver = Listener::serving(socket.listen(16).unwrap());
    pass(&server, "1 day").await;
    let urls: Vec<_> = hook.news().await.iter().map(|event| event["data"]["link"]["url"].clone()).collect();
    assert!(urls.len() == 20 && (0..20).all(|number| urls.contains(&plain(number)["url"])), "{urls:?}");
    assert_eq!(hook.read().await["failing_since"], json!(null));
}

#[tokio::test]
async fn receivers_that_hang_or_redirect_fail_with_a_reason_and_delay_no_other() {
    let (_server, admin) = start(&[]).await;
    let mut hanging = Vec::new();
    for _ in 0..8 {
        hanging.push(Hook::on(&admin, &CHANGES).await);
        hanging.last().unwrap().receiver.does("/in", Act::Hang);
    }
    let (redirecting, sound) = (Hook::on(&admin, &CHANGES).await, Hook::on(&admin, &CHANGES).await);
    redirecting.receiver.does("/in", Act::Redirect("/elsewhere".into()));
    admin.link(plain(1)).await;
    admin.link(plain(2)).await;
    assert_eq!(sound.news().await.len(), 2);
    assert_eq!(hanging[0].deliveries().await[1]["tries"], 0, "the first try is still under way");

    assert_eq!(tried(&hanging[7], 1).await["error"], "127.0.0.1 did not answer within 10 seconds.");
    assert!(tried(&redirecting, 1).await["error"].as_str().unwrap().ends_with("points to /elsewhere"));
    assert!(redirecting.receiver.calls().iter().all(|call| call.path == "/in"));
}

#[tokio::test]
async fn a_410_or_days_of_failure_pause_a_webhook_and_its_owner_sees_why() {
    let (server, admin) = start(&[]).await;
    let (gone, failing) = (Hook::on(&admin, &CHANGES).await, Hook::on(&admin, &CHANGES).await);
    gone.receiver.says("/in", 410, "");
    failing.receiver.says("/in", 500, "");
    admin.link(plain(1)).await;
    eventually(json!("gone"), async || gone.read().await["paused_because"].clone()).await;
    eventually(false, async || failing.read().await["failing_since"].is_null()).await;
    assert_eq!(failing.read().await["paused"], false);
    server
        .db
        .execute("UPDATE webhooks SET failures = 70, failing_since = now() - interval '3 days' WHERE paused IS NULL")
        .await;
    admin.link(plain(2)).await;
    eventually(json!("failing"), async || failing.read().await["paused_because"].clone()).await;

    let browser = server.signed_in(ADMIN).await;
    assert!(browser.get("/app/links").await.text().contains("2 webhooks were paused"));
    let page = browser.get(&failing.path.replace("/api/v1", "/app")).await.text();
    assert!(page.contains("every try failed for 3 days") && page.contains("The receiver answered 500."));

    assert_eq!(gone.receiver.take().len(), 1);
    gone.receiver.says("/in", 200, "");
    admin.patch(&gone.path, json!({"paused": false})).await.expect(200);
    assert_eq!(gone.news().await.len(), 2);
}

#[tokio::test]
async fn events_outlive_a_kill_before_and_during_their_sending() {
    let (mut server, admin) = start(&[]).await;
    let hook = Hook::on(&admin, &["link.created", "link.clicked"]).await;
    hook.receiver.does("/in", Act::Hang);
    admin.alias("during", "https://example.com/").await;
    hook.receiver.has_had(1).await;
    admin.alias("before", "https://example.com/").await;
    server.visit("/before").await.expect(302);
    server.end(rustix::process::Signal::KILL).await;
    let cut_off = hook.receiver.take().remove(0);

    hook.receiver.says("/in", 200, "");
    server.restart().await;
    hook.receiver.has_had(3).await;
    assert!(hook.receiver.calls().iter().any(|call| call.header("webhook-id") == cut_off.header("webhook-id")));
    let mut kinds: Vec<_> = hook.news().await.iter().map(|event| event["type"].as_str().unwrap().to_owned()).collect();
    kinds.sort();
    assert_eq!(kinds, ["link.clicked", "link.created", "link.created"]);
}
