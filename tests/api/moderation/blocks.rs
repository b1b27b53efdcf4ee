//! Blocks: what they stop, where, and what lifts them.

use serde_json::{Value, json};

use super::{BLOCKS, Site, block, statuses};
use crate::support::{Server, eventually};

#[tokio::test]
async fn a_host_block_covers_subdomains_and_every_spelling_and_nothing_else() {
    let Site { server, admin, owner } = Site::start().await;
    let covered = [
        "https://bücher.example/",
        "http://XN--BCHER-KVA.example./a?b",
        "https://shop.eu.BÜCHER.example:8443/",
        "https://b%C3%BCcher。example/",
    ];
    let spared =
        ["https://notbücher.example/", "https://bücher.example.org/", "https://example.org/xn--bcher-kva.example"];
    for (number, url) in covered.iter().chain(&spared).enumerate() {
        owner.alias(&format!("l{number}"), url).await;
    }
    let codes = ["l0", "l1", "l2", "l3", "l4", "l5", "l6"];
    assert_eq!(statuses(&server, &codes).await, [302; 7]);

    let target = json!({"host": "Bücher.example.:443"});
    let impact = admin.post("/api/v1/admin/block-previews", target.clone()).await.expect(200).json();
    assert_eq!((&impact["links"], &impact["owners"]), (&json!(4), &json!(1)));
    assert_eq!(statuses(&server, &codes).await, [302; 7], "a preview changes nothing");

    let path = block(&admin, target).await;
    assert_eq!(statuses(&server, &codes).await, [403, 403, 403, 403, 302, 302, 302]);
    for url in covered {
        assert_eq!(owner.post("/api/v1/links", json!({"url": url})).await.problem(), "blocked_destination", "{url}");
    }
    assert_eq!(block(&admin, json!({"host": "xn--bcher-kva.example"})).await, path, "one host is one block");

    admin.delete(&path).await.expect(204);
    assert_eq!(statuses(&server, &codes).await, [302; 7]);
    admin.delete(&path).await.expect(404);
}

#[tokio::test]
async fn a_url_block_ignores_scheme_and_fragment_and_without_a_query_covers_every_query() {
    let Site { server, admin, owner } = Site::start().await;
    let links = [
        ("a", "http://example.com/login#top"),
        ("b", "https://EXAMPLE.com./%6Cogin?id=7"),
        ("c", "https://example.com/login/more"),
        ("d", "https://www.example.com/login"),
        ("e", "http://example.com/watch?v=1#t"),
        ("f", "https://example.com/watch?v=2"),
        ("g", "https://example.com/watch"),
    ];
    for (alias, url) in links {
        owner.alias(alias, url).await;
    }
    block(&admin, json!({"url": "https://example.com/login#other"})).await;
    block(&admin, json!({"url": "example.com/watch?v=1"})).await;
    assert_eq!(statuses(&server, &links.map(|link| link.0)).await, [403, 403, 302, 302, 403, 302, 302]);

    let longest =
        format!("https://example.com/{}", (0..4000).map(|n| format!("{:08x}", n * 524_287)).collect::<String>());
    owner.alias("long", &longest).await;
    block(&admin, json!({"url": longest})).await;
    assert_eq!(statuses(&server, &["long"]).await, [403]);
}

#[tokio::test]
async fn a_block_reaches_a_link_through_its_fallback_rules_and_split() {
    let Site { server, admin, owner } = Site::start().await;
    let bad = "https://bad.example/";
    let options = [
        ("fallback_url", json!(bad)),
        ("rules", json!([{"when": {"device": "ios"}, "url": bad}])),
        ("split", json!([{"url": "https://good.example/", "weight": 9}, {"url": bad, "weight": 1}])),
    ];
    for (name, value) in &options {
        owner.link(json!({"alias": name, "url": "https://good.example/", *name: value})).await;
    }
    let plain = owner.alias("plain", "https://good.example/").await;
    let preview = async || admin.post("/api/v1/admin/block-previews", json!({"host": "bad.example"})).await.json();
    assert_eq!(preview().await["links"], 3);
    assert_eq!(preview().await["examples"], json!([bad]));

    block(&admin, json!({"host": "bad.example"})).await;
    assert_eq!(statuses(&server, &["fallback_url", "rules", "split", "plain"]).await, [403, 403, 403, 302]);
    assert_eq!(preview().await["links"], 0, "they are stopped already");
    for (name, value) in options {
        assert_eq!(owner.patch(&plain, json!({name: value})).await.problem(), "blocked_destination", "{name}");
    }
}

