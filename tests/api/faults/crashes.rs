//! The server is killed or stopped while it counts.

use std::process::Stdio;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rustix::process::Signal;

use super::load::{Load, Seen};
use super::proxy::{Commit, Storing};
use super::*;

#[track_caller]
fn assert_accounts_for(stored: i64, seen: &Seen) {
    assert!((seen.redirects..=seen.redirects + seen.unanswered).contains(&stored), "{stored} stored, {seen:?}");
}

#[tokio::test]
async fn kill_9_under_load_loses_no_click_and_doubles_none() {
    // The smallest files, so that the kills also fall around the start and the removal of one.
    let mut server = Server::with(&[METRICS, ("DUAN_JOURNAL_MB", "1")]).await;
    with_link(&server).await;
    let (mut moments, mut all) = (StdRng::seed_from_u64(3), Seen::default());
    for _ in 0..6 {
        let load = Load::on(&server);
        load.goes_on_for(moments.random_range(1..1200)).await;
        server.end(Signal::KILL).await;
        let seen = load.end().await;
        all = Seen { redirects: all.redirects + seen.redirects, unanswered: all.unanswered + seen.unanswered };
        server.restart().await;
    }
    assert_accounts_for(stored_in_the_end(&server).await, &all);
    assert_eq!(visits(&server.db).await, stored(&server.db).await);
    assert!(!server.log().contains("ERROR"), "a kill is no damage");
}

#[tokio::test]
async fn kill_9_between_the_commit_and_the_clean_up_doubles_nothing() {
    let (mut server, proxy) = behind_proxy(Database::new().await, &[]).await;
    with_link(&server).await;
    proxy.cut();
    click(&server, 40).await;
    server.end(Signal::KILL).await;
    let left = journal_files(&server);

    proxy.mend();
    proxy.cut_at_next_commit(Storing::Sums, Commit::Lands);
    let mut second_run = server.command(&["serve"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually(40, async || stored(&server.db).await).await;
    second_run.kill().await.unwrap();
    assert!(left.iter().any(|file| file.exists()), "the clean-up was not prevented");

    proxy.mend();
    server.restart().await;
    assert_eq!(stored_in_the_end(&server).await, 40);
    eventually(0, async || journal_files(&server).len()).await;
    assert_eq!(visits(&server.db).await, 40);
}

#[tokio::test]
async fn sigterm_under_load_folds_the_journal_before_the_exit() {
    let mut server = Server::start().await;
    with_link(&server).await;
    let load = Load::on(&server);
    load.goes_on_for(300).await;
    assert!(server.end(Signal::TERM).await.success());
    assert_eq!(stored(&server.db).await, load.end().await.redirects);
    assert_eq!(visits(&server.db).await, stored(&server.db).await);
    assert_eq!(journal_files(&server).len(), 0);
}

#[tokio::test]
async fn sigterm_in_an_outage_exits_and_the_next_start_counts_the_clicks() {
    let (mut server, proxy) = behind_proxy(Database::new().await, &[]).await;
    with_link(&server).await;
    proxy.cut();
    click(&server, 7).await;
    assert!(server.end(Signal::TERM).await.success());
    assert!(server.log().contains("stay in the journal"));
    proxy.mend();
    server.restart().await;
    assert_eq!(stored_in_the_end(&server).await, 7);
}

#[tokio::test]
async fn a_draining_server_is_not_ready_and_still_redirects() {
    let server = Server::with(&[("DUAN_DRAIN", "5m")]).await;
    with_link(&server).await;
    server.signal(Signal::TERM);
    eventually(503, async || server.visitor().get("/readyz").await.status).await;
    server.visitor().get("/healthz").await.expect(200);
    click(&server, 1).await;
}
