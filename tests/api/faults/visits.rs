//! Each visit and each visitor is counted once, whatever goes wrong, and visits never cost a click.

use chrono::{Days, NaiveTime, Utc};
use rustix::process::Signal;
use serde_json::{Value, json};

use super::*;
use crate::support::BROWSER;

/// A node behind a proxy, whose clock shows `seconds` before the midnight of UTC that began yesterday.
async fn before_midnight(db: &Database, seconds: i64) -> (Server, Proxy) {
    let midnight = (Utc::now().date_naive() - Days::new(1)).and_time(NaiveTime::MIN).and_utc();
    let clock = clock_ahead((midnight - Utc::now()).num_seconds() - seconds).await;
    let settings: Vec<_> = clock.iter().map(|(name, value)| (*name, value.as_str())).collect();
    behind_proxy(db.clone(), &settings).await
}

#[tokio::test]
async fn two_nodes_agree_on_a_visitor_through_an_outage_across_midnight_and_a_kill() {
    let mut first = Server::start().await;
    let (owner, db) = (with_link(&first).await, first.db.clone());
    first.end(Signal::TERM).await;
    // The database's clock cannot be set back, so its keys are, and it is kept from destroying them.
    let as_it_was = "UPDATE visitor_keys SET day = day - 1000; UPDATE visitor_keys SET day = day + 998;
        CREATE RULE kept AS ON DELETE TO visitor_keys DO INSTEAD NOTHING";
    db.execute(as_it_was).await;
    let ((mut one, to_one), (two, to_two)) = tokio::join!(before_midnight(&db, 12), before_midnight(&db, 12));
    to_one.cut();
    to_two.cut();

    // The answer's date is by the node's clock, and of the second in which the click was counted.
    let day_of_click = async |node: &Server| node.visit("/go").await.expect(302).header("date")[..16].to_owned();
    let eve = day_of_click(&one).await;
    assert_eq!(day_of_click(&two).await, eve);
    let mut clicks = 2;
    for node in [&one, &two] {
        eventually(true, async || {
            clicks += 1;
            day_of_click(node).await != eve
        })
        .await;
    }
    one.end(Signal::KILL).await;
    to_one.mend();
    to_two.mend();
    tokio::join!(one.restart(), first.restart());
    day_of_click(&one).await;

    let days = async || {
        let stats = owner.get("/api/v1/stats").await.expect(200).json();
        let visitors = stats["series"].as_array().unwrap().iter().map(|point| point["visitors"].clone());
        json!([stats["clicks"], stats["partial"], stats["visitors"], visitors.skip(27).collect::<Value>()])
    };
    eventually(json!([clicks + 1, false, 2, [1, 1, 0]]), days).await;
    assert_eq!(visits(&db).await, clicks + 1);
}

#[tokio::test]
async fn keys_are_made_a_week_ahead_and_destroyed_when_their_day_is_over() {
    let mut server = Server::start().await;
    let owner = with_link(&server).await;
    server.visit("/go").await.expect(302);
    server.db.execute("INSERT INTO visitor_keys SELECT min(day) - 1, 'sixteen bytes...' FROM visitor_keys").await;
    server.restart().await;
    server.visit("/go").await.expect(302);
    server.visit_with("/go", &[("user-agent", &format!("{BROWSER} Other/1"))]).await.expect(302);
    eventually(json!(3), async || owner.get("/api/v1/stats").await.json()["clicks"].clone()).await;
    eventually(json!(2), async || owner.get("/api/v1/stats").await.json()["visitors"].clone()).await;
    let coming = "SELECT count(DISTINCT key) FROM visitor_keys WHERE day - quarter_of(now()) / 96 BETWEEN 0 AND 7";
    assert_eq!((server.db.number(coming).await, server.db.number("SELECT count(*) FROM visitor_keys").await), (8, 8));
}

#[tokio::test]
async fn a_journal_at_its_limit_gives_up_visits_says_so_and_drops_no_click() {
    // The least that there can be: two files of 64 KiB.
    let server = Server::with(&[METRICS, ("DUAN_JOURNAL_MB", "0")]).await;
    let owner = with_link(&server).await;
    server.db.execute("ALTER TABLE visit_positions ADD CONSTRAINT refuses CHECK (false)").await;
    let (referer, mut clicks) = (format!("https://{}.example/", "r".repeat(50)), 0);
    let visitor = server.visitor();
    while metric(&server, "journal_files_given_up_total").await == 0 {
        for _ in 0..300 {
            let request = visitor.request(reqwest::Method::GET, "/go").header("user-agent", BROWSER);
            request.header("referer", &referer).send().await.unwrap();
        }
        clicks += 300;
        eventually(clicks, async || stored(&server.db).await).await;
    }
    assert!(server.log().contains("visits are given up"));
    assert_eq!(metric(&server, "clicks_dropped_total").await, 0);

    server.db.execute("ALTER TABLE visit_positions DROP CONSTRAINT refuses").await;
    assert_eq!(stored_in_the_end(&server).await, clicks);
    assert!((1..clicks).contains(&visits(&server.db).await), "those of the later file were kept");
    let stats = owner.get("/api/v1/stats").await.json();
    assert_eq!((&stats["clicks"], &stats["partial"]), (&json!(clicks), &json!(true)));
}

#[tokio::test]
async fn clicks_that_wait_in_a_journal_stay_out_of_a_link_that_is_reset() {
    let (cut_off, proxy) = behind_proxy(Database::new().await, &[]).await;
    let other = Server::on(cut_off.db.clone(), &[]).await;
    let link = with_link(&other).await;
    let id = other.db.number("SELECT id FROM links").await;
    eventually(1, async || metric(&cut_off, "memory_codes").await).await;
    proxy.cut();
    click(&cut_off, 5).await;
    link.delete(&format!("/api/v1/links/{id}/stats")).await.expect(204);
    click(&cut_off, 2).await;
    proxy.mend();
    assert_eq!((stored_in_the_end(&cut_off).await, visits(&other.db).await), (2, 2));
}

#[tokio::test]
async fn a_connection_that_hangs_among_the_rows_holds_up_no_later_visits() {
    let (server, proxy) = behind_proxy(Database::new().await, &[]).await;
    with_link(&server).await;
    proxy.cut_in_next_copy();
    click(&server, 1).await;
    proxy.is_cut().await;
    notices_outage(&server).await;
    click(&server, 3).await;
    proxy.mend();
    assert_eq!((stored_in_the_end(&server).await, visits(&server.db).await), (4, 4));
}
