//! The table of links in memory: sharded, bounded in bytes, and safe against loads that finish out of order.
//!
//! Each load takes a stamp before it reads the database, and each change is followed by a load. So of two loads the one
//! with the higher stamp is the one to keep, whichever comes back first.

mod record;
mod shard;
#[cfg(test)]
mod tests;

use std::hash::BuildHasher;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use duan_model::DomainId;
use duan_model::code::fold;
use record::PackedLink;
use shard::{Shard, Sought};

use crate::read_mostly::ReadMostly;
use crate::{CachedLink, CodeGroup, CodeKey};

pub(crate) const SHARDS: usize = 256;
/// What a short link costs.
const LEAST_COST: usize = 100;

/// Links that cost more than this have a small share of memory, since a few hundred of them could fill it.
const HUGE_BYTES: usize = 8 << 10;
/// That share is a sixteenth, or this if it is more.
const LEAST_FOR_HUGE: usize = 64 << 20;

pub struct Memory {
    shards: Box<[ReadMostly<Shard>]>,
    hasher: foldhash::quality::RandomState,
    budget: usize,
    bytes: AtomicUsize,
    /// The part of `bytes` that is in huge links.
    huge_bytes: AtomicUsize,
    stamps: AtomicU64,
    next_to_shrink: AtomicUsize,
}

/// What to do with a link that is not in memory yet, when memory is full.
#[derive(Clone, Copy, PartialEq)]
pub enum WhenFull {
    /// Drop little-used links to make room.
    Evict,
    Skip,
}

/// Some of the table, as a snapshot keeps it.
#[derive(Default)]
pub(crate) struct CopiedLinks {
    pub packed: Vec<u8>,
    pub apart: Vec<CodeGroup<'static>>,
    /// Codes that were asked for, and are not held.
    pub absent: Vec<CodeKey>,
}

impl Memory {
    pub fn new(budget: usize) -> Self {
        Self {
            shards: (0..SHARDS).map(|_| ReadMostly::default()).collect(),
            hasher: Default::default(),
            budget,
            bytes: AtomicUsize::new(0),
            huge_bytes: AtomicUsize::new(0),
            stamps: AtomicU64::new(1),
            next_to_shrink: AtomicUsize::new(0),
        }
    }

    /// Calls `read` with the link that answers `code`, which must be in NFC.
    pub fn find<T>(&self, domain_id: DomainId, code: &str, read: impl FnOnce(&CachedLink<'_>) -> T) -> Option<T> {
        let (shard, sought) = self.locate(domain_id, code);
        shard.read().find(sought, read)
    }

    /// Whether any code that folds like this one is here.
    pub fn holds(&self, domain_id: DomainId, code: &str) -> bool {
        let (shard, sought) = self.locate(domain_id, code);
        shard.read().held(sought).is_some()
    }

    /// Makes room for this many codes in one step.
    pub fn expect(&self, codes: usize) {
        let each = codes.min(self.budget / LEAST_COST) / SHARDS;
        for shard in &self.shards {
            shard.write().reserve(each, |link| self.hash(link.domain_id, link.code()));
        }
    }

    /// To be taken before reading the database.
    pub fn stamp(&self) -> u64 {
        self.stamps.fetch_add(1, Relaxed)
    }

    /// Keeps what a load found, unless a later load has been here first.
    pub fn keep(&self, group: &CodeGroup<'_>, stamp: u64, when_full: WhenFull) {
        let first = &group.links()[0];
        let (shard, sought) = self.locate(first.domain_id, first.code());
        let cost = Self::cost(group);
        let mut shard = shard.write();
        match shard.held(sought) {
            Some(held) if held.stamp > stamp => return,
            Some(held) => self.release(held.cost),
            None if shard.forgotten > stamp || (when_full == WhenFull::Skip && self.bytes() + cost > self.budget) => {
                return;
            }
            None => {}
        }
        if cost > HUGE_BYTES && self.huge_bytes.load(Relaxed) + cost > LEAST_FOR_HUGE.max(self.budget / 16) {
            // What the link was before must neither stay nor come back.
            shard.remove(sought);
            shard.forgotten = shard.forgotten.max(stamp);
            return;
        }
        shard.put(group, stamp, when_full == WhenFull::Evict, |link| self.hash(link.domain_id, link.code()));
        self.bytes.fetch_add(cost, Relaxed);
        if cost > HUGE_BYTES {
            self.huge_bytes.fetch_add(cost, Relaxed);
        }
        drop(shard);
        while self.bytes() > self.budget {
            let mut shard = self.shards[self.next_to_shrink.fetch_add(1, Relaxed) % SHARDS].write();
            if let Some(cost) = shard.remove_little_used() {
                self.release(cost);
            }
        }
    }

    /// Drops all that was loaded before `stamp`, and keeps out any such load that is still under way.
    pub fn forget_before(&self, stamp: u64) {
        for shard in &self.shards {
            shard.write().remove_before(stamp, |cost| self.release(cost));
        }
    }

    pub(crate) fn copy_shard(&self, number: usize) -> CopiedLinks {
        let mut copy = CopiedLinks::default();
        self.shards[number].read().copy_all(&mut copy);
        copy
    }

    pub(crate) fn copy_codes(&self, codes: impl IntoIterator<Item = CodeKey>) -> CopiedLinks {
        let mut copy = CopiedLinks::default();
        for (domain_id, folded) in codes {
            let (shard, sought) = self.locate(domain_id, &folded);
            if !shard.read().copy(sought, &mut copy) {
                copy.absent.push((domain_id, folded));
            }
        }
        copy
    }

    /// Takes a copy in, over what is here. None if it is not one.
    pub(crate) fn take_in(&self, copy: &CopiedLinks) -> Option<()> {
        let stamp = self.stamp();
        let mut rest = &copy.packed[..];
        while !rest.is_empty() {
            let record = PackedLink::checked(rest)?;
            self.keep(&CodeGroup::One(record.link()), stamp, WhenFull::Skip);
            rest = &rest[record.bytes().len()..];
        }
        copy.apart.iter().for_each(|group| self.keep(group, stamp, WhenFull::Skip));
        for (domain_id, folded) in &copy.absent {
            let (shard, sought) = self.locate(*domain_id, folded);
            if let Some(cost) = shard.write().remove(sought) {
                self.release(cost);
            }
        }
        Some(())
    }

    /// Stops counting a group that is dropped.
    fn release(&self, cost: usize) {
        self.bytes.fetch_sub(cost, Relaxed);
        if cost > HUGE_BYTES {
            self.huge_bytes.fetch_sub(cost, Relaxed);
        }
    }

    pub fn cost(group: &CodeGroup<'_>) -> usize {
        shard::cost(group)
    }

    pub fn budget(&self) -> usize {
        self.budget
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub fn count(&self) -> usize {
        self.shards.iter().map(|shard| shard.read().len()).sum()
    }

    fn hash(&self, domain_id: DomainId, code: &str) -> u64 {
        self.hasher.hash_one((domain_id, &*fold(code)))
    }

    fn locate<'a>(&self, domain_id: DomainId, code: &'a str) -> (&ReadMostly<Shard>, Sought<'a>) {
        let hash = self.hash(domain_id, code);
        // A shard's index reads the highest bits and the lowest.
        (&self.shards[(hash >> 32) as usize % SHARDS], Sought { hash, domain_id, code })
    }
}
