//! Clicks and visitors by the values of one thing, in a form that still gives exact visitors once values are grouped.
//!
//! Visitors do not add up: someone who follows two links of a tag is one visitor of the tag. So for those who had
//! several values the set is kept, and they are taken off where a group would have them twice.

use std::hash::Hash;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{Equivalent, IndexMap};

pub struct Spread<K> {
    /// Clicks and visitors. A value's number is its place here.
    values: IndexMap<K, (i64, i64), RandomState>,
    /// For each visitor who had several values: how many, and then their numbers.
    several: Vec<u32>,
}

impl<K> Default for Spread<K> {
    fn default() -> Self {
        Self { values: IndexMap::default(), several: Vec::new() }
    }
}

impl<K: Hash + Eq> Spread<K> {
    pub(super) fn number<Q: Hash + Equivalent<K> + ToOwned<Owned = K> + ?Sized>(&mut self, value: &Q) -> u32 {
        self.values.get_index_of(value).unwrap_or_else(|| self.values.insert_full(value.to_owned(), (0, 0)).0) as u32
    }

    /// Its clicks and its visitors.
    pub fn get(&self, value: &K) -> (i64, i64) {
        self.values.get(value).copied().unwrap_or_default()
    }
}

impl<K> Spread<K> {
    /// Counts it as a visitor too, until `join` says otherwise. Gives its `number` back.
    #[inline(always)]
    pub(super) fn add_click(&mut self, number: u32) -> u32 {
        let (clicks, visitors) = &mut self.values[number as usize];
        (*clicks, *visitors) = (*clicks + 1, *visitors + 1);
        number
    }

    /// Makes one visitor of some clicks. `numbers` are those of their values.
    pub(super) fn join(&mut self, numbers: &mut Vec<u32>) {
        self.join_ungrouped(numbers);
        self.keep_set(numbers);
    }

    /// The same, where values are never grouped. It leaves the different ones in `numbers`.
    pub(super) fn join_ungrouped(&mut self, numbers: &mut Vec<u32>) {
        numbers.sort_unstable();
        numbers.dedup_by(|number, kept| {
            self.values[*number as usize].1 -= i64::from(number == kept);
            number == kept
        });
    }

    fn keep_set(&mut self, set: &[u32]) {
        if set.len() > 1 {
            self.several.push(set.len() as u32);
            self.several.extend(set);
        }
    }

    fn sets(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = &self.several[..];
        std::iter::from_fn(move || {
            let length = *rest.split_off_first()? as usize;
            rest.split_off(..length)
        })
    }

    /// Its memory, in about the size of a value.
    pub(super) fn size(&self) -> usize {
        self.values.len() + self.several.len() / 32
    }

    pub fn clicks(&self) -> Vec<(K, i64)>
    where
        K: Clone,
    {
        self.values.iter().map(|(value, &(clicks, _))| (value.clone(), clicks)).collect()
    }

    /// The different visitors of each group. A value may be in any number of `groups`.
    pub fn visitors_by<'a, G: Hash + Eq, I: IntoIterator<Item = G>>(
        &'a self,
        groups: impl Fn(&'a K) -> I,
    ) -> HashMap<G, i64> {
        let mut totals = IndexMap::<G, i64, RandomState>::default();
        let mut groups_by_number = Vec::with_capacity(self.values.len());
        for (value, &(_, visitors)) in &self.values {
            let add_to_group = |group| {
                let entry = totals.entry(group);
                let place = entry.index();
                *entry.or_default() += visitors;
                place
            };
            groups_by_number.push(groups(value).into_iter().map(add_to_group).collect::<Vec<_>>());
        }
        let mut places = Vec::new();
        for numbers in self.sets() {
            places.clear();
            places.extend(numbers.iter().flat_map(|&number| &groups_by_number[number as usize]).copied());
            places.sort_unstable();
            places.windows(2).filter(|pair| pair[0] == pair[1]).for_each(|pair| totals[pair[0]] -= 1);
        }
        totals.into_iter().collect()
    }

    /// The same visits, with each value replaced by its `group`.
    pub fn merged<G: Hash + Eq>(&self, group: impl Fn(&K) -> G) -> Spread<G> {
        let mut merged = Spread::<G>::default();
        let mut add_to_group = |(value, &(clicks, visitors)): (&K, &(i64, i64))| {
            let entry = merged.values.entry(group(value));
            let number = entry.index() as u32;
            let sums = entry.or_default();
            *sums = (sums.0 + clicks, sums.1 + visitors);
            number
        };
        let new_numbers: Vec<u32> = self.values.iter().map(&mut add_to_group).collect();
        let mut set = Vec::new();
        for numbers in self.sets() {
            set.clear();
            set.extend(numbers.iter().map(|&number| new_numbers[number as usize]));
            merged.join(&mut set);
        }
        merged
    }
}