#[tokio::test]
async fn the_owner_of_a_blocked_link_cannot_bring_its_code_back() {
    let Site { server, admin, owner } = Site::start().await;
    let link = owner.link(json!({"alias": "bait", "url": "https://example.com/"})).await;
    let path = format!("/api/v1/links/{}", link["id"]);
    block(&admin, json!({"link_id": link["id"]})).await;
    assert_eq!(owner.get(&path).await.json()["status"], "blocked");

    for change in [json!({"url": "https://example.org/"}), json!({"disabled": false}), json!({"alias": "renamed"})] {
        owner.patch(&path, change).await;
        assert_eq!(statuses(&server, &["bait"]).await, [403]);
    }
    owner.delete(&path).await;
    let again = owner.post("/api/v1/links", json!({"alias": "bait", "url": "https://example.com/"})).await;
    assert_eq!(again.problem(), "alias_taken");
    assert_ne!(statuses(&server, &["bait"]).await, [302]);
}

#[tokio::test]
async fn every_door_refuses_a_blocked_destination() {
    let Site { server, admin, owner } = Site::start().await;
    block(&admin, json!({"host": "bad.example"})).await;
    let (bad, key) = ("https://bad.example/x", owner.key.clone().unwrap());
    let path = owner.alias("good", "https://good.example/").await;
    let refusals = [
        owner.post("/api/v1/links", json!({"url": bad})).await,
        admin.post("/api/v1/links", json!({"url": bad})).await,
        owner.patch(&path, json!({"url": bad})).await,
        owner.post("/create-short", json!({"longUrl": bad})).await,
        owner.post("/api/v1/text", json!({"text": format!("https://fine.example/ and {bad}")})).await,
        owner.post("/rest/v3/short-urls", json!({"longUrl": bad})).await,
        owner
            .form("/yourls-api.php", &[("signature", &key), ("action", "shorturl"), ("format", "json"), ("url", bad)])
            .await,
        server.signed_in("owner@example.com").await.form("/app/fn/create-link", &[("url", bad)]).await,
        owner.post("/api/v1/imports", json!([{"code": "imported", "url": bad}])).await,
    ];
    for (door, refusal) in refusals.iter().enumerate() {
        assert!(refusal.text().contains("blocked"), "door {door}: {}", refusal.text());
    }
    assert_eq!(server.db.number("SELECT count(*) FROM links WHERE url <> 'https://good.example/'").await, 0);
}

#[tokio::test]
async fn blocks_and_lifts_reach_another_node_and_outlive_a_restart() {
    let Site { server, admin, owner } = Site::start().await;
    let mut other = Server::on(server.db.clone(), &[]).await;
    owner.alias("a", "https://a.example/").await;
    owner.alias("b", "https://b.example/").await;
    assert_eq!(statuses(&other, &["a", "b"]).await, [302, 302]);

    // Many changes at once, so that reloads overlap. The last word on each host must win.
    let flap = async |host: &str| {
        for _ in 0..10 {
            admin.delete(&block(&admin, json!({"host": host})).await).await.expect(204);
        }
    };
    tokio::join!(flap("a.example"), flap("b.example"));
    let path = block(&admin, json!({"host": "a.example"})).await;
    for node in [&server, &other] {
        eventually(vec![403, 302], async || statuses(node, &["a", "b"]).await).await;
    }
    other.restart().await;
    assert_eq!(statuses(&other, &["a", "b"]).await, [403, 302]);
    admin.delete(&path).await.expect(204);
    eventually(vec![302, 302], async || statuses(&other, &["a", "b"]).await).await;
}

