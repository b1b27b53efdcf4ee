//! Long work goes on through a hang-up and a crash, shows its progress, and is logged as it ended.

use reqwest::Method;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Postgres, Transaction};

use crate::moderation::Site;
use crate::support::{Client, PASSWORD, Reply, Server, eventually};

/// More than two batches.
const LINKS: i64 = 1200;
const OWNED: &str = "SELECT count(*) FROM links JOIN users ON users.id = user_id WHERE email = 'owner@example.com'";
const RUNNING: &str = "SELECT count(*) FROM jobs WHERE ended_at IS NULL";

async fn site_with_links() -> Site {
    let site = Site::start().await;
    let rows = (0..LINKS).map(|n| format!("c{n},https://example.com/{n},old\n"));
    let file: String = std::iter::once("alias,url,tags\n".to_owned()).chain(rows).collect();
    Reply::to(site.owner.request(Method::POST, "/api/v1/imports").body(file)).await.expect(200);
    site
}

/// Holds the owner's newest link, so that long work stops short of its end.
async fn hold_last_link(server: &Server) -> Transaction<'static, Postgres> {
    let mut held = server.db.pool.begin().await.unwrap();
    let lock = format!("SELECT FROM links WHERE code = 'c{}' FOR UPDATE", LINKS - 1);
    sqlx::query(AssertSqlSafe(lock)).execute(&mut *held).await.unwrap();
    held
}

/// Sends a request, and hangs up once its work waits for a lock.
async fn hang_up_on(server: &Server, request: impl Future<Output = Reply>) {
    tokio::select! {
        reply = request => panic!("it ended early: {}", reply.text()),
        () = server.db.wait_until_blocked(1) => {}
    }
}

async fn transfer_all(server: &Server, admin: &Client, to: &str) -> Reply {
    let owner = server.db.number("SELECT id FROM users WHERE email = 'owner@example.com'").await;
    admin.post(&format!("/api/v1/admin/users/{owner}/transfers"), json!({"to": to})).await
}

async fn logged_transfers(server: &Server) -> Vec<String> {
    let select = sqlx::query_scalar("SELECT detail FROM audit_log WHERE action = 'transfer'");
    select.fetch_all(&server.db.pool).await.unwrap()
}

async fn underway(browser: &Client) -> Value {
    browser.form("/app/fn/list-jobs", &[]).await.expect(200).json()
}

#[tokio::test]
async fn a_transfer_outlives_a_hang_up_and_a_crash_and_is_logged_once_at_its_end() {
    let Site { mut server, admin, .. } = site_with_links().await;
    let held = hold_last_link(&server).await;
    hang_up_on(&server, transfer_all(&server, &admin, "admin@example.com")).await;
    assert_eq!(logged_transfers(&server).await, [""; 0]);

    let shown = underway(&server.signed_in("admin@example.com").await).await;
    assert_eq!(shown[0]["total"], LINKS);
    assert_eq!(shown[0]["done"], LINKS - server.db.number(OWNED).await);
    assert_eq!(underway(&server.signed_in("owner@example.com").await).await, json!([]));

    server.restart().await;
    held.rollback().await.unwrap();
    eventually(0, async || server.db.number(RUNNING).await).await;
    assert_eq!(server.db.number(OWNED).await, 0);
    assert_eq!(logged_transfers(&server).await, ["1,200 → admin@example.com"]);
}

#[tokio::test]
async fn a_transfer_whose_heir_is_shut_out_stops_and_is_logged_with_what_it_moved() {
    let Site { server, admin, .. } = site_with_links().await;
    server.user("heir@example.com").await;
    let shut_out_after_a_batch = "
        CREATE FUNCTION shut_out() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN UPDATE users SET state = 'deactivated' WHERE email = 'heir@example.com'; RETURN NULL; END $$;
        CREATE TRIGGER shut_out AFTER UPDATE OF user_id ON links EXECUTE FUNCTION shut_out()";
    server.db.execute(shut_out_after_a_batch).await;
    assert_eq!(transfer_all(&server, &admin, "heir@example.com").await.expect(422).json()["field"], "to");
    assert_eq!(server.db.number(OWNED).await, 700);
    assert_eq!(logged_transfers(&server).await, ["500 → heir@example.com"]);
}

#[tokio::test]
async fn a_step_that_fails_is_tried_again_while_its_caller_waits() {
    let Site { server, admin, .. } = site_with_links().await;
    let fail_the_second_batch = "
        CREATE SEQUENCE batches;
        CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN IF nextval('batches') = 2 THEN RAISE serialization_failure; END IF; RETURN NULL; END $$;
        CREATE TRIGGER fail AFTER UPDATE OF user_id ON links EXECUTE FUNCTION fail()";
    server.db.execute(fail_the_second_batch).await;
    assert_eq!(transfer_all(&server, &admin, "admin@example.com").await.json(), json!({"links": LINKS}));
}

