//! Whose code is whose, and what an export carries.

use serde_json::{Value, json};

use super::{exported, follow, import, numbered, outline, upload};
use crate::support::Server;

#[tokio::test]
async fn an_import_never_takes_or_overwrites_a_code() {
    let server = Server::start().await;
    let (user, other) = (server.user("mover@example.com").await, server.user("other@example.com").await);
    other.alias("Theirs", "https://example.com/theirs").await;
    other.delete(&other.alias("retired", "https://example.com/retired").await).await.expect(204);
    user.alias("mine", "https://example.com/mine").await;
    user.delete(&user.alias("deleted", "https://example.com/deleted").await).await.expect(204);

    let file = "keyword,url\ntHEIRS,example.com/1\nretired,example.com/2\nmine,example.com/3\nmine,example.com/mine\n\
        MINE,example.com/4\ndeleted,example.com/5\ntwice,example.com/6\ntwice,example.com/7";
    let expected = "3 new, 1 unchanged, row 2 alias_taken, row 3 alias_taken, row 4 alias_taken, row 9 alias_taken";
    assert_eq!(outline(&upload(&user, "dry_run", file).await.json()), expected);
    assert_eq!(outline(&import(&user, file).await), expected);
    for (code, path) in [("theirs", "theirs"), ("Mine", "mine"), ("MINE", "4"), ("deleted", "5"), ("twice", "6")] {
        assert_eq!(follow(&server, code).await, format!("https://example.com/{path}"));
    }
}

#[tokio::test]
async fn imported_codes_may_hold_punctuation_inside_only() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let codes = ["a+b~c!d", "rest", "end!", "a//b", "a%20b", "a b", "robots.txt"];
    let file = json!(codes.map(|code| json!({"shortlink": code, "longlink": "https://example.com/"})));
    let rows = "row 3 invalid_alias, row 4 invalid_alias, row 5 invalid_alias, row 6 invalid_alias, row 7 alias_taken";
    assert_eq!(outline(&import(&user, file.to_string()).await), format!("2 new, 0 unchanged, {rows}"));
    for code in &codes[..2] {
        assert_eq!(follow(&server, code).await, "https://example.com/");
    }
}

#[tokio::test]
async fn both_back_halves_of_a_bitly_link_answer_or_the_row_is_rejected() {
    let server = Server::start().await;
    let (user, other) = (server.user("mover@example.com").await, server.user("other@example.com").await);
    other.alias("taken", "https://example.com/theirs").await;
    user.alias("early", "https://example.com/c").await;
    let file = "Link,Custom Link,Destination URL\nbit.ly/taken,bit.ly/free,example.com/a\n\
        bit.ly/3b,https://bit.ly/%E5%B1%95,example.com/b\nbit.ly/3b,bit.ly/again,example.com/b\n\
        bit.ly/3c,bit.ly/early,example.com/c";
    assert_eq!(outline(&import(&user, file).await), "3 new, 0 unchanged, row 2 alias_taken");
    assert_eq!(outline(&import(&user, file).await), "0 new, 3 unchanged, row 2 alias_taken");
    for (code, answer) in [("3b", "b"), ("展", "b"), ("again", "b"), ("3c", "c")] {
        assert_eq!(follow(&server, code).await, format!("https://example.com/{answer}"));
    }
    assert_eq!(follow(&server, "free").await, "404");
}

#[tokio::test]
async fn the_first_row_with_a_code_wins_however_far_away_the_second_is() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let file = numbered(0..4500) + "c1,example.com/late\nc2,example.com/2\nc3999,example.com/late\n";
    let expected = "4500 new, 1 unchanged, row 4502 alias_taken, row 4504 alias_taken";
    assert_eq!(outline(&upload(&user, "dry_run", &file).await.json()), expected);
    assert_eq!(outline(&import(&user, &file).await), expected);
    assert_eq!(follow(&server, "c3999").await, "https://example.com/3999");
    assert_eq!(exported(&user).await.len(), 4500);
}

#[tokio::test]
async fn two_users_who_import_the_same_codes_at_once_get_each_code_once() {
    let server = Server::start().await;
    let (one, two) = (server.user("one@example.com").await, server.user("two@example.com").await);
    let upper = numbered((0..2500).rev()).replace("\nc", "\nC");
    let (first, second) = tokio::join!(import(&one, numbered(0..2500)), import(&two, upper));
    assert_eq!(first["imported"].as_u64().unwrap() + second["imported"].as_u64().unwrap(), 2500);
    assert_eq!(server.db.number("SELECT count(DISTINCT folded) FROM codes").await, 2500);
    assert_eq!(server.db.number("SELECT count(*) FROM links").await, 2500);
}

