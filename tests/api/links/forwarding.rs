//! Links that pass on what follows their code.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use url::Url;

use super::*;
use crate::faults::{METRICS, metric};
use crate::support::{BROWSER, eventually};

const MISSES: &str = "memory_misses_total";

async fn forwarding(owner: &Client, alias: &str, url: &str) -> Value {
    owner.link(json!({"alias": alias, "url": url, "forward_path": true})).await
}

/// As `leads`, with the path sent as it is: a client would take `..` out.
async fn leads_as_typed(server: &Server, path: &str) -> String {
    let mut socket = TcpStream::connect(server.base.trim_start_matches("http://")).await.unwrap();
    let request = format!("GET /{path} HTTP/1.1\r\nhost: localhost\r\nuser-agent: {BROWSER}\r\n\r\n");
    socket.write_all(request.as_bytes()).await.unwrap();
    let mut lines = BufReader::new(socket).lines();
    let status = lines.next_line().await.unwrap().unwrap()[9..12].to_owned();
    while let Some(line) = lines.next_line().await.unwrap().filter(|line| !line.is_empty()) {
        if let Some(location) = line.strip_prefix("location: ") {
            return location.to_owned();
        }
    }
    status
}

#[tokio::test]
async fn the_longest_code_that_forwards_gets_the_rest_untrimmed() {
    let (server, owner) = start(&[]).await;
    let jira = forwarding(&owner, "jira", "https://j.example/browse/{path}?from=go").await;
    let search = forwarding(&owner, "jira/s", "https://j.example/search?q={path}").await;
    owner.alias("jira/help", "https://help.example/").await;
    owner.alias("plain", URL).await;
    for (path, expected) in [
        ("JIRA/ABC-123", "https://j.example/browse/ABC-123?from=go"),
        ("jira", "https://j.example/browse/?from=go"),
        ("jira/a/b).", "https://j.example/browse/a/b).?from=go"),
        ("jira/!", "https://j.example/browse/!?from=go"),
        ("jira/qr-code", "https://j.example/browse/qr-code?from=go"),
        ("jira/s/c++%20短&x", "https://j.example/search?q=c%2B%2B%20%E7%9F%AD%26x"),
        ("jira/help", "https://help.example/"),
        ("jira/help/x", "https://j.example/browse/help/x?from=go"),
        ("jira/%2e%2e/admin", "404"),
        ("jira/..", "404"),
        ("plain/x", "404"),
        ("plain/qr-code", "200"),
    ] {
        assert_eq!(leads_as_typed(&server, path).await, expected, "{path}");
    }
    let offers = async |path| server.visit(path).await.expect(404).text().contains("Make this link");
    assert_eq!((offers("/wiki").await, offers("/jira/a%2F..%2F..%2Fb").await), (true, false));
    owner.delete(&at(&search)).await.expect(204);
    assert_eq!(leads(&server, "jira/s/x").await, "https://j.example/browse/s/x?from=go");
    owner.delete(&at(&jira)).await.expect(204);
    assert_eq!(leads(&server, "jira/ABC-123").await, "410");
    assert_eq!(owner.post(LINKS, json!({"url": "https://{path}.example/"})).await.problem(), "invalid_url");
}

#[tokio::test]
async fn a_block_applies_to_where_the_path_leads_and_a_report_finds_its_link() {
    let (server, owner) = start(&[]).await;
    let admin = server.admin("admin@example.com").await;
    let link = forwarding(&owner, "wiki", "https://w.example/").await;
    block(&admin, json!({"url": "https://w.example/bad"})).await;
    assert_eq!([leads(&server, "wiki/%62ad").await, leads(&server, "wiki/ok").await], ["403", "https://w.example/ok"]);
    let report = json!({"short_url": format!("{}/wiki/some/page", server.base), "reason": "spam"});
    server.visitor().post("/api/v1/reports", report).await.expect(202);
    assert_eq!(admin.get("/api/v1/admin/reports").await.json()["items"][0]["link_id"], link["id"]);
}

#[tokio::test]
async fn another_node_learns_of_a_longer_code_and_then_asks_the_database_nothing() {
    let (server, owner) = start(&[]).await;
    forwarding(&owner, "docs", "https://d.example/").await;
    let other = Server::on(server.db.clone(), &[METRICS]).await;
    assert_eq!(leads(&other, "docs/api/x").await, "https://d.example/api/x");
    forwarding(&owner, "docs/api", "https://api.example/").await;
    eventually("https://api.example/x".to_owned(), async || leads(&other, "docs/api/x").await).await;

    let misses = metric(&other, MISSES).await;
    for path in ["docs/a/b/c", "docs/api/a/b", "docs/qr-code"] {
        other.visit(&format!("/{path}")).await.expect(302);
    }
    assert_eq!(metric(&other, MISSES).await, misses);
}