#[tokio::test]
async fn another_node_finishes_a_tags_rename_and_changes_each_link_once() {
    let Site { mut server, .. } = site_with_links().await;
    let browser = server.signed_in("owner@example.com").await;
    let held = hold_last_link(&server).await;
    hang_up_on(&server, browser.form("/app/fn/rename-tag", &[("from", "old"), ("to", "new")])).await;
    server.end(rustix::process::Signal::KILL).await;
    held.rollback().await.unwrap();

    let other = Server::on(server.db.clone(), &[]).await;
    eventually(LINKS, async || other.db.number("SELECT count(*) FROM links WHERE tags = '{new}'").await).await;
    assert_eq!(other.db.number("SELECT count(*) FROM link_history").await, LINKS);
}

#[tokio::test]
async fn a_held_up_job_keeps_no_other_users_waiting() {
    let Site { server, admin, .. } = site_with_links().await;
    admin.link(json!({"url": "https://example.com/", "tags": ["old"]})).await;
    let (owner, admin) = (server.signed_in("owner@example.com").await, server.signed_in("admin@example.com").await);
    let held = hold_last_link(&server).await;
    hang_up_on(&server, owner.form("/app/fn/delete-tag", &[("tag", "old")])).await;
    admin.form("/app/fn/rename-tag", &[("from", "old"), ("to", "new")]).await.expect(200);
    held.rollback().await.unwrap();
    eventually(1, async || server.db.number("SELECT count(*) FROM links WHERE tags <> '{}'").await).await;
}

#[tokio::test]
async fn an_accounts_deletion_outlives_a_hang_up() {
    let Site { server, .. } = site_with_links().await;
    let browser = server.signed_in("owner@example.com").await;
    let held = hold_last_link(&server).await;
    let fields = [("email", "owner@example.com"), ("current_password", PASSWORD)];
    hang_up_on(&server, browser.form("/app/fn/delete-account", &fields)).await;
    held.rollback().await.unwrap();
    eventually(1, async || server.db.number("SELECT count(*) FROM users").await).await;
    assert_eq!(server.db.number("SELECT count(*) FROM links").await, 0);
}

/// Imports 2,100 links, of which the last 100 wait until the transaction ends.
async fn begin_import(server: &Server, owner: &Client) -> Transaction<'static, Postgres> {
    let hold_the_last_row = "
        CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END $$;
        CREATE TRIGGER hold AFTER INSERT ON codes FOR EACH ROW WHEN (NEW.code = 'c2099') EXECUTE FUNCTION hold()";
    server.db.execute(hold_the_last_row).await;
    let mut held = server.db.pool.begin().await.unwrap();
    sqlx::query("SELECT pg_advisory_xact_lock(1)").execute(&mut *held).await.unwrap();

    let rows = (0..2100).chain([5]).map(|n| format!("c{n},https://example.com/{n}\n"));
    let file: String = std::iter::once("alias,url\n".to_owned()).chain(rows).collect();
    hang_up_on(server, Reply::to(owner.request(Method::POST, "/api/v1/imports").body(file))).await;
    eventually(2000, async || server.db.number(OWNED).await).await;
    held
}

#[tokio::test]
async fn an_import_goes_on_after_a_crash_and_counts_each_row_as_it_would_have() {
    let Site { mut server, owner, .. } = Site::start().await;
    owner.alias("c0", "https://example.com/0").await;
    let held = begin_import(&server, &owner).await;
    server.restart().await;
    held.rollback().await.unwrap();

    eventually(0, async || server.db.number(RUNNING).await).await;
    assert_eq!(server.db.number(OWNED).await, 2100);
    let count = async |name: &str| {
        server.db.number(&format!("SELECT (output::json #>> '{{summary,{name}}}')::bigint FROM jobs")).await
    };
    assert_eq!([count("imported").await, count("unchanged").await, count("rejected").await], [2099, 2, 0]);
    assert_eq!(server.db.number("SELECT count(*) FROM import_files").await, 0);
}

#[tokio::test]
async fn another_node_finishes_the_import_of_one_that_froze() {
    let server = Server::with(&[("DUAN_RATE_LIMIT", "100/minute")]).await;
    let owner = server.user("owner@example.com").await;
    let held = begin_import(&server, &owner).await;
    server.signal(rustix::process::Signal::STOP);
    held.rollback().await.unwrap();

    let other = Server::on(server.db.clone(), &[]).await;
    eventually(0, async || other.db.number(RUNNING).await).await;
    assert_eq!(other.db.number("SELECT count(*) FROM jobs WHERE error IS NOT NULL").await, 0);
    assert_eq!(other.db.number(OWNED).await, 2100);
}
