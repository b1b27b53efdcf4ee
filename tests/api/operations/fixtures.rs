//! What each release wrote, from `tests/fixtures`. Every later one must open it all.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use serde_json::json;

use super::{clicks, succeeds};
use crate::support::{Client, Database, Server, eventually};

fn releases() -> Vec<PathBuf> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    assert!(fixtures.join(env!("CARGO_PKG_VERSION")).is_dir(), "this version has no fixtures: run ./x fixtures");
    fs::read_dir(fixtures).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
}

/// The links that `make.sh` makes still behave as it set them up. None of these requests is a click.
async fn check_links(server: &Server) {
    let location = async |path, agent| {
        let headers = [("user-agent", agent), ("sec-purpose", "prefetch")];
        server.visit_with(path, &headers).await.expect(302).header("location")
    };
    let iphone = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Mobile/15E148 Safari/604.1";
    assert_eq!(location("/report", "curl").await, "https://example.com/report");
    assert_eq!(location("/Report", iphone).await, "https://example.com/app");
    assert_eq!(location("/短?a=1", "curl").await, "https://example.com/short?a=1");
    server.visit("/off").await.expect(410);
}

async fn check_since_0_2(server: &Server, admin: &Client) {
    let items = async |path: &str| admin.get(&format!("/api/v1{path}")).await.expect(200).json()["items"].clone();
    eventually(5, async || items("/visits").await.as_array().unwrap().len()).await;
    assert_eq!(items("/webhooks").await[0]["url"], "https://hooks.example/");
    assert_eq!(items("/shares").await[0]["tag"], "print");
    assert_eq!(items("/workspaces").await[1]["name"], "团队");
    assert_eq!(server.visit("/go/wiki/Home").await.expect(307).header("location"), "https://example.com/wiki/Home");
}

#[tokio::test]
async fn each_releases_backup_and_journal_open() {
    for release in releases() {
        let mut server = Server::stopped(Database::new().await, &[("DUAN_KEEP_VISITS", "10000d")]);
        succeeds(&server, &["restore", release.join("backup.gz").to_str().unwrap()]).await;
        let journal = server.data_dir().join("journal");
        fs::create_dir_all(&journal).unwrap();
        let mut packed = GzDecoder::new(File::open(release.join("journal.gz")).unwrap());
        std::io::copy(&mut packed, &mut File::create(journal.join("old.journal")).unwrap()).unwrap();
        server.restart().await;

        let key = fs::read_to_string(release.join("api-key.txt")).unwrap();
        let admin = Client::new(&server.base, Some(key.trim().into()));
        let link = &admin.get("/api/v1/links?tag=print").await.expect(200).json()["items"][0];
        assert_eq!(link["title"], "年报");
        let (path, day) = (format!("/api/v1/links/{}", link["id"]), &link["created_at"].as_str().unwrap()[..10]);
        eventually(5, async || clicks(&admin, &path).await).await;
        let stats = admin.get(&format!("{path}/stats?from={day}&to={day}&tz=UTC")).await.expect(200).json();
        let referrers = stats["referrers"].as_array().unwrap().iter().map(|row| json!([row["name"], row["clicks"]]));
        assert_eq!(referrers.collect::<Vec<_>>(), [json!(["before.example", 3]), json!(["after.example", 2])]);
        assert!(admin.get(&path).await.json()["last_clicked_at"].as_str().unwrap().starts_with(day));
        if release.ends_with("0.1.0") {
            assert_eq!((&stats["visitors"], &stats["partial"]), (&json!(0), &json!(true)), "it kept no visits");
        } else {
            check_since_0_2(&server, &admin).await;
        }
        check_links(&server).await;
        let unlocked = server.visitor().form("/locked", &[("password", "open sesame")]).await.expect(303);
        assert_eq!(unlocked.header("location"), "https://example.com/locked");
        server.visit("/bad").await.expect(403);
    }
}

#[tokio::test]
async fn each_releases_exports_import() {
    for file in releases().iter().flat_map(|release| ["export.csv", "export.json"].map(|name| release.join(name))) {
        let mut server = Server::stopped(Database::new().await, &[]);
        server.user("ada@example.com").await;
        succeeds(&server, &["import", file.to_str().unwrap(), "--user", "ada@example.com"]).await;
        assert_eq!(server.db.number("SELECT count(*) FROM links").await, 5);
        server.restart().await;
        check_links(&server).await;
    }
}
