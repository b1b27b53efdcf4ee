//! PostgreSQL's installed programs: which to use, and as whom to run them.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use rustix::io::{FdFlags, fcntl_setfd};
use tokio::process::Child;

/// The first with `xid8` and `gen_random_uuid`.
const OLDEST_VERSION: u32 = 13;

pub struct Programs {
    folder: PathBuf,
    /// The user and group that stand in for root, as whom PostgreSQL refuses to run.
    stand_in: Option<(u32, u32)>,
}

impl Programs {
    /// Those of the major version that made `cluster`, or the newest if it is not made yet.
    pub fn find(cluster: &Path, data_dir: &Path, only_in: Option<&Path>) -> Result<Self> {
        if let Some(folder) = only_in.filter(|folder| version_in(folder).is_none()) {
            anyhow::bail!(
                "cannot find PostgreSQL in {}. Install it (package postgresql), point DUAN_POSTGRES_BIN at the folder \
                 with its initdb, or set DATABASE_URL to use a server elsewhere",
                folder.display()
            );
        }
        let folders = only_in.map_or_else(usual_folders, |folder| vec![folder.to_owned()]);
        let mut installed = folders.into_iter().filter_map(|folder| Some((version_in(&folder)?, folder)));
        let found = if cluster.exists() {
            let marker = cluster.join("PG_VERSION");
            let made_by = fs::read_to_string(&marker).with_context(|| {
                format!("cannot read {}. Run duan as the user who owns that folder", marker.display())
            })?;
            let made_by = made_by.trim();
            installed.find(|(version, _)| version.to_string() == made_by).with_context(|| {
                format!(
                    "{} was made by PostgreSQL {made_by}, which is not installed, and was left untouched. Install it \
                     (package postgresql-{made_by}) or point DUAN_POSTGRES_BIN at it. To change version after that: \
                     run `duan backup FILE`, move that folder away, and run `duan restore FILE`",
                    cluster.display()
                )
            })
        } else {
            installed.filter(|(version, _)| *version >= OLDEST_VERSION).max().with_context(|| {
                format!(
                    "cannot find PostgreSQL {OLDEST_VERSION} or later. Install it (package postgresql), point \
                     DUAN_POSTGRES_BIN at the folder with its initdb, or set DATABASE_URL to use a server elsewhere"
                )
            })
        };
        let (_version, folder) = found?;
        let folder = std::path::absolute(folder)?;
        let stand_in = if rustix::process::geteuid().is_root() { Some(stand_in(cluster, data_dir)?) } else { None };
        Ok(Self { folder, stand_in })
    }

    /// Starts a program on `cluster`, with its complaints going to `log`. It gets a process group of its own, so that
    /// Ctrl-C reaches only duan, which has clicks to count first.
    pub fn spawn(&self, program: &str, args: &[&str], cluster: &Path, log: File) -> io::Result<Child> {
        let mut command = tokio::process::Command::new(self.folder.join(program));
        command.args(args).env_clear().env("PGDATA", cluster).current_dir("/").process_group(0);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log);
        let Some((user, group)) = self.stand_in else { return command.spawn() };
        // The folder may lie inside one that only root can enter, such as root's home. So it is handed over open.
        let open = File::open(cluster)?;
        fcntl_setfd(&open, FdFlags::empty())?;
        command.env("PGDATA", short_name(&open)).uid(user).gid(group).spawn()
    }

    /// Makes a file or folder that duan created belong to the user who runs the programs.
    pub fn hand_over(&self, file: &File) -> io::Result<()> {
        let (user, group) = self.stand_in.unzip();
        std::os::unix::fs::fchown(file, user, group)
    }
}

/// A path to an open folder, on Linux, whatever the length and the permissions of its real one.
pub fn short_name(folder: &File) -> PathBuf {
    format!("/proc/self/fd/{}", folder.as_raw_fd()).into()
}

/// PATH, and where Debian and Red Hat keep each major version.
fn usual_folders() -> Vec<PathBuf> {
    let inside = |parent: &str| fs::read_dir(parent).into_iter().flatten().flatten().map(|entry| entry.path());
    let red_hat = inside("/usr").filter(|path| path.to_string_lossy().starts_with("/usr/pgsql-"));
    let packaged = inside("/usr/lib/postgresql").chain(red_hat).map(|path| path.join("bin"));
    packaged.chain(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())).collect()
}

/// The major version, from a line such as `postgres (PostgreSQL) 15.4 (Debian 15.4-1)`.
fn version_in(folder: &Path) -> Option<u32> {
    let line = output_of(Command::new(folder.join("postgres")).arg("--version"))?;
    line.split(' ').nth(2)?.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// The owner of the cluster or of the data folder, so that root can work on a service's data; or else `postgres`.
fn stand_in(cluster: &Path, data_dir: &Path) -> Result<(u32, u32)> {
    let owner = |path: &Path| {
        let found = fs::metadata(path).ok()?;
        (found.uid() != 0).then_some((found.uid(), found.gid()))
    };
    let id = |flag: &str| output_of(Command::new("id").args([flag, "postgres"]))?.trim().parse::<u32>().ok();
    owner(cluster).or_else(|| owner(data_dir)).or_else(|| id("-u").zip(id("-g"))).with_context(|| {
        format!("PostgreSQL cannot run as root. Give {} to another user with chown", data_dir.display())
    })
}

fn output_of(command: &mut Command) -> Option<String> {
    String::from_utf8(command.output().ok()?.stdout).ok()
}
