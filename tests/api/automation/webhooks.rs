//! Managing webhooks. `tests/clients/webhooks.mjs` verifies their signatures.

use serde_json::json;

use super::{CHANGES, Hook, WEBHOOKS, plain, start};
use crate::support::{Client, eventually};

#[tokio::test]
async fn bad_settings_are_refused_by_name_and_a_change_touches_only_what_it_names() {
    let (_server, admin) = start(&[]).await;
    let hook = Hook::with(&admin, json!({"events": ["link.broken"], "tag": " mail "})).await;
    let url = hook.receiver.url("/other");
    let bad = [
        (json!({"events": CHANGES}), "url"),
        (json!({"url": "ftp://127.0.0.1/", "events": CHANGES}), "url"),
        (json!({"url": format!("{url}/{}", "a".repeat(2048)), "events": CHANGES}), "url"),
        (json!({"url": url, "events": []}), "events"),
        (json!({"url": url, "events": ["link.eaten"]}), "events[0]"),
        (json!({"url": url, "events": CHANGES, "tag": "a".repeat(500)}), "tag"),
    ];
    for (body, field) in bad {
        assert_eq!(admin.post(WEBHOOKS, body).await.expect(422).json()["field"], field);
    }

    let mut expected = hook.read().await;
    assert_eq!((&expected["tag"], expected.get("secret")), (&json!("mail"), None));
    for (field, value) in
        [("url", json!(url)), ("format", json!("slack")), ("tag", json!(null)), ("events", json!(CHANGES))]
    {
        expected[field] = value.clone();
        assert_eq!(admin.patch(&hook.path, json!({field: value})).await.expect(200).json(), expected);
    }

    let another = || admin.post(WEBHOOKS, json!({"url": url, "events": ["link.broken"]}));
    let replies = futures::future::join_all((0..12).map(|_| another())).await;
    assert_eq!([201, 409].map(|status| replies.iter().filter(|reply| reply.status == status).count()), [9, 3]);
    admin.delete(&hook.path).await.expect(204);
    admin.get(&hook.path).await.expect(404);
}

#[tokio::test]
async fn a_test_and_a_second_sending_show_what_the_receiver_answered() {
    let (_server, admin) = start(&[]).await;
    let hook = Hook::on(&admin, &CHANGES).await;
    hook.receiver.says("/in", 500, &format!("no\0{}", "!".repeat(5000)));
    let test = hook.post("test").await;
    assert_eq!(
        json!([test["type"], test["state"], test["status"], test["next_try_at"]]),
        json!(["webhook.test", "failed", 500, null])
    );
    assert_eq!(test["answer"], format!("no\u{fffd}{}", "!".repeat(997)));
    assert_eq!(hook.read().await["last_error"], "The receiver answered 500.");

    hook.receiver.says("/in", 200, "thanks");
    let again = hook.post(&format!("deliveries/{}/resend", test["id"])).await;
    assert_eq!(json!([again["state"], again["answer"], again["tries"]]), json!(["delivered", "thanks", 2]));
    assert_eq!((hook.deliveries().await, &hook.read().await["last_error"]), (vec![again], &json!(null)));
    assert!(hook.receiver.calls().iter().all(|call| call.header("webhook-id") == test["message_id"]));

    let other = Hook::on(&admin, &CHANGES).await;
    admin.post(&format!("{}/deliveries/{}/resend", other.path, test["id"]), json!({})).await.expect(404);
}

#[tokio::test]
async fn an_old_secret_signs_beside_the_new_one_for_a_day() {
    let (server, admin) = start(&[]).await;
    let hook = Hook::on(&admin, &CHANGES).await;
    let signatures = async || {
        hook.post("test").await;
        hook.receiver.take()[0].header("webhook-signature").split(' ').count()
    };
    for count in 2..=5 {
        assert_ne!(hook.post("secret").await["secret"], *hook.secret);
        assert_eq!(signatures().await, count);
    }
    admin.post(&format!("{}/secret", hook.path), json!({})).await.expect(409);
    server.db.execute("UPDATE webhook_secrets SET until = until - interval '24 hours'").await;
    assert_eq!((signatures().await, &hook.read().await["old_secret_until"]), (1, &json!(null)));
}

#[tokio::test]
async fn events_wait_through_a_pause_and_past_the_limits_the_oldest_are_dropped_and_counted() {
    let (server, admin) = start(&[]).await;
    let hook = Hook::with(&admin, json!({"events": CHANGES, "paused": true})).await;
    admin.link(plain(0)).await;
    let copies = "INSERT INTO deliveries (webhook_id, type, data) SELECT webhook_id, type, '{}' FROM deliveries, generate_series(1, 10004)";
    server.db.execute(copies).await;
    admin.link(plain(1)).await;
    let counts = async || {
        let read = hook.read().await;
        json!([read["waiting"], read["dropped"]])
    };
    eventually(json!([10_000, 6]), counts).await;
    server.db.execute("UPDATE deliveries SET at = at - interval '3 days' WHERE data::text = '{}'").await;
    eventually(json!([1, 10_005]), counts).await;
    assert!(hook.receiver.calls().is_empty());

    admin.patch(&hook.path, json!({"paused": false})).await.expect(200);
    assert_eq!(hook.news().await[0]["data"]["link"]["url"], "https://example.com/1");
    server.db.execute("UPDATE deliveries SET at = at - interval '7 days'").await;
    eventually(0, async || hook.deliveries().await.len()).await;
    assert_eq!(counts().await, json!([0, 10_005]));
}

#[tokio::test]
async fn a_read_only_key_learns_no_more_of_an_address_than_its_origin() {
    let (server, admin) = start(&[]).await;
    let hook = Hook::on(&admin, &CHANGES).await;
    let key = server.run(&["key", "create", super::ADMIN, "--read-only"], "").await.stdout;
    let reader = Client::new(&server.base, Some(String::from_utf8(key).unwrap().trim().to_owned()));
    assert_eq!(reader.get(&hook.path).await.json()["url"], hook.receiver.url("/…"));
    assert_eq!(reader.get(WEBHOOKS).await.json()["items"][0]["url"], hook.receiver.url("/…"));
}
