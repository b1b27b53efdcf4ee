//! Files that settings name, and that are read again when they change.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::task::spawn_blocking;
use tokio::time::sleep;

use crate::tasks::Tasks;

const PAUSE: Duration = Duration::from_secs(1);

/// Calls `read` now, and whenever one of `files` changes. Only the first call's failure is an error.
pub fn follow(
    tasks: &Tasks,
    setting: &'static str,
    files: Vec<PathBuf>,
    read: impl Fn() -> anyhow::Result<()> + Send + Sync + 'static,
) -> anyhow::Result<()> {
    let first = stamps(&files);
    read()?;
    let look = Arc::new(move |seen: Stamps| {
        let now = stamps(&files);
        match (now != seen).then(&read) {
            Some(Ok(())) => tracing::info!("{setting} has changed, and was read again"),
            Some(Err(cause)) => tracing::warn!("{setting} has changed, but its earlier data stays in use: {cause:#}"),
            None => {}
        }
        now
    });
    tasks.keep_running("watch files", &(look, first), |(look, mut seen)| async move {
        loop {
            sleep(PAUSE).await;
            let look = look.clone();
            seen = spawn_blocking(move || look(seen)).await.unwrap_or_default();
        }
    });
    Ok(())
}

/// What changes when a file does.
type Stamps = Vec<Option<(SystemTime, u64)>>;

fn stamps(files: &[PathBuf]) -> Stamps {
    let stamp = |file| fs::metadata(file).and_then(|about| Ok((about.modified()?, about.len()))).ok();
    files.iter().map(stamp).collect()
}
