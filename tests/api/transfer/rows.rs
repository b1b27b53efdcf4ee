//! A code in print is worth more than anything else in its row, and nothing is dropped in silence.

use std::fs;

use serde_json::json;

use super::{case, exported, field, follow, import, notes, outline, upload};
use crate::support::Server;

const USER: &str = "mover@example.com";

#[tokio::test]
async fn a_cell_that_does_not_fit_is_cut_or_left_out_and_the_link_stays() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    let many: Vec<_> = (0..25).map(|number| format!("t{number}")).collect();
    let file = json!([
        {"alias": "title", "url": "example.com/1", "title": "短".repeat(501), "clicks": "n/a", "created_at": "soon"},
        {"alias": "tag", "url": "example.com/2", "title": "a\0b", "tags": ["x".repeat(51), "a\tb", "fine"]},
        {"alias": "tags", "url": "example.com/3", "tags": many, "fallback_url": "ask Ann", "forward_query": "maybe"},
        {"alias": "rules", "url": "example.com/4", "rules": [
            {"when": {"country": "Britain"}, "url": "example.com/uk"}, {"when": {"device": "ios"}, "url": "example.com/ios"},
        ]},
    ]);
    let report = import(&user, file.to_string()).await;
    assert_eq!(outline(&report), "4 new, 0 unchanged");
    for note in [
        "“title” holds more than a link can in rows 1, 2",
        "“tags” holds more than a link can in rows 2, 3",
        "“rules” holds more than a link can in row 4",
        "“clicks” cannot be read in row 1",
        "“created_at” cannot be read in row 1",
        "“fallback_url” cannot be read in row 3",
        "“forward_query” cannot be read in row 3",
    ] {
        assert!(notes(&report).contains(note), "{note}: {report}");
    }
    let links = exported(&user).await;
    assert_eq!(field(&links, "title"), json!(["短".repeat(500), "ab", null, null]));
    assert_eq!(field(&links, "tags"), json!([[], ["x".repeat(50), "a b", "fine"], many[..20], []]));
    assert_eq!(field(&links, "status"), json!(["active", "active", "active", "active"]));
    assert_eq!(links[3]["rules"][0]["url"], "https://example.com/ios");
}

#[tokio::test]
async fn a_link_whose_limit_cannot_be_read_keeps_its_code_and_arrives_disabled() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    let file = "alias,url,expires_at,max_clicks\nsoon,example.com/1,next week,\nfew,example.com/2,,a few\n\
        open,example.com/3,n/a,unlimited\n,example.com/4,next week,";
    let report = import(&user, file).await;
    assert_eq!(outline(&report), "3 new, 0 unchanged, row 5 invalid_expiry");
    assert!(notes(&report).contains("“expires_at” cannot be read in row 2, so 1 link arrives disabled"), "{report}");
    assert_eq!(field(&exported(&user).await, "status"), json!(["disabled", "disabled", "active"]));
}

#[tokio::test]
async fn codes_are_taken_from_any_column_of_short_urls() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    for (file, code) in [
        ("Short link,Link\nhttps://old.example/a?utm_source=poster,example.com/to", "a"),
        ("Kurzlink;URL\nold.example/b;example.com/to", "b"),
        ("URL,Long URL\nhttps://old.example/c,example.com/to", "c"),
        ("alias,url\nhttps://old.example/d/,example.com/to", "d"),
        ("shortURL,path,originalURL\nhttps://old.example/printed,renamed,example.com/to", "printed"),
        ("slug,url\n/e,example.com/to", "e"),
        ("短链接,长链接\nold.example/%E5%B1%95,example.com/to", "展"),
        ("code,short url,url\nf,https://old.example/folder/f,example.com/to", "f"),
    ] {
        assert_eq!(outline(&import(&user, file).await), "1 new, 0 unchanged", "{file}");
        assert_eq!(follow(&server, code).await, "https://example.com/to", "{file}");
    }
    let no_code = "short url,url\nhttps://old.example/?p=7,example.com/to\nold.example/x/y,example.com/to";
    assert_eq!(outline(&import(&user, no_code).await), "1 new, 0 unchanged, row 2 invalid_alias");
    assert_eq!(follow(&server, "x/y").await, "https://example.com/to");
    let own_pages = import(&user, "url,found on\nhttps://example.com/g,https://example.com/about").await;
    assert!(notes(&own_pages).contains("get new codes"), "{own_pages}");
    assert_eq!(follow(&server, "about").await, "404");
}

#[tokio::test]
async fn columns_with_no_header_are_never_read_as_one_url() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    for separator in [",", ";", "\t"] {
        let file = "https://example.com/a,spring,7\nhttps://example.com/b,autumn,8".replace(',', separator);
        let refusal = upload(&user, "", file).await.expect(422).text();
        assert!(refusal.contains("3 columns") && refusal.contains("header"), "{refusal}");
    }
    let ragged = import(&user, "https://example.com/a,Spring sale\nhttps://example.com/@51.5,-0.1,15z").await;
    assert_eq!(outline(&ragged), "1 new, 0 unchanged, row 1 invalid_file");
    assert!(notes(&ragged).contains("comma or semicolon in row 2"), "{ragged}");
    import(&user, "url\nhttps://example.com/@1,2\nhttps://example.com/@3,4").await;
    let urls = ["https://example.com/@51.5,-0.1,15z", "https://example.com/@1,2", "https://example.com/@3,4"];
    assert_eq!(field(&exported(&user).await, "url"), json!(urls));
}

