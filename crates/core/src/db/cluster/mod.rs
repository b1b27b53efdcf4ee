//! The private PostgreSQL cluster, which duan runs in its data folder when `DATABASE_URL` is not set.
//!
//! Several duan processes may share it, and any may be killed, so they agree through locks that die with them: the
//! data folder is locked while one makes, starts or stops the cluster, and each holds a shared lock on the cluster's
//! folder while it uses it. The only way in is a socket inside that folder, which no other user can enter.

mod failure;
mod programs;

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{ErrorKind, Seek, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use programs::{Programs, short_name};
use rustix::process::{Pid, Signal, kill_process};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};

use crate::machine::memory_mib;

const USER: &str = "duan";
const PORT: u16 = 5432;
const SOCKET: &str = ".s.PGSQL.5432";
/// A socket's path has at most this many bytes on every system.
const LONGEST_SOCKET_PATH: usize = 103;
/// What the server says before its own log is open.
const START_LOG: &str = "start.log";
const PAUSE: Duration = Duration::from_millis(25);
/// After a crash, a new server refuses to start until the last process of the old one has noticed and gone.
const RETRY_FOR: Duration = Duration::from_secs(10);
const STARTING_OR_STOPPING: &str = "57P03";

/// Added to a new cluster's `postgresql.conf`, where an operator can change them.
const TUNING: &str = "
# duan's choices. Memory is taken only as it is used.
max_wal_size = 2GB
random_page_cost = 1.1
# One file for each day of the week, without the statements' values.
logging_collector = on
log_filename = 'postgresql-%a.log'
log_truncate_on_rotation = on
log_error_verbosity = terse
";
/// These follow `TUNING`.
const MEMORY: [MemorySetting; 3] = [
    MemorySetting { name: "shared_buffers", divisor: 8, least_mib: 16, most_mib: 256 },
    MemorySetting { name: "work_mem", divisor: 128, least_mib: 4, most_mib: 16 },
    MemorySetting { name: "maintenance_work_mem", divisor: 16, least_mib: 16, most_mib: 128 },
];

/// The machine's memory divided by `divisor`, within bounds.
struct MemorySetting {
    name: &'static str,
    divisor: usize,
    least_mib: usize,
    most_mib: usize,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Cluster {
    data_dir: PathBuf,
    folder: PathBuf,
    /// The folder, with this process's shared lock on it.
    handle: Arc<File>,
    programs: Arc<Programs>,
}

impl Cluster {
    pub fn folder(data_dir: &Path) -> PathBuf {
        data_dir.join("postgres")
    }

    /// Makes the cluster if there is none, and counts this process among its users.
    pub async fn open(data_dir: &Path, programs_in: Option<&Path>) -> Result<Self> {
        let _turn = take_turn(data_dir).await?;
        let folder = Self::folder(data_dir);
        let programs = Programs::find(&folder, data_dir, programs_in)?;
        if !folder.exists() {
            create(&folder, &programs).await.with_context(|| format!("cannot make {}", folder.display()))?;
        }
        let handle = File::open(&folder)?;
        handle.lock_shared()?;
        Ok(Self { data_dir: data_dir.to_owned(), folder, handle: handle.into(), programs: programs.into() })
    }

    pub fn options(&self) -> PgConnectOptions {
        let options = PgConnectOptions::new_without_pgpass().socket(self.socket_folder()).port(PORT);
        options.username(USER).database("postgres").ssl_mode(PgSslMode::Disable)
    }

    fn socket_folder(&self) -> PathBuf {
        let fits = self.folder.join(SOCKET).as_os_str().len() <= LONGEST_SOCKET_PATH;
        if fits { self.folder.clone() } else { short_name(&self.handle) }
    }

    /// Waits until the cluster takes connections. True if it had to be started.
    pub async fn start(&self) -> Result<bool> {
        let _turn = take_turn(&self.data_dir).await?;
        let mut server: Option<JoinHandle<_>> = None;
        let began = SystemTime::now();
        let mut give_up_at = None;
        loop {
            if self.is_listening().await {
                match self.options().connect().await {
                    Ok(connection) => {
                        connection.close().await?;
                        return Ok(server.is_some());
                    }
                    Err(sqlx::Error::Io(_)) => {}
                    Err(sqlx::Error::Database(refusal)) if refusal.code().as_deref() == Some(STARTING_OR_STOPPING) => {}
                    Err(other) => return Err(other).context("cannot connect to the private cluster"),
                }
            } else if server.as_ref().is_none_or(JoinHandle::is_finished) {
                if server.is_some() {
                    let deadline = *give_up_at.get_or_insert(Instant::now() + RETRY_FOR);
                    ensure!(Instant::now() < deadline, failure::explain(&self.folder, began));
                    sleep(PAUSE * 10).await;
                }
                let mut process = self.spawn().context("cannot run PostgreSQL")?;
                // Waiting also clears it away if it dies; until then its process id would stop another from starting.
                server = Some(tokio::spawn(async move { process.wait().await }));
            }
            sleep(PAUSE).await;
        }
    }