#[tokio::test]
async fn a_host_list_loaded_by_the_command_stops_links_on_a_running_server() {
    let Site { server, admin, owner } = Site::start().await;
    owner.alias("listed", "https://www.host-19999.example/").await;
    owner.alias("spared", "https://host-20000.example/").await;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("phishing.txt");
    let hosts: String = (0..20_000).map(|n| format!("0.0.0.0 host-{n}.example\n")).collect();
    std::fs::write(&file, format!("127.0.0.1 localhost\nnot a host\n{hosts}")).unwrap();
    let import = async || {
        let output = server.run(&["block", "import", file.to_str().unwrap()], "").await;
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };

    assert_eq!(import().await, "Blocked 20,000 hosts. Skipped 1 line with no host (line 2).\n");
    eventually(vec![403, 302], async || statuses(&server, &["listed", "spared"]).await).await;
    assert!(import().await.starts_with("Blocked 0 hosts. 20,000 were"));

    let found = admin.get(&format!("{BLOCKS}?q={}/listed", server.base)).await.expect(200).json();
    assert_eq!(
        (&found["items"][0]["value"], &found["items"][0]["list"]),
        (&json!("host-19999.example"), &json!("phishing.txt"))
    );
    block(&admin, json!({"host": "host-19999.example"})).await;
    admin.delete(&format!("{BLOCKS}/{}", found["items"][0]["id"])).await.expect(204);
    assert_eq!(statuses(&server, &["listed"]).await, [302], "lifting a host lifts it wherever it is named");

    let missing = server.run(&["block", "import", "no-such-file"], "").await;
    assert!(!missing.status.success() && String::from_utf8_lossy(&missing.stderr).contains("no-such-file"));
}

#[tokio::test]
async fn a_block_that_names_nothing_or_too_much_is_refused_with_the_cause() {
    let Site { server, admin, .. } = Site::start().await;
    let cases: [(Value, &str); 8] = [
        (json!({}), "invalid_request"),
        (json!({"host": "a.example", "url": "https://a.example/"}), "invalid_request"),
        (json!({"hots": "a.example"}), "invalid_request"),
        (json!({"host": ""}), "invalid_request"),
        (json!({"host": "two words"}), "invalid_request"),
        (json!({"url": "https://"}), "invalid_url"),
        (json!({"url": format!("https://a.example/{}", "a".repeat(32_768))}), "invalid_url"),
        (json!({"link_id": 1}), "not_found"),
    ];
    for (target, code) in cases {
        assert_eq!(admin.post(BLOCKS, target.clone()).await.problem(), code, "{target}");
    }
    assert_eq!(server.db.number("SELECT count(*) FROM blocks").await, 0);
}

#[tokio::test]
async fn a_forwarded_query_cannot_reach_a_blocked_url() {
    let Site { server, admin, owner } = Site::start().await;
    owner.link(json!({"alias": "v", "url": "https://example.com/watch", "forward_query": true})).await;
    block(&admin, json!({"url": "https://example.com/watch?v=1"})).await;
    assert_eq!(statuses(&server, &["v", "v?v=2", "v?v=1", "v?qr&v=1"]).await, [302, 302, 403, 403]);
}

#[tokio::test]
async fn blocking_what_was_blocked_already_offers_no_undo() {
    let Site { server, .. } = Site::start().await;
    let admin = server.signed_in("admin@example.com").await;
    let offers_undo = async || {
        let done = admin.form("/app/fn/take-measure", &[("measure", "host"), ("value", "bad.example")]).await;
        done.expect(200).text().contains("lift-block")
    };
    assert_eq!((offers_undo().await, offers_undo().await), (true, false));
}
