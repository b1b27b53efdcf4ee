//! What the real clients in tests/clients do not reach: other formats, browsers, and other users' links.

use reqwest::Method;
use reqwest::multipart::Form;
use serde_json::{Value, json};

use super::{follow, import};
use crate::support::{Client, Reply, Server};

async fn yourls(user: &Client, query: &str) -> Reply {
    let signature = user.key.as_ref().unwrap();
    Client::new(&user.base, None).get(&format!("/yourls-api.php?signature={signature}&{query}")).await
}

#[tokio::test]
async fn yourls_answers_in_xml_json_or_plain_text_to_get_forms_and_multipart() {
    let server = Server::start().await;
    let user = server.user("ann@example.com").await;
    let xml = yourls(&user, "action=shorturl&url=example.com/?a%26b&keyword=one&title=%3Cb%3E").await.expect(200);
    assert!(xml.header("content-type").contains("xml"));
    for part in ["<url>https://example.com/?a&amp;b</url>", "<title>&lt;b&gt;</title>", "<status>success</status>"] {
        assert!(xml.text().contains(part), "{}", xml.text());
    }
    assert_eq!(yourls(&user, "action=expand&shorturl=one&format=simple").await.text(), "https://example.com/?a&b");
    assert!(yourls(&user, "action=version&format=json").await.json()["version"].is_string());
    assert!(yourls(&user, "action=db-stats&format=jsonp&callback=got").await.text().starts_with("got({"));

    let fields = [("action", "shorturl"), ("url", "example.com/2"), ("keyword", "two"), ("format", "simple")];
    let form = Form::new().text("signature", user.key.clone().unwrap());
    let form = fields.iter().fold(form, |form, &(name, value)| form.text(name, value));
    let made = Reply::to(server.visitor().request(Method::POST, "/yourls-api.php").multipart(form)).await;
    assert_eq!(made.text(), format!("{}/two", server.base));

    let taken = yourls(&user, "action=shorturl&url=example.com/3&keyword=two&format=json").await.expect(400).json();
    assert_eq!((&taken["status"], &taken["code"]), (&json!("fail"), &json!("error:keyword")));
    yourls(&user, "action=dance").await.expect(400);
    server.visitor().get("/yourls-api.php?action=db-stats").await.expect(403);
    assert!(!server.log().contains(user.key.as_ref().unwrap()));
}

#[tokio::test]
async fn yourls_ranks_links_by_their_clicks() {
    let server = Server::start().await;
    let user = server.user("ann@example.com").await;
    import(&user, "keyword,url,clicks\nmid,example.com/1,5\ntop,example.com/2,9\nlow,example.com/3,1").await;
    for (query, code) in [("filter=top", "top"), ("filter=bottom", "low"), ("filter=top&start=1", "mid")] {
        let stats = yourls(&user, &format!("action=stats&format=json&limit=1&{query}")).await.json();
        assert_eq!(stats["links"]["link_1"]["shorturl"], format!("{}/{code}", server.base));
        assert_eq!(stats["stats"], json!({"total_links": "3", "total_clicks": "15"}));
    }
}

