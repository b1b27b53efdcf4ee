//! The thread that keeps the snapshot in step with memory.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use foldhash::HashSet;
use parking_lot::Mutex;
use tokio::sync::watch;
use uuid::Uuid;

use super::file::SnapshotFile;
use super::{FILE, Update, piece};
use crate::memory::SHARDS;
use crate::{CodeKey, Edge, journal};

/// Changes wait this long after the last commit, so that a stream of new links is not a stream of syncs.
const COMMIT_PAUSE: Duration = Duration::from_millis(200);
/// When nothing changes, the time of the last check is still written this often.
const CHECK_PAUSE: Duration = Duration::from_secs(600);
/// A new file is written this much at a time, with a pause between, so that redirects never wait long for the core.
const STEP_BYTES: u64 = 512 << 10;
const STEP_PAUSE: Duration = Duration::from_millis(10);
/// Unsynced, it would all come due at once, and a block's commit would wait behind it.
const SYNC_BYTES: u64 = 8 << 20;
/// A new file is begun when the changes are this much, and half of what they follow.
const LEAST_GROWTH: u64 = 4 << 20;
const RETRY_AFTER: Duration = Duration::from_secs(10);
const UNFINISHED: &str = "links.unfinished";

/// Cheap to clone.
#[derive(Clone)]
pub struct SnapshotWriter {
    edge: Arc<Edge>,
    failure: Arc<Mutex<Option<String>>>,
    /// Closes when the thread ends.
    running: watch::Receiver<()>,
}

impl SnapshotWriter {
    /// Goes on with this installation's file, and drops any other. All links must be loaded after this.
    pub fn start(folder: PathBuf, edge: Arc<Edge>, installation: Uuid) -> io::Result<Self> {
        let (sender, updates) = mpsc::channel();
        edge.updates.set(sender).map_err(|_| io::Error::other("the snapshot has a writer"))?;
        let mut scribe = Scribe::new(folder, edge.clone(), installation);
        let failure = scribe.failure.clone();
        let (alive, running) = watch::channel(());
        std::thread::Builder::new().name("snapshot".into()).spawn(move || {
            scribe.follow(&updates);
            drop(alive);
        })?;
        Ok(Self { edge, failure, running })
    }

    /// Why the node has no snapshot.
    pub fn failure(&self) -> Option<String> {
        self.failure.lock().clone()
    }

    /// Writes what is left, at full speed.
    pub async fn finish(mut self) {
        self.edge.updated(Update::End);
        self.running.changed().await.ok();
    }
}

struct Scribe {
    folder: PathBuf,
    edge: Arc<Edge>,
    installation: Uuid,
    failure: Arc<Mutex<Option<String>>>,
    current: Option<SnapshotFile>,
    /// The size of `current` when this run finished writing it. One from an earlier run lacks what changed in between,
    /// so it gets this run's changes but not its checks.
    whole_at: Option<u64>,
    /// The file that is being written, and its next shard.
    next: Option<(SnapshotFile, usize)>,
    /// When to write the next part of a new file, if one is wanted.
    step_at: Option<Instant>,
    has_all_links: bool,
    unsaved: Unsaved,
    checked_at: SystemTime,
    committed: Instant,
}

#[derive(Default)]
struct Unsaved {
    codes: HashSet<CodeKey>,
    /// Pieces, in order.
    blocks: Vec<Vec<u8>>,
    settings: bool,
}

impl Scribe {
    fn new(folder: PathBuf, edge: Arc<Edge>, installation: Uuid) -> Self {
        let mut current = SnapshotFile::open(&folder.join(FILE)).ok();
        if current.take_if(|file| file.installation != installation).is_some() {
            tracing::warn!("the snapshot is of another installation, and is dropped");
        }
        let scribe = Self {
            folder,
            edge,
            installation,
            failure: Arc::default(),
            current,
            whole_at: None,
            next: None,
            step_at: None,
            has_all_links: false,
            unsaved: Unsaved::default(),
            checked_at: SystemTime::now(),
            committed: Instant::now(),
        };
        scribe.remove_unused_files();
        scribe
    }

    fn follow(&mut self, updates: &Receiver<Update>) {
        let mut is_ending = false;
        while !is_ending {
            let first = updates.recv_timeout(self.next_work().saturating_duration_since(Instant::now()));
            is_ending = matches!(first, Err(RecvTimeoutError::Disconnected));
            for update in first.into_iter().chain(updates.try_iter()) {
                is_ending |= matches!(update, Update::End);
                self.note(update);
            }
            if (is_ending || self.next_work() <= Instant::now())
                && let Err(cause) = self.work(is_ending)
            {
                self.give_up(&cause);
            }
        }
    }

