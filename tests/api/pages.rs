//! Pages as a browser without JavaScript meets them: who is let in, the forms, the headers and the languages.

use duan_model::page::{address, parameters};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use reqwest::Method;
use serde_json::json;

use crate::support::{Client, Database, PASSWORD, Reply, Server};

const CREATE: (&str, &str) = ("_action", "/app/fn/create-link");

#[tokio::test]
async fn a_page_leads_a_stranger_to_sign_in_and_refuses_a_user_the_admins_pages() {
    let server = Server::start().await;
    let stranger = server.visitor();
    assert_eq!(stranger.get("/").await.header("location"), "/app/login");
    let asked = stranger.get("/app/links?q=a%20b&tag=c").await.expect(303);
    assert_eq!(asked.header("location"), "/app/login?next=%2Fapp%2Flinks%3Fq%3Da%2520b%26tag%3Dc");
    stranger.get("/app/nowhere").await.expect(404);
    stranger.form("/app/fn/nothing", &[]).await.expect(404);

    let user = signed_in(&server).await;
    assert_eq!(user.get("/").await.header("location"), "/app/links");
    assert!(user.get("/app/admin/users").await.expect(403).text().contains("Only an admin"));
    for missing in ["/app/links/999", "/app/links/none/edit"] {
        user.get(missing).await.expect(404);
    }
}

