//! A file that has no name until it is whole, so that nothing is left of it however its writer ends.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat};
use tempfile::TempPath;

/// Its mode is 0600.
pub struct Unfinished {
    file: File,
    path: PathBuf,
    /// On a file system that has no nameless files, such as NFS: a name that says what a killed writer has left.
    interim: Option<TempPath>,
}

impl Unfinished {
    pub fn at(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        match rustix::fs::open(folder_of(&path), flags, Mode::RUSR | Mode::WUSR).map(File::from) {
            Ok(file) if handle_of(&file).exists() => Ok(Self { file, path, interim: None }),
            _ => {
                let (file, interim) = interim_name().tempfile_in(folder_of(&path))?.into_parts();
                Ok(Self { file, path, interim: Some(interim) })
            }
        }
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Puts the file in place of any that had its name.
    pub fn finish(self) -> io::Result<()> {
        let Self { file, path, interim } = self;
        file.sync_all()?;
        // A link cannot replace a file; only a rename can.
        let link = |name: &Path| Ok(linkat(CWD, handle_of(&file), CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        let interim = match interim {
            Some(interim) => interim,
            None => interim_name().make_in(folder_of(&path), link)?.into_temp_path(),
        };
        interim.persist(&path)?;
        File::open(folder_of(&path))?.sync_all()
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn handle_of(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

fn interim_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("duan-backup-").suffix(".unfinished");
    builder
}
