//! This node's journal of clicks: local files that hold each click from before its redirect leaves until the database
//! has it. The open ones are mapped into memory, so a click reaches the kernel without a system call.
//!
//! Each open file has a *lane*. A thread that finds its lane taken moves to the next and stays there. So a quiet node
//! writes one file, in order, and on a busy one no two threads share anything.

mod folder;
pub mod format;

use std::cell::Cell;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::atomic::Ordering::{self, Relaxed};
use std::sync::atomic::{AtomicU64, compiler_fence};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;
use duan_model::LinkId;
use folder::Folder;
use memmap2::MmapMut;
use parking_lot::{Mutex, MutexGuard};
use uuid::Uuid;

use crate::visitor::Visitor;

pub use folder::{Segment, free_bytes, must_have_room};

/// No file is larger.
pub const SEGMENT_BYTES: u64 = 8 << 20;
const RETRY_AFTER: Duration = Duration::from_secs(1);
const COMPLAIN_EVERY: Duration = Duration::from_secs(60);
const MOST_LANES: usize = 16;

thread_local! {
    static LANE: Cell<usize> = const { Cell::new(0) };
}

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
    segment_bytes: u64,
    most_segments: usize,
    /// These are locked in order, and before `files`.
    lanes: Box<[CachePadded<JournalLane>]>,
    files: Mutex<Files>,
}

#[derive(Default)]
struct JournalLane {
    open: Mutex<OpenFile>,
    /// Bytes appended since the start.
    written: AtomicU64,
}

type OpenFile = Option<(Segment, MmapMut)>;

#[derive(Default)]
struct Files {
    folder: Folder,
    /// How many lanes have one.
    open: usize,
    closed: Vec<Segment>,
    /// Oldest first. Their clicks are in the sums, and they stay for their visits while there is room.
    counted: VecDeque<Segment>,
    /// Closed, and maybe not on the disk yet.
    unsynced: Vec<PathBuf>,
    /// None while there is room.
    shortage: Option<Shortage>,
    /// When a failed read was last logged.
    complained: Option<Instant>,
}

/// A time in which no new file can be made.
struct Shortage {
    last_tried: Instant,
    /// Clicks, since it began.
    dropped: u64,
}

/// The files at one moment.
pub struct Segments {
    pub counted: Vec<Segment>,
    pub closed: Vec<Segment>,
    pub open: Vec<Segment>,
}

impl Journal {
    /// Finds what earlier runs left. Their files are never written again.
    pub fn open(path: PathBuf, installation: Uuid, most_bytes: u64) -> io::Result<Self> {
        let folder = Folder { path, installation };
        let mishaps = Mishaps::default();
        let files = Files { closed: folder.earlier_segments(&mishaps)?, folder, ..Files::default() };
        let segment_bytes = (most_bytes / 8).clamp(1 << 16, SEGMENT_BYTES);
        let most_segments = (most_bytes / segment_bytes).max(2) as usize;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // A lane's file may be nearly empty, so lanes get a small part of the room.
        let lanes = cores.min(most_segments / 8).clamp(1, MOST_LANES);
        let lanes = (0..lanes).map(|_| CachePadded::default()).collect();
        Ok(Self { mishaps, segment_bytes, most_segments, lanes, files: Mutex::new(files) })
    }

    /// Sets aside all that was written for another installation, and goes on for this one. Call it before any flush.
    pub fn start_over(&self, installation: Uuid) -> io::Result<()> {
        let mut lanes: Vec<_> = self.lanes.iter().map(|lane| lane.open.lock()).collect();
        let mut files = self.files.lock();
        lanes.iter_mut().for_each(|open| files.close(open));
        files.folder.installation = installation;
        self.mishaps.files_set_aside.store(0, Relaxed);
        files.closed = files.folder.earlier_segments(&self.mishaps)?;
        Ok(())
    }

    /// Writes a click down, or counts it as dropped if there is no room.
    pub fn append(&self, click: &Click) {
        let mut buffer = [0; format::MAX_RECORD_BYTES];
        let record = format::encode(click, &mut buffer);
        let (lane, mut open) = self.take_lane();
        if open.as_ref().is_none_or(|(segment, _)| segment.end + record.len() as u64 > self.segment_bytes) {
            self.start_segment(&mut open);
        }
        let Some((segment, map)) = &mut *open else {
            self.mishaps.clicks_dropped.fetch_add(1, Relaxed);
            return;
        };
        let place = &mut map[segment.end as usize..][..record.len()];
        // The length goes last, so that a process killed half way leaves no record at all.
        place[1..].copy_from_slice(&record[1..]);
        compiler_fence(Ordering::Release);
        place[0] = record[0];
        segment.end += record.len() as u64;
        lane.written.store(lane.written.load(Relaxed) + record.len() as u64, Ordering::Release);
    }

