use futures::future::join_all;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::support::Database;

/// How many stored counts differ from what the links say.
const WRONG_COUNTS: &str = "SELECT count(*) FROM (
        SELECT FROM (SELECT workspace_id, tag, links FROM tag_counts
                     UNION ALL SELECT workspace_id, tag, links FROM tag_changes
                     UNION ALL SELECT user_id, unnest(tags), -1 FROM links) AS counted
        GROUP BY workspace_id, tag HAVING sum(links) <> 0) AS wrong";

async fn listed(browser: &Client, words: &str) -> Value {
    browser.form("/app/fn/find-tags", &[("words", words)]).await.expect(200).json()["tags"].clone()
}

#[tokio::test]
async fn tag_counts_follow_every_kind_of_change_whoever_makes_it() {
    let (server, owner) = start(&[]).await;
    let second = Server::on(server.db.clone(), &[]).await;
    server.user("other@example.com").await;
    seed(&server, 20, &format!("'{URL}'"), "ARRAY['t' || n % 4]").await;
    let (browser, elsewhere) = (server.signed_in(EMAIL).await, Client::new(&second.base, owner.key.clone()));
    let change = async |seed: u64| {
        let mut random = SmallRng::seed_from_u64(seed);
        let id = random.random_range(1..=20).to_string();
        let [one, two] = [(); 2].map(|()| format!("t{}", random.random_range(0..4)));
        let reply = match random.random_range(0..7) {
            0 => elsewhere.post(LINKS, json!({"url": URL, "tags": [one, two]})).await,
            1 => owner.patch(&format!("{LINKS}/{id}"), json!({"tags": [one, two]})).await,
            // As a node that knows nothing of the counts would transfer it.
            2 => return server.db.execute(&format!("UPDATE links SET user_id = 3 - user_id WHERE id = {id}")).await,
            kind => {
                let op = ["tag", "untag", "delete", "restore"][kind - 3];
                browser.form("/app/fn/change-links", &[("op", op), ("ids[]", &id), ("tag", &one)]).await
            }
        };
        assert!([200, 201, 404].contains(&reply.status), "{}", reply.text());
    };
    for round in 0..10 {
        join_all((0..10).map(|number| change(10 * round + number))).await;
        assert_eq!(server.db.number(WRONG_COUNTS).await, 0);
    }
    owner.link(json!({"url": URL, "tags": ["t0"]})).await;
    let links = server.db.number("SELECT count(*) FROM links WHERE user_id = 1 AND 't0' = ANY (tags)").await;
    assert_eq!(listed(&browser, "T0").await, json!([{"name": "t0", "links": links}]));

    server.db.execute("UPDATE links SET tags = '{}'").await;
    assert_eq!(listed(&browser, "").await, json!([]));
    let rows = "SELECT (SELECT count(*) FROM tag_counts) + (SELECT count(*) FROM tag_changes)";
    eventually(0, async || server.db.number(rows).await).await;
}

#[tokio::test]
async fn the_tags_of_an_earlier_versions_backup_are_counted() {
    let mut server = Server::stopped(Database::new().await, &[]);
    let backup = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/0.1.0/backup.gz");
    assert!(server.run(&["restore", backup], "").await.status.success());
    server.restart().await;
    assert!(server.db.number("SELECT count(*) FROM tag_counts").await > 0);
    assert_eq!(server.db.number(WRONG_COUNTS).await, 0);
}

#[tokio::test]
async fn of_very_many_tags_the_most_used_are_listed_and_the_rest_are_found_by_search() {
    let (server, owner) = start(&[]).await;
    seed(&server, 1100, &format!("'{URL}'"), "ARRAY['t' || n, 'zz']").await;
    let browser = server.signed_in(EMAIL).await;
    let tags = browser.form("/app/fn/list-tags", &[]).await.expect(200).json();
    assert_eq!((items(&tags).len(), &tags[999]), (1000, &json!({"name": "zz", "links": 1100})));
    let page = browser.get("/app/tags?q=t999").await.expect(200).text();
    assert!(page.contains("1,000 most used tags") && page.contains("/app/links?tag=t999"));
    let shlink = owner.get("/rest/v3/tags?orderBy=shortUrlsCount-DESC&itemsPerPage=1").await.json();
    assert_eq!((&shlink["tags"]["data"], &shlink["tags"]["pagination"]["totalItems"]), (&json!(["zz"]), &json!(1101)));
}

#[tokio::test]
async fn renaming_a_tag_costs_the_allowance_for_edits_by_its_size() {
    let (server, _) = start(&[("DUAN_RATE_LIMIT", "2/day")]).await;
    seed(&server, 2, &format!("'{URL}'"), "ARRAY['t' || n]").await;
    server.db.execute("UPDATE links SET title = repeat('t', 1000000)").await;
    let browser = server.signed_in(EMAIL).await;
    for op in ["disable", "enable"].repeat(4) {
        browser.form("/app/fn/change-links", &[("op", op), ("ids[]", "1"), ("ids[]", "2")]).await.expect(200);
    }
    server.db.execute("INSERT INTO tag_changes (workspace_id, tag, links) VALUES (1, 't1', 50000)").await;
    let rename = async |from, to| browser.form("/app/fn/rename-tag", &[("from", from), ("to", to)]).await;
    rename("t1", "large").await.expect(429);
    rename("t2", "small").await.expect(200);
}
