//! Seeded random files: none breaks the importer, and none is changed by a round trip.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use proptest::{collection, option};
use serde_json::{Value, json};

use super::{case, exported, forget_links, import, outline, upload};
use crate::support::Server;

fn samples<T>(count: usize, strategy: impl Strategy<Value = T>) -> Vec<T> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// A sample file in which some bytes were replaced by what troubles parsers.
fn damaged_file() -> impl Strategy<Value = Vec<u8>> {
    let names = "bitly.csv chhoto.json dub.csv kutt.json redirects.txt shlink.csv shortio.csv spreadsheet.csv two-columns.csv \
        workbook.xlsx yourls.csv yourls-phpmyadmin.sql";
    let pieces = "\"|,|;|\r|\n|\t|\0|\\u0000|'=|[|{|/|%|:|-|.|短|\u{feff}|99999999999999999999|1e999|9999-12-31|";
    let piece = prop_oneof![
        9 => select(pieces.split('|').map(|piece| piece.as_bytes().to_vec()).collect::<Vec<_>>()),
        1 => collection::vec(any::<u8>(), 1..4),
    ];
    (select(Vec::from_iter(names.split(' '))), collection::vec((any::<Index>(), 0..4_usize, piece), 1..5)).prop_map(
        |(name, edits)| {
            let mut file = fs::read(case(name)).unwrap();
            for (place, length, piece) in edits {
                let start = place.index(file.len());
                file.splice(start..file.len().min(start + length), piece);
            }
            file
        },
    )
}

#[tokio::test]
async fn a_damaged_file_is_imported_or_refused_and_never_breaks_the_server() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let mut read = 0;
    for file in samples(250, damaged_file()) {
        let reply = upload(&user, "", &file).await;
        assert!(reply.status == 200 || reply.problem() == "invalid_file", "{}: {}", file.escape_ascii(), reply.text());
        read += usize::from(reply.status == 200);
    }
    assert!(read > 100, "only {read} files got as far as their rows");
}

fn link() -> impl Strategy<Value = Value> {
    let text = || "[-=+@'\"|,;\\[\\]a-c短😀][-=+@'\"|,;\\[\\]\\\\ a-c短😀]{0,8}";
    let url = || "https://example\\.com/[-=+@'\",;a-c短]{0,8}(\\?[a-c=&,]{1,5})?";
    let time = || (1_000_000_000..4_000_000_000_i64).prop_map(|at| chrono::DateTime::from_timestamp(at, 0));
    let device = select(vec!["ios", "desktop"]);
    let rule = (device, url()).prop_map(|(device, url)| json!({"when": {"device": device}, "url": url}));
    let target = (url(), 1..100).prop_map(|(url, weight)| json!({"url": url, "weight": weight}));
    let plain = ("[-_a-cA-C短][-+=,;'\"a-c]{0,3}", url(), option::of(text()), collection::vec(text(), 0..3), time());
    let options = (option::of(time()), option::of(1..9_i64), 0..9_i64, any::<[bool; 2]>(), option::of(url()));
    (plain, options, collection::vec(rule, 0..3), collection::vec(target, 0..3)).prop_map(
        |((code, url, title, tags, created), (expires, limit, clicks, [disabled, forward], fallback), rules, split)| {
            json!({
                "code": code, "url": url, "title": title, "tags": tags, "created_at": created, "expires_at": expires,
                "max_clicks": limit, "clicks_used": limit.map(|limit| clicks.min(limit)), "clicks": clicks,
                "disabled": disabled, "forward_query": forward, "fallback_url": fallback, "rules": rules, "split": split,
            })
        },
    )
}

#[tokio::test]
async fn export_then_import_loses_nothing() {
    let server = Server::start().await;
    let user = server.admin("mover@example.com").await;
    let mut links = samples(300, link());
    for (number, link) in links.iter_mut().enumerate() {
        link["code"] =
            format!("{}{}{number}", ["", "v1.2/", "a.example/b/"][number % 3], link["code"].as_str().unwrap()).into();
        link["old_codes"] =
            json!((0..number % 3).map(|old| format!("{}old|{number}", ["", "/was/"][old])).collect::<Vec<_>>());
        if number % 2 == 0 {
            let words = link["title"].as_str().unwrap_or("none").trim().to_owned();
            link["notes"] = format!("{words}\n{words}").into();
            link["external_id"] = format!("{words}{number}").into();
            link["preview"] = json!({"title": words, "description": null, "image": "https://example.com/a.png"});
        }
        (link["forward_path"], link["members_only"]) = ((number % 5 == 0).into(), (number % 7 == 0).into());
        link["redirect_status"] = [302, 301, 307, 308][number % 4].into();
    }
    assert_eq!(outline(&import(&user, json!(links).to_string()).await), "300 new, 0 unchanged");
    let before = exported(&user).await;
    for given in &links {
        let kept = before.iter().find(|link| link["code"] == given["code"]).unwrap();
        let fields = "old_codes created_at expires_at max_clicks clicks disabled forward_query forward_path members_only \
            redirect_status preview notes external_id";
        for field in fields.split(' ') {
            assert_eq!(kept[field], given[field], "{field} of {given}");
        }
    }
    for format in ["csv", "json"] {
        let file = user.get(&format!("/api/v1/export?format={format}")).await.body;
        forget_links(&server).await;
        assert_eq!(outline(&import(&user, file).await), "300 new, 0 unchanged");
        for (after, before) in exported(&user).await.iter().zip(&before) {
            assert_eq!(after, before, "through {format}");
        }
    }
}
