//! Remembers the answers that are dear to work out.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const SLOTS: usize = 1 << 16;

/// Recent three-byte answers, each in one word with 40 bits of its question's hash. It never locks, grows or holds
/// a question, and a new answer simply takes the place of an old one.
pub(super) struct Memo {
    hasher: foldhash::quality::RandomState,
    slots: Box<[AtomicU64]>,
}

impl Default for Memo {
    fn default() -> Self {
        Self { hasher: Default::default(), slots: (0..SLOTS).map(|_| AtomicU64::new(0)).collect() }
    }
}

impl Memo {
    pub fn get(&self, question: impl Hash, work_out: impl FnOnce() -> [u8; 3]) -> [u8; 3] {
        let hash = self.hasher.hash_one(question);
        let slot = &self.slots[hash as usize % SLOTS];
        let mut word = slot.load(Relaxed);
        if word >> 24 != hash >> 24 {
            let [a, b, c] = work_out();
            word = hash >> 24 << 24 | u64::from_le_bytes([a, b, c, 0, 0, 0, 0, 0]);
            slot.store(word, Relaxed);
        }
        let [a, b, c, ..] = word.to_le_bytes();
        [a, b, c]
    }
}
