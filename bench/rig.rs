//! A duan to measure: the release binary with its private PostgreSQL, both on one core, in a folder of their own.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use duan_core::db::cluster::Cluster;
use reqwest::Method;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use sqlx::PgPool;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::time::sleep;

use crate::certificate::{self, CERTIFICATE};
use crate::{links, usage};

pub const SERVER_CORE: &str = "0";
pub const CLIENT_CORE: &str = "1";
/// The admin that every rig starts with. Its id is 1.
pub const ADMIN: &str = "admin@example.com";
pub const PASSWORD: &str = "benchmark-password";

pub fn pinned(core: &str, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", core]).arg(program).kill_on_drop(true);
    command
}

pub fn pin_this_thread(core: &str) -> Result<()> {
    let thread = fs::read_link("/proc/thread-self")?;
    let mut taskset = std::process::Command::new("taskset");
    let pinned = taskset.args(["--cpu-list", "--pid", core]).args(thread.file_name()).output()?;
    ensure!(pinned.status.success(), "cannot pin a thread to core {core}");
    Ok(())
}

pub fn client_builder() -> reqwest::ClientBuilder {
    let builder = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
    let certificate = reqwest::Certificate::from_der(CERTIFICATE.cert.der()).expect("it is DER");
    builder.tls_built_in_root_certs(false).add_root_certificate(certificate)
}

pub fn client() -> Result<reqwest::Client> {
    Ok(client_builder().build()?)
}

pub fn free_address() -> Result<String> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string())
}

/// A folder that PostgreSQL and nginx can enter, which do not run as root.
pub fn open_folder() -> Result<TempDir> {
    Ok(tempfile::Builder::new().prefix("duan-bench").permissions(Permissions::from_mode(0o755)).tempdir()?)
}

/// A server, which is stopped when this is dropped.
pub struct Running(std::process::Child);

impl Running {
    pub fn start(command: &mut Command) -> Result<Self> {
        Ok(Self(command.as_std_mut().spawn()?))
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    pub fn kill(&mut self) -> Result<()> {
        self.0.kill()?;
        Ok(self.0.wait().map(drop)?)
    }

    /// Sends SIGTERM and waits for the exit.
    pub fn stop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            kill_process(Pid::from_child(&self.0), Signal::TERM).ok();
            self.0.wait().ok();
        }
    }

    /// Waits until `url` answers with no error.
    pub async fn answering(&mut self, url: &str) -> Result<()> {
        let client = client()?;
        while client.head(url).send().await.and_then(reqwest::Response::error_for_status).is_err() {
            ensure!(self.0.try_wait()?.is_none(), "the server for {url} has stopped");
            sleep(Duration::from_millis(20)).await;
        }
        Ok(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop();
    }
}

pub struct Rig {
    server: Option<Running>,
    /// `http://127.0.0.1:PORT`
    pub base: String,
    /// Settings beyond the usual ones.
    settings: Vec<(&'static str, String)>,
    /// The API key of `ADMIN`.
    pub key: String,
    pub pool: PgPool,
    pub folder: TempDir,
}

impl Rig {
    /// An empty installation with one admin and no rate limit.
    pub async fn start() -> Result<Self> {
        let folder = open_folder()?;
        let socket = PgConnectOptions::new().socket(Cluster::folder(&folder.path().join("data")));
        let pool =
            PgPoolOptions::new().max_connections(4).connect_lazy_with(socket.username("duan").database("postgres"));
        let base = format!("http://{}", free_address()?);
        let mut rig = Self { server: None, base, settings: Vec::new(), key: String::new(), pool, folder };
        rig.restart().await?;
        rig.run(&["user", "create", ADMIN, "--admin"], PASSWORD).await?;
        rig.key = rig.run(&["key", "create", ADMIN], "").await?;
        Ok(rig)
    }

    /// An installation that has imported `count` of the usual links.
    pub async fn with_links(count: u64) -> Result<Self> {
        eprintln!("Importing {count} links");
        let rig = Self::start().await?;
        let file = rig.folder.path().join("links.csv");
        links::write_csv(&file, count)?;
        rig.run(&["import", &file.to_string_lossy(), "--user", ADMIN], "").await?;
        rig.tidy().await?;
        Ok(rig)
    }

    /// For the next start.
    pub fn set(&mut self, name: &'static str, value: &str) {
        self.settings.push((name, value.to_owned()));
    }

    /// Has the next start serve HTTPS too, and gives `https://127.0.0.1:PORT`.
    pub fn add_https(&mut self) -> Result<String> {
        let (address, (chain, key)) = (free_address()?, certificate::write_into(self.folder.path())?);
        let files =
            [("DUAN_TLS_CERT", chain), ("DUAN_TLS_KEY", key)].map(|(name, path)| (name, path.display().to_string()));
        self.settings.extend(files.into_iter().chain([("DUAN_TLS_LISTEN", address.clone())]));
        Ok(format!("https://{address}"))
    }

    /// Blocks 200,000 hosts that no link leads to.
    pub async fn block_hosts(&self) -> Result<()> {
        let file = self.folder.path().join("hosts.txt");
        fs::write(&file, (0..200_000).map(|number| format!("bad-{number}.example\n")).collect::<String>())?;
        self.run(&["block", "import", &file.to_string_lossy()], "").await?;
        self.tidy().await
    }

