//! The journal's files on disk: finding those of earlier runs, making new ones, and reading them back.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use memmap2::MmapMut;
use rustix::fs::{FallocateFlags, fallocate, statvfs};
use rustix::io::Errno;
use uuid::Uuid;

use super::Mishaps;
use super::format::{FileHeader, HEADER_BYTES, RecordLayout};

const WHOLE: &str = "journal";
const UNFINISHED: &str = "new";
const SET_ASIDE: &str = "set-aside";
/// What duan leaves free on a disk, which PostgreSQL may share.
const RESERVE_BYTES: u64 = 64 << 20;

/// A journal file, and how much of it may hold clicks.
#[derive(Clone, Debug)]
pub struct Segment {
    pub id: Uuid,
    pub layout: RecordLayout,
    pub path: PathBuf,
    pub end: u64,
}

impl Segment {
    /// Gives less than `end` promises if the file has been cut short.
    pub fn read_from(&self, position: u64) -> io::Result<Vec<u8>> {
        self.read(position..self.end)
    }

    pub fn read(&self, Range { start, end }: Range<u64>) -> io::Result<Vec<u8>> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(start))?;
        let length = end.saturating_sub(start);
        let mut bytes = Vec::with_capacity(length as usize);
        file.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

#[derive(Default)]
pub struct Folder {
    pub path: PathBuf,
    pub installation: Uuid,
}

impl Folder {
    /// This installation's files. Any other is set aside: its link ids would mean other links here.
    pub fn earlier_segments(&self, mishaps: &Mishaps) -> io::Result<Vec<Segment>> {
        fs::create_dir_all(&self.path)?;
        self.bring_back(mishaps)?;
        let mut segments = Vec::new();
        for file in fs::read_dir(&self.path)? {
            let path = file?.path();
            match path.extension().and_then(|extension| extension.to_str()) {
                Some(UNFINISHED) => fs::remove_file(path)?,
                Some(WHOLE) => segments.extend(self.adopt(path, mishaps)?),
                _ => {}
            }
        }
        // The same file under two names must not be counted twice in one flush.
        segments.sort_by_key(|segment| (segment.id, Reverse(segment.end)));
        segments.dedup_by_key(|segment| segment.id);
        Ok(segments)
    }

    /// 0.1.0 set healthy files aside when a read failed. Their stored positions keep them from being counted twice.
    fn bring_back(&self, mishaps: &Mishaps) -> io::Result<()> {
        let Ok(files) = fs::read_dir(self.path.join(SET_ASIDE)) else { return Ok(()) };
        for file in files {
            let path = file?.path();
            let header = header_of(&path).ok().flatten();
            if header.is_some_and(|header| header.installation == self.installation) {
                tracing::info!(
                    file = %path.display(),
                    "a journal file that was set aside is healthy, and will be counted"
                );
                // A new name, because a copy may have the old one.
                fs::rename(&path, self.path.join(format!("{}.{WHOLE}", Uuid::new_v4())))?;
            } else {
                mishaps.files_set_aside.fetch_add(1, Relaxed);
            }
        }
        Ok(())
    }

    fn adopt(&self, path: PathBuf, mishaps: &Mishaps) -> io::Result<Option<Segment>> {
        let because = match header_of(&path)? {
            Some(header) if header.installation == self.installation => {
                let end = fs::metadata(&path)?.len();
                if end < header.size {
                    tracing::error!(
                        file = %path.display(),
                        "a journal file was cut short; clicks in the missing part are lost"
                    );
                    mishaps.damaged_bytes.fetch_add(header.size - end, Relaxed);
                }
                return Ok(Some(Segment { id: header.file, layout: header.layout, path, end }));
            }
            Some(_) => "it belongs to another database",
            None => "its header is damaged",
        };
        let aside = self.path.join(SET_ASIDE);
        tracing::error!(
            file = %path.display(),
            to = %aside.display(),
            "a journal file is set aside, uncounted: {because}"
        );
        mishaps.files_set_aside.fetch_add(1, Relaxed);
        fs::create_dir_all(&aside)?;
        fs::rename(&path, aside.join(path.file_name().unwrap_or_default()))?;
        Ok(None)
    }

    /// A new file of `size` bytes, mapped into memory.
    pub fn create(&self, size: u64) -> io::Result<(Segment, MmapMut)> {
        must_have_room(&self.path, size)?;
        let (id, layout) = (Uuid::new_v4(), RecordLayout::WithHashes);
        let mut file = tempfile::Builder::new().suffix(&format!(".{UNFINISHED}")).tempfile_in(&self.path)?;
        // The space is claimed now, because a write to a mapping that finds the disk full kills the process.
        match fallocate(&file, FallocateFlags::empty(), 0, size) {
            // Network file systems, and some that containers see.
            Err(Errno::OPNOTSUPP) => file.as_file().write_all_at(&vec![0; size as usize], 0)?,
            claimed => claimed?,
        }
        file.write_all(&FileHeader { layout, installation: self.installation, file: id, size }.encode())?;
        let path = self.path.join(format!("{id}.{WHOLE}"));
        let file = file.persist(&path)?;
        // SAFETY: the file is new, in a folder that one server has to itself, and nothing else writes or shortens it.
        let map = unsafe { MmapMut::map_mut(&file)? };
        Ok((Segment { id, layout, path, end: HEADER_BYTES as u64 }, map))
    }
}

/// Fails if `size` more bytes in `folder` would leave too little of its disk.
pub fn must_have_room(folder: &Path, size: u64) -> io::Result<()> {
    if free_bytes(folder)? < size + RESERVE_BYTES {
        return Err(io::Error::other("the disk is nearly full"));
    }
    Ok(())
}

pub fn free_bytes(folder: &Path) -> io::Result<u64> {
    let disk = statvfs(folder)?;
    Ok(disk.f_bavail * disk.f_frsize)
}

fn header_of(path: &Path) -> io::Result<Option<FileHeader>> {
    let mut start = Vec::new();
    File::open(path)?.take(HEADER_BYTES as u64).read_to_end(&mut start)?;
    Ok(FileHeader::decode(&start))
}
