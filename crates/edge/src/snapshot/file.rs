//! The snapshot's file. Numbers are little-endian. It is only a copy, so another version may refuse it.
//!
//! ```text
//! file:  "duansnp1"  installation id (16)  end (8)  checked at, in Unix seconds (8)  CRC-32 of all that (4)  piece…
//! piece: length (4)  CRC-32 (4)  bytes
//! ```
//!
//! Pieces are synced before `end` moves past them. So what lies beyond it is a write that was cut off, and any fault
//! before it is damage.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use uuid::Uuid;

const MAGIC: &[u8; 8] = b"duansnp1";
const HEADER_BYTES: usize = 44;

pub struct SnapshotFile {
    file: File,
    pub installation: Uuid,
    pub checked_at: SystemTime,
    pub end: u64,
}

pub fn damaged(how: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("it is damaged: {how}"))
}

impl SnapshotFile {
    pub fn create(path: &Path, installation: Uuid) -> io::Result<Self> {
        // It has private keys, and the destinations of guarded links.
        let file = File::options().write(true).create(true).truncate(true).mode(0o600).open(path)?;
        Ok(Self { file, installation, checked_at: UNIX_EPOCH, end: HEADER_BYTES as u64 })
    }

    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().read(true).write(true).open(path)?;
        let mut header = [0; HEADER_BYTES];
        (&file).read_exact(&mut header).map_err(|_| damaged("it has no header"))?;
        let number = |at: usize| u64::from_le_bytes(*header[at..].first_chunk().expect("the header is whole"));
        let found = Self {
            installation: Uuid::from_slice(&header[8..24]).map_err(io::Error::other)?,
            end: number(24),
            checked_at: UNIX_EPOCH.checked_add(Duration::from_secs(number(32))).unwrap_or(UNIX_EPOCH),
            file,
        };
        if found.header() != header {
            return Err(damaged("its header is wrong, or that of another version"));
        }
        if found.file.metadata()?.len() < found.end {
            return Err(damaged("it was cut short"));
        }
        Ok(found)
    }

    /// Gives each piece of a file that was just opened to `take_in`, which says whether it made sense.
    pub fn read_each(&self, mut take_in: impl FnMut(&[u8]) -> Option<()>) -> io::Result<()> {
        let mut rest = BufReader::new(&self.file).take(self.end - HEADER_BYTES as u64);
        let mut piece = Vec::new();
        while rest.limit() > 0 {
            let mut frame = [[0; 4]; 2];
            rest.read_exact(frame.as_flattened_mut())?;
            let [length, checksum] = frame.map(u32::from_le_bytes);
            piece.clear();
            (&mut rest).take(length.into()).read_to_end(&mut piece)?;
            if piece.len() != length as usize || crc32fast::hash(&piece) != checksum {
                return Err(damaged("a checksum is wrong"));
            }
            take_in(&piece).ok_or_else(|| damaged("a part makes no sense"))?;
        }
        Ok(())
    }

    pub fn append(&mut self, piece: &[u8]) -> io::Result<()> {
        let length = u32::try_from(piece.len()).map_err(io::Error::other)?;
        let frame = [length, crc32fast::hash(piece)].map(u32::to_le_bytes);
        for bytes in [frame.as_flattened(), piece] {
            self.file.write_all_at(bytes, self.end)?;
            self.end += bytes.len() as u64;
        }
        Ok(())
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    /// Makes what has been appended count.
    pub fn commit(&self) -> io::Result<()> {
        if self.file.metadata()?.nlink() == 0 {
            return Err(io::Error::other("its file was deleted"));
        }
        self.sync()?;
        self.file.write_all_at(&self.header(), 0)?;
        self.sync()
    }

    fn header(&self) -> Vec<u8> {
        let checked_at = self.checked_at.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let mut header =
            [&MAGIC[..], self.installation.as_bytes(), &self.end.to_le_bytes(), &checked_at.to_le_bytes()].concat();
        header.extend(crc32fast::hash(&header).to_le_bytes());
        header
    }
}
