//! `Idempotency-Key`.

use futures::future::join_all;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use super::{BATCH, LINKS, many, plain};
use crate::support::{Client, Reply, Server};
use crate::workspaces::{add_member, create_team};

fn request(client: &Client, path: &str, key: &str, body: &Value) -> RequestBuilder {
    client.request(Method::POST, path).header("idempotency-key", key).json(body)
}

async fn send(client: &Client, path: &str, key: &str, body: &Value) -> Reply {
    Reply::to(request(client, path, key, body)).await
}

async fn links(server: &Server) -> i64 {
    server.db.number("SELECT count(*) FROM links").await
}

#[tokio::test]
async fn twenty_copies_that_race_over_two_nodes_make_their_links_once() {
    let one = Server::start().await;
    let two = Server::on(one.db.clone(), &[]).await;
    let ann = one.user("ann@example.com").await;
    let clients = [ann.clone(), Client::new(&two.base, ann.key.clone())];
    for (path, body, status, total) in [(LINKS, plain(0), 201, 1), (BATCH, many(50, plain), 200, 51)] {
        let replies = join_all(clients.iter().cycle().take(20).map(|client| send(client, path, "k", &body))).await;
        assert!(replies.iter().all(|reply| reply.status == status && reply.body == replies[0].body), "{replies:?}");
        assert_eq!(replies.iter().filter(|reply| reply.header("idempotent-replayed") == "true").count(), 19);
        assert_eq!(links(&one).await, total);
    }
}

#[tokio::test]
async fn a_retry_after_a_crash_makes_one_link_whether_or_not_the_first_try_committed() {
    let mut server = Server::start().await;
    let ann = server.user("ann@example.com").await;
    let committed = send(&ann, LINKS, "first", &plain(1)).await.expect(201);

    let mut holder = server.db.pool.begin().await.unwrap();
    sqlx::query("LOCK links IN SHARE MODE").execute(&mut *holder).await.unwrap();
    let cut_off = tokio::spawn(request(&ann, LINKS, "second", &plain(2)).send());
    server.db.wait_until_blocked(1).await;
    server.end(rustix::process::Signal::KILL).await;
    assert!(cut_off.await.unwrap().is_err());
    drop(holder);
    server.restart().await;

    assert_eq!(send(&ann, LINKS, "first", &plain(1)).await.expect(201).body, committed.body);
    assert_eq!(send(&ann, LINKS, "second", &plain(2)).await.expect(201).header("idempotent-replayed"), "");
    assert_eq!(links(&server).await, 2);
}

#[tokio::test]
async fn a_key_belongs_to_its_body_its_account_its_workspace_and_its_day() {
    let server = Server::start().await;
    let (ann, bo) = tokio::join!(server.user("ann@example.com"), server.user("bo@example.com"));
    let team = create_team(&ann, "Team").await;
    add_member(&server, team, "bo@example.com", "editor").await;
    for client in [&ann, &bo, &ann.within(team), &bo.within(team)] {
        send(client, LINKS, "k", &plain(1)).await.expect(201);
    }
    let respelt = ann.request(Method::POST, LINKS).header("idempotency-key", "\"k\"");
    Reply::to(respelt.body(r#" { "url" : "https://example.com/1" } "#)).await.expect(201);
    assert_eq!(links(&server).await, 4);
    for key in ["k", "", &"k".repeat(256)] {
        assert_eq!(send(&ann, LINKS, key, &plain(2)).await.expect(422).json()["field"], "Idempotency-Key");
    }

    server.db.execute("UPDATE members SET role = 'viewer' WHERE role = 'editor'").await;
    send(&bo.within(team), LINKS, "k", &plain(1)).await.expect(403);

    server.db.execute("UPDATE first_answers SET at = at - interval '24 hours'").await;
    send(&ann, LINKS, "k", &plain(2)).await.expect(201);
    assert_eq!(links(&server).await, 5);
}

#[tokio::test]
async fn a_refusal_is_given_again_unless_it_asks_for_another_try() {
    let mut server = Server::with(&[("DUAN_RATE_LIMIT", "1/hour")]).await;
    let ann = server.user("ann@example.com").await;
    ann.alias("taken", "https://example.com/").await;
    let taken = json!({"url": "https://example.com/", "alias": "taken"});
    send(&ann, LINKS, "a", &taken).await.expect(409);
    assert_eq!(send(&ann, LINKS, "a", &taken).await.expect(409).header("idempotent-replayed"), "true");
    send(&ann, LINKS, "b", &plain(1)).await.expect(429);
    server.restart().await;
    send(&ann, LINKS, "b", &plain(1)).await.expect(201);
    send(&ann, LINKS, "b", &plain(1)).await.expect(201);
}
