//! Where a visitor's country comes from.

use super::*;
use crate::support::{Reply, eventually};

const TRUSTED: (&str, &str) = ("DUAN_TRUSTED_PROXIES", "127.0.0.1/32");

/// The country of a new visit to `/a` with these headers.
async fn country(server: &Server, owner: &Client, forwarded: &str, claimed: &str) -> Value {
    let before = visits_of(owner, "limit=1").await;
    let headers = [("user-agent", BROWSER), ("x-forwarded-for", forwarded), ("cf-ipcountry", claimed)];
    server.visit_with("/a", &headers).await.expect(302);
    eventually(true, async || visits_of(owner, "limit=1").await != before).await;
    visits_of(owner, "limit=1").await[0]["country"].clone()
}

async fn with_link(settings: &[(&str, &str)]) -> (Server, Client) {
    let server = Server::with(settings).await;
    let owner = server.user("owner@example.com").await;
    link(&owner, "a").await;
    (server, owner)
}

#[tokio::test]
async fn countries_need_no_set_up_and_a_header_counts_only_from_a_trusted_proxy() {
    let header = ("DUAN_COUNTRY_HEADER", "CF-IPCountry");
    let (server, owner) = with_link(&[TRUSTED, header]).await;
    for (forwarded, claimed, expected) in [
        ("8.8.8.8", "", "US"),
        ("8.8.8.8, 2001:200::1", "", "JP"),
        ("8.8.8.8", "np", "NP"),
        ("8.8.8.8", "XX", "US"),
        ("192.0.2.1", "T1", "unknown"),
    ] {
        assert_eq!(country(&server, &owner, forwarded, claimed).await, expected, "{forwarded} {claimed}");
    }
    let (server, owner) = with_link(&[("DUAN_TRUSTED_PROXIES", "10.0.0.0/8"), header]).await;
    assert_eq!(country(&server, &owner, "8.8.8.8", "NP").await, "unknown");
}

#[tokio::test]
async fn trying_a_link_takes_the_country_from_the_proxy_as_a_visit_does() {
    let (server, owner) = with_link(&[TRUSTED, ("DUAN_COUNTRY_HEADER", "CF-IPCountry")]).await;
    let rules = json!([{"when": {"country": "NP"}, "url": "https://example.com/np"}]);
    let id = owner.link(json!({"url": "https://example.com/", "rules": rules})).await["id"].clone();
    let trial =
        server.signed_in("owner@example.com").await.request(reqwest::Method::GET, &format!("/app/links/{id}/try"));
    let trial = trial.header("user-agent", BROWSER).header("x-forwarded-for", "8.8.8.8").header("cf-ipcountry", "NP");
    assert_eq!(Reply::to(trial).await.expect(302).header("location"), "https://example.com/np");
}

#[tokio::test]
#[ignore = "needs DUAN_TEST_DATA"]
async fn a_file_of_countries_wins_and_is_read_again_when_it_changes() {
    let original = std::fs::read(std::env::var("DUAN_TEST_DATA").unwrap() + "/GeoLite2-Country-Test.mmdb").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("countries.mmdb");
    std::fs::write(&file, &original).unwrap();
    let (server, owner) = with_link(&[TRUSTED, ("DUAN_GEOIP_DB", file.to_str().unwrap())]).await;
    assert_eq!(country(&server, &owner, "81.2.69.160", "NP").await, "GB");
    assert_eq!(country(&server, &owner, "8.8.8.8", "").await, "US", "an address that it lacks");

    std::fs::write(&file, "half a download").unwrap();
    eventually(true, async || server.log().contains("earlier data stays in use")).await;
    assert_eq!(country(&server, &owner, "81.2.69.160", "").await, "GB");
    // `B` marks a string of two bytes.
    std::fs::write(&file, regex::bytes::Regex::new("BGB").unwrap().replace_all(&original, b"BIS")).unwrap();
    eventually(json!("IS"), async || country(&server, &owner, "81.2.69.160", "").await).await;
}