    fn take_lane(&self) -> (&JournalLane, MutexGuard<'_, OpenFile>) {
        let lane = |number: usize| &*self.lanes[number % self.lanes.len()];
        let usual = LANE.get();
        if let Some(open) = lane(usual).open.try_lock() {
            return (lane(usual), open);
        }
        LANE.set(usual + 1);
        (lane(usual + 1), lane(usual + 1).open.lock())
    }

    #[cold]
    fn start_segment(&self, open: &mut OpenFile) {
        let files = &mut *self.files.lock();
        files.close(open);
        if let Some(shortage) = &mut files.shortage
            && shortage.last_tried.elapsed() < RETRY_AFTER
        {
            shortage.dropped += 1;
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
        match (&created, files.shortage.take()) {
            (Ok(_), None) => {}
            (Ok(_), Some(Shortage { dropped, .. })) => tracing::warn!(dropped, "the journal has room again"),
            (Err(_), Some(Shortage { dropped, .. })) => {
                files.shortage = Some(Shortage { last_tried: Instant::now(), dropped: dropped + 1 });
            }
            (Err(cause), None) => {
                tracing::error!(%cause, "the journal cannot grow; clicks are being dropped, and redirects go on");
                files.shortage = Some(Shortage { last_tried: Instant::now(), dropped: 1 });
            }
        }
        *open = created.ok();
        files.open += usize::from(open.is_some());
    }

    fn create_segment(&self, files: &Files) -> io::Result<(Segment, MmapMut)> {
        if files.open + files.closed.len() + files.counted.len() >= self.most_segments {
            return Err(io::Error::other("it has reached DUAN_JOURNAL_MB"));
        }
        files.folder.create(self.segment_bytes)
    }

    /// Ends the open files, so that a flush can remove them.
    pub fn close(&self) {
        self.close_if(|_| true);
    }

    fn close_if(&self, is_meant: impl Fn(&Segment) -> bool) {
        for lane in &self.lanes {
            let mut open = lane.open.lock();
            if open.as_ref().is_some_and(|(segment, _)| is_meant(segment)) {
                self.files.lock().close(&mut open);
            }
        }
    }

    /// Bytes appended since the start.
    pub fn written(&self) -> u64 {
        self.lanes.iter().map(|lane| lane.written.load(Ordering::Acquire)).sum()
    }

    pub fn segments(&self) -> Segments {
        let mut open: Vec<Segment> = Vec::new();
        for lane in &self.lanes {
            if let Some((segment, _)) = &*lane.open.lock() {
                open.push(segment.clone());
            }
        }
        let files = self.files.lock();
        // One may have filled up since.
        open.retain(|segment| files.closed.iter().all(|closed| closed.id != segment.id));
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
        self.close_if(|open| open.id == segment.id);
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
        let open = self.segments().open;
        let files = self.files.lock();
        let (closed, folder) = (files.unsynced.clone(), files.folder.path.clone());
        drop(files);
        for path in closed.iter().chain(open.iter().map(|segment| &segment.path)).chain([&folder]) {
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
    fn close(&mut self, open: &mut OpenFile) {
        if let Some((segment, _)) = open.take() {
            self.open -= 1;
            self.unsynced.push(segment.path.clone());
            self.closed.push(segment);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_write_at_once_lose_no_click_while_files_fill_up() {
        let folder = tempfile::tempdir().unwrap();
        let mut journal = Journal::open(folder.path().into(), Uuid::nil(), 1 << 30).unwrap();
        journal.segment_bytes = 1 << 16;
        let click = |id| Click { link_id: LinkId(id), at: 1, target: None, visitor: Visitor::default() };
        std::thread::scope(|threads| {
            for first in 0..4 {
                let journal = &journal;
                threads.spawn(move || (first..40_000).step_by(4).for_each(|id| journal.append(&click(id))));
            }
        });
        let Segments { closed, open, .. } = journal.segments();
        let (mut ids, mut bytes) = (Vec::new(), 0);
        for segment in closed.iter().chain(&open) {
            let records = segment.read_from(format::HEADER_BYTES as u64).unwrap();
            bytes += format::scan(segment.layout, &records, |_, click| ids.push(click.link_id.0)).end as u64;
        }
        ids.sort_unstable();
        assert!(ids.into_iter().eq(0..40_000));
        assert_eq!(journal.written(), bytes);
    }
}
