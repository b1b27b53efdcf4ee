//! Says why the private cluster did not start.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::SystemTime;

use super::START_LOG;

/// PostgreSQL makes its write-ahead log in files of this size.
const LEAST_FREE_BYTES: u64 = 16 << 20;
const TAIL_BYTES: u64 = 16 << 10;

/// For a start that was first tried at `began`.
pub(super) fn explain(folder: &Path, began: SystemTime) -> String {
    let logs = folder.join("log");
    let said_first = tail(&folder.join(START_LOG)).unwrap_or_default();
    let said_first: Vec<_> = said_first.lines().filter(|line| !line.contains("log output")).collect();
    let said_later = latest_log(&logs, began).unwrap_or_default();
    let fatal = said_later.lines().rfind(|line| is_cause(line)).unwrap_or_default();
    let disk = full_disk(folder);
    let logs = logs.display();
    format!("the private cluster did not start; its logs are in {logs}. {disk}{} {fatal}", said_first.join(" "))
}

/// A sentence if the disk under `folder` is full, in which case PostgreSQL may not have been able to say so.
pub(super) fn full_disk(folder: &Path) -> &'static str {
    let is_full = rustix::fs::statvfs(folder).is_ok_and(|disk| disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES);
    if is_full { "Its disk is full. " } else { "" }
}

/// A client that is turned away while the server starts or stops is logged as fatal too.
fn is_cause(line: &str) -> bool {
    (line.contains("FATAL:") || line.contains("PANIC:")) && !line.contains("the database system is")
}

fn latest_log(logs: &Path, since: SystemTime) -> Option<String> {
    let files = fs::read_dir(logs).ok()?.flatten();
    let (written, path) = files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path()))).max()?;
    if written >= since { tail(&path).ok() } else { None }
}

fn tail(path: &Path) -> std::io::Result<String> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