    fn note(&mut self, update: Update) {
        match update {
            Update::Codes(codes) => self.unsaved.codes.extend(codes),
            Update::AllLinks => {
                self.has_all_links = true;
                self.next = None;
                self.step_at = Some(Instant::now());
            }
            Update::SomeBlocks(added, lifted) => self.unsaved.blocks.push(piece::some_blocks(added, lifted)),
            Update::AllBlocks => self.unsaved.blocks.push(piece::all_blocks(&self.edge)),
            Update::Settings => self.unsaved.settings = true,
            Update::Checked(time) => self.checked_at = time,
            Update::End => {}
        }
    }

    fn next_commit(&self) -> Instant {
        let Unsaved { codes, blocks, settings } = &self.unsaved;
        self.committed + if *settings || !codes.is_empty() || !blocks.is_empty() { COMMIT_PAUSE } else { CHECK_PAUSE }
    }

    fn next_work(&self) -> Instant {
        self.step_at.map_or(self.next_commit(), |step| step.min(self.next_commit()))
    }

    fn work(&mut self, is_ending: bool) -> io::Result<()> {
        if is_ending || self.next_commit() <= Instant::now() {
            self.commit()?;
        }
        while self.step_at.is_some_and(|step| is_ending || step <= Instant::now()) {
            self.step()?;
        }
        Ok(())
    }

    /// Adds the changes to both files. They are read from memory now, so in each the last word is the newest.
    fn commit(&mut self) -> io::Result<()> {
        let Unsaved { codes, blocks: mut pieces, settings } = std::mem::take(&mut self.unsaved);
        if settings {
            pieces.push(piece::settings(&self.edge));
        }
        if !codes.is_empty() {
            pieces.push(piece::links(self.edge.memory.copy_codes(codes)));
        }
        for file in self.current.iter_mut().chain(self.next.as_mut().map(|(file, _)| file)) {
            pieces.iter().try_for_each(|piece| file.append(piece))?;
        }
        self.committed = Instant::now();
        let Some(current) = &mut self.current else { return Ok(()) };
        if let Some(whole) = self.whole_at {
            current.checked_at = self.checked_at;
            if current.end - whole > LEAST_GROWTH.max(whole / 2) {
                self.step_at.get_or_insert(self.committed);
            }
        }
        current.commit()
    }

    /// Writes some more of a new file.
    fn step(&mut self) -> io::Result<()> {
        let (mut file, mut shard) = match self.next.take() {
            Some(begun) => begun,
            None => (self.begin()?, 0),
        };
        let start = file.end;
        while shard < SHARDS && file.end - start < STEP_BYTES {
            file.append(&piece::links(self.edge.memory.copy_shard(shard)))?;
            shard += 1;
        }
        if shard < SHARDS {
            if start / SYNC_BYTES < file.end / SYNC_BYTES {
                file.sync()?;
            }
            self.next = Some((file, shard));
            self.step_at = Some(Instant::now() + STEP_PAUSE);
            return Ok(());
        }
        file.checked_at = self.checked_at;
        file.commit()?;
        fs::rename(self.folder.join(UNFINISHED), self.folder.join(FILE))?;
        File::open(&self.folder)?.sync_all()?;
        tracing::info!(bytes = file.end, "the snapshot is written");
        self.whole_at = Some(file.end);
        self.current = Some(file);
        self.step_at = None;
        *self.failure.lock() = None;
        Ok(())
    }

    fn begin(&self) -> io::Result<SnapshotFile> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        journal::must_have_room(&self.folder, self.edge.memory.bytes() as u64)?;
        let mut file = SnapshotFile::create(&self.folder.join(UNFINISHED), self.installation)?;
        for piece in [piece::size, piece::settings, piece::all_blocks] {
            file.append(&piece(&self.edge))?;
        }
        Ok(file)
    }

    /// A file that has missed a block is worse than none.
    fn give_up(&mut self, cause: &io::Error) {
        if self.failure.lock().replace(cause.to_string()).is_none() {
            tracing::error!(%cause, "the snapshot cannot be written; until it can, this node needs the database to start");
        }
        (self.current, self.next) = (None, None);
        self.committed = Instant::now();
        self.step_at = self.has_all_links.then(|| Instant::now() + RETRY_AFTER);
        self.remove_unused_files();
    }

    fn remove_unused_files(&self) {
        fs::remove_file(self.folder.join(UNFINISHED)).ok();
        if self.current.is_none() {
            fs::remove_file(self.folder.join(FILE)).ok();
        }
    }
}
