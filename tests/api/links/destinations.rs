use serde::Deserialize;

use super::*;

#[derive(Deserialize)]
struct Case {
    why: String,
    url: String,
    location: Option<String>,
    error: Option<String>,
}

/// Where a link made from `typed` leads, or the code of the refusal.
async fn round_trip(owner: &Client, typed: &str) -> String {
    let made = owner.post(LINKS, json!({"url": typed})).await;
    if made.status != 201 {
        return made.expect(422).problem();
    }
    outcome(&owner.get(&format!("/{}", code(&made.json()))).await)
}

#[tokio::test]
async fn visitors_get_what_was_typed_and_what_is_no_address_is_refused() {
    let (server, owner) = start(&[]).await;
    for Case { why, url, location, error } in cases(include_str!("cases/destinations.toml")) {
        assert_eq!(round_trip(&owner, &url).await, error.or(location).unwrap_or(url), "{why}");
    }
    let longest = format!("{URL}{}", "a".repeat(32_768 - URL.len()));
    assert_eq!(round_trip(&owner, &longest).await, longest);
    assert!(owner.post(LINKS, json!({"url": longest + "a"})).await.expect(422).text().contains("32,768"));

    for own in ["abc", "abc/", "abc+", "abc?x#y"] {
        assert_eq!(round_trip(&owner, &format!("{}/{own}", server.base)).await, "invalid_url", "{own}");
    }
    let page = format!("{}/app/report", server.base);
    assert_eq!(round_trip(&owner, &page).await, page);
}

#[tokio::test]
async fn an_operator_can_allow_other_schemes() {
    let (_server, owner) = start(&[("DUAN_SCHEMES", "https,mailto,tel")]).await;
    for url in ["mailto:team@example.com", "tel:110"] {
        assert_eq!(round_trip(&owner, url).await, url);
    }
    assert_eq!(round_trip(&owner, "http://example.com/").await, "invalid_url");
}

#[tokio::test]
#[ignore = "needs DUAN_TEST_DATA"]
async fn the_url_standards_own_cases_hold() {
    let file = std::fs::read_to_string(std::env::var("DUAN_TEST_DATA").unwrap() + "/urltestdata.json").unwrap();
    let (_server, owner) = start(&[]).await;
    let (mut judged, mut wrong) = (0, Vec::new());
    for case in serde_json::from_str::<Vec<Value>>(&file).unwrap() {
        let (Some(input), true) = (case["input"].as_str(), case["base"].is_null()) else { continue };
        let found = round_trip(&owner, input).await;
        let expected = match case["protocol"].as_str() {
            Some("http:" | "https:") if input.trim_matches(|c| c <= ' ').contains(['\n', '\r']) => "invalid_url",
            Some("http:" | "https:") if case["username"] == "" && case["password"] == "" => {
                case["href"].as_str().unwrap()
            }
            Some("http:" | "https:") => "invalid_url",
            None if input.starts_with("http") => "invalid_url",
            _ => continue,
        };
        judged += 1;
        if found != expected {
            wrong.push(format!("{input:?} gave {found}, not {expected}"));
        }
    }
    assert!(judged > 200 && wrong.is_empty(), "of {judged}: {wrong:#?}");
}

#[tokio::test]
async fn each_bad_field_is_refused_by_name_and_makes_no_link() {
    let (_server, owner) = start(&[]).await;
    let rule = |when: Value| json!([{"when": when, "url": URL}]);
    let many_tags: Vec<_> = (0..21).map(|number| number.to_string()).collect();
    for (field, value, problem) in [
        ("url", json!(null), "invalid_url"),
        ("alias", json!("a".repeat(201)), "invalid_alias"),
        ("expires_at", json!("soon"), "invalid_expiry"),
        ("url", json!("https://a.example/1 https://b.example/2"), "invalid_url"),
        ("url", json!("https://https://example.com/"), "invalid_url"),
        ("starts_at", json!("soon"), "invalid_request"),
        ("title", json!("短".repeat(501)), "invalid_request"),
        ("title", json!("a\0"), "invalid_request"),
        ("tags", json!(many_tags), "invalid_request"),
        ("tags", json!(["a".repeat(51)]), "invalid_request"),
        ("max_clicks", json!(0), "invalid_request"),
        ("password", json!(""), "invalid_request"),
        ("domain", json!("elsewhere.example"), "invalid_request"),
        ("fallback_url", json!("javascript:alert(1)"), "invalid_url"),
        ("rules", rule(json!({})), "invalid_request"),
        ("rules", rule(json!({"country": "Britain"})), "invalid_request"),
        ("rules", rule(json!({"country": "uk"})), "invalid_request"),
        ("max_clicks", json!("ten"), "invalid_request"),
        ("rules", rule(json!({"language": "zh;q=1"})), "invalid_request"),
        ("rules", json!([{"when": {"device": "ios"}, "url": "data:,"}]), "invalid_url"),
        ("rules", json!(vec![json!({"when": {"device": "ios"}, "url": URL}); 21]), "invalid_request"),
        ("split", json!([{"url": URL, "weight": 0}]), "invalid_request"),
        ("split", json!([{"url": "hello", "weight": 1}]), "invalid_url"),
        ("split", json!(vec![json!({"url": URL, "weight": 1}); 21]), "invalid_request"),
    ] {
        let refusal = owner.post(LINKS, with(json!({field: value}))).await.expect(422).json();
        assert_eq!((&refusal["code"], &refusal["field"]), (&json!(problem), &json!(field)), "{refusal}");
    }
    assert_eq!(owner.post(LINKS, with(json!({"expires": "2099-01-01"}))).await.problem(), "invalid_request");
    assert_eq!(listed(&owner, "").await, [""; 0]);
    owner.link(with(json!({"title": "短".repeat(500), "tags": many_tags[..20], "alias": "a".repeat(200)}))).await;
}
