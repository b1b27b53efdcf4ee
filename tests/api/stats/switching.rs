//! An installation that has figures in PostgreSQL begins to use ClickHouse.

use std::sync::Arc;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use rustix::process::Signal;

use super::*;
use crate::support::{ClickHouseDatabase, Database, eventually};
use crate::workspaces::create_team;

const LEFT_BEHIND: &str = "duan visits move";

async fn on_postgres() -> Server {
    Server::on(Database::with(None).await, &[]).await
}

async fn switch(server: &mut Server) {
    let house = ClickHouseDatabase::new();
    server.settings.push(("DUAN_CLICKHOUSE_URL".into(), house.url.clone()));
    server.db.clickhouse = Some(Arc::new(house));
    server.restart().await;
    server.logs("ClickHouse is ready", 1).await;
    eventually(1, async || {
        server.db.number("SELECT count(*) FROM nodes WHERE report->'uses_clickhouse' = 'true'").await
    })
    .await;
}

/// What the command said.
async fn said(server: &Server, args: &[&str], succeeds: bool) -> String {
    let output = server.run(args, "").await;
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.success(), succeeds, "{said}");
    said
}

/// Of people and robots with all sorts of traits, within the last 20 days.
fn varied(links: &[i64], count: usize, random: &mut SmallRng) -> Vec<Click> {
    let one = |_| {
        let at = Utc::now() - TimeDelta::hours(random.random_range(1..40) * 12);
        let referer = ["", "https://t.co/a", "https://news.example/"][random.random_range(0..3)];
        let mut click = click((links[random.random_range(0..links.len())], at, referer.into()));
        let [device, browser, system] = [0; 3].map(|_| random.random_range(0..4));
        click.visitor.agent = duan_edge::visitor::Agent { bot: false, device, browser, system };
        click.visitor.country = [[0, 0], *b"NP", *b"TW"][random.random_range(0..3)];
        click.visitor.hash = random.random_range(1..6);
        click.target = [None, Some(0), Some(1)][random.random_range(0..3)];
        if random.random_ratio(1, 10) {
            click.visitor = CLASSIFIER.classify(Headers::default(), Ipv4Addr::LOCALHOST.into(), false);
        }
        click
    };
    (0..count).map(one).collect()
}

#[tokio::test]
async fn after_the_move_every_answer_is_what_it_was() {
    let mut server = on_postgres().await;
    let own = server.admin("owner@example.com").await;
    let team_id = create_team(&own, "Team").await;
    let split = json!([{"url": "https://a.example/", "weight": 1}, {"url": "https://b.example/", "weight": 1}]);
    let tested = own.link(json!({"url": "https://example.com/", "split": split, "tags": ["t"]})).await["id"].clone();
    let (moved, trashed, reset) = (link(&own, "moved").await, link(&own, "trashed").await, link(&own, "reset").await);
    let (links, mut random) = ([tested.as_i64().unwrap(), moved, trashed, reset], SmallRng::seed_from_u64(1));
    add_to_sums(&server, &varied(&links, 600, &mut random)).await;
    keep(&server, &varied(&links, 600, &mut random)).await;
    own.patch(&format!("/api/v1/links/{moved}"), json!({"workspace_id": team_id})).await.expect(200);
    own.delete(&format!("/api/v1/links/{reset}/stats")).await.expect(204);
    server.visit("/reset").await.expect(302);
    eventually(json!([1, 1, false]), async || totals(&own, &format!("/links/{reset}/stats")).await).await;

    let of_split = format!("/links/{tested}/stats");
    let paths = [
        "/stats?tz=Asia/Kathmandu",
        "/stats?tag=t&interval=hour",
        "/stats?country=unknown&source=X",
        &of_split,
        "/stats/top?period=week&scope=all",
        "/stats/top?period=all",
        "/visits?limit=1000&bots=true",
        "/links",
    ];
    let answers = async || {
        let mut answers = Vec::new();
        for client in [&own, &own.within(team_id)] {
            for path in paths {
                answers.push((path, client.get(&format!("/api/v1{path}")).await.expect(200).json()));
            }
        }
        answers
    };
    let before = answers().await;
    own.delete(&format!("/api/v1/links/{trashed}")).await.expect(204);
    let without_trashed = totals(&own, "/stats").await;

    switch(&mut server).await;
    let browser = server.signed_in("owner@example.com").await;
    assert_eq!(totals(&own, "/stats").await, json!([0, 0, false]));
    assert!(browser.get("/app/admin/system").await.expect(200).text().contains(LEFT_BEHIND));
    assert!(!said(&server, &["visits", "move"], true).await.contains("Moved 0"));
    assert!(said(&server, &["visits", "move"], true).await.contains("Moved 0 clicks and 0 visits"));
    assert!(!browser.get("/app/admin/system").await.text().contains(LEFT_BEHIND));
    assert_eq!(server.db.number("SELECT (SELECT count(*) FROM click_days) + (SELECT count(*) FROM visits)").await, 0);
    assert_eq!(totals(&own, "/stats").await, without_trashed);

    browser.form("/app/fn/restore-link", &[("id", &trashed.to_string())]).await.expect(200);
    for _ in 0..2 {
        for (now, then) in answers().await.iter().zip(&before) {
            assert_eq!(now, then);
        }
        settle(&server).await;
    }
}

