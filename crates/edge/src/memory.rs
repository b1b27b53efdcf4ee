//! The table of links in memory: sharded, bounded in bytes, and safe against loads that finish out of order.
//!
//! Each load takes a stamp before it reads the database, and each change is followed by a load. So of two loads the one
//! with the higher stamp is the one to keep, whichever comes back first.

use std::hash::BuildHasher;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use duan_model::DomainId;
use duan_model::code::fold;
use hashbrown::HashTable;
use parking_lot::RwLock;

use crate::{CachedLink, CodeGroup};

const SHARDS: usize = 256;
/// A slot, and its share of the index and of room to grow.
const SLOT_BYTES: usize = size_of::<CacheSlot>() * 5 / 4 + 10;

/// Links that cost more than this have a small share of memory, since a few hundred of them could fill it.
const HUGE_BYTES: usize = 8 << 10;
/// That share is a sixteenth, or this if it is more.
const LEAST_FOR_HUGE: usize = 64 << 20;

pub struct Memory {
    shards: Box<[RwLock<Shard>]>,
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

#[derive(Default)]
struct Shard {
    /// Places in `slots`. Keeping the slots out of the table spares a hash table's empty half.
    index: HashTable<u32>,
    slots: Vec<CacheSlot>,
    /// Where the search for a little-used slot goes on.
    hand: usize,
    /// The highest stamp that was dropped. An older load may be of that very link, so it adds nothing here.
    forgotten: u64,
}

struct CacheSlot {
    group: CodeGroup,
    stamp: u64,
    hash: u32,
    used: AtomicBool,
}

/// The table reads a hash's highest bits and its lowest.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Memory {
    pub fn new(budget: usize) -> Self {
        Self {
            shards: (0..SHARDS).map(|_| RwLock::default()).collect(),
            hasher: Default::default(),
            budget,
            bytes: AtomicUsize::new(0),
            huge_bytes: AtomicUsize::new(0),
            stamps: AtomicU64::new(1),
            next_to_shrink: AtomicUsize::new(0),
        }
    }

    /// Calls `read` with the link that answers `code`, which must be in NFC.
    pub fn find<T>(&self, domain_id: DomainId, code: &str, read: impl FnOnce(&CachedLink) -> T) -> Option<T> {
        let (shard, hash) = self.locate(domain_id, code);
        let shard = shard.read();
        let slot = &shard.slots[shard.place(hash, domain_id, code)?];
        if !slot.used.load(Relaxed) {
            slot.used.store(true, Relaxed);
        }
        slot.group.pick(code).map(read)
    }

    /// Whether any code that folds like this one is here.
    pub fn holds(&self, domain_id: DomainId, code: &str) -> bool {
        let (shard, hash) = self.locate(domain_id, code);
        shard.read().place(hash, domain_id, code).is_some()
    }

    /// Makes room for this many codes in one step. Growing by stages would leave holes that the process keeps.
    pub fn expect(&self, codes: usize) {
        let each = codes.min(self.budget / SLOT_BYTES / 2) / SHARDS;
        for shard in &self.shards {
            let slots = &mut shard.write().slots;
            slots.reserve_exact((each + 3 * each.isqrt()).saturating_sub(slots.len()));
        }
    }

    /// To be taken before reading the database.
    pub fn stamp(&self) -> u64 {
        self.stamps.fetch_add(1, Relaxed)
    }

    /// Keeps what a load found, unless a later load has been here first.
    pub fn keep(&self, group: CodeGroup, stamp: u64, when_full: WhenFull) {
        let first = &group.links()[0];
        let (shard, hash) = self.locate(first.domain_id, first.code());
        let cost = Self::cost(&group);
        let mut shard = shard.write();
        let place = shard.place(hash, first.domain_id, first.code());
        match place {
            Some(place) if shard.slots[place].stamp > stamp => return,
            Some(place) => self.release(&shard.slots[place].group),
            None if shard.forgotten > stamp || (when_full == WhenFull::Skip && self.bytes() + cost > self.budget) => {
                return;
            }
            None => {}
        }
        if cost > HUGE_BYTES && self.huge_bytes.load(Relaxed) + cost > LEAST_FOR_HUGE.max(self.budget / 16) {
            // What the link was before must neither stay nor come back.
            if let Some(place) = place {
                shard.remove(place);
            }
            shard.forgotten = shard.forgotten.max(stamp);
            return;
        }
        match place {
            Some(place) => {
                let slot = &mut shard.slots[place];
                slot.group = group;
                slot.stamp = stamp;
            }
            None => shard.add(CacheSlot { group, stamp, hash, used: AtomicBool::new(when_full == WhenFull::Evict) }),
        }
        self.bytes.fetch_add(cost, Relaxed);
        if cost > HUGE_BYTES {
            self.huge_bytes.fetch_add(cost, Relaxed);
        }
        drop(shard);
        while self.bytes() > self.budget {
            let mut shard = self.shards[self.next_to_shrink.fetch_add(1, Relaxed) % SHARDS].write();
            if let Some(place) = shard.little_used() {
                self.release(&shard.remove(place));
            }
        }
    }

    /// Drops all that was loaded before `stamp`, and keeps out any such load that is still under way.
    pub fn forget_before(&self, stamp: u64) {
        for shard in &self.shards {
            let mut shard = shard.write();
            for place in (0..shard.slots.len()).rev() {
                if shard.slots[place].stamp < stamp {
                    self.release(&shard.remove(place));
                }
            }
            shard.forgotten = shard.forgotten.max(stamp);
        }
    }