#[tokio::test]
async fn a_row_with_an_open_quote_keeps_its_columns_among_the_rejected_rows() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    let rejected = tempfile::NamedTempFile::new().unwrap();
    let args = ["import", "-", "--user", USER, "--rejected", rejected.path().to_str().unwrap()];
    server.run(&args, "url,tags,title,alias\nhttps://example.com/a,\"x, y\",\"Never closed,kept").await;
    assert_eq!(outline(&import(&user, fs::read(&rejected).unwrap()).await), "1 new, 0 unchanged");
    let link = &exported(&user).await[0];
    let fields = ["url", "tags", "title", "code"].map(|name| link[name].clone());
    assert_eq!(json!(fields), json!(["https://example.com/a", ["x", "y"], "Never closed", "kept"]));
}

#[tokio::test]
async fn rows_with_one_url_are_one_link_only_if_their_options_agree() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    let file = "url,tags,expires_at,utm_source\nexample.com,,,\nexample.com,mail,,\nexample.com,print,,\n\
        example.com,print,2099-01-01,\nexample.com,print,,poster\nexample.com,print,2099-01-01,";
    assert_eq!(outline(&upload(&user, "dry_run", file).await.json()), "5 new, 1 unchanged");
    assert_eq!(outline(&import(&user, file).await), "5 new, 1 unchanged");
    assert_eq!(outline(&import(&user, file).await), "0 new, 6 unchanged");
    // A file that says nothing of tags still finds a link that was tagged since.
    assert_eq!(outline(&import(&user, "https://example.com/?utm_source=poster").await), "0 new, 1 unchanged");
}

#[tokio::test]
async fn an_ordinary_sheet_is_not_taken_for_a_products_export() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    for (code, header) in [
        ("a", "code,url"),
        ("b", "Short code,Long URL"),
        ("c", "Short link,Destination URL"),
        ("d", "Keyword,URL"),
        ("e", "Source,Target"),
        ("f", "Address,Target"),
    ] {
        let file = format!("{header},Tags\n{code},https://example.com/,\"x, y\"\n,https://example.com/{code},");
        let report = import(&user, file).await;
        assert_eq!((&report["format"], outline(&report).as_str()), (&json!("list"), "2 new, 0 unchanged"));
        assert_eq!(follow(&server, &format!("{code}?q=1")).await, "https://example.com/");
        let links = exported(&user).await;
        assert_eq!(links.iter().find(|link| link["code"] == code).unwrap()["tags"], json!(["x", "y"]));
    }
}

#[tokio::test]
async fn a_lists_domain_and_campaign_columns_come_along() {
    let server = Server::start().await;
    let admin = server.admin(USER).await;
    let fields = [("host", "go.example"), ("root_url", ""), ("not_found_url", "")];
    server.signed_in(USER).await.form("/app/fn/add-domain", &fields).await.expect(200);
    let file = "url,alias,domain,utm_source,UTM Campaign\nexample.com/?utm_source=old#top,sale,go.example,a&b,春\n\
        example.com/b,,go.example,,\nexample.com/b,,,,";
    assert_eq!(import(&admin, file).await["notes"], json!([]));
    let links = exported(&admin).await;
    assert_eq!(field(&links, "domain"), json!(["go.example", "go.example", null]));
    assert_eq!(links[0]["url"], "https://example.com/?utm_source=a%26b&utm_campaign=%E6%98%A5#top");
    let generated = format!("/{}", links[1]["code"].as_str().unwrap());
    server.visit_with(&generated, &[("host", "go.example")]).await.expect(302);
}

#[tokio::test]
async fn each_products_habits_are_kept_and_what_its_file_lacks_is_told() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    let dub = import(&user, fs::read(case("dub.csv")).unwrap()).await;
    assert!(["password", "expiry", "archived"].iter().all(|word| notes(&dub).contains(word)), "{dub}");
    assert_eq!(follow(&server, "demo-day?ref=1").await, "https://example.com/demo?utm_source=x&ref=1");

    let kutt = json!([{"address": "k", "target": "https://example.com/", "created_at": "2020-05-20 14:03:11"}]);
    upload(&user, "tz=Asia/Taipei", kutt.to_string()).await.expect(200);
    assert_eq!(exported(&user).await[0]["created_at"], "2020-05-20T14:03:11Z");
}

#[tokio::test]
async fn a_dry_run_shows_its_first_links_and_does_not_say_imported() {
    let server = Server::with(&[("DUAN_BASE_URL", "https://s.example")]).await;
    server.user(USER).await;
    let file = "url,alias,tags,expires\nexample.com/a,Sale,x;y,03/04/2099\nexample.com/b,,,";
    let output = server.run(&["import", "-", "--user", USER, "--dry-run", "--dates", "day-first"], file).await;
    let shown = "row 2 would be https://s.example/Sale -> https://example.com/a, tags x | y, expires 2099-04-03 23:59 UTC\n\
        row 3 would be a new code -> https://example.com/b\n";
    assert!(String::from_utf8_lossy(&output.stderr).contains(shown), "{output:?}");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "List file (dry run): 2 to import, 0 unchanged, 0 rejected\n");
}
