//! The real binary as a child process.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{ExitStatus, Output, Stdio};

use reqwest::Method;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};

use super::{BROWSER, Client, Database, PASSWORD, Reply, eventually};

/// One `duan serve`. The rate limit is off unless the test sets one.
pub struct Server {
    process: Option<Child>,
    pub db: Database,
    /// `http://127.0.0.1:PORT`, which a restart keeps.
    pub base: String,
    /// The address that the server said to open.
    pub printed: String,
    /// The environment of the next start or command.
    pub settings: Vec<(String, String)>,
    /// A command that is to start `duan`, and become it.
    pub launcher: Vec<String>,
    folder: TempDir,
}

impl Server {
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    pub async fn with(settings: &[(&str, &str)]) -> Self {
        Self::on(Database::new().await, settings).await
    }

    /// A node on a database that others may use too.
    pub async fn on(db: Database, settings: &[(&str, &str)]) -> Self {
        let mut server = Self::stopped(db, settings);
        server.restart().await;
        server
    }

    /// A node that `restart` will start.
    pub fn stopped(db: Database, settings: &[(&str, &str)]) -> Self {
        let defaults = [("DATABASE_URL", &*db.url), ("DUAN_LISTEN", "127.0.0.1:0"), ("DUAN_RATE_LIMIT", "off")];
        let figures = db.clickhouse.as_ref().map(|house| ("DUAN_CLICKHOUSE_URL", &*house.url));
        let settings =
            defaults.iter().chain(&figures).chain(settings).map(|&(name, value)| (name.into(), value.into())).collect();
        Self {
            process: None,
            db,
            base: String::new(),
            printed: String::new(),
            settings,
            launcher: Vec::new(),
            folder: TempDir::new().unwrap(),
        }
    }

    pub fn data_dir(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// All that the server has written to standard error.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }

    /// Waits until the log has `words` so many times.
    pub async fn logs(&self, words: &str, times: usize) {
        eventually(true, async || self.log().matches(words).count() >= times).await;
    }

    /// `duan` with this server's settings.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut words = self.launcher.iter().map(String::as_str).chain([env!("CARGO_BIN_EXE_duan")]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words).args(args).env_clear().envs(std::env::vars().filter(|(name, _)| name == "PATH"));
        command.env("DUAN_DATA_DIR", self.data_dir()).envs(self.settings.iter().cloned()).kill_on_drop(true);
        command
    }

    /// Runs a command to its end, with `input` on standard input.
    pub async fn run(&self, args: &[&str], input: &str) -> Output {
        let mut command = self.command(args);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command that reads nothing may have gone already.
        child.stdin.take().unwrap().write_all(input.as_bytes()).await.ok();
        child.wait_with_output().await.unwrap()
    }

    /// Starts the server, after `kill -9` if it is running, and waits until it has the database's links. On a slow
    /// machine it may be ready before that, from its snapshot.
    pub async fn restart(&mut self) {
        let before = self.log().len();
        self.restart_as_it_can().await;
        let is_current =
            |log: &str| !log.contains("starting without the database") || log.contains("links are in memory");
        eventually(true, async || is_current(&self.log()[before..])).await;
    }

    /// The same, but waits only until it is ready.
    pub async fn restart_as_it_can(&mut self) {
        if self.process.is_some() {
            self.end(Signal::KILL).await;
        }
        let log = File::options().create(true).append(true).open(self.folder.path().join("log")).unwrap();
        let mut process = self.command(&["serve"]).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let line = BufReader::new(process.stdout.as_mut().unwrap()).lines().next_line().await.unwrap();
        let line = line.unwrap_or_else(|| panic!("the server did not start"));
        self.printed = line.rsplit(' ').next().unwrap().to_owned();
        self.process = Some(process);
        let log = self.log();
        let address = log.rsplit("listening address=").next().unwrap().split_whitespace().next().unwrap();
        self.base = format!("http://{address}");
        self.settings.push(("DUAN_LISTEN".into(), address.into()));
        eventually(200, async || self.visitor().get("/readyz").await.status).await;
    }

    pub fn id(&self) -> u32 {
        self.process.as_ref().and_then(Child::id).expect("the server is running")
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.id() as i32).unwrap(), signal).unwrap();
    }

    /// Sends a signal and waits for the server to exit.
    pub async fn end(&mut self, signal: Signal) -> ExitStatus {
        self.signal(signal);
        self.process.take().unwrap().wait().await.unwrap()
    }

    /// A new account, and a client with its API key.
    pub async fn user(&self, email: &str) -> Client {
        self.account(&["user", "create", email]).await
    }

    pub async fn admin(&self, email: &str) -> Client {
        self.account(&["user", "create", email, "--admin"]).await
    }

    async fn account(&self, create: &[&str]) -> Client {
        let mut printed = Vec::new();
        for args in [create, &["key", "create", create[2]]] {
            let output = self.run(args, PASSWORD).await;
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            printed = output.stdout;
        }
        Client::new(&self.base, Some(String::from_utf8(printed).unwrap().trim().to_owned()))
    }

    /// A client with no key and no cookies yet.
    pub fn visitor(&self) -> Client {
        Client::new(&self.base, None)
    }

    /// A browser that has signed in to an account that exists.
    pub async fn signed_in(&self, email: &str) -> Client {
        let browser = self.visitor();
        browser.form("/app/fn/sign-in", &[("email", email), ("password", PASSWORD)]).await.expect(200);
        browser
    }

    /// Asks for `path` as a browser would.
    pub async fn visit(&self, path: &str) -> Reply {
        self.visit_with(path, &[("user-agent", BROWSER)]).await
    }

    /// Asks for `path` with just these headers.
    pub async fn visit_with(&self, path: &str, headers: &[(&str, &str)]) -> Reply {
        let request = self.visitor().request(Method::GET, path);
        Reply::to(headers.iter().fold(request, |request, &(name, value)| request.header(name, value))).await
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- the log of {} ---\n{}", self.base, self.log());
        }
    }
}
