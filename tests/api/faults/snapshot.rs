//! A node that starts while the database is away.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::json;
use tokio::time::sleep;

use super::*;

const WRITTEN: &str = "the snapshot is written";

fn snapshot(server: &Server) -> PathBuf {
    server.data_dir().join("snapshot/links")
}

/// Waits until the snapshot's file has committed `words`.
async fn is_saved(server: &Server, words: &str) {
    let committed = || {
        let bytes = fs::read(snapshot(server)).ok()?;
        let end = u64::from_le_bytes(*bytes.get(24..)?.first_chunk()?);
        Some(String::from_utf8_lossy(bytes.get(..end as usize)?).contains(words))
    };
    eventually(Some(true), async || committed()).await;
}

async fn refuses_to_start(server: &Server, words: &str) {
    let output = server.run(&["serve"], "").await;
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && said.contains(words), "{said}");
}

#[tokio::test]
async fn after_a_kill_links_redirect_stopped_ones_stay_stopped_and_clicks_count_once() {
    let (mut server, proxy) = behind_proxy(Database::new().await, &[]).await;
    let owner = with_link(&server).await;
    let (spammer, blocked) = (server.user("spammer@example.com").await, "https://blocked.example/");
    spammer.alias("spam", URL).await;
    let [off, guarded, deleted] =
        [owner.alias("off", URL).await, owner.alias("guarded", URL).await, owner.alias("deleted", URL).await];
    owner.alias("bad", blocked).await;
    server.logs(WRITTEN, 1).await;
    is_saved(&server, blocked).await;
    click(&server, 2).await;

    owner.patch(&off, json!({"disabled": true})).await.expect(200);
    owner.patch(&guarded, json!({"password": "open sesame"})).await.expect(200);
    owner.delete(&deleted).await.expect(204);
    let id = server.db.number("SELECT max(id) FROM users").await;
    owner.patch(&format!("/api/v1/admin/users/{id}"), json!({"state": "banned"})).await.expect(200);
    owner.post("/api/v1/admin/blocks", json!({"host": "blocked.example"})).await.expect(201);
    is_saved(&server, "\"blocked.example\"").await;
    let paths = ["/off", "/guarded", "/deleted", "/spam", "/bad"];
    let statuses = async |server: &Server| {
        futures::future::join_all(paths.map(async |path| server.visit(path).await.status)).await
    };
    let before = statuses(&server).await;
    assert!(!before.contains(&302));

    proxy.cut();
    for _ in 0..2 {
        server.restart_as_it_can().await;
        click(&server, 3).await;
    }
    assert_eq!(statuses(&server).await, before);
    server.visit("/unknown").await.expect(503);
    owner.get("/api/v1/links").await.expect(503);
    notices_outage(&server).await;
    assert_eq!(fs::metadata(snapshot(&server)).unwrap().permissions().mode() & 0o777, 0o600);

    server.db.execute("UPDATE links SET disabled = false").await;
    proxy.mend();
    eventually(302, async || {
        server.visitor().request(reqwest::Method::HEAD, "/off").send().await.unwrap().status().as_u16()
    })
    .await;
    server.visit("/unknown").await.expect(404);
    owner.link(json!({"url": URL})).await;
    assert_eq!(stored_in_the_end(&server).await, 8);
}

#[tokio::test]
async fn after_a_clean_stop_it_has_what_another_node_made_last() {
    let (mut server, proxy) = behind_proxy(Database::new().await, &[]).await;
    let other = Server::on(server.db.clone(), &[]).await;
    with_link(&other).await;
    assert!(server.end(Signal::TERM).await.success());
    proxy.cut();
    server.restart_as_it_can().await;
    click(&server, 1).await;
    assert!(server.end(Signal::TERM).await.success());
}

#[tokio::test]
async fn a_kill_during_the_write_leaves_the_last_whole_snapshot() {
    let (mut server, proxy) = behind_proxy(Database::new().await, &[]).await;
    with_link(&server).await;
    let padding = "a".repeat(4000);
    let rows: String = (0..3000).map(|number| format!("n{number},{URL}/{padding}\n")).collect();
    let imported = server.run(&["import", "-", "--user", "owner@example.com"], &format!("alias,url\n{rows}")).await;
    assert!(imported.status.success(), "{imported:?}");
    is_saved(&server, "n2999").await;

    // Each start writes it anew.
    let unfinished = snapshot(&server).with_extension("unfinished");
    loop {
        server.end(Signal::KILL).await;
        fs::remove_file(&unfinished).ok();
        let mut serving = server.command(&["serve"]);
        let mut serving =
            serving.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).spawn().unwrap();
        eventually(true, async || fs::metadata(&unfinished).is_ok_and(|file| file.len() > 1 << 20)).await;
        serving.kill().await.unwrap();
        if unfinished.exists() {
            break;
        }
        server.restart().await;
    }
    proxy.cut();
    server.restart_as_it_can().await;
    assert_eq!(metric(&server, "memory_codes").await, 3001);
    assert_eq!(server.visit("/n1500").await.header("location"), format!("{URL}/{padding}"));
}

#[tokio::test]
async fn a_snapshot_is_not_served_if_it_is_damaged_or_old_or_the_database_refuses() {
    let (mut server, proxy) = behind_proxy(Database::new().await, &[]).await;
    with_link(&server).await;
    server.end(Signal::TERM).await;
    server.settings.push(("DATABASE_URL".into(), format!("{}_missing", server.db.url)));
    refuses_to_start(&server, "does not exist").await;
    server.settings.pop();

    proxy.cut();
    let whole = fs::read(snapshot(&server)).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped, &whole[..whole.len() - 1], &[]] {
        fs::write(snapshot(&server), damaged).unwrap();
        refuses_to_start(&server, "the snapshot is not served, because it is damaged").await;
    }
    fs::write(snapshot(&server), whole).unwrap();
    server.settings.extend(clock_ahead(8 * 86_400).await.map(|(name, value)| (name.into(), value)));
    refuses_to_start(&server, "it is too old").await;
    server.settings.extend(clock_ahead(6 * 86_400).await.map(|(name, value)| (name.into(), value)));
    server.restart_as_it_can().await;
    click(&server, 1).await;
    assert!(metric(&server, "feed_lag_seconds").await >= 6 * 86_400);
}

#[tokio::test]
async fn another_installations_snapshot_and_clicks_are_dropped_once_the_database_answers() {
    let mut server = Server::with(&[METRICS]).await;
    with_link(&server).await;
    server.end(Signal::TERM).await;
    let other = Database::new().await;
    let proxy = Proxy::start(&other.url).await;
    proxy.cut();
    server.settings.push(("DATABASE_URL".into(), proxy.url.clone()));
    server.restart_as_it_can().await;
    click(&server, 1).await;

    proxy.mend();
    eventually(404, async || server.visit("/go").await.status).await;
    server.logs("the snapshot is of another installation", 1).await;
    assert_eq!(metric(&server, "journal_files_set_aside").await, 1);
    with_link(&server).await;
    click(&server, 2).await;
    eventually(2, async || stored(&other).await).await;
    sleep(Duration::from_secs(1)).await;
    assert_eq!(stored(&other).await, 2);
}
