use super::*;
use crate::support::eventually;

#[tokio::test]
async fn search_finds_part_of_a_code_url_or_title_in_any_script() {
    let (server, owner) = start(&[]).await;
    owner.link(json!({"alias": "春节", "url": "example.com/短網址?q=100%25", "title": "Straße der ΟΔΟΣ"})).await;
    owner.link(json!({"alias": "b_k", "url": "bücher.example/Neu", "tags": ["Books"]})).await;
    let renamed = owner.link(json!({"alias": "before", "url": "example.org", "title": "Spring sale"})).await;
    owner.patch(&at(&renamed), json!({"alias": "after"})).await.expect(200);
    let pasted = format!("{}/BEFORE?qr", server.base);
    for (words, expected) in [
        ("节", &["春节"][..]),
        ("網址", &["春节"]),
        ("%E7%9F%AD", &["春节"]),
        ("STRASSE οδος", &["春节"]),
        ("%", &["春节"]),
        ("_", &["b_k"]),
        ("BÜCHER", &["b_k"]),
        ("xn--bcher", &["b_k"]),
        ("sale spring", &["after"]),
        (&pasted, &["after"]),
        ("example", &["after", "b_k", "春节"]),
        ("Example.ORG", &["after"]),
        ("www.example.org", &[]),
        ("example.net", &[]),
        ("e x a m p l s r i n g", &["after"]),
        ("e x a m p l s r i n z", &[]),
        ("z", &[]),
        ("\\", &[]),
        ("\0", &[]),
    ] {
        assert_eq!(listed(&owner, &serde_urlencoded::to_string([("q", words)]).unwrap()).await, expected, "{words}");
    }
    assert_eq!(listed(&owner, "tag=Books").await, ["b_k"]);
}

#[tokio::test]
async fn pages_hold_each_link_once_in_every_order_and_under_every_status() {
    let (server, owner) = start(&[]).await;
    let admin = server.admin("admin@example.com").await;
    for fields in [
        json!({"alias": "a"}),
        json!({"alias": "b", "url": "bad.example"}),
        json!({"alias": "c", "disabled": true}),
        json!({"alias": "d", "starts_at": "2099-01-01"}),
        json!({"alias": "e", "max_clicks": 1}),
        json!({"alias": "f"}),
        json!({"alias": "g", "url": "bad.example", "disabled": true}),
    ] {
        owner.link(with(fields)).await;
    }
    block(&admin, json!({"host": "bad.example"})).await;
    // As after an import, several links share an instant.
    server.db.execute("UPDATE links SET created_at = '2020-01-01' WHERE code < 'e'").await;
    for path in ["a", "a", "e"] {
        leads(&server, path).await;
    }
    let walk = async |query: &str| {
        let (mut codes, mut cursor) = (String::new(), Some(String::new()));
        while let Some(place) = cursor {
            let page = owner.get(&format!("{LINKS}?{query}&cursor={place}")).await.expect(200).json();
            codes.extend(page["items"].as_array().unwrap().iter().map(code).chain(["/"]));
            cursor = page["next"].as_str().map(str::to_owned);
        }
        codes
    };
    eventually("ae/gf/dc/b/".to_owned(), async || walk("sort=clicks&limit=2").await).await;
    for (query, expected) in [
        ("limit=2", "gf/ed/cb/a/"),
        ("sort=oldest&limit=7", "abcdefg/"),
        ("status=active&limit=1", "f/a/"),
        ("status=blocked&limit=1", "g/b/"),
        ("status=disabled", "c/"),
        ("status=scheduled", "d/"),
        ("status=expired", "e/"),
    ] {
        assert_eq!(walk(query).await, expected, "{query}");
    }
    owner.alias("h", "https://example.org.:8080/x?y").await;
    owner.alias("i", "https://example.org:8080/other").await;
    owner.link(with(json!({"alias": "j", "fallback_url": "example.org:8080/x"}))).await;
    block(&admin, json!({"url": "http://example.org:8080/x"})).await;
    block(&admin, json!({"link_id": owner.link(with(json!({"alias": "k"}))).await["id"]})).await;
    assert_eq!(walk("status=blocked").await, "kjhgb/");

    for query in [
        "limit=0",
        "limit=501",
        "status=odd",
        "cursor=x",
        "cursor=9223372036854775807_1",
        "cursor=-8000000000000000000_1",
    ] {
        assert_eq!(owner.get(&format!("{LINKS}?{query}")).await.problem(), "invalid_request", "{query}");
    }
}