#[tokio::test]
async fn a_refused_form_comes_back_with_its_error_and_all_that_was_typed_but_the_password() {
    let server = Server::start().await;
    let user = signed_in(&server).await;
    let fields = [CREATE, ("url", "https://example.com/\"><b>"), ("alias", "a b"), ("password", "sesame-42")];
    let page = user.form("/app/links", &fields).await.expect(422).text();
    assert!(page.contains(r#"value="https://example.com/&quot;&gt;&lt;b&gt;""#) && page.contains(r#"value="a b""#));
    assert_eq!(page.matches(r#"aria-invalid="true""#).count(), 1);
    assert!(!page.contains("sesame-42") && !page.contains("<b>"));

    let page = user.form("/app/links", &[CREATE, ("url", "example.com"), ("alias", "fine")]).await.expect(200).text();
    assert!(page.contains("Your short link is ready"));
    assert_eq!(server.visit("/fine").await.header("location"), "https://example.com/");
}

#[tokio::test]
async fn a_malformed_or_oversized_form_is_refused_and_never_a_fault() {
    let server = Server::start().await;
    let user = signed_in(&server).await;
    let huge = "a".repeat(1 << 20);
    user.form("/app/links", &[]).await.expect(404);
    user.form("/app/links", &[CREATE]).await.expect(422);
    user.form("/app/links", &[CREATE, ("url[a][b]", "\0")]).await.expect(422);
    user.form("/app/links", &[CREATE, ("url", &huge)]).await.expect(413);
    assert_eq!(user.form("/app/fn/create-link", &[("url", &huge)]).await.expect(413).json()["code"], "too_large");
    for query in ["q=%00", "cursor=%ff", "status=x&sort=y", "tag=%00", "url=%ff%00&title=%3C", "__path=a&__err=b"] {
        let status = user.get(&format!("/app/links?{query}")).await.status;
        assert!(matches!(status, 200 | 422), "{query} gave {status}");
    }
}

#[tokio::test]
async fn a_form_from_another_site_is_refused() {
    let server = Server::start().await;
    let user = signed_in(&server).await;
    for path in ["/app/links", "/app/fn/create-link"] {
        for (name, value) in [("sec-fetch-site", "cross-site"), ("origin", "https://example.net")] {
            let request = user.request(Method::POST, path).header(name, value).form(&[CREATE, ("url", "example.com")]);
            assert!(Reply::to(request).await.expect(403).text().contains("from another site"));
        }
    }
    assert_eq!(server.db.number("SELECT count(*) FROM links").await, 0);
}

#[tokio::test]
async fn every_inline_script_carries_a_nonce_that_is_new_for_each_page() {
    let server = Server::start().await;
    let mut nonces = Vec::new();
    for _ in 0..2 {
        let page = server.visit("/app/login").await.expect(200);
        let policy = page.header("content-security-policy");
        let nonce = policy.split("'nonce-").nth(1).unwrap().split('\'').next().unwrap().to_owned();
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe-inline"));
        assert_eq!(page.text().matches("<script").count(), page.text().matches(&format!("nonce=\"{nonce}\"")).count());
        assert_eq!([page.header("referrer-policy"), page.header("cache-control")], ["same-origin", "no-store"]);
        nonces.push(nonce);
    }
    assert_ne!(nonces[0], nonces[1]);
    let packed = server.visit_with("/app/login", &[("accept-encoding", "gzip")]).await;
    assert_eq!(packed.header("content-encoding"), "gzip");
}

#[tokio::test]
async fn the_language_switch_outranks_the_browser_and_never_leaves_the_site() {
    let server = Server::start().await;
    let visitor = server.visitor();
    let ask = async |path: &str, name, value| Reply::to(visitor.request(Method::GET, path).header(name, value)).await;
    assert!(ask("/missing", "accept-language", "fr, zh-TW;q=0.8").await.expect(404).text().contains("連結不存在"));
    for (from, back) in [("http://localhost/a+?b", "/a+?b"), ("http://localhost//example.net", "/"), ("?", "/")] {
        assert_eq!(ask("/app/language?to=zh-Hans", "referer", from).await.expect(303).header("location"), back);
    }
    assert!(ask("/missing", "accept-language", "zh-TW").await.text().contains("链接不存在"));
    assert!(ask("/app/login", "accept-language", "en").await.text().contains(r#"lang="zh-Hans">"#));
}

#[tokio::test]
async fn markup_in_the_sites_name_or_a_destination_stays_text() {
    let server = Server::start().await;
    let admin = server.admin("admin@example.com").await;
    admin.link(json!({"alias": "seen", "url": "https://example.com/?a=1&lt=2#'"})).await;
    let browser = sign_in(&server, "admin@example.com").await;
    browser.form("/app/fn/save-site", &[("name", "</title><b>")]).await.expect(200);
    for path in ["/seen+", "/missing", "/app/login"] {
        let page = server.visit(path).await.text();
        assert!(page.contains("&lt;/title") && !page.contains("<b>"), "{path}");
    }
    assert!(server.visit("/seen+").await.text().contains("?a=1&amp;lt=2"));
}

async fn signed_in(server: &Server) -> Client {
    server.user("user@example.com").await;
    sign_in(server, "user@example.com").await
}

async fn sign_in(server: &Server, email: &str) -> Client {
    let browser = server.visitor();
    browser.form("/app/fn/sign-in", &[("email", email), ("password", PASSWORD)]).await.expect(200);
    browser
}

#[tokio::test]
async fn pages_that_are_rendered_side_by_side_each_keep_their_own_title() {
    let server = Server::start().await;
    let titles = [("/app/login", "Sign in"), ("/app/report", "Report a link")];
    let reader = async |number: usize| {
        let (visitor, (path, title)) = (server.visitor(), titles[number % 2]);
        for _ in 0..100 {
            assert!(visitor.get(path).await.expect(200).text().contains(&format!("<title>{title} · duan</title>")));
        }
    };
    futures::future::join_all((0..4).map(reader)).await;
}

/// Seeded texts, thick with what an address escapes and with what looks as if it were escaped already.
fn awkward_texts(count: usize) -> Vec<String> {
    let pieces =
        ["%", "%25", "%20", "%2B", "%26", "%ca", "%E7%9F", "+", " ", "&", "=", "#", "?", "/", "[", "\"", "<", "短"];
    let piece = prop_oneof![3 => select(pieces.to_vec()).prop_map(str::to_owned), 1 => "\\PC{1,3}"];
    let texts = proptest::collection::vec(piece, 1..8).prop_map(|pieces| pieces.concat());
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| texts.new_tree(&mut runner).unwrap().current()).collect()
}

/// The value of the first `<input>` called `name`.
fn input_value(page: &str, name: &str) -> String {
    let mut inputs = page.split("<input").skip(1).map(|rest| rest.split_once('>').unwrap().0);
    let input = inputs.find(|input| input.contains(&format!(" name=\"{name}\""))).unwrap_or_default();
    let value = input.split_once(" value=\"").map_or("", |(_, rest)| rest.split_once('"').unwrap().0);
    quick_xml::escape::unescape(value).unwrap().into_owned()
}

#[test]
fn any_text_survives_the_way_into_an_address_and_back() {
    for pair in awkward_texts(4000).chunks(2) {
        let given = [(pair[0].clone(), pair[1].clone()), ("last".to_owned(), pair[0].clone())];
        let parsed = reqwest::Url::parse(&address("https://example.com/page", &given)).unwrap();
        assert_eq!(parameters(parsed.query().unwrap()), given);
        assert_eq!(parsed.query_pairs().into_owned().collect::<Vec<_>>(), given);
        let as_a_form_writes_it = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(&given).finish();
        assert_eq!(parameters(&as_a_form_writes_it), given);
    }
}

#[tokio::test]
async fn any_text_in_an_address_reaches_its_page_through_the_sign_in_page() {
    let server = Server::start().await;
    let (user, stranger) = (signed_in(&server).await, server.visitor());
    for text in awkward_texts(30) {
        let asked = address("/app/links", &[("url".to_owned(), text.clone()), ("q".to_owned(), text.clone())]);
        let sign_in_page = stranger.get(&stranger.get(&asked).await.expect(303).header("location")).await.text();
        assert_eq!(input_value(&sign_in_page, "next"), asked);
        let page = user.get(&asked).await.expect(200).text();
        assert_eq!([input_value(&page, "url"), input_value(&page, "q")], [text.clone(), text]);
    }
}

/// Sends `fields` with the hidden ones that every form of `page` has.
async fn send_from(browser: &Client, page: &str, path: &str, fields: &[(&str, &str)]) -> Reply {
    let (account, token) = (input_value(page, "_account"), input_value(page, "_token"));
    browser.form(path, &[fields, &[("_account", account.as_str()), ("_token", token.as_str())]].concat()).await
}

#[tokio::test]
async fn a_form_that_is_sent_again_runs_once_on_any_node_and_its_key_is_not_stored() {
    const KEYS: &str = "/app/settings?tab=api";
    let server = Server::start().await;
    let other_node = Server::on(Database::at(server.db.url.clone()), &[]).await;
    let user = signed_in(&server).await;
    let mut elsewhere = user.clone();
    elsewhere.base = other_node.base.clone();
    let made = async || server.db.number("SELECT count(*) FROM api_keys WHERE name = 'deploy'").await;
    let (page, fields) = (user.get(KEYS).await.text(), [("_action", "/app/fn/create-key"), ("name", "deploy")]);

    let (first, second) =
        tokio::join!(send_from(&user, &page, KEYS, &fields), send_from(&elsewhere, &page, KEYS, &fields));
    assert_eq!(made().await, 1);
    let first = first.expect(200).text();
    let key = regex::Regex::new("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}").unwrap().find(&first).unwrap().as_str();
    assert!(second.expect(200).text().contains(key));
    let in_the_clear = format!("SELECT count(*) FROM sent_forms WHERE position('{key}'::bytea IN answer) > 0");
    assert_eq!(server.db.number(&in_the_clear).await, 0);

    server.db.execute("UPDATE sent_forms SET sent_at = now() - interval '1 day'").await;
    let late = send_from(&user, &page, KEYS, &fields).await.expect(200).text();
    assert!(late.contains("already sent") && !late.contains(key));
    assert_eq!(made().await, 1);

    send_from(&user, &late, KEYS, &fields).await.expect(200);
    assert_eq!(made().await, 2, "the same fields on a new page are a new form");
}

#[tokio::test]
async fn a_form_whose_first_sending_never_finished_is_not_called_sent() {
    let server = Server::start().await;
    let user = signed_in(&server).await;
    let (page, fields) = (user.get("/app/links").await.text(), [CREATE, ("url", "example.com/typed")]);
    send_from(&user, &page, "/app/links", &fields).await.expect(200);
    // What a node leaves behind when it dies just after taking the form up.
    server
        .db
        .execute("DELETE FROM links; UPDATE sent_forms SET answer = NULL, sent_at = now() - interval '1 day'")
        .await;
    let repeat = send_from(&user, &page, "/app/links", &fields).await.expect(503).text();
    assert!(repeat.contains("has not finished") && !repeat.contains("already sent"));
    assert_eq!(input_value(&repeat, "url"), "example.com/typed");
    send_from(&user, &repeat, "/app/links", &fields).await.expect(200);
    assert_eq!(server.db.number("SELECT count(*) FROM links").await, 1);
}

#[tokio::test]
async fn a_refused_form_may_be_sent_again_and_only_the_latest_forms_are_remembered() {
    let server = Server::start().await;
    let (api, user) = (server.user("user@example.com").await, sign_in(&server, "user@example.com").await);
    let taken = api.alias("mine", "https://example.com/old").await;
    let (page, fields) = (user.get("/app/links").await.text(), [CREATE, ("url", "example.com"), ("alias", "mine")]);
    send_from(&user, &page, "/app/links", &fields).await.expect(409);
    api.delete(&taken).await.expect(204);
    let earlier = "INSERT INTO sent_forms (user_id, hash) SELECT id, int4send(n) FROM users, generate_series(1, 150) n";
    server.db.execute(earlier).await;
    send_from(&user, &page, "/app/links", &fields).await.expect(200);
    assert_eq!(server.visit("/mine").await.header("location"), "https://example.com/");
    assert_eq!(server.db.number("SELECT count(*) FROM sent_forms").await, 100);
}

#[tokio::test]
async fn a_page_that_was_shown_to_one_account_does_nothing_for_another() {
    let server = Server::start().await;
    let browser = signed_in(&server).await;
    let page = browser.get("/app/links").await.text();
    server.user("other@example.com").await;
    browser.form("/app/fn/sign-in", &[("email", "other@example.com"), ("password", PASSWORD)]).await.expect(200);
    let file = format!("/app/settings/sharex?_account={}", input_value(&page, "_account"));
    for path in ["/app/links", "/app/fn/create-link", file.as_str()] {
        let refusal = send_from(&browser, &page, path, &[CREATE, ("url", "example.com")]).await.expect(403);
        assert!(refusal.text().contains("now signed in as other@example.com"), "{path}");
    }
    assert_eq!(server.db.number("SELECT count(*) FROM links").await, 0);
}

#[tokio::test]
async fn a_new_key_is_shown_though_the_rest_of_its_page_cannot_be_loaded() {
    let server = Server::start().await;
    let user = signed_in(&server).await;
    let damage = "ALTER TABLE api_keys ALTER name DROP NOT NULL; UPDATE api_keys SET name = NULL";
    server.db.execute(damage).await;
    let reply = user.form("/app/settings?tab=api", &[("_action", "/app/fn/create-key"), ("name", "deploy")]).await;
    let page = reply.expect(500).text();
    assert!(page.contains("This could not be loaded") && page.contains("copy-field"));
}
