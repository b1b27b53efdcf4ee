use std::fs;
use std::path::Path;

use duan_migration::MIGRATIONS;
use serde_json::json;
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection, Executor};

use super::{ANN, BO, LINKS, Team, codes, create_team, items, printed};
use crate::support::{Client, Database, Server, eventually};

#[tokio::test]
async fn what_a_release_without_workspaces_stored_is_in_the_personal_one() {
    let release = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/0.1.0");
    let mut server = Server::stopped(Database::new().await, &[]);
    printed(&server, &["restore", release.join("backup.gz").to_str().unwrap()], "").await;
    server.restart().await;
    let admin = Client::new(&server.base, Some(fs::read_to_string(release.join("api-key.txt")).unwrap().trim().into()));

    let personal = items(&admin, "/api/v1/workspaces").await[0]["id"].clone();
    let email = items(&admin, &format!("/api/v1/workspaces/{personal}/members")).await[0]["email"].clone();
    let links = items(&admin, LINKS).await;
    assert!(
        !links.is_empty() && links.iter().all(|link| link["workspace_id"] == personal && link["created_by"] == email)
    );
    let team = create_team(&admin, "New").await;
    assert!(team > server.db.number("SELECT max(id) FROM users").await);
    assert!(codes(&admin.within(team)).await.is_empty());
}

/// With the schema of 0.1.0.
async fn old_database() -> Database {
    let db = Database::new().await;
    db.execute("CREATE TABLE seaql_migrations (version varchar PRIMARY KEY, applied_at bigint NOT NULL)").await;
    for released in &MIGRATIONS[..8] {
        db.execute(&format!("{} INSERT INTO seaql_migrations VALUES ('{}', 0)", released.sql, released.name)).await;
    }
    db
}

#[tokio::test]
async fn the_migration_outlasts_a_deadlock_with_an_old_node() {
    let db = old_database().await;
    let mut request = db.pool.begin().await.unwrap();
    request.execute("SELECT FROM users").await.unwrap();
    let crossing = async {
        db.wait_until_blocked(1).await;
        // PostgreSQL ends whichever of the two it looks at first, which is usually the migration.
        request.execute("LOCK links IN ROW EXCLUSIVE MODE").await.ok();
        request.rollback().await.unwrap();
    };
    let node = Server::stopped(db.clone(), &[]);
    tokio::join!(printed(&node, &["migrate"], ""), crossing);
    assert_eq!(db.number("SELECT count(*) FROM seaql_migrations").await, MIGRATIONS.len() as i64);
}

/// 0.1.0 replaces its connections, with their outdated statements, when the one that it pings on fails.
#[tokio::test]
async fn the_migration_makes_an_old_node_replace_its_connections() {
    let db = old_database().await;
    let old_node = db.url.parse::<PgConnectOptions>().unwrap().application_name("duan");
    let (mut pinged, mut working) = (old_node.connect().await.unwrap(), old_node.connect().await.unwrap());
    pinged.ping().await.unwrap();
    working.execute("SET jit = off").await.unwrap();

    printed(&Server::stopped(db.clone(), &[]), &["migrate"], "").await;
    eventually(false, async || pinged.ping().await.is_ok()).await;
    working.ping().await.unwrap();
}

#[tokio::test]
async fn a_backup_holds_teams() {
    let team = Team::start().await;
    team.bo.within(team.id).alias("ours", "https://example.com/").await;
    team.ann.post(&format!("{}/invitations", team.path), json!({"role": "viewer"})).await.expect(201);
    let file = team.server.data_dir().join("backup.gz");
    printed(&team.server, &["backup", file.to_str().unwrap()], "").await;

    let mut copy = Server::stopped(Database::new().await, &[]);
    printed(&copy, &["restore", file.to_str().unwrap()], "").await;
    copy.restart().await;
    let ann = Client::new(&copy.base, team.ann.key.clone());
    assert_eq!(team.roster(&ann).await, [format!("{ANN} owner"), format!("{BO} editor")]);
    assert_eq!(codes(&ann.within(team.id)).await, ["ours"]);
    assert_eq!(items(&ann, &format!("{}/invitations", team.path)).await.len(), 1);
    assert!(create_team(&ann, "Next").await > team.id);
}
