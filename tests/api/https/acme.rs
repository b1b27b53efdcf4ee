//! Certificates from an authority.

use rustix::process::Signal;

use super::pebble::Pebble;
use super::*;
use crate::support::PASSWORD;

const ADDED: &str = "go.duan.test";
const ISSUED: &str = "a certificate was issued";

/// Waits until `host` has a certificate that chains to the authority's root.
async fn is_certified(server: &Server, pebble: &Pebble, host: &str) -> Curl {
    let curl = Curl::of(server, &pebble.root());
    eventually("200".to_owned(), async || curl.status(&format!("{host}/healthz")).await).await;
    curl
}

/// Signs the admin in, and then gets a page or, with fields, posts to it.
async fn as_admin(curl: &Curl, path: &str, fields: &[&str]) -> String {
    let jar = tempfile::NamedTempFile::new().unwrap();
    let jar = jar.path().to_str().unwrap();
    let form = format!("email={EMAIL}&password={PASSWORD}");
    curl.run(&["-c", jar, "-d", &form, &format!("https://{HOST}/app/fn/sign-in")]).await;
    curl.run(&[&["-b", jar, &format!("https://{HOST}{path}")], fields].concat()).await
}

#[tokio::test]
async fn a_domain_is_all_that_a_certificate_needs_and_a_restart_orders_nothing() {
    let mut pebble = Pebble::new().await;
    let mut server = pebble.node(Database::new().await, 2, &[]).await;
    assert!(server.printed.starts_with(&format!("https://{HOST}/app/setup")));
    let curl = is_certified(&server, &pebble, HOST).await;
    let key = curl.with_link(&server).await;

    let stored = sqlx::query_scalar::<_, String>("SELECT private_key FROM certificates").fetch_one(&server.db.pool);
    let stored = rcgen::KeyPair::from_pem(&stored.await.unwrap()).unwrap();
    assert_eq!(stored.algorithm(), &rcgen::PKCS_ECDSA_P256_SHA256);

    // A name that a stranger sends gets no certificate, and no order.
    assert_eq!(curl.status(&format!("{ADDED}/healthz")).await, "exit 35");
    assert_eq!(server.db.number("SELECT count(*) FROM certificates").await, 1);
    curl.post(&key, "/admin/domains", json!({"host": ADDED})).await;
    is_certified(&server, &pebble, ADDED).await;
    assert_eq!(as_admin(&curl, "/app/admin/domains", &[]).await.matches(">HTTPS is on<").count(), 2);

    pebble.stop().await;
    let orders = "SELECT max(id) FROM jobs";
    let before = server.db.number(orders).await;
    server.restart().await;
    is_certified(&server, &pebble, ADDED).await;
    tokio::time::sleep(std::time::Duration::from_secs(2)).await;
    assert_eq!((server.db.number(orders).await, server.log().matches(ISSUED).count()), (before, 2));

    // With neither the authority nor the database.
    server.end(Signal::TERM).await;
    server.settings.push(("DATABASE_URL".into(), format!("postgres://duan@{}:1/duan", pebble.address(9))));
    server.restart_as_it_can().await;
    assert_eq!(curl.status(&format!("{HOST}/go")).await, "302");
    assert_eq!(curl.status(&format!("{ADDED}/go")).await, "503");
}

#[tokio::test]
async fn a_certificate_is_renewed_before_it_ends_even_if_the_authority_has_forgotten_the_account() {
    let mut pebble = Pebble::stopped().await;
    pebble.start(24).await;
    let server = pebble.node(Database::new().await, 2, &[]).await;
    server.logs(ISSUED, 1).await;
    let left = "SELECT extract(epoch FROM due_at - now())::bigint FROM certificates WHERE chain IS NOT NULL";
    is_certified(&server, &pebble, HOST).await;
    assert!(server.db.number(left).await <= 16);
    pebble.stop().await;
    pebble.start(86_400).await;
    // The new root vouches only for a new certificate.
    is_certified(&server, &pebble, HOST).await;
    assert_eq!(server.log().matches(ISSUED).count(), 2);
}

#[tokio::test]
async fn any_node_answers_the_challenge_and_all_serve_the_one_certificate() {
    let (pebble, db) = (Pebble::new().await, Database::new().await);
    // Names lead only to this one, which has no HTTPS and so orders nothing.
    let base_url = format!("https://{HOST}");
    let _front =
        pebble.node(db.clone(), 2, &[("DUAN_DOMAIN", ""), ("DUAN_BASE_URL", &base_url), ("DUAN_TLS_LISTEN", "")]).await;
    let (one, two) = tokio::join!(pebble.node(db.clone(), 3, &[]), pebble.node(db.clone(), 4, &[]));
    for node in [&one, &two] {
        is_certified(node, &pebble, HOST).await;
    }
    assert_eq!((one.log() + &two.log()).matches(ISSUED).count(), 1);
}

#[tokio::test]
async fn port_443_alone_will_do() {
    let pebble = Pebble::new().await;
    let server = pebble.node(Database::new().await, 2, &[("DUAN_LISTEN", "127.0.0.1:0")]).await;
    is_certified(&server, &pebble, HOST).await;
    assert!(server.log().contains("open ports 80 and 443"));
}

#[tokio::test]
async fn a_name_that_fails_delays_no_other_and_the_page_says_what_to_set() {
    const WRONG: &str = "wrong.duan.test";
    let pebble = Pebble::new().await;
    pebble.point(WRONG, 9).await;
    let server = pebble.node(Database::new().await, 2, &[]).await;
    let curl = is_certified(&server, &pebble, HOST).await;
    let key = curl.with_link(&server).await;
    for host in [WRONG, ADDED] {
        curl.post(&key, "/admin/domains", json!({"host": host})).await;
    }
    is_certified(&server, &pebble, ADDED).await;

    let resting = "SELECT count(*) FROM certificates WHERE failure->>'times' = '2' AND due_at > now() + '4 minutes'";
    eventually(1, async || server.db.number(resting).await).await;
    let page = as_admin(&curl, "/app/admin/domains", &[]).await;
    let banner = format!("{WRONG} has no certificate.");
    for words in [&format!("could not connect to {WRONG}"), "<code>CNAME", &format!("<code>{HOST}"), &banner] {
        assert!(page.contains(words), "{words}");
    }

    pebble.point(WRONG, 2).await;
    as_admin(&curl, "/app/fn/order-certificate", &["-d", &format!("host={WRONG}")]).await;
    is_certified(&server, &pebble, WRONG).await;
    assert!(!as_admin(&curl, "/app/links", &[]).await.contains(&banner));
}

#[tokio::test]
async fn while_the_authority_is_away_links_answer_on_plain_http_and_the_order_waits() {
    let mut pebble = Pebble::stopped().await;
    let server = pebble.node(Database::new().await, 2, &[]).await;
    server.logs("The certificate authority did not answer", 1).await;
    server.visit("/none").await.expect(404);
    server.visit("/.well-known/acme-challenge/unknown").await.expect(404);
    pebble.start(86_400).await;
    is_certified(&server, &pebble, HOST).await;
}
