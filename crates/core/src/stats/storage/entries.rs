//! The stored form of counts: a run of entries, each for one subject and one quarter of an hour.
//!
//! Every number is a zigzag varint. An entry is its subject and its quarter, as differences from the entry before,
//! then clicks, robots, and the length of its breakdowns, so that a reader can step over them. A breakdown item is a
//! key and a count. A key from 0 up is a trait; below that, `!key` is the length of a referrer's name, which follows.

use super::Subject;
use super::counts::{Counts, Dimension};

pub(super) struct Packer {
    bytes: Vec<u8>,
    last: (Subject, i32),
    detail: Vec<u8>,
}

impl Packer {
    /// The first entry is written as its difference from `origin`, which a reader must be given too.
    pub fn new(origin: (Subject, i32)) -> Self {
        Self { bytes: Vec::new(), last: origin, detail: Vec::new() }
    }

    pub fn push(&mut self, subject: Subject, quarter: i32, counts: &Counts) {
        for (&key, &count) in counts.traits.iter().filter(|(_, count)| **count != 0) {
            put(&mut self.detail, key.into());
            put(&mut self.detail, count);
        }
        for (name, count) in counts.referrers() {
            put(&mut self.detail, !(name.len() as i64));
            put(&mut self.detail, count);
            self.detail.extend(name.as_bytes());
        }
        let (last_subject, last_quarter) = self.last;
        let subject_step = subject.0 - last_subject.0;
        let quarter_step = i64::from(quarter - last_quarter);
        for number in [subject_step, quarter_step, counts.clicks, counts.bots, self.detail.len() as i64] {
            put(&mut self.bytes, number);
        }
        self.bytes.append(&mut self.detail);
        self.last = (subject, quarter);
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }
}

/// One entry, with its breakdowns still as they are stored.
pub(super) struct Packed<'a> {
    pub subject: Subject,
    pub quarter: i32,
    pub clicks: i64,
    pub bots: i64,
    detail: &'a [u8],
}

impl Packed<'_> {
    pub fn add_to(&self, counts: &mut Counts) {
        counts.clicks += self.clicks;
        counts.bots += self.bots;
        for (item, count) in self.items() {
            match item {
                Item::Trait(key) => *counts.traits.entry(key).or_default() += count,
                Item::Referrer(name) => counts.count_referrer(&String::from_utf8_lossy(name), count),
            }
        }
    }

    /// One breakdown, without the cost of adding up the others.
    pub fn of(&self, dimension: Dimension) -> impl Iterator<Item = (u16, i64)> {
        self.items().filter_map(move |(item, count)| match item {
            Item::Trait(key) => Some((dimension.value_in(key)?, count)),
            Item::Referrer(_) => None,
        })
    }

    fn items(&self) -> impl Iterator<Item = (Item<'_>, i64)> {
        let mut rest = self.detail;
        std::iter::from_fn(move || {
            let (key, count) = (take(&mut rest)?, take(&mut rest)?);
            let item =
                if key >= 0 { Item::Trait(key as u32) } else { Item::Referrer(rest.split_off(..!key as usize)?) };
            Some((item, count))
        })
    }
}

enum Item<'a> {
    Trait(u32),
    Referrer(&'a [u8]),
}

pub(super) fn entries(origin: (Subject, i32), mut rest: &[u8]) -> impl Iterator<Item = Packed<'_>> {
    let (mut subject, mut quarter) = origin;
    std::iter::from_fn(move || {
        subject.0 += take(&mut rest)?;
        quarter += take(&mut rest)? as i32;
        let (clicks, bots, length) = (take(&mut rest)?, take(&mut rest)?, take(&mut rest)?);
        Some(Packed { subject, quarter, clicks, bots, detail: rest.split_off(..length as usize)? })
    })
}

fn put(out: &mut Vec<u8>, number: i64) {
    let mut bits = (number << 1 ^ number >> 63) as u64;
    while bits >= 0x80 {
        out.push(bits as u8 | 0x80);
        bits >>= 7;
    }
    out.push(bits as u8);
}

fn take(rest: &mut &[u8]) -> Option<i64> {
    let mut bits = 0;
    for shift in (0..64).step_by(7) {
        let byte = *rest.split_off_first()?;
        bits |= u64::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Some((bits >> 1) as i64 ^ -((bits & 1) as i64));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_come_back_as_they_were_written() {
        let mut counts = Counts { clicks: 300, bots: 1 << 40, ..Counts::default() };
        counts.count(Dimension::Country, u16::from_be_bytes(*b"NP"));
        counts.count(Dimension::Device, 0);
        counts.count_referrer("", 299);
        counts.count_referrer("example.com", 1);
        let mut taken = Counts::default();
        taken.add(&counts, -1);
        let written = [
            (Subject::link(duan_model::LinkId(1 << 52)), 2_000_000, counts),
            (Subject::workspace(duan_model::WorkspaceId(7)), 5, taken),
        ];
        let mut packer = Packer::new((Subject::SITE, 9));
        written.iter().for_each(|(subject, quarter, counts)| packer.push(*subject, *quarter, counts));
        let bytes = packer.finish();
        let read = entries((Subject::SITE, 9), &bytes).map(|entry| {
            let mut counts = Counts::default();
            entry.add_to(&mut counts);
            (entry.subject, entry.quarter, counts)
        });
        assert_eq!(read.collect::<Vec<_>>(), written);
    }
}
