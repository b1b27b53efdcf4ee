//! A reader that fails once it has given too much, for parsers that hold whole whatever they read.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};

pub struct Rationed<'a, R> {
    pub source: R,
    /// The bytes that it may still give. Its owner fills this up again, and finds it empty after such a failure.
    pub left: &'a Cell<usize>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        let left = self.left.get().checked_sub(length);
        self.left.set(left.unwrap_or(0));
        left.map(|_| length).ok_or_else(|| io::ErrorKind::FileTooLarge.into())
    }
}

impl<R: Seek> Seek for Rationed<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.source.seek(to)
    }
}
