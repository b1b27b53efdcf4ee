//! One part of the table: its links' records end to end, and an index of where each begins.

use std::hint::black_box;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use duan_model::DomainId;
use duan_model::code::fold;
use hashbrown::HashTable;
use slab::Slab;

use super::CopiedLinks;
use super::record::{self, PackedLink, RECORD_HEAD_BYTES};
use crate::{CachedLink, CodeGroup};

/// A link's share of the index, which is between half and all full.
const INDEX_BYTES: usize = 16;
const CACHE_LINE_BYTES: usize = 64;
/// In `CacheSlot::marks`: the link has been asked for since the hand last passed.
const USED: u32 = 1 << 31;

#[derive(Default)]
pub struct Shard {
    index: HashTable<CacheSlot>,
    store: LinkRecords,
    /// Bytes of records that the index no longer leads to.
    waste: usize,
    /// Where in the index the search for a little-used link goes on.
    hand: usize,
    /// The highest stamp that was dropped. An older load may be of that very link, so it adds nothing here.
    pub forgotten: u64,
}

#[derive(Default)]
struct LinkRecords {
    packed: Vec<u8>,
    apart: Slab<CodeGroup<'static>>,
}

struct CacheSlot {
    start: u32,
    /// `USED`, and a packed link's `block_memo`.
    marks: AtomicU32,
}

/// A code as it is looked for.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    pub hash: u64,
    pub domain_id: DomainId,
    pub code: &'a str,
}

/// What is known of a group in the table.
pub struct HeldGroup {
    /// Of the load that found it.
    pub stamp: u64,
    pub cost: usize,
}

/// What a group takes, with its share of waste and of the allocator's rounding.
pub fn cost(group: &CodeGroup<'_>) -> usize {
    let text: usize = group.links().iter().map(|link| link.code().len() + link.url().len()).sum();
    let apart = |link: &CachedLink<'_>| size_of::<CodeGroup<'_>>() + link.options().bytes;
    let beside = if record::packable(group).is_some() { text / 8 } else { group.links().iter().map(apart).sum() };
    INDEX_BYTES + RECORD_HEAD_BYTES + text + beside
}

