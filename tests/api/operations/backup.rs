//! `duan backup` and `duan restore`.

use std::fs;
use std::os::unix::fs::MetadataExt;

use duan_migration::MIGRATIONS;
use rustix::process::Signal;
use serde_json::json;
use sqlx::AssertSqlSafe;

use super::{clicks, fails, set, succeeds};
use crate::support::{Database, Server, eventually};

const TABLES: &str = "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'";

async fn backup(server: &Server) -> String {
    let file = server.data_dir().with_file_name("backup").to_str().unwrap().to_owned();
    succeeds(server, &["backup", &file]).await;
    file
}

async fn restored(file: &str) -> Server {
    let server = Server::stopped(Database::new().await, &[]);
    succeeds(&server, &["restore", file]).await;
    server
}

/// Every row but the feed's and the visitors' keys, and every sequence, index, constraint and trigger, as lines of text.
async fn everything(db: &Database) -> Vec<String> {
    let lines = async |query: &str| -> Vec<String> {
        sqlx::query_scalar(AssertSqlSafe(query)).fetch_all(&db.pool).await.unwrap()
    };
    let mut all = lines(
        "SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
         UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid <> 0
         UNION ALL SELECT concat(tgname, tgenabled) FROM pg_trigger WHERE NOT tgisinternal
         UNION ALL SELECT concat(sequencename, last_value) FROM pg_sequences",
    )
    .await;
    for table in lines(
        "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^(changes|visitor_keys|nodes)$'",
    )
    .await
    {
        all.extend(lines(&format!("SELECT '{table}' || whole_row::text FROM {table} AS whole_row")).await);
    }
    all.sort();
    all
}

#[tokio::test]
async fn a_user_who_only_owns_the_database_restores_everything_exactly() {
    let mut server = Server::start().await;
    let ada = server.admin("ada@example.com").await;
    let rules = json!([{"when": {"device": "ios"}, "url": "https://example.com/ios"}]);
    let awkward =
        json!({"alias": "短", "url": "https://example.com/?\\", "title": "\\.", "tags": ["\\N"], "rules": rules});
    ada.link(awkward).await;
    server.visit("/短").await.expect(302);
    ada.post("/api/v1/admin/blocks", json!({"host": "bad.example"})).await.expect(201);
    server.end(Signal::TERM).await;
    server.db.execute(r"UPDATE api_keys SET name = E'tab\t\n\\.\nline'").await;
    let file = backup(&server).await;
    assert_eq!(fs::metadata(&file).unwrap().mode() & 0o777, 0o600);

    let db = Database::new().await;
    let mut url: url::Url = db.url.parse().unwrap();
    let name = url.path()[1..].to_owned();
    db.execute(&format!("CREATE ROLE {name} LOGIN PASSWORD 'owner'; ALTER DATABASE {name} OWNER TO {name}")).await;
    url.set_username(&name).and(url.set_password(Some("owner"))).unwrap();
    succeeds(&Server::stopped(db.clone(), &[("DATABASE_URL", url.as_str())]), &["restore", &file]).await;
    assert_eq!(everything(&db).await, everything(&server.db).await);
    assert_eq!(db.number("SELECT count(*) FROM visits").await, 1);
    let keys = "SELECT count(*) FROM visitor_keys";
    assert_eq!((server.db.number(keys).await, db.number(keys).await), (8, 0));
    db.execute(&format!("REASSIGN OWNED BY {name} TO current_user; DROP ROLE {name}")).await;
}

#[tokio::test]
async fn a_backup_under_load_is_one_snapshot() {
    let server = Server::start().await;
    let mut ada = server.user("ada@example.com").await;
    let link = ada.alias("busy", "https://example.com/").await;
    server.visit("/busy").await.expect(302);
    eventually(1, async || clicks(&ada, &link).await).await;
    let load = async || {
        for _ in 0..100_000 {
            ada.link(json!({"url": "https://example.com/more"})).await;
            server.visit("/busy").await.expect(302);
        }
    };
    let file = tokio::select! {
        file = async {
            eventually(true, async || clicks(&ada, &link).await > 1).await;
            backup(&server).await
        } => file,
        _ = futures::future::join_all([load(), load(), load()]) => panic!("the load ended before the backup"),
    };

    let mut copy = restored(&file).await;
    let links = copy.db.number("SELECT count(*) FROM links").await;
    assert!(links > 1);
    assert_eq!(copy.db.number("SELECT count(*) FROM codes").await, links);
    assert_eq!(copy.db.number("SELECT count(*) FROM link_totals").await, links);
    copy.restart().await;
    ada.base = copy.base.clone();
    let by_day = ada.get(&format!("{link}/stats")).await.expect(200).json();
    assert_eq!(by_day["clicks"], clicks(&ada, &link).await);
    ada.alias("after", "https://example.com/after").await;
    copy.user("bob@example.com").await;
}