#[tokio::test]
async fn shlink_shortens_in_one_step_under_every_version_and_lets_browsers_call() {
    let server = Server::start().await;
    let user = server.user("ann@example.com").await;
    let visitor = server.visitor();
    assert_eq!(visitor.get("/rest/health").await.expect(200).json()["status"], "pass");
    for version in 1..=3 {
        let key = user.key.as_ref().unwrap();
        let path = format!("/rest/v{version}/short-urls/shorten?apiKey={key}&longUrl=https://example.com/{version}");
        let short_url = visitor.get(&format!("{path}&format=txt")).await.expect(200).text();
        assert_eq!(
            follow(&server, short_url.rsplit('/').next().unwrap()).await,
            format!("https://example.com/{version}")
        );
        assert_eq!(visitor.get(&path).await.json()["longUrl"], format!("https://example.com/{version}"));
    }
    let again = json!({"longUrl": "https://example.com/again", "findIfExists": true, "tags": ["a"]});
    let first = user.post("/rest/v3/short-urls", again.clone()).await.expect(200).json();
    assert_eq!(user.post("/rest/v3/short-urls", again).await.json(), first);
    let mut named = json!({"longUrl": "https://example.com/named", "customSlug": "named", "maxVisits": 9});
    let first = user.post("/rest/v3/short-urls", named.clone()).await.expect(200).json();
    (named["maxVisits"], named["findIfExists"]) = (json!(null), json!(true));
    assert_eq!(user.post("/rest/v3/short-urls", named).await.json(), first);

    let preflight = visitor.request(Method::OPTIONS, "/rest/v3/short-urls").header("origin", "https://app.example");
    let preflight = Reply::to(preflight.header("access-control-request-method", "PATCH")).await;
    assert_eq!(preflight.header("access-control-allow-origin"), "*");
    let keyless = visitor.get("/rest/v3/short-urls").await.expect(401).json();
    assert_eq!(keyless["type"], "https://shlink.io/api/error/missing-authentication");
    assert_eq!(user.get("/rest/v2/short-urls/none").await.expect(404).json()["shortCode"], "none");
    for query in ["page=0", "page=99999999999999999999", "orderBy=colour-ASC", "startDate=soon", "tags[]=%00"] {
        user.get(&format!("/rest/v3/short-urls?{query}")).await.expect(400);
    }
    assert!(!server.log().contains(user.key.as_ref().unwrap()));
}

#[tokio::test]
async fn neither_api_shows_or_changes_another_users_links() {
    let server = Server::start().await;
    let (owner, other) = (server.user("ann@example.com").await, server.user("bo@example.com").await);
    owner.link(json!({"url": "https://example.com/", "alias": "hers", "tags": ["private"]})).await;
    let path = "/rest/v3/short-urls/hers";
    other.get(path).await.expect(404);
    other.patch(path, json!({"longUrl": "https://example.com/his"})).await.expect(404);
    other.delete(path).await.expect(404);
    other.delete("/rest/v3/tags?tags[]=private").await.expect(204);
    assert_eq!(other.get("/rest/v3/short-urls").await.json()["shortUrls"]["data"], json!([]));
    assert_eq!(other.get("/rest/v3/tags/stats").await.json()["tags"]["data"], json!([]));
    for action in ["expand", "url-stats"] {
        yourls(&other, &format!("action={action}&shorturl=hers")).await.expect(404);
    }
    assert_eq!(yourls(&other, "action=stats&limit=5&format=json").await.json()["links"], Value::Null);
    assert_eq!(owner.get(path).await.json()["tags"], json!(["private"]));
}

#[tokio::test]
async fn both_apis_share_the_rate_limit_and_obey_a_read_only_key() {
    let server = Server::with(&[("DUAN_RATE_LIMIT", "1/hour")]).await;
    let user = server.user("ann@example.com").await;
    user.alias("first", "https://example.com/").await;
    for status in [429, 403] {
        let shlink = user.post("/rest/v3/short-urls", json!({"longUrl": "https://example.com/2"})).await;
        for reply in [shlink, yourls(&user, "action=shorturl&url=example.com/2").await] {
            assert_eq!(reply.expect(status).header("retry-after").is_empty(), status == 403);
        }
        server.db.execute("UPDATE api_keys SET read_only = true").await;
    }
    user.delete("/rest/v3/short-urls/first").await.expect(403);
}

#[tokio::test]
async fn neither_api_passes_off_another_link_as_the_one_asked_for() {
    let server = Server::start().await;
    let user = server.user("ann@example.com").await;
    let url = "https://example.com/";
    user.link(json!({"alias": "split", "url": url, "split": [{"url": "https://example.org/", "weight": 1}]})).await;
    user.link(json!({"alias": "ending", "url": url, "expires_at": "2999-01-01"})).await;
    let found =
        user.post("/rest/v3/short-urls", json!({"longUrl": url, "findIfExists": true})).await.expect(200).json();
    assert!(found["shortCode"] != "split" && found["shortCode"] != "ending");
    yourls(&user, &format!("action=expand&shorturl={}/split", server.base)).await.expect(200);
    yourls(&user, "action=expand&shorturl=https://elsewhere.example/split").await.expect(404);
}
