//! With the figures in ClickHouse, each visit is counted once whatever becomes of it, of the line to it, or of duan.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Child;
use tokio_util::sync::CancellationToken;

use super::load::Load;
use super::*;
use crate::stats::settle;
use crate::support::ClickHouseDatabase;

/// A server that the test may stop.
struct OwnClickHouse {
    folder: TempDir,
    port: u16,
    process: Option<Child>,
}

impl OwnClickHouse {
    async fn new() -> Self {
        let port = TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap().port();
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("config.xml"), include_str!("../../../scripts/clickhouse.xml")).unwrap();
        Self { folder, port, process: None }
    }

    fn start(&mut self) {
        let mut command = Command::new("clickhouse-server");
        command.args([
            "--config-file=config.xml",
            "--",
            "--path=./",
            "--tmp_path=./tmp/",
            &format!("--http_port={}", self.port),
        ]);
        let command = command.current_dir(self.folder.path()).stderr(std::process::Stdio::null()).kill_on_drop(true);
        self.process = Some(command.spawn().expect("install clickhouse-server"));
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.process.as_ref().unwrap().id().unwrap() as i32).unwrap(), signal).unwrap();
    }
}

/// What becomes of the next insert.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mishap {
    /// It is stored, and the line breaks.
    AnswerIsLost,
    /// It is stored, and nothing more happens.
    AnswerNeverComes,
    /// The line breaks, and it is stored when the test says.
    ArrivesLate,
}

#[derive(Default)]
struct Line {
    next: Option<Mishap>,
    mishaps: usize,
    lets_late_ones_go: CancellationToken,
}

/// Gives a URL for the database that goes through the line.
async fn line_to(house: &ClickHouseDatabase) -> (String, Arc<Mutex<Line>>) {
    let mut url: url::Url = house.url.parse().unwrap();
    let (server, line) = (url.socket_addrs(|| None).unwrap(), Arc::<Mutex<Line>>::default());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    let shared = line.clone();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(relay(client, TcpStream::connect(&*server).await.unwrap(), shared.clone()));
        }
    });
    (url.into(), line)
}

async fn relay(mut client: TcpStream, mut server: TcpStream, line: Arc<Mutex<Line>>) -> std::io::Result<()> {
    let (mut asked, mut answered) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    let (mishap, insert) = loop {
        let (bytes, to) = tokio::select! {
            read = client.read(&mut asked) => (&asked[..read?], &mut server),
            read = server.read(&mut answered) => (&answered[..read?], &mut client),
        };
        if let Some(mishap) = line.lock().next.take_if(|_| bytes.windows(12).any(|words| words == b"query=INSERT")) {
            break (mishap, bytes);
        }
        if bytes.is_empty() {
            return Ok(());
        }
        to.write_all(bytes).await?;
    };
    if mishap == Mishap::ArrivesLate {
        client.shutdown().await?;
        let lets_go = line.lock().lets_late_ones_go.clone();
        lets_go.cancelled().await;
        server = TcpStream::connect(server.peer_addr()?).await?;
    }
    server.write_all(insert).await?;
    server.read_u8().await?;
    line.lock().mishaps += 1;
    if mishap == Mishap::AnswerNeverComes {
        client.read_u8().await?;
    }
    Ok(())
}

/// The clicks, once the statistics, the list of visits and the link's total agree on them.
async fn counted(server: &Server, owner: &Client) -> i64 {
    eventually(0, async || metric(server, "journal_backlog_bytes").await).await;
    let stats = owner.get("/api/v1/stats").await.expect(200).json();
    let clicks = stats["clicks"].as_i64().unwrap();
    let sheet = owner.get("/api/v1/visits?format=csv").await.expect(200).text();
    let ids: Vec<_> = sheet.lines().skip(1).map(|row| row.split(',').next()).collect();
    assert_eq!([ids.len(), BTreeSet::from_iter(&ids).len()], [clicks as usize; 2]);
    assert_eq!(stats["partial"], false);
    eventually(clicks, async || stored(&server.db).await).await;
    clicks
}

