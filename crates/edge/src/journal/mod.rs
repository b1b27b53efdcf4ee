//! This node's journal of clicks: local files that hold each click from before its redirect leaves until the database
//! has it. The newest is mapped into memory, so a click reaches the kernel without a system call.

mod folder;
pub mod format;

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::atomic::Ordering::{self, Relaxed};
use std::sync::atomic::{AtomicU64, compiler_fence};
use std::time::{Duration, Instant};

use duan_model::LinkId;
use folder::Folder;
use memmap2::MmapMut;
use parking_lot::Mutex;
use uuid::Uuid;

use crate::visitor::Visitor;

pub use folder::Segment;

/// No file is larger.
pub const SEGMENT_BYTES: u64 = 8 << 20;
const RETRY_AFTER: Duration = Duration::from_secs(1);
const COMPLAIN_EVERY: Duration = Duration::from_secs(60);

/// One redirect, as the journal keeps it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Click {
    pub link_id: LinkId,
    /// Unix seconds.
    pub at: u32,
    /// Which of the link's split targets was chosen: its number, or its place if it has none.
    pub target: Option<u8>,
    pub visitor: Visitor,
}

/// What has gone wrong since the start.
#[derive(Default)]
pub struct Mishaps {
    pub clicks_dropped: AtomicU64,
    pub damaged_bytes: AtomicU64,
    pub read_failures: AtomicU64,
    pub files_set_aside: AtomicU64,
    /// Files that made room for new clicks before their visits were stored.
    pub files_given_up: AtomicU64,
}

pub struct Journal {
    pub mishaps: Mishaps,
    folder: Folder,
    segment_bytes: u64,
    most_segments: usize,
    files: Mutex<Files>,
}

#[derive(Default)]
struct Files {
    open: Option<(Segment, MmapMut)>,
    closed: Vec<Segment>,
    /// Oldest first. Their clicks are in the sums, and they stay for their visits while there is room.
    counted: VecDeque<Segment>,
    /// Closed, and maybe not on the disk yet.
    unsynced: Vec<PathBuf>,
    /// Bytes appended since the start.
    written: u64,
    /// When a new file was last refused, and how many clicks have been dropped since there was room.
    full: Option<(Instant, u64)>,
    /// When a failed read was last logged.
    complained: Option<Instant>,
}

/// The files at one moment.
pub struct Segments {
    pub counted: Vec<Segment>,
    pub closed: Vec<Segment>,
    pub open: Option<Segment>,
}

impl Journal {
    /// Finds what earlier runs left. Their files are never written again.
    pub fn open(path: PathBuf, installation: Uuid, most_bytes: u64) -> io::Result<Self> {
        let folder = Folder { path, installation };
        let mishaps = Mishaps::default();
        let files = Files { closed: folder.earlier_segments(&mishaps)?, ..Files::default() };
        let segment_bytes = (most_bytes / 8).clamp(1 << 16, SEGMENT_BYTES);
        let most_segments = (most_bytes / segment_bytes).max(2) as usize;
        Ok(Self { mishaps, folder, segment_bytes, most_segments, files: Mutex::new(files) })
    }

    /// Writes a click down, or counts it as dropped if there is no room.
    pub fn append(&self, click: &Click) {
        let mut buffer = [0; format::MAX_RECORD_BYTES];
        let record = format::encode(click, &mut buffer);
        let mut files = self.files.lock();
        if files.open.as_ref().is_none_or(|(segment, _)| segment.end + record.len() as u64 > self.segment_bytes) {
            self.start_segment(&mut files);
        }
        let Some((segment, map)) = &mut files.open else {
            self.mishaps.clicks_dropped.fetch_add(1, Relaxed);
            return;
        };
        let place = &mut map[segment.end as usize..][..record.len()];
        // The length goes last, so that a process killed half way leaves no record at all.
        place[1..].copy_from_slice(&record[1..]);
        compiler_fence(Ordering::Release);
        place[0] = record[0];
        segment.end += record.len() as u64;
        files.written += record.len() as u64;
    }

