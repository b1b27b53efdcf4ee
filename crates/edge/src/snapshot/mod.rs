//! A copy of an [`Edge`] on the node's disk, from which it starts when the database is away.
//!
//! It is one file: all of memory, and then each change as it comes. When the changes have grown large, a new file is
//! written beside it, a little at a time, and takes its place once it is whole.

mod file;
mod piece;
#[cfg(test)]
mod tests;
mod writer;

use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use duan_model::BlockId;
use file::SnapshotFile;
use foldhash::HashSet;
use uuid::Uuid;

use crate::{Blocks, CodeKey, Edge};

pub use writer::SnapshotWriter;

/// In the snapshot's folder.
const FILE: &str = "links";
/// Blocks that are older than this protect nobody.
const OLDEST_DAYS: u64 = 7;

/// What has changed in an `Edge`.
pub enum Update {
    Codes(Vec<CodeKey>),
    /// Memory holds all the links that it is going to.
    AllLinks,
    SomeBlocks(Blocks, HashSet<BlockId>),
    AllBlocks,
    /// Bans, domains, certificates or the site.
    Settings,
    /// It has every change that was made before this time.
    Checked(SystemTime),
    /// There will be no more.
    End,
}

/// What `restore` found.
pub struct Restored {
    pub installation: Uuid,
    /// How long ago it was last known to agree with the database.
    pub age: Duration,
}

/// Fills an empty `edge`. After an error it may hold a part, and must not be served. `NotFound` if there is none.
pub fn restore(folder: &Path, edge: &Edge) -> io::Result<Restored> {
    let file = SnapshotFile::open(&folder.join(FILE))?;
    let age = file.checked_at.elapsed().unwrap_or_default();
    if age > Duration::from_secs(OLDEST_DAYS * 86_400) {
        let days = age.as_secs() / 86_400;
        return Err(io::Error::other(format!(
            "it is too old: {days} days since it was last checked, and {OLDEST_DAYS} are allowed"
        )));
    }
    file.read_each(|piece| piece::take_in(edge, piece))?;
    Ok(Restored { installation: file.installation, age })
}
