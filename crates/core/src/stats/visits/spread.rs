//! Clicks and visitors by the values of one thing, in a form that still gives exact visitors once values are grouped.
//!
//! Visitors do not add up: someone who follows two links of a tag is one visitor of the tag. So the few who had several
//! values are also counted by their set of values, and taken off where a group would have them twice.

use std::hash::Hash;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{Equivalent, IndexMap};

pub struct Spread<K> {
    /// Clicks and visitors. A value's number is its place here.
    values: IndexMap<K, (i64, i64), RandomState>,
    /// Visitors, by the numbers of their values.
    several: HashMap<Vec<u32>, i64>,
}

impl<K> Default for Spread<K> {
    fn default() -> Self {
        Self { values: IndexMap::default(), several: HashMap::default() }
    }
}

impl<K: Hash + Eq> Spread<K> {
    /// Gives the value's number.
    pub(super) fn add_click<Q: Hash + Equivalent<K> + ToOwned<Owned = K> + ?Sized>(&mut self, value: &Q) -> u32 {
        if let Some((number, _, (clicks, _))) = self.values.get_full_mut(value) {
            *clicks += 1;
            return number as u32;
        }
        self.values.insert_full(value.to_owned(), (1, 0)).0 as u32
    }

    /// Its clicks and its visitors.
    pub fn get(&self, value: &K) -> (i64, i64) {
        self.values.get(value).copied().unwrap_or_default()
    }
}

impl<K> Spread<K> {
    /// `numbers` are those of the values of each of their clicks.
    pub(super) fn add_visitor(&mut self, numbers: &mut Vec<u32>) {
        numbers.sort_unstable();
        numbers.dedup();
        for &number in &*numbers {
            let (_, visitors) = &mut self.values[number as usize];
            *visitors += 1;
        }
        if numbers.len() > 1 {
            *self.several.entry(numbers.clone()).or_default() += 1;
        }
    }

    /// How many things it holds in memory.
    pub(super) fn size(&self) -> usize {
        self.values.len() + self.several.len()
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
            let join = |group| {
                let entry = totals.entry(group);
                let place = entry.index();
                *entry.or_default() += visitors;
                place
            };
            groups_by_number.push(groups(value).into_iter().map(join).collect::<Vec<_>>());
        }
        let mut places = Vec::new();
        for (numbers, visitors) in &self.several {
            places.clear();
            places.extend(numbers.iter().flat_map(|&number| &groups_by_number[number as usize]).copied());
            places.sort_unstable();
            places.windows(2).filter(|pair| pair[0] == pair[1]).for_each(|pair| totals[pair[0]] -= visitors);
        }
        totals.into_iter().collect()
    }

    /// The same visits, with each value replaced by its `group`.
    pub fn merged<G: Hash + Eq>(&self, group: impl Fn(&K) -> G) -> Spread<G> {
        let mut merged = Spread::<G>::default();
        let mut join = |(value, &(clicks, visitors)): (&K, &(i64, i64))| {
            let entry = merged.values.entry(group(value));
            let number = entry.index() as u32;
            let sums = entry.or_default();
            *sums = (sums.0 + clicks, sums.1 + visitors);
            number
        };
        let new_numbers: Vec<u32> = self.values.iter().map(&mut join).collect();
        for (numbers, &visitors) in &self.several {
            let mut numbers: Vec<_> = numbers.iter().map(|&number| new_numbers[number as usize]).collect();
            numbers.sort_unstable();
            let repeats = numbers.windows(2).filter(|pair| pair[0] == pair[1]);
            repeats.for_each(|pair| merged.values[pair[0] as usize].1 -= visitors);
            numbers.dedup();
            if numbers.len() > 1 {
                *merged.several.entry(numbers).or_default() += visitors;
            }
        }
        merged
    }
}
