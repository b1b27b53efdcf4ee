//! Who is a robot, and what a person is using.

use std::net::Ipv4Addr;

use duan_edge::visitor::{Headers, Visitor};
use serde_json::{Value, json};

use super::{CLASSIFIER, by_name, link, stats};
use crate::support::{Server, eventually};

const WINDOWS: &str =
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";
const MAC: &str = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko)";
const IPHONE: &str =
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148";
const IPAD: &str =
    "Mozilla/5.0 (iPad; CPU OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148";
const ANDROID: &str = "Mozilla/5.0 (Linux; Android 14; CUBOT MAX 5) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";
const TABLET: &str =
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";

fn classify(user_agent: &[u8], referer: &[u8]) -> Visitor {
    CLASSIFIER.classify(Headers { user_agent, referer, country: b"" }, Ipv4Addr::LOCALHOST.into(), false)
}

#[tokio::test]
async fn people_are_named_by_browser_system_and_device_and_credited_to_their_app() {
    let people = [
        (WINDOWS, "", ["Chrome", "Windows", "desktop", "direct"]),
        (WINDOWS, "Edg/140.0.0.0", ["Edge", "Windows", "desktop", "direct"]),
        (WINDOWS, "OPR/121.0.0.0", ["Opera", "Windows", "desktop", "direct"]),
        (MAC, "Version/18.5 Safari/605.1.15", ["Safari", "macOS", "desktop", "direct"]),
        (IPHONE, "CriOS/140.0.1 Safari/604.1", ["Chrome", "iOS", "mobile", "direct"]),
        (IPAD, "FxiOS/142.0 Safari/605.1.15", ["Firefox", "iOS", "tablet", "direct"]),
        (TABLET, "", ["Chrome", "Android", "tablet", "direct"]),
        (ANDROID, "SamsungBrowser/28.0", ["Samsung Internet", "Android", "mobile", "direct"]),
        (ANDROID, "SogouMobileBrowser/5.28", ["Sogou Browser", "Android", "mobile", "direct"]),
        (ANDROID, "MQQBrowser/6.2 MicroMessenger/8.0.60 NetType/WIFI", ["WeChat", "Android", "mobile", "WeChat"]),
        (ANDROID, "MQQBrowser/6.2 V1_AND_SQ_9.1.0 QQ/9.1.0.1 NetType/4G", ["QQ", "Android", "mobile", "QQ"]),
        (IPHONE, "Safari Line/15.10.0", ["LINE", "iOS", "mobile", "LINE"]),
        (IPHONE, "Weibo (iPhone16,1__weibo__15.6.0__iphone__os18.5)", ["Weibo", "iOS", "mobile", "Weibo"]),
        (IPHONE, "Instagram 390.0.0.1 (iPhone16,1; iOS 18_5; en_GB)", ["Instagram", "iOS", "mobile", "Instagram"]),
        (IPHONE, "[FBAN/FBIOS;FBAV/520.0;FBCR/carrier.com]", ["Facebook", "iOS", "mobile", "Facebook"]),
    ];
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let mut links = Vec::new();
    for (number, (base, more, _)) in people.iter().enumerate() {
        links.push(link(&owner, &format!("l{number}")).await);
        server.visit_with(&format!("/l{number}"), &[("user-agent", format!("{base} {more}").trim())]).await.expect(302);
    }
    eventually(json!(people.len()), async || stats(&owner, "/stats").await["clicks"].clone()).await;
    for (id, (_, _, expected)) in links.iter().zip(people) {
        let stats = stats(&owner, &format!("/links/{id}/stats")).await;
        let found = ["browsers", "systems", "devices", "referrers"].map(|part| by_name(&stats[part]));
        assert_eq!(found, expected.map(|name| json!({name: 1})));
    }
}

#[test]
fn previews_scanners_and_command_line_clients_are_robots() {
    let plain = [
        "",
        "curl/8.14.1",
        "HTTPie/3.2.4",
        "WhatsApp/2.25.1 A",
        "TelegramBot (like TwitterBot)",
        "facebookexternalhit/1.1;line-poker/1.0",
        "Mozilla/4.0 (compatible; ms-office; MSOffice 16)",
        "Mozilla/5.0 (Windows NT 10.0; Microsoft Windows 10.0.26100; en-US) PowerShell/7.5.2",
        "Mozilla/5.0",
    ];
    let dressed = ["MailLinkScanner/2", "NeverHeardOfBot/1", "(ops@example.org)", "MicroMessenger/8.0 mpcrawler"];
    for agent in plain.map(str::to_owned).into_iter().chain(dressed.map(|more| format!("{WINDOWS} {more}"))) {
        assert!(classify(agent.as_bytes(), b"").bot, "{agent}");
    }
}

#[test]
fn any_bytes_make_a_visitor_that_the_journal_gives_back() {
    let huge = [WINDOWS.as_bytes(), &[b' '; 60_000], b"bot"].concat();
    assert!(!classify(&huge, b"").bot, "only the start of a header is read");
    for agent in [&huge[..], b"\xFF\xFE\0", IPHONE.as_bytes()] {
        for referer in [&huge[..], b"https://\xFF/", b"://", b":", b"https://www./", b"https://example.com"] {
            let (visitor, mut bytes) = (classify(agent, referer), [0; Visitor::MAX_BYTES]);
            let length = visitor.encode(&mut bytes);
            assert_eq!(Visitor::decode(&bytes[..length]), Some(visitor));
        }
    }
}

#[test]
#[ignore = "needs DUAN_TEST_DATA"]
fn at_least_95_percent_of_known_crawlers_are_robots() {
    let file = std::fs::read(std::env::var("DUAN_TEST_DATA").unwrap() + "/crawler-user-agents.json").unwrap();
    let crawlers: Vec<Value> = serde_json::from_slice(&file).unwrap();
    let agents: Vec<_> = crawlers.iter().flat_map(|crawler| crawler["instances"].as_array().unwrap()).collect();
    let caught = agents.iter().filter(|agent| classify(agent.as_str().unwrap().as_bytes(), b"").bot).count();
    println!("{caught} of {} are robots", agents.len());
    assert!(caught > 0 && caught * 100 >= agents.len() * 95);
}