#[tokio::test]
async fn a_journal_whose_sums_and_visits_are_at_different_places_is_counted_once() {
    for stuck in ["visit_positions", "journal_positions"] {
        let mut server = on_postgres().await;
        let owner = server.user("owner@example.com").await;
        link(&owner, "a").await;
        server.db.execute(&format!("ALTER TABLE {stuck} ADD CONSTRAINT refuses CHECK (false)")).await;
        for _ in 0..5 {
            server.visit("/a").await.expect(302);
        }
        let either = "SELECT (SELECT count(*) FROM visits) + (SELECT clicks FROM link_totals)";
        eventually(5, async || server.db.number(either).await).await;
        server.end(Signal::KILL).await;
        server.db.execute(&format!("ALTER TABLE {stuck} DROP CONSTRAINT refuses")).await;
        switch(&mut server).await;
        server.visit("/a").await.expect(302);
        said(&server, &["visits", "move"], true).await;
        eventually(json!([6, 1, false]), async || totals(&owner, "/stats").await).await;
        eventually(6, async || server.db.number("SELECT clicks FROM link_totals").await).await;
        assert_eq!(visits_of(&owner, "").await.len(), 6, "{stuck}");
    }
}

#[tokio::test]
async fn a_restored_backup_counts_what_was_shipped_after_it_only_from_the_journal() {
    let mut server = Server::on(Database::with(Some(ClickHouseDatabase::new())).await, &[]).await;
    let owner = server.user("owner@example.com").await;
    link(&owner, "a").await;
    let file = server.data_dir().with_file_name("backup").to_str().unwrap().to_owned();
    for clicks in [1, 2, 3] {
        server.visit("/a").await.expect(302);
        eventually(json!([clicks, 1, false]), async || totals(&owner, "/stats").await).await;
        if clicks == 1 {
            assert!(said(&server, &["backup", &file], true).await.contains("statistics are in ClickHouse"));
        }
    }
    server.end(Signal::KILL).await;
    let restored = Database::with(None).await;
    server.settings.push(("DATABASE_URL".into(), restored.url.clone()));
    said(&server, &["restore", &file], true).await;
    server.restart().await;
    for clicks in [4, 5] {
        server.visit("/a").await.expect(302);
        eventually(clicks, async || restored.number("SELECT clicks FROM link_totals").await).await;
        assert_eq!(stats(&owner, "/stats").await["clicks"], clicks);
    }
    assert_eq!(visit_rows(&server, "0 = 0").await, 7);
}

#[tokio::test]
async fn figures_are_never_split_between_stores_or_shared_between_installations() {
    let mut server = on_postgres().await;
    let owner = server.user("owner@example.com").await;
    assert!(said(&server, &["visits", "move"], false).await.contains("set DUAN_CLICKHOUSE_URL"));
    eventually(1, async || server.db.number("SELECT count(*) FROM nodes").await).await;
    let elsewhere = ClickHouseDatabase::new();
    let astray = Server::stopped(server.db.clone(), &[("DUAN_CLICKHOUSE_URL", &elsewhere.url)]);
    assert!(said(&astray, &["visits", "move"], false).await.contains("first restart these nodes"));
    switch(&mut server).await;
    fold(&server, ago(link(&owner, "a").await, 1, 1)).await;

    let forgetful = Server::stopped(Database::at(server.db.url.clone()), &[]);
    assert!(said(&forgetful, &["serve"], false).await.contains("Set DUAN_CLICKHOUSE_URL"));
    let url = ("DUAN_CLICKHOUSE_URL", &*server.db.clickhouse.as_ref().unwrap().url);
    let other = Server::stopped(Database::with(None).await, &[url]);
    let refusal = said(&other, &["visits", "move"], false).await;
    assert!(refusal.contains("another installation") && !refusal.contains("word"), "{refusal}");
    assert!(said(&astray, &["visits", "move"], false).await.contains("does not have this installation's figures"));
    // The same holds for an installation that has figures of its own.
    let mut other = Server::stopped(other.db.clone(), &[("DUAN_CLICKHOUSE_URL", &elsewhere.url)]);
    said(&other, &["visits", "move"], true).await;
    other.settings.push((url.0.into(), url.1.into()));
    assert!(said(&other, &["visits", "start-over"], false).await.contains("another installation"));
    let clustered = Server::stopped(server.db.clone(), &[("DUAN_CLICKHOUSE_CLUSTER", "main")]);
    assert!(said(&clustered, &["visits", "move"], false).await.contains("made for one server"));
}

#[tokio::test]
async fn clicks_wait_while_the_database_is_not_the_one_until_someone_starts_over() {
    let mut server = Server::on(Database::with(Some(ClickHouseDatabase::new())).await, &[]).await;
    let owner = server.user("owner@example.com").await;
    fold(&server, ago(link(&owner, "a").await, 1, 2)).await;
    let empty = ClickHouseDatabase::new();
    server.settings.push(("DUAN_CLICKHOUSE_URL".into(), empty.url.clone()));
    server.restart().await;
    server.visit("/a").await.expect(302);
    server.logs("duan visits start-over", 1).await;
    for path in ["/stats", "/visits?format=csv"] {
        owner.get(&format!("/api/v1{path}")).await.expect(503);
    }
    said(&server, &["visits", "start-over"], true).await;
    eventually(3, async || server.db.number("SELECT clicks FROM link_totals").await).await;
    assert_eq!(totals(&owner, "/stats").await, json!([1, 1, false]));
}