#[tokio::test]
async fn a_journal_that_meets_the_restored_database_is_counted_once() {
    let mut server = Server::start().await;
    let ada = server.user("ada@example.com").await;
    let link = ada.alias("once", "https://example.com/").await;
    for _ in 0..5 {
        server.visit("/once").await.expect(302);
    }
    eventually(5, async || clicks(&ada, &link).await).await;
    let file = backup(&server).await;

    // The old database takes no more clicks, as if it had failed.
    let mut stuck = server.db.pool.begin().await.unwrap();
    sqlx::query("LOCK journal_positions").execute(&mut *stuck).await.unwrap();
    for _ in 0..7 {
        server.visit("/once").await.expect(302);
    }
    server.end(Signal::KILL).await;

    let copy = restored(&file).await;
    set(&mut server, "DATABASE_URL", &copy.db.url);
    server.restart().await;
    eventually(12, async || clicks(&ada, &link).await).await;
    server.end(Signal::TERM).await;
    assert_eq!(copy.db.number("SELECT clicks FROM link_totals").await, 12);
}

#[tokio::test]
async fn a_backup_never_migrates_and_its_restore_does() {
    let old = Server::stopped(Database::new().await, &[]);
    fails(&old, &["backup", "-"], &["nothing of duan's"]).await;
    assert_eq!(old.db.number(TABLES).await, 0);

    let first = &MIGRATIONS[0];
    old.db.execute(first.sql).await;
    old.db
        .execute(&format!(
            "CREATE TABLE seaql_migrations AS SELECT '{}'::varchar AS version, 0::bigint AS applied_at;
             CREATE TABLE someone_elses AS SELECT 1 AS number;
             INSERT INTO users (email) VALUES ('ada@example.com')",
            first.name
        ))
        .await;
    let file = backup(&old).await;
    assert_eq!(old.db.number("SELECT count(*) FROM seaql_migrations").await, 1);
    let new = restored(&file).await;
    assert_eq!(new.db.number("SELECT count(*) FROM seaql_migrations").await, MIGRATIONS.len() as i64);
    assert_eq!(new.db.number("SELECT count(*) FROM users").await, 1);

    old.db.execute("INSERT INTO seaql_migrations VALUES ('m9999_later', 0)").await;
    fails(&new, &["restore", &backup(&old).await], &["newer duan"]).await;
}

#[tokio::test]
async fn a_restore_is_all_or_nothing() {
    let server = Server::stopped(Database::new().await, &[]);
    succeeds(&server, &["migrate"]).await;
    server.db.execute("INSERT INTO users (email) SELECT md5(n::text) FROM generate_series(1, 20000) AS n").await;
    let file = backup(&server).await;
    fails(&server, &["restore", &file], &["not empty"]).await;

    let whole = fs::read(&file).unwrap();
    let flipped = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    let (middle, checksum) = (whole.len() / 2, whole.len() - 6);
    let empty = Server::stopped(Database::new().await, &[]);
    for (bytes, reason) in [
        (b"url,code\n".to_vec(), "duan import"),
        (whole[..middle].to_vec(), "cut short"),
        (whole[..checksum].to_vec(), "cut short"),
        (flipped(checksum), "damaged"),
        (flipped(middle), "nothing was restored"),
    ] {
        fs::write(&file, bytes).unwrap();
        fails(&empty, &["restore", &file], &[reason]).await;
        assert_eq!(empty.db.number(TABLES).await, 0);
    }

    let from_a_pipe = server.run(&["backup", "-"], "").await.stdout;
    fs::write(&file, from_a_pipe).unwrap();
    let mut restore = empty.command(&["restore", "-"]);
    assert!(restore.stdin(fs::File::open(&file).unwrap()).output().await.unwrap().status.success());
    assert_eq!(empty.db.number("SELECT count(*) FROM users").await, 20000);
}

#[tokio::test]
async fn a_backup_that_is_killed_leaves_nothing_behind() {
    let server = Server::stopped(Database::new().await, &[]);
    succeeds(&server, &["migrate"]).await;
    let mut held = server.db.pool.begin().await.unwrap();
    sqlx::query("LOCK links").execute(&mut *held).await.unwrap();
    let folder = tempfile::TempDir::new().unwrap();
    let mut backup = server.command(&["backup", "backup"]).current_dir(&folder).spawn().unwrap();
    server.db.wait_until_blocked(1).await;
    backup.kill().await.unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