#[tokio::test]
async fn an_export_carries_every_option_but_no_password() {
    let old = Server::start().await;
    let user = old.user("mover@example.com").await;
    let link = user.link(json!({
        "url": "https://example.com/", "alias": "-first", "title": "=1+1, \"短\"", "tags": ["a|b", "c, d"],
        "starts_at": "2020-01-01T00:00:00Z", "expires_at": "2099-01-01T00:00:00Z", "max_clicks": 2, "forward_query": true,
        "fallback_url": "https://example.com/over", "split": [{"url": "https://example.com/split", "weight": 3}],
        "rules": [{"when": {"device": "ios"}, "url": "https://example.com/ios"}],
    }));
    user.patch(&format!("/api/v1/links/{}", link.await["id"]), json!({"alias": "renamed"})).await.expect(200);
    user.link(json!({"url": "https://example.com/secret", "alias": "locked", "password": "open sesame"})).await;
    old.user("other@example.com").await.alias("not-mine", "https://example.com/").await;
    assert_eq!(old.visit("/renamed").await.header("location"), "https://example.com/split");

    let comparable = |mut link: Value| {
        link.as_object_mut()
            .unwrap()
            .retain(|key, _| !["short_url", "clicks", "last_clicked_at"].contains(&key.as_str()));
        link
    };
    for format in ["json", "csv"] {
        let file = user.get(&format!("/api/v1/export?format={format}")).await.expect(200).text();
        assert!(["argon2", "sesame", "not-mine"].iter().all(|secret| !file.contains(secret)), "{file}");
        assert_eq!(file.starts_with('\u{feff}') && file.contains("\"'=1+1"), format == "csv");

        let new = Server::start().await;
        let moved = new.user("mover@example.com").await;
        let report = import(&moved, &file).await;
        assert_eq!((outline(&report).as_str(), &report["format"]), ("2 new, 0 unchanged", &json!("duan")));
        assert!(report["notes"].to_string().contains("password"));
        let links = exported(&moved).await;
        assert_eq!(comparable(links[0].clone()), comparable(exported(&user).await.remove(0)));
        assert_eq!(links[1]["status"], "disabled");
        assert_eq!(new.visit("/-first").await.header("location"), "https://example.com/split");
        assert_eq!(new.visit("/renamed").await.header("location"), "https://example.com/over");
    }
}

#[tokio::test]
async fn old_clicks_count_in_the_total_and_in_no_day() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    import(&user, "keyword,url,clicks\nold,https://example.com/,41").await;
    let link = user.get("/api/v1/links").await.json()["items"][0].clone();
    assert_eq!(link["clicks"], 41);
    assert_eq!(user.get(&format!("/api/v1/links/{}/stats", link["id"])).await.json()["clicks"], 0);
}

#[tokio::test]
async fn a_column_with_no_name_is_no_part_of_the_url() {
    let server = Server::start().await;
    let user = server.user("ann@example.com").await;
    import(&user, "url;\nhttps://example.com/a;\nhttps://example.com/b;a note").await;
    import(&user, ";url\n1;https://example.com/c").await;
    let urls: Vec<Value> = exported(&user).await.iter().map(|link| link["url"].clone()).collect();
    assert_eq!(urls, ["https://example.com/a", "https://example.com/b", "https://example.com/c"]);
}

#[tokio::test]
async fn one_page_of_a_longer_list_says_so() {
    let server = Server::start().await;
    let user = server.user("ann@example.com").await;
    let kutt = json!({"total": 400, "data": [{"address": "k", "target": "https://example.com/"}]});
    let shlink = json!({"shortUrls": {
        "data": [{"shortCode": "s", "longUrl": "https://example.com/"}], "pagination": {"totalItems": 400},
    }});
    for page in [kutt, shlink] {
        assert!(import(&user, page.to_string()).await["notes"].to_string().contains("holds 1 of 400 links"));
    }
}

#[tokio::test]
async fn rows_without_a_code_get_one_by_the_servers_strategy() {
    for (strategy, codes) in [("sequential", ["1", "2"]), ("hash", ["0f115db", "062b7c0"])] {
        let server = Server::with(&[("DUAN_CODE_STRATEGY", strategy)]).await;
        let user = server.user("ann@example.com").await;
        import(&user, "url,title\nhttps://example.com/,One\nhttps://example.com/,Two").await;
        assert_eq!(Vec::from_iter(exported(&user).await.iter().map(|link| link["code"].clone())), codes);
    }
}

#[tokio::test]
async fn a_link_keeps_its_domain_and_its_codes_on_other_domains_through_an_export() {
    let (old, new) = tokio::join!(Server::start(), Server::start());
    let (before, after) = tokio::join!(old.admin("ann@example.com"), new.admin("ann@example.com"));
    for server in [&old, &new] {
        let fields = [("host", "go.example"), ("root_url", ""), ("not_found_url", "")];
        server.signed_in("ann@example.com").await.form("/app/fn/add-domain", &fields).await.expect(200);
    }
    let link = before.alias("home", "https://example.com/").await;
    before.patch(&link, json!({"domain": "go.example", "alias": "away"})).await.expect(200);
    import(&after, before.get("/api/v1/export?format=csv").await.body).await;
    let on_its_domain = new.visit_with("/away", &[("host", "go.example")]).await.status;
    assert_eq!((on_its_domain, new.visit("/away").await.status, new.visit("/home").await.status), (302, 404, 302));
}