    /// Does now the vacuum and the checkpoint that PostgreSQL would otherwise do in the middle of a measurement.
    pub async fn tidy(&self) -> Result<()> {
        for statement in ["VACUUM ANALYZE", "CHECKPOINT"] {
            sqlx::raw_sql(statement).execute(&self.pool).await?;
        }
        Ok(())
    }

    /// `duan` with this rig's settings, on `core`.
    pub fn command(&self, core: &str, args: &[&str]) -> Command {
        self.launched(core, &[], args)
    }

    /// `launcher` is a command that is to start `duan`, and become it.
    fn launched(&self, core: &str, launcher: &[&str], args: &[&str]) -> Command {
        let mut words = launcher.iter().map(PathBuf::from).chain([binary()]);
        let mut command = pinned(core, words.next().unwrap_or_default());
        command.args(words).args(args).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("DUAN_DATA_DIR", self.folder.path().join("data")).env("DUAN_RATE_LIMIT", "off");
        command.env("DUAN_LISTEN", self.base.trim_start_matches("http://")).envs(self.settings.clone());
        command
    }

    /// Runs a command, which must succeed, and gives what it printed.
    pub async fn run(&self, args: &[&str], input: &str) -> Result<String> {
        let mut command = self.command(CLIENT_CORE, args);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        child.stdin.take().context("no standard input")?.write_all(input.as_bytes()).await?;
        let output = child.wait_with_output().await?;
        ensure!(output.status.success(), "duan {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }

    /// Starts duan and PostgreSQL afresh, and gives the time until the links were loaded.
    pub async fn restart(&mut self) -> Result<Duration> {
        self.server = None;
        let log = self.folder.path().join("duan.log");
        let began = Instant::now();
        let mut server =
            Running::start(self.command(SERVER_CORE, &["serve"]).stdout(Stdio::null()).stderr(File::create(&log)?))?;
        server
            .answering(&format!("{}/readyz", self.base))
            .await
            .with_context(|| fs::read_to_string(log).unwrap_or_default())?;
        self.server = Some(server);
        Ok(began.elapsed())
    }

    /// Starts another node on the same database and core, and gives it with its address.
    pub async fn second_node(&self, launcher: &[&str], settings: &[(&str, &str)]) -> Result<(Running, String)> {
        let (address, socket) = (free_address()?, Cluster::folder(&self.folder.path().join("data")));
        let mut command = self.launched(SERVER_CORE, launcher, &["serve"]);
        command.env("DATABASE_URL", format!("postgres://duan@localhost/postgres?host={}", socket.display()));
        command.env("DUAN_DATA_DIR", self.folder.path().join("second")).env("DUAN_LISTEN", &address);
        let mut node =
            Running::start(command.envs(settings.iter().copied()).stdout(Stdio::null()).stderr(Stdio::null()))?;
        let base = format!("http://{address}");
        node.answering(&format!("{base}/readyz")).await?;
        Ok((node, base))
    }

    /// Signals all of PostgreSQL's processes.
    pub fn signal_postgres(&self, signal: Signal) -> Result<()> {
        let pid_file = fs::read_to_string(Cluster::folder(&self.folder.path().join("data")).join("postmaster.pid"))?;
        for process in usage::family(pid_file.lines().next().unwrap_or_default().parse()?)? {
            // One may have ended meanwhile.
            kill_process(Pid::from_raw(process.id as i32).context("no process id")?, signal).ok();
        }
        Ok(())
    }

    /// Calls the API as the admin. It must succeed.
    pub async fn api(&self, method: Method, path: &str, body: Value) -> Result<Value> {
        let request = client()?.request(method, format!("{}/api/v1{path}", self.base)).bearer_auth(&self.key);
        let answer = request.body(body.to_string()).send().await?.error_for_status()?.bytes().await?;
        Ok(if answer.is_empty() { Value::Null } else { serde_json::from_slice(&answer)? })
    }

    /// duan's process, of which PostgreSQL is a child.
    pub fn id(&self) -> u32 {
        self.server.as_ref().map_or(0, Running::id)
    }

    /// An idle node would take a minute to get to its background work.
    pub async fn wake(&self) -> Result<()> {
        client()?.head(format!("{}/unknown", self.base)).send().await?;
        Ok(())
    }

    /// Waits until duan and PostgreSQL have finished what they do in the background.
    pub async fn settle(&self) -> Result<()> {
        // Detail that a flush under load has put off is settled only after a lull.
        let put_off = "SELECT EXISTS (SELECT FROM click_batches WHERE bulk)";
        loop {
            self.wake().await?;
            let before = usage::cpu_seconds(self.id())?;
            sleep(Duration::from_secs(2)).await;
            let idle = usage::cpu_seconds(self.id())? - before < 0.08;
            if idle && !sqlx::query_scalar::<_, bool>(put_off).fetch_one(&self.pool).await? {
                return Ok(());
            }
        }
    }
}

/// `DUAN_BIN`, or else the binary of the profile that this program was built with.
fn binary() -> PathBuf {
    let beside = || std::env::current_exe().unwrap_or_default().with_file_name("../duan");
    std::env::var_os("DUAN_BIN").map_or_else(beside, PathBuf::from)
}
