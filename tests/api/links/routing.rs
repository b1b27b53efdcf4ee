use reqwest::Method;

use super::*;
use crate::support::BROWSER;

const IPHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) \
    Version/18.5 Mobile/15E148 Safari/604.1";
const ANDROID: &str = "Mozilla/5.0 (Android 15; Mobile; rv:140.0) Gecko/140.0 Firefox/140.0";

fn rule(when: Value, page: &str) -> Value {
    json!({"when": when, "url": format!("{URL}{page}")})
}

#[tokio::test]
async fn the_first_rule_that_holds_wins_and_the_rest_are_split_by_weight() {
    let (server, owner) = start(&[]).await;
    let rules = [
        rule(json!({"device": "ios", "language": "ZH"}), "ios-zh"),
        rule(json!({"device": "android"}), "android"),
        rule(json!({"device": "mobile"}), "mobile"),
        rule(json!({"device": "desktop", "language": "pt-BR"}), "desktop-br"),
    ];
    let link = owner.link(with(json!({"alias": "go", "rules": rules}))).await;
    for (agent, languages, page) in [
        (IPHONE, "en;q=0.5, zh-TW", "ios-zh"),
        (IPHONE, "en, zh;q=0.9", "mobile"),
        (ANDROID, "zh", "android"),
        (BROWSER, "pt-br", "desktop-br"),
        (BROWSER, "pt", ""),
    ] {
        let reply = server.visit_with("/go", &[("user-agent", agent), ("accept-language", languages)]).await;
        assert_eq!(outcome(&reply), format!("{URL}{page}"), "{languages}");
    }

    let split = json!([{"url": "a.example", "weight": 3}, {"url": "b.example", "weight": 1}]);
    owner.patch(&at(&link), json!({"split": split})).await.expect(200);
    assert_eq!(outcome(&server.visit_with("/go", &[("user-agent", ANDROID)]).await), format!("{URL}android"));
    let preview = server.visit("/go+").await.text();
    assert!(
        ["android", "https://a.example/", "https://b.example/"].iter().all(|url| preview.contains(url)),
        "{preview}"
    );
    assert!(!preview.contains(&format!("<pre>{URL}</pre>")), "{preview}");
    let mut counts = BTreeMap::<_, u32>::new();
    for _ in 0..600 {
        *counts.entry(outcome(&Reply::to(owner.request(Method::HEAD, "/go")).await)).or_default() += 1;
    }
    // Seven standard deviations either way.
    assert!(counts.len() == 2 && (75..225).contains(&counts["https://b.example/"]), "{counts:?}");
}

#[tokio::test]
async fn a_query_is_forwarded_only_when_asked_and_as_it_came() {
    let (server, owner) = start(&[]).await;
    let link = owner.alias("go", "https://example.com/?a=1#top").await;
    assert_eq!(leads(&server, "go?b=2").await, "https://example.com/?a=1#top");
    owner.patch(&link, json!({"forward_query": true})).await.expect(200);
    assert_eq!(leads(&server, "go?qr&a=%2F+x&flag").await, "https://example.com/?a=1&a=%2F+x&flag#top");
}

#[tokio::test]
#[ignore = "needs DUAN_TEST_DATA"]
async fn rules_know_a_visitors_country() {
    let countries = std::env::var("DUAN_TEST_DATA").unwrap() + "/GeoLite2-Country-Test.mmdb";
    let (server, owner) = start(&[("DUAN_GEOIP_DB", &countries), ("DUAN_TRUSTED_PROXIES", "127.0.0.1")]).await;
    owner.link(with(json!({"alias": "go", "rules": [rule(json!({"country": "gb"}), "gb")]}))).await;
    for (address, page) in [("81.2.69.160", "gb"), ("89.160.20.112", ""), ("192.0.2.1", "")] {
        let reply = server.visit_with("/go", &[("user-agent", BROWSER), ("x-forwarded-for", address)]).await;
        assert_eq!(outcome(&reply), format!("{URL}{page}"));
    }
}

#[tokio::test]
async fn rules_tell_the_desktop_systems_apart() {
    let (server, owner) = start(&[]).await;
    let rules = ["linux", "macos", "windows"].map(|system| rule(json!({"device": system}), system));
    owner.link(with(json!({"alias": "get", "rules": rules}))).await;
    let desktop = |system: &str| format!("Mozilla/5.0 ({system}; rv:140.0) Gecko/20100101 Firefox/140.0");
    let (windows, mac) = (desktop("Windows NT 10.0; Win64; x64"), desktop("Macintosh; Intel Mac OS X 10.15"));
    let android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";
    for (agent, page) in [(&*windows, "windows"), (&mac, "macos"), (BROWSER, "linux"), (IPHONE, ""), (android, "")] {
        assert_eq!(outcome(&server.visit_with("/get", &[("user-agent", agent)]).await), format!("{URL}{page}"));
    }
}
