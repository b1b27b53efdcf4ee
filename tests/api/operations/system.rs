//! Daily backups, and what the System page and its banner say.

use std::fs;
use std::path::Path;

use rustix::process::Signal;
use tempfile::TempDir;

use super::*;
use crate::support::{Database, eventually};

const ADMIN: &str = "admin@example.com";
const WRITTEN: &str = "the daily backup is written";

fn names(folder: &Path) -> Vec<String> {
    let files = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

async fn says(admin: &Client, path: &str, words: &str) -> bool {
    admin.get(path).await.expect(200).text().contains(words)
}

#[tokio::test]
async fn one_node_writes_a_backup_a_day_and_keeps_the_latest() {
    let (folder, db) = (TempDir::new().unwrap(), Database::new().await);
    let earlier = ["duan-2020-01-01T000000Z.backup", "duan-2020-01-02T000000Z.backup", "duan-by-hand.backup"];
    earlier.iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    let settings = [("DUAN_BACKUP_DIR", folder.path().to_str().unwrap()), ("DUAN_BACKUP_KEEP", "2")];
    let (mut one, two) = tokio::join!(Server::on(db.clone(), &settings), Server::on(db.clone(), &settings));
    let done = "SELECT count(*) FROM daily_backup WHERE due_at > now() + '23 hours'";
    eventually(1, async || db.number(done).await).await;
    one.admin(ADMIN).await.alias("go", "https://example.com/").await;
    one.restart().await;
    let first = names(folder.path());
    assert_eq!((first.len(), &*first[0], &*first[2]), (3, earlier[1], earlier[2]));
    assert_eq!((one.log() + &two.log()).matches(WRITTEN).count(), 1);

    db.execute("UPDATE daily_backup SET due_at = now()").await;
    one.restart().await;
    eventually(1, async || db.number(done).await).await;
    let second = names(folder.path());
    let new = second.iter().find(|name| !first.contains(name)).unwrap();
    assert!(second.contains(&first[1]) && (second.contains(&first[0]) || new[..15] != first[1][..15]), "{second:?}");
    assert!(says(&one.signed_in(ADMIN).await, "/app/admin/system", new).await);

    let mut restored = Server::stopped(Database::new().await, &[]);
    succeeds(&restored, &["restore", folder.path().join(new).to_str().unwrap()]).await;
    restored.restart().await;
    restored.visit("/go").await.expect(302);
    assert!(says(&restored.signed_in(ADMIN).await, "/app/admin/system", "Nothing needs attention").await);
}

#[tokio::test]
async fn a_backup_that_fails_shows_to_admins_until_one_succeeds() {
    let parent = TempDir::new().unwrap();
    let folder = parent.path().join("backups");
    let mut server = Server::with(&[("DUAN_BACKUP_DIR", folder.to_str().unwrap())]).await;
    tokio::join!(server.admin(ADMIN), server.user("user@example.com"), server.logs(WRITTEN, 1));
    let (admin, user) = (server.signed_in(ADMIN).await, server.signed_in("user@example.com").await);
    fs::remove_dir_all(&folder).unwrap();
    fs::write(&folder, "").unwrap();
    admin.form("/app/fn/back-up-now", &[]).await.expect(200);
    let banner = format!("The last backup failed: cannot write into {}", folder.display());
    eventually(true, async || says(&admin, "/app/links", &banner).await).await;
    assert!(!says(&user, "/app/links", "backup").await);
    let another = Server::stopped(server.db.clone(), &[("DUAN_BACKUP_DIR", folder.to_str().unwrap())]);
    fails(&another, &["serve"], &["set DUAN_BACKUP_DIR to a folder"]).await;

    fs::remove_file(&folder).unwrap();
    server.restart().await;
    eventually(false, async || says(&admin, "/app/links", &banner).await).await;
    assert_eq!(names(&folder).len(), 1);
}

#[tokio::test]
async fn a_node_that_dies_is_missed_and_one_that_stops_is_not() {
    let server = Server::start().await;
    server.admin(ADMIN).await;
    let admin = server.signed_in(ADMIN).await;
    let (mut stopped, mut killed) =
        tokio::join!(Server::on(server.db.clone(), &[]), Server::on(server.db.clone(), &[]));
    let nodes = async || server.db.number("SELECT count(*) FROM nodes").await;
    eventually(3, nodes).await;
    stopped.end(Signal::TERM).await;
    killed.end(Signal::KILL).await;
    assert_eq!(nodes().await, 2);

    let port = killed.base.rsplit(':').next().unwrap();
    let age = "UPDATE nodes SET seen_at = now() - interval '2 minutes' WHERE name LIKE '%:' || $1 RETURNING name";
    let name: String = sqlx::query_scalar(age).bind(port).fetch_one(&server.db.pool).await.unwrap();
    assert!(says(&admin, "/app/links", &format!("The node {name} has stopped reporting.")).await);
    admin.form("/app/fn/forget-node", &[("name", &name)]).await.expect(200);
    assert!(!says(&admin, "/app/links", "has stopped reporting").await);
}

#[tokio::test]
async fn a_job_that_was_given_up_is_shown_until_it_is_dismissed() {
    let server = Server::start().await;
    server.admin(ADMIN).await;
    let admin = server.signed_in(ADMIN).await;
    let folder = TempDir::new().unwrap();
    // As a job is left by nodes that it brought down.
    server.db.execute("INSERT INTO jobs (kind, lane, input, tries) VALUES ('backup', '', '{}', 9)").await;
    let _worker = Server::on(server.db.clone(), &[("DUAN_BACKUP_DIR", folder.path().to_str().unwrap())]).await;
    eventually(true, async || says(&admin, "/app/links", "1 job was given up.").await).await;
    assert!(says(&admin, "/app/admin/system", "The server stopped each time").await);
    admin.form("/app/fn/dismiss-failed-jobs", &[]).await.expect(200);
    assert!(!says(&admin, "/app/links", "given up").await);
}