    fn spawn(&self) -> std::io::Result<tokio::process::Child> {
        // Made anew, because root must not write through a link that the folder's owner left there.
        let path = self.folder.join(START_LOG);
        fs::remove_file(&path).ok();
        let log = File::create_new(path)?;
        self.programs.hand_over(&log)?;
        // The server works inside its folder, so `.` is a short path to the socket however long the folder's is.
        let args = ["-k", ".", "-p", &PORT.to_string(), "-c", "listen_addresses=", "-c", "fsync=on"];
        self.programs.spawn("postgres", &args, &self.folder, log)
    }

    /// A process id can be stale after a reboot. A socket cannot.
    async fn is_listening(&self) -> bool {
        let refusal = tokio::net::UnixStream::connect(self.socket_folder().join(SOCKET)).await.err();
        !matches!(refusal.map(|error| error.kind()), Some(ErrorKind::NotFound | ErrorKind::ConnectionRefused))
    }

    /// Starts the cluster again whenever it dies, until the future is dropped.
    pub async fn keep_running(self) {
        loop {
            sleep(Duration::from_secs(1)).await;
            if !self.is_listening().await {
                tracing::warn!("the private cluster has stopped; starting it again");
                if let Err(error) = self.start().await {
                    tracing::error!("{error:#}");
                }
            }
        }
    }

    pub async fn stop(self, patience: Duration) {
        self.stop_if(|| true, patience).await;
    }

    /// Leaves the cluster running if a server or another command is using it.
    pub async fn stop_if_unused(self, patience: Duration) {
        self.stop_if(|| self.handle.try_lock().is_ok(), patience).await;
    }

    async fn stop_if(&self, may_stop: impl FnOnce() -> bool, patience: Duration) {
        let stopping = async {
            let _turn = take_turn(&self.data_dir).await?;
            let may_stop = may_stop();
            self.handle.unlock()?;
            if may_stop && self.is_listening().await {
                let pid_file = self.folder.join("postmaster.pid");
                let pid = fs::read_to_string(&pid_file)?.lines().next().unwrap_or_default().parse::<u32>()?;
                // PostgreSQL's fast shutdown: it ends the sessions and writes a checkpoint.
                kill_process(Pid::from_raw(pid.try_into()?).context("no process id")?, Signal::INT)?;
                while pid_file.exists() {
                    sleep(PAUSE).await;
                }
            }
            anyhow::Ok(())
        };
        match timeout(patience, stopping).await {
            Ok(Ok(())) => {}
            Ok(Err(error)) => tracing::warn!("cannot stop the private cluster: {error:#}"),
            Err(_) => tracing::warn!("the private cluster is still stopping"),
        }
    }
}

/// Other processes leave the cluster as it is until the file is dropped.
async fn take_turn(data_dir: &Path) -> Result<File> {
    let folder = File::open(data_dir).with_context(|| format!("cannot open {}", data_dir.display()))?;
    loop {
        match folder.try_lock() {
            Ok(()) => return Ok(folder),
            Err(TryLockError::WouldBlock) => sleep(PAUSE).await,
            Err(TryLockError::Error(cause)) => bail!("cannot lock {}: {cause}", data_dir.display()),
        }
    }
}

/// Works under another name, so that a half-made cluster is never taken for a whole one.
async fn create(folder: &Path, programs: &Programs) -> Result<()> {
    let draft = folder.with_extension("new");
    if draft.exists() {
        fs::remove_dir_all(&draft)?;
    }
    DirBuilder::new().mode(0o700).create(&draft)?;
    programs.hand_over(&File::open(&draft)?)?;
    // In the plain C locale, trigram search would see no letters beyond ASCII.
    let text = ["--encoding=UTF8", "--locale=C.UTF-8", "--data-checksums"];
    let access = ["--username", USER, "--auth-local=trust", "--auth-host=reject"];
    let mut log = tempfile::tempfile_in(folder.with_file_name(""))?;
    let mut initdb = programs.spawn("initdb", &[&text[..], &access].concat(), &draft, log.try_clone()?)?;
    if !initdb.wait().await?.success() {
        log.rewind()?;
        bail!("{}{}", failure::full_disk(&draft), std::io::read_to_string(log)?.trim().replace('\n', " "));
    }
    let mut settings = File::options().append(true).open(draft.join("postgresql.conf"))?;
    settings.write_all(TUNING.as_bytes())?;
    for MemorySetting { name, divisor, least_mib, most_mib } in MEMORY {
        writeln!(settings, "{name} = {}MB", (memory_mib() / divisor).clamp(least_mib, most_mib))?;
    }
    settings.sync_all()?;
    fs::rename(&draft, folder)?;
    Ok(File::open(folder.join(".."))?.sync_all()?)
}