impl Shard {
    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn find<T>(&self, sought: Sought<'_>, read: impl FnOnce(&CachedLink<'_>) -> T) -> Option<T> {
        // A lookup's time is its waits for main memory, so reads that would follow one another are begun together:
        // the index's tags and the likeliest slot, and then all of a record of the usual length.
        let likeliest = self.index.get_bucket(sought.hash as usize & (self.index.num_buckets() - 1));
        black_box(likeliest.map(|slot| slot.start));
        let slot = self.index.find(sought.hash, |slot| {
            black_box([1, 2].map(|line| self.store.packed.get(slot.start as usize + line * CACHE_LINE_BYTES).copied()));
            self.store.matches(slot, sought)
        })?;
        let (marks, record) = (slot.marks.load(Relaxed), self.store.record(slot));
        let (found, memo) = match record.key() {
            Some(key) => (self.store.apart[key].pick(sought.code).map(read), 0),
            None => {
                let link = record.link();
                link.block_memo.set(marks & !USED);
                ((link.any_case || link.code() == sought.code).then(|| read(&link)), link.block_memo.get())
            }
        };
        if marks != memo | USED {
            slot.marks.store(memo | USED, Relaxed);
        }
        found
    }

    pub fn held(&self, sought: Sought<'_>) -> Option<HeldGroup> {
        self.slot(sought).map(|slot| self.store.held(slot))
    }

    pub fn reserve(&mut self, codes: usize, hash: impl Fn(&CachedLink<'_>) -> u64) {
        let Self { index, store, .. } = self;
        index.reserve(codes.saturating_sub(index.len()), |slot| store.first(slot, &hash));
    }

    /// Takes the place of whatever is held for the code.
    pub fn put(&mut self, group: &CodeGroup<'_>, stamp: u64, is_used: bool, hash: impl Fn(&CachedLink<'_>) -> u64) {
        let first = &group.links()[0];
        let sought = Sought { hash: hash(first), domain_id: first.domain_id, code: first.code() };
        let Self { index, store, waste, .. } = self;
        let start = store.add(group, stamp);
        match index.find_mut(sought.hash, |slot| store.matches(slot, sought)) {
            Some(slot) => {
                *slot.marks.get_mut() &= USED;
                let length = store.release(slot);
                // Reloading everything changes few links, so it should leave no waste.
                if length == store.packed.len() - start {
                    store.packed.copy_within(start.., slot.start as usize);
                    store.packed.truncate(start);
                } else {
                    slot.start = start as u32;
                    *waste += length;
                }
            }
            None => {
                let slot = CacheSlot { start: start as u32, marks: AtomicU32::new(if is_used { USED } else { 0 }) };
                index.insert_unique(sought.hash, slot, |slot| store.first(slot, &hash));
            }
        }
        self.tidy();
    }

    /// Gives its cost.
    pub fn remove(&mut self, sought: Sought<'_>) -> Option<usize> {
        let place = self.index.find_bucket_index(sought.hash, |slot| self.store.matches(slot, sought))?;
        self.remove_at(place)
    }

    /// Drops the next link that has not been used since the hand last passed it, and gives its cost. It looks once
    /// around, then gives up.
    pub fn remove_little_used(&mut self) -> Option<usize> {
        for _ in 0..self.index.num_buckets() {
            self.hand = (self.hand + 1) % self.index.num_buckets();
            let Some(slot) = self.index.get_bucket(self.hand) else { continue };
            if slot.marks.fetch_and(!USED, Relaxed) & USED == 0 {
                return self.remove_at(self.hand);
            }
        }
        None
    }

    /// Drops all that was loaded before `stamp`, and tells `dropped` the cost of each.
    pub fn remove_before(&mut self, stamp: u64, mut dropped: impl FnMut(usize)) {
        let Self { index, store, waste, .. } = self;
        index.retain(|slot| {
            let is_kept = store.record(slot).stamp() >= stamp;
            if !is_kept {
                dropped(store.held(slot).cost);
                *waste += store.release(slot);
            }
            is_kept
        });
        self.forgotten = self.forgotten.max(stamp);
        self.tidy();
    }

    /// False if nothing is held for the code.
    pub fn copy(&self, sought: Sought<'_>, to: &mut CopiedLinks) -> bool {
        let Some(slot) = self.slot(sought) else { return false };
        self.store.copy(slot, to);
        true
    }

    pub fn copy_all(&self, to: &mut CopiedLinks) {
        to.packed.reserve(self.store.packed.len() - self.waste);
        self.index.iter().for_each(|slot| self.store.copy(slot, to));
    }

    fn slot(&self, sought: Sought<'_>) -> Option<&CacheSlot> {
        self.index.find(sought.hash, |slot| self.store.matches(slot, sought))
    }

    fn remove_at(&mut self, place: usize) -> Option<usize> {
        let (slot, _) = self.index.get_bucket_entry(place).ok()?.remove();
        let HeldGroup { stamp, cost } = self.store.held(&slot);
        self.forgotten = self.forgotten.max(stamp);
        self.waste += self.store.release(&slot);
        self.tidy();
        Some(cost)
    }

    /// Moves the records together, once an eighth is waste.
    fn tidy(&mut self) {
        if self.waste * 8 <= self.store.packed.len() {
            return;
        }
        let mut packed = Vec::with_capacity(self.store.packed.len() - self.waste);
        for slot in &mut self.index {
            let start = packed.len() as u32;
            packed.extend_from_slice(self.store.record(slot).bytes());
            slot.start = start;
        }
        (self.store.packed, self.waste) = (packed, 0);
    }
}

impl LinkRecords {
    /// Gives where its record begins.
    fn add(&mut self, group: &CodeGroup<'_>, stamp: u64) -> usize {
        let start = self.packed.len();
        assert!(u32::try_from(start).is_ok(), "a shard holds 4 GiB");
        match record::packable(group) {
            Some(link) => record::pack(link, stamp, &mut self.packed),
            None => record::pack_key(self.apart.insert(group.owned()), stamp, &mut self.packed),
        }
        start
    }

    /// Gives the length of the record, which is now waste.
    fn release(&mut self, slot: &CacheSlot) -> usize {
        let record = self.record(slot);
        let length = record.bytes().len();
        if let Some(key) = record.key() {
            self.apart.remove(key);
        }
        length
    }

    fn record(&self, slot: &CacheSlot) -> PackedLink<'_> {
        // SAFETY: a slot has what `add` gave, or where that record was moved to whole.
        unsafe { PackedLink::at(&self.packed[slot.start as usize..]) }
    }

    fn first<T>(&self, slot: &CacheSlot, read: impl FnOnce(&CachedLink<'_>) -> T) -> T {
        let record = self.record(slot);
        match record.key() {
            Some(key) => read(&self.apart[key].links()[0]),
            None => read(&record.link()),
        }
    }

    fn matches(&self, slot: &CacheSlot, Sought { domain_id, code, .. }: Sought<'_>) -> bool {
        self.first(slot, |held| held.domain_id == domain_id && (held.code() == code || fold(held.code()) == fold(code)))
    }

    fn held(&self, slot: &CacheSlot) -> HeldGroup {
        let record = self.record(slot);
        let cost = match record.key() {
            Some(key) => cost(&self.apart[key]),
            None => cost(&CodeGroup::One(record.link())),
        };
        HeldGroup { stamp: record.stamp(), cost }
    }

    fn copy(&self, slot: &CacheSlot, to: &mut CopiedLinks) {
        let record = self.record(slot);
        match record.key() {
            Some(key) => to.apart.push(self.apart[key].clone()),
            None => to.packed.extend_from_slice(record.bytes()),
        }
    }
}