    /// Stops counting a group that is dropped.
    fn release(&self, group: &CodeGroup) {
        let cost = Self::cost(group);
        self.bytes.fetch_sub(cost, Relaxed);
        if cost > HUGE_BYTES {
            self.huge_bytes.fetch_sub(cost, Relaxed);
        }
    }

    pub fn cost(group: &CodeGroup) -> usize {
        SLOT_BYTES + group.heap_bytes()
    }

    pub fn budget(&self) -> usize {
        self.budget
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub fn count(&self) -> usize {
        self.shards.iter().map(|shard| shard.read().slots.len()).sum()
    }

    fn locate(&self, domain_id: DomainId, code: &str) -> (&RwLock<Shard>, u32) {
        let hash = self.hasher.hash_one((domain_id, &*fold(code)));
        (&self.shards[(hash >> 32) as usize % SHARDS], hash as u32)
    }
}

impl Shard {
    fn place(&self, hash: u32, domain_id: DomainId, code: &str) -> Option<usize> {
        let found = self.index.find(widen(hash), |&place| {
            let slot = &self.slots[place as usize];
            let held = &slot.group.links()[0];
            slot.hash == hash && held.domain_id == domain_id && (held.code() == code || fold(held.code()) == fold(code))
        });
        found.map(|&place| place as usize)
    }

    fn add(&mut self, slot: CacheSlot) {
        let Self { index, slots, .. } = self;
        if slots.len() == slots.capacity() {
            slots.reserve_exact(slots.len() / 4 + 4);
        }
        index.insert_unique(widen(slot.hash), slots.len() as u32, |&place| widen(slots[place as usize].hash));
        slots.push(slot);
    }

    fn remove(&mut self, place: usize) -> CodeGroup {
        let slot = self.slots.swap_remove(place);
        self.index.find_entry(widen(slot.hash), |&at| at as usize == place).expect("each slot is indexed").remove();
        if let Some(moved) = self.slots.get(place) {
            let was = self.slots.len();
            let indexed = self.index.find_mut(widen(moved.hash), |&at| at as usize == was);
            *indexed.expect("each slot is indexed") = place as u32;
        }
        self.forgotten = self.forgotten.max(slot.stamp);
        slot.group
    }

    /// The next slot that has not been used since the hand last passed it. It looks once around, then gives up.
    fn little_used(&mut self) -> Option<usize> {
        for _ in 0..self.slots.len() {
            self.hand = (self.hand + 1) % self.slots.len();
            let was_used = std::mem::take(self.slots[self.hand].used.get_mut());
            if !was_used {
                return Some(self.hand);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use duan_model::LinkId;

    use super::*;

    fn link(code: &str, url: &str) -> CodeGroup {
        CodeGroup::One(CachedLink::new(DomainId::DEFAULT, code, LinkId(1), url))
    }

    fn url(memory: &Memory, code: &str) -> Option<String> {
        memory.find(DomainId::DEFAULT, code, |link| link.url().to_owned())
    }

    #[test]
    fn a_load_that_began_before_an_edit_cannot_undo_it() {
        let memory = Memory::new(1 << 20);
        let (before, after) = (memory.stamp(), memory.stamp());
        memory.keep(link("a", "new"), after, WhenFull::Evict);
        memory.keep(link("a", "old"), before, WhenFull::Evict);
        assert_eq!(url(&memory, "a").unwrap(), "new");
    }

    #[test]
    fn nor_can_it_once_the_edited_link_has_been_pushed_out() {
        let memory = Memory::new(1000);
        let (before, after) = (memory.stamp(), memory.stamp());
        memory.keep(link("a", &"too long to stay".repeat(100)), after, WhenFull::Evict);
        memory.keep(link("a", "old"), before, WhenFull::Evict);
        assert_eq!(url(&memory, "a"), None);
    }

    #[test]
    fn a_full_memory_keeps_to_its_budget_and_to_the_link_in_use() {
        let memory = Memory::new(500_000);
        memory.keep(link("hot", "hot"), memory.stamp(), WhenFull::Evict);
        for number in 0..50_000 {
            memory.keep(link(&format!("c{number}"), &number.to_string()), memory.stamp(), WhenFull::Evict);
            assert_eq!(url(&memory, "hot").unwrap(), "hot");
            assert!(memory.bytes() <= 500_000);
        }
        let kept: Vec<_> = (0..50_000).filter_map(|n| Some((n, url(&memory, &format!("c{n}"))?))).collect();
        assert_eq!(kept.len() + 1, memory.count());
        assert!(kept.len() > 4000 && kept.iter().all(|(number, url)| number.to_string() == *url));
        memory.forget_before(memory.stamp());
        assert_eq!((memory.count(), memory.bytes()), (0, 0));
    }

    #[test]
    fn an_exact_match_wins_and_then_the_oldest_alias() {
        let alias = |code| {
            let mut link = CachedLink::new(DomainId::DEFAULT, code, LinkId(1), code);
            link.any_case = true;
            link
        };
        let memory = Memory::new(1 << 20);
        let exact = CachedLink::new(DomainId::DEFAULT, "aBC", LinkId(1), "aBC");
        memory.keep(vec![exact, alias("Abc"), alias("ABC")].into(), 1, WhenFull::Evict);
        memory.keep(link("xYz", "xYz"), 1, WhenFull::Evict);
        assert_eq!(["aBC", "ABC", "abc"].map(|code| url(&memory, code).unwrap()), ["aBC", "ABC", "Abc"]);
        assert_eq!(url(&memory, "xyz"), None);
        assert_eq!(memory.find(DomainId(1), "xYz", |_| ()), None);
    }
}