#[tokio::test]
async fn an_insert_counts_once_though_its_answer_is_lost_it_is_late_or_duan_is_killed_after_it() {
    let db = Database::with(Some(ClickHouseDatabase::new())).await;
    let house = db.clickhouse.clone().unwrap();
    let (url, line) = line_to(&house).await;
    let mut server = Server::on(db, &[METRICS, ("DUAN_CLICKHOUSE_URL", &url)]).await;
    let owner = with_link(&server).await;
    eventually(1, async || server.db.number("SELECT count(*) FROM clickhouse WHERE tidy_after > now() + '2h'").await)
        .await;
    for (clicks, mishap) in (1..).zip([Mishap::AnswerIsLost, Mishap::AnswerNeverComes, Mishap::ArrivesLate]) {
        line.lock().next = Some(mishap);
        server.visit("/go").await.expect(302);
        if mishap == Mishap::ArrivesLate {
            assert_eq!(counted(&server, &owner).await, clicks);
            settle(&server).await;
            line.lock().lets_late_ones_go.cancel();
        }
        eventually(clicks as usize, async || line.lock().mishaps).await;
        if mishap == Mishap::AnswerNeverComes {
            server.restart().await;
        }
        assert_eq!(counted(&server, &owner).await, clicks, "{mishap:?}");
        assert_eq!(house.rows("visits", "1").await, clicks + 1, "it was inserted twice");
        settle(&server).await;
        assert_eq!((house.rows("visits", "1").await, counted(&server, &owner).await), (clicks, clicks));
    }
}

#[tokio::test]
async fn kill_9_under_load_loses_no_click_and_doubles_none() {
    let mut server = Server::on(Database::with(Some(ClickHouseDatabase::new())).await, &[METRICS]).await;
    let owner = with_link(&server).await;
    let (mut told, mut unanswered) = (0, 0);
    for redirects in [50, 400, 700] {
        let load = Load::on(&server);
        load.goes_on_for(redirects).await;
        server.end(Signal::KILL).await;
        let seen = load.end().await;
        (told, unanswered) = (told + seen.redirects, unanswered + seen.unanswered);
        server.restart().await;
    }
    let clicks = counted(&server, &owner).await;
    assert!((told..=told + unanswered).contains(&clicks), "{clicks} of {told}");
}

#[tokio::test]
async fn while_clickhouse_is_not_started_frozen_or_stopped_links_work_and_pages_say_what_is_wrong() {
    let mut house = OwnClickHouse::new().await;
    let url = format!("http://127.0.0.1:{}", house.port);
    let server = Server::on(Database::with(None).await, &[METRICS, ("DUAN_CLICKHOUSE_URL", &url)]).await;
    let owner = with_link(&server).await;
    let browser = server.signed_in("owner@example.com").await;
    let mut told = 0;
    for signal in [None, Some(Signal::STOP), Some(Signal::KILL)] {
        let load = Load::on(&server);
        load.goes_on_for(50).await;
        signal.inspect(|&signal| house.signal(signal));
        for page in ["/app/stats", "/app/top"] {
            eventually(true, async || browser.get(page).await.text().contains("in ClickHouse, which")).await;
        }
        assert_eq!(owner.get("/api/v1/visits").await.expect(503).problem(), "unavailable");
        assert_eq!(metric(&server, "clickhouse_up").await, 0);
        eventually(true, async || browser.get("/app/admin/system").await.text().contains("cannot use ClickHouse"))
            .await;
        let id = owner.link(json!({"url": URL})).await["id"].clone();
        owner
            .patch(&format!("/api/v1/links/{id}"), json!({"title": "Meanwhile", "tags": ["outage"]}))
            .await
            .expect(200);
        assert!(browser.get("/app/links").await.expect(200).text().contains("Meanwhile"));
        let tags = browser.get("/app/tags").await.expect(200).text();
        assert!(tags.contains("tag=outage") && tags.contains("in ClickHouse, which"));
        owner.delete(&format!("/api/v1/links/{id}")).await.expect(204);
        assert!(metric(&server, "journal_backlog_bytes").await > 0);
        let seen = load.end().await;
        assert_eq!(seen.unanswered, 0);
        told += seen.redirects;

        if signal == Some(Signal::STOP) {
            house.signal(Signal::CONT)
        } else {
            house.start()
        }
        assert_eq!(counted(&server, &owner).await, told, "{signal:?}");
    }
}