    #[cold]
    fn start_segment(&self, files: &mut Files) {
        files.close();
        if let Some((refused, dropped)) = &mut files.full
            && refused.elapsed() < RETRY_AFTER
        {
            *dropped += 1;
            return;
        }
        let mut created = self.create_segment(files);
        // One is enough to make room, unless something else is filling the disk. Then the next try takes another.
        if let Err(cause) = &created
            && let Some(oldest) = files.counted.pop_front()
        {
            tracing::warn!(%cause, "the journal cannot grow; its oldest visits are given up, and their clicks stay counted");
            self.mishaps.files_given_up.fetch_add(1, Relaxed);
            created = fs::remove_file(oldest.path).and_then(|()| self.create_segment(files));
        }
        match (&created, files.full.take()) {
            (Ok(_), None) => {}
            (Ok(_), Some((_, dropped))) => tracing::warn!(dropped, "the journal has room again"),
            (Err(_), Some((_, dropped))) => files.full = Some((Instant::now(), dropped + 1)),
            (Err(cause), None) => {
                tracing::error!(%cause, "the journal cannot grow; clicks are being dropped, and redirects go on");
                files.full = Some((Instant::now(), 1));
            }
        }
        files.open = created.ok();
    }

    fn create_segment(&self, files: &Files) -> io::Result<(Segment, MmapMut)> {
        if files.closed.len() + files.counted.len() >= self.most_segments {
            return Err(io::Error::other("it has reached DUAN_JOURNAL_MB"));
        }
        self.folder.create(self.segment_bytes)
    }

    /// Ends the open file, so that a flush can remove it.
    pub fn close(&self) {
        self.files.lock().close();
    }

    /// Bytes appended since the start.
    pub fn written(&self) -> u64 {
        self.files.lock().written
    }

    pub fn segments(&self) -> Segments {
        let files = self.files.lock();
        let open = files.open.as_ref().map(|(segment, _)| segment.clone());
        Segments { counted: files.counted.iter().cloned().collect(), closed: files.closed.clone(), open }
    }

    /// Notes that all the clicks of a closed file are in the sums.
    pub fn mark_counted(&self, segment: &Segment) {
        let mut files = self.files.lock();
        files.closed.retain(|closed| closed.id != segment.id);
        files.counted.push_back(segment.clone());
    }

    /// Whether the files that wait for nothing but their visits take a quarter of the room.
    pub fn is_crowded(&self) -> bool {
        self.files.lock().counted.len() * 4 >= self.most_segments
    }

    /// Deletes a counted file, unless it has been given up.
    pub fn remove(&self, segment: &Segment) {
        let mut files = self.files.lock();
        let Some(place) = files.counted.iter().position(|counted| counted.id == segment.id) else { return };
        files.counted.remove(place);
        drop(files);
        if let Err(cause) = fs::remove_file(&segment.path) {
            tracing::warn!(file = %segment.path.display(), %cause, "a flushed journal file could not be removed");
        }
    }

    /// Writes no more to a file that someone has deleted or cut short.
    pub fn abandon(&self, segment: &Segment) {
        let mut files = self.files.lock();
        if files.open.as_ref().is_some_and(|(open, _)| open.id == segment.id) {
            files.close();
        }
    }

    /// Logs a failed read, but not each of its retries.
    pub fn complain(&self, segment: &Segment, cause: &io::Error) {
        let mut files = self.files.lock();
        if files.complained.is_none_or(|last| last.elapsed() >= COMPLAIN_EVERY) {
            files.complained = Some(Instant::now());
            drop(files);
            let file = segment.path.display();
            tracing::warn!(%file, %cause, "a journal file cannot be read now; its clicks wait");
        }
    }

    /// Waits until what has been appended is on the disk.
    pub fn sync(&self) -> io::Result<()> {
        let files = self.files.lock();
        let closed = files.unsynced.clone();
        let open = files.open.as_ref().map(|(segment, _)| segment.path.clone());
        drop(files);
        for path in closed.iter().chain(&open).chain([&self.folder.path]) {
            match File::open(path) {
                // Flushed and removed meanwhile.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                opened => opened?.sync_data()?,
            }
        }
        self.files.lock().unsynced.retain(|path| !closed.contains(path));
        Ok(())
    }
}

impl Files {
    fn close(&mut self) {
        if let Some((segment, _)) = self.open.take() {
            self.unsynced.push(segment.path.clone());
            self.closed.push(segment);
        }
    }
}
