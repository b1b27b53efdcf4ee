//! What a visit adds to the figures, and what it never leaves behind.

use std::path::Path;

use chrono::Utc;
use reqwest::Method;
use serde_json::json;

use super::{by_name, clicks_in, fold, link, settle, stats};
use crate::support::{BROWSER, Database, Reply, Server, eventually};

#[tokio::test]
async fn robots_are_counted_apart_and_head_and_prefetches_not_at_all() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let path = format!("/links/{}/stats", link(&owner, "a").await);
    Reply::to(server.visitor().request(Method::HEAD, "/a").header("user-agent", BROWSER)).await.expect(302);
    for (path, headers) in [
        ("/a", &[("user-agent", BROWSER), ("sec-purpose", "prefetch;prerender")][..]),
        ("/a", &[("user-agent", BROWSER), ("purpose", "prefetch")]),
        ("/a", &[("user-agent", "curl/8.14.1"), ("referer", "https://robots.example/")]),
        ("/a", &[]),
        ("/a", &[("user-agent", BROWSER), ("referer", "https://www.news.example/story?id=1")]),
        ("/a", &[("user-agent", BROWSER)]),
        ("/a?qr", &[("user-agent", BROWSER), ("referer", "https://scanner.example/")]),
    ] {
        server.visit_with(path, headers).await;
    }
    eventually(json!(3), async || stats(&owner, &path).await["clicks"].clone()).await;
    for path in [&path, "/stats"] {
        let stats = stats(&owner, path).await;
        assert_eq!(stats["bots"], 2);
        assert_eq!(by_name(&stats["referrers"]), json!({"news.example": 1, "direct": 1, "qr": 1}));
        assert_eq!(by_name(&stats["countries"]), json!({"unknown": 3}));
        assert_eq!(clicks_in(&stats["series"]).len(), 30);
    }
}

#[tokio::test]
async fn each_target_of_a_split_has_its_clicks() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let split = json!([{"url": "https://a.example/", "weight": 1}, {"url": "https://b.example/", "weight": 3}]);
    let link = owner.link(json!({"alias": "ab", "url": "https://example.com/", "split": split})).await;
    let mut sent = json!({"https://a.example/": 0, "https://b.example/": 0});
    for _ in 0..30 {
        let count = &mut sent[server.visit("/ab").await.header("location")];
        *count = json!(count.as_i64().unwrap() + 1);
    }
    eventually(sent, async || by_name(&stats(&owner, &format!("/links/{}/stats", link["id"])).await["targets"])).await;
}

#[tokio::test]
async fn invented_referrers_become_other_and_take_no_room_in_postgresql() {
    let server = Server::on(Database::with(None).await, &[]).await;
    let owner = server.user("owner@example.com").await;
    let (id, now) = (link(&owner, "a").await, Utc::now());
    for round in 0..4 {
        let invented = (0..5000).map(|number| format!("https://r{round}-{number}.example/"));
        let referrers = invented.chain(vec!["https://real.example/".to_owned(); 3]);
        fold(&server, referrers.map(|referrer| (id, now, referrer))).await;
    }
    settle(&server).await;
    for path in [&format!("/links/{id}/stats"), "/stats"] {
        let referrers = by_name(&stats(&owner, path).await["referrers"]);
        assert_eq!((referrers.as_object().unwrap().len(), &referrers["real.example"]), (51, &json!(12)));
        assert_eq!(referrers["other"], 20_000 - 49);
    }
    // The link's day, its owner's and the site's.
    assert_eq!(server.db.number("SELECT count(*) FROM click_days").await, 3);
    assert!(server.db.number("SELECT sum(octet_length(quarters)) FROM click_days").await < 5000);
}

fn read_all(folder: &Path, bytes: &mut Vec<u8>) {
    for entry in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if entry.is_dir() { read_all(&entry, bytes) } else { bytes.extend(std::fs::read(entry).unwrap_or_default()) }
    }
}

/// Every row of every table, with `bytea` in hex.
async fn dump(server: &Server) -> String {
    let all = "SELECT string_agg(query_to_xml(format('SELECT t::text FROM %I.%I t', schemaname, relname), true, false, '')::text, '')
               FROM pg_stat_user_tables";
    sqlx::query_scalar(all).fetch_one(&server.db.pool).await.unwrap()
}

#[tokio::test]
async fn no_address_full_agent_or_full_referrer_reaches_the_database_the_journal_a_backup_or_the_log() {
    // ClickHouse is given nothing but what the journal has.
    let server = Server::on(Database::with(None).await, &[("DUAN_TRUSTED_PROXIES", "127.0.0.1/32")]).await;
    let owner = server.user("owner@example.com").await;
    link(&owner, "a").await;
    let agent = format!("{BROWSER} Private/1");
    for (address, referer) in
        [("203.0.113.77", "http://203.0.113.77/"), ("2001:db8::cafe:77", "https://kept.example/diary")]
    {
        server.visit_with("/a", &[("user-agent", &agent), ("x-forwarded-for", address), ("referer", referer)]).await;
    }
    let mut files = server.log().into_bytes();
    read_all(&server.data_dir(), &mut files);
    eventually(json!(2), async || stats(&owner, "/stats").await["clicks"].clone()).await;
    let mut database = dump(&server).await;
    settle(&server).await;
    database += &dump(&server).await;
    files.extend(server.log().into_bytes());
    let backup = server.data_dir().with_file_name("backup");
    assert!(server.run(&["backup", backup.to_str().unwrap()], "").await.status.success());
    std::io::copy(&mut flate2::read::GzDecoder::new(std::fs::File::open(backup).unwrap()), &mut files).unwrap();
    assert_eq!(server.db.number("SELECT count(DISTINCT visitor) FROM visits").await, 2);

    let found = |bytes: &[u8]| {
        let in_files =
            regex::bytes::Regex::new(&bytes.iter().fold("(?-u)".to_owned(), |all, byte| format!("{all}\\x{byte:02x}")));
        let in_database = database.contains(&hex::encode(bytes)) || database.contains(&*String::from_utf8_lossy(bytes));
        [in_files.unwrap().is_match(&files), in_database]
    };
    assert_eq!(found(b"kept.example"), [true, true], "the search can find what is stored");
    let v6 = "2001:db8::cafe:77".parse::<std::net::Ipv6Addr>().unwrap().octets();
    for secret in [&b"203.0.113.77"[..], &[203, 0, 113, 77], &[77, 113, 0, 203], b"cafe:77", &v6, b"Private", b"diary"]
    {
        assert_eq!(found(secret), [false, false], "{secret:?}");
    }
}