#[tokio::test]
async fn any_path_stays_under_its_destination_and_gets_the_same_answer_from_a_tiny_memory() {
    let (whole, owner) = start(&[("DUAN_RATE_LIMIT", "off")]).await;
    // Each code has a host of its own. Those with `b` at their end forward nothing, and `c` has more codes under it
    // than a link can know.
    let codes = ["a", "a/a", "a/b", "a/b/a", "a/a/a/a", "b", "b/a", "b/b", "c", "c/a/a"];
    let mut file = "alias,url,forward_path\n".to_owned();
    for code in codes {
        file += &format!("{code},https://{}.example/under/,{}\n", code.replace('/', "-"), !code.ends_with('b'));
    }
    for number in 0..1100 {
        file += &format!("c/{number},https://filler.example/{},false\n", "x".repeat(1500));
    }
    let import = owner.request(reqwest::Method::POST, "/api/v1/imports").body(file);
    assert_eq!(Reply::to(import).await.expect(200).json()["imported"], 1110);
    let tiny = Server::on(whole.db.clone(), &[("DUAN_CACHE_MB", "1"), METRICS]).await;
    tiny.logs("DUAN_CACHE_MB is full", 1).await;

    let piece = r"[abcA]|[abc]|7|\.{1,2}|%2[eEfF]|%5[cC]|%00|%|;|@evil\.example|短|\+|qr-code|";
    let paths = proptest::string::string_regex(&format!("[abcA](/[ab]){{0,3}}(/({piece}){{1,2}}){{0,3}}")).unwrap();
    let (mut runner, mut forwarded) = (TestRunner::deterministic(), 0);
    for round in 0..400 {
        let path = paths.new_tree(&mut runner).unwrap().current();
        // Pushes other links out.
        for filler in 0..3 {
            leads_as_typed(&tiny, &format!("c/{}", (3 * round + filler) % 1100)).await;
        }
        let answer = leads_as_typed(&whole, &path).await;
        assert_eq!(leads_as_typed(&tiny, &path).await, answer, "{path}");
        let Ok(reached) = Url::parse(&answer) else {
            assert!(["404", "200"].contains(&&*answer), "{path} gave {answer}");
            continue;
        };
        let code = reached.host_str().unwrap().strip_suffix(".example").unwrap().replace('-', "/");
        let is_under_its_link =
            path.to_lowercase().replace("%2f", "/").starts_with(&code) && reached.path().starts_with("/under/");
        assert!(is_under_its_link || code == "filler", "{path} led to {answer}");
        forwarded += usize::from(reached.path().len() > "/under/".len());
    }
    assert!(forwarded > 150 && metric(&tiny, MISSES).await > 400, "{forwarded}");
}

#[tokio::test]
async fn a_domain_answers_under_its_other_names_and_a_browser_can_search_it() {
    let (server, owner) = start(&[]).await;
    let admin = server.admin("admin@example.com").await;
    let add = async |body| admin.post("/api/v1/admin/domains", body).await;
    let domain = add(json!({"host": "go.example", "other_hosts": ["GO", "go", "go.example"]})).await.expect(201).json();
    assert_eq!(domain["other_hosts"], json!(["go"]));
    for taken in [
        json!({"host": "go"}),
        json!({"host": "x.example", "other_hosts": ["go"]}),
        json!({"host": "x.example", "other_hosts": ["127.0.0.1"]}),
    ] {
        add(taken).await.expect(422);
    }
    let link = owner.link(json!({"alias": "jira", "url": URL, "domain": "go", "forward_path": true})).await;
    assert_eq!(link["domain"], "go.example");

    let root = format!("http://go.example:{}/", server.base.rsplit(':').next().unwrap());
    let on_go = async |path: &str| server.visit_with(path, &[("host", "go"), ("user-agent", BROWSER)]).await;
    assert_eq!(outcome(&on_go("/jira/ABC-1").await), format!("{URL}ABC-1"));
    assert_eq!(outcome(&on_go("/").await), root);
    assert!(
        on_go("/app/opensearch.xml")
            .await
            .text()
            .contains(&format!(r#"template="{root}app/search?q={{searchTerms}}""#))
    );
    assert_eq!(outcome(&on_go("/app/search?q=jira+50%25+off").await), format!("{root}jira/50%25%20off"));
    assert_eq!(outcome(&on_go("/app/search?q=//evil.example").await), format!("{root}evil.example"));
    assert!(on_go("/new/thing").await.expect(404).text().contains("/app/?alias=new%2Fthing&amp;domain=go.example"));
    server.visitor().get("/api/known-host?domain=go").await.expect(200);

    admin.patch(&format!("/api/v1/admin/domains/{}", domain["id"]), json!({"other_hosts": null})).await.expect(200);
    assert_eq!(outcome(&on_go("/jira/ABC-1").await), "404");
}
