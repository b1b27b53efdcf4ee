//! The database stops, freezes or is cut off.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use duan_core::db::cluster::Cluster;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use tempfile::TempDir;

use super::load::Load;
use super::proxy::{Commit, Storing};
use super::*;

/// A PostgreSQL server that no other test uses.
struct Postgres {
    folder: TempDir,
    cluster: Cluster,
}

impl Postgres {
    async fn with_server() -> (Self, Server) {
        let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o755)).tempdir().unwrap();
        let postgres = Self { cluster: Cluster::open(folder.path(), None).await.unwrap(), folder };
        postgres.cluster.start().await.unwrap();
        let url =
            format!("postgres://duan@localhost/postgres?host={}", Cluster::folder(postgres.folder.path()).display());
        (postgres, Server::on(Database::at(url), &[METRICS]).await)
    }

    /// Signals the postmaster, and then all its children.
    fn signal(&self, signal: Signal) {
        let Ok(pid_file) = fs::read_to_string(Cluster::folder(self.folder.path()).join("postmaster.pid")) else {
            return;
        };
        let postmaster = pid_file.lines().next().unwrap();
        let send = |id: &str| kill_process(Pid::from_raw(id.parse().unwrap()).unwrap(), signal).ok();
        send(postmaster);
        for stat in
            fs::read_dir("/proc").unwrap().filter_map(|entry| fs::read_to_string(entry.ok()?.path().join("stat")).ok())
        {
            if stat.rsplit_once(") ").and_then(|(_, rest)| rest.split(' ').nth(1)) == Some(postmaster) {
                send(stat.split(' ').next().unwrap());
            }
        }
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.signal(Signal::CONT);
        self.signal(Signal::QUIT);
    }
}

/// Puts a server under load through an outage that `begin` and `end` bring about.
async fn rides_out(server: &Server, begin: impl AsyncFnOnce(), end: impl AsyncFnOnce()) {
    let owner = with_link(server).await;
    owner.link(json!({"alias": "docs", "url": URL, "forward_path": true})).await;
    owner.link(json!({"alias": "ours", "url": URL, "members_only": true})).await;
    let browser = server.visitor();
    let load = Load::on(server);
    load.goes_on_for(200).await;

    begin().await;
    // The first is asked before the server can know of the outage.
    let refused = owner.get("/api/v1/links").await.expect(503);
    assert_eq!((refused.problem(), refused.header("retry-after")), ("unavailable".into(), "5".into()));
    assert_ne!(server.visit("/not-in-memory").await.expect(503).header("retry-after"), "");
    notices_outage(server).await;
    // A prefetch makes no click.
    server.visit_with("/docs/a/b", &[("purpose", "prefetch")]).await.expect(302);
    server.visit("/ours").await.expect(503);
    assert!(browser.get("/app/links").await.expect(503).header("content-type").starts_with("text/html"));
    load.goes_on_for(200).await;
    assert_eq!(metric(server, "database_up").await, 0);
    assert!(metric(server, "journal_backlog_bytes").await > 0);

    end().await;
    eventually(200, async || owner.get("/api/v1/links").await.status).await;
    owner.link(json!({"url": URL})).await;
    server.visit("/not-in-memory").await.expect(404);
    let seen = load.end().await;
    assert_eq!((stored_in_the_end(server).await, seen.unanswered), (seen.redirects, 0));
}

#[tokio::test]
async fn redirects_and_their_count_outlive_a_stopped_database() {
    let (postgres, server) = Postgres::with_server().await;
    let stop = async || postgres.cluster.clone().stop(Duration::from_secs(60)).await;
    rides_out(&server, stop, async || assert!(postgres.cluster.start().await.unwrap())).await;
}

#[tokio::test]
async fn redirects_and_their_count_outlive_a_frozen_database() {
    let (postgres, server) = Postgres::with_server().await;
    rides_out(&server, async || postgres.signal(Signal::STOP), async || postgres.signal(Signal::CONT)).await;
}

#[tokio::test]
async fn connections_that_hang_for_good_are_replaced() {
    let (server, proxy) = behind_proxy(Database::new().await, &[]).await;
    rides_out(&server, async || proxy.cut(), async || proxy.mend()).await;
}

#[tokio::test]
async fn a_commit_that_timed_out_is_counted_once_whether_or_not_it_landed() {
    outlasts_cut_commits(Storing::Sums, stored).await;
}

#[tokio::test]
async fn visits_whose_commit_timed_out_are_stored_once_whether_or_not_it_landed() {
    outlasts_cut_commits(Storing::Visits, visits).await;
}

/// `count` reads what such commits have stored.
async fn outlasts_cut_commits(of: Storing, count: impl AsyncFn(&Database) -> i64) {
    let (server, proxy) = behind_proxy(Database::new().await, &[]).await;
    with_link(&server).await;
    for (commit, meanwhile, total) in [(Commit::Lands, 1, 4), (Commit::IsLost, 4, 8)] {
        proxy.cut_at_next_commit(of, commit);
        click(&server, 1).await;
        proxy.is_cut().await;
        notices_outage(&server).await;
        assert_eq!(count(&server.db).await, meanwhile);
        click(&server, 3).await;
        proxy.mend();
        assert_eq!((stored_in_the_end(&server).await, visits(&server.db).await), (total, total));
    }
}
