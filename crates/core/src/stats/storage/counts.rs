//! Clicks and their breakdowns, as they are added, subtracted and cut down to size.

use duan_edge::visitor::Referrer;
use foldhash::fast::RandomState;
use hashbrown::HashMap;

/// The breakdowns whose values are numbers. These discriminants are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dimension {
    Device = 0,
    Browser = 1,
    System = 2,
    Country = 3,
    Target = 4,
}

impl Dimension {
    /// The value in a trait's key, if the trait is of this dimension.
    pub(super) fn value_in(self, key: u32) -> Option<u16> {
        (key & 7 == self as u32).then_some((key >> 3) as u16)
    }
}

/// Every breakdown but the split's targets adds up to `clicks`. Counts are negative where they take clicks back.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Counts {
    pub clicks: i64,
    pub bots: i64,
    /// By `value << 3 | dimension`.
    pub(super) traits: HashMap<u32, i64, RandomState>,
    /// A direct visit has the empty name.
    pub(super) referrers: HashMap<Box<str>, i64, RandomState>,
}

impl Counts {
    pub fn count(&mut self, dimension: Dimension, value: u16) {
        *self.traits.entry(u32::from(value) << 3 | dimension as u32).or_default() += 1;
    }

    pub fn count_referrer(&mut self, name: &str, clicks: i64) {
        match self.referrers.get_mut(name) {
            Some(count) => *count += clicks,
            None => drop(self.referrers.insert(name.into(), clicks)),
        }
    }

    /// Adds `other`, or with a `sign` of -1 takes it away.
    pub fn add(&mut self, other: &Self, sign: i64) {
        self.clicks += sign * other.clicks;
        self.bots += sign * other.bots;
        for (&key, count) in &other.traits {
            *self.traits.entry(key).or_default() += sign * count;
        }
        for (name, count) in &other.referrers {
            self.count_referrer(name, sign * count);
        }
    }

    pub fn of(&self, dimension: Dimension) -> impl Iterator<Item = (u16, i64)> {
        let counted = self.traits.iter().filter(|(_, count)| **count != 0);
        counted.filter_map(move |(&key, &count)| Some((dimension.value_in(key)?, count)))
    }

    pub fn referrers(&self) -> impl Iterator<Item = (&str, i64)> {
        self.referrers.iter().map(|(name, count)| (&**name, *count))
    }

    /// Keeps the `most` largest referrers and calls the rest `other`.
    ///
    /// Clicks may have been taken back under a name that was cut earlier, or the other way round. So names get
    /// their share of `clicks`, largest first, and `other` gets what is left: the total is always right.
    pub fn limit_referrers(&mut self, most: usize) {
        if self.referrers.len() <= most && self.referrers.values().all(|&count| count > 0) {
            return;
        }
        let mut named: Vec<_> = std::mem::take(&mut self.referrers).into_iter().collect();
        named.retain(|(name, _)| &**name != Referrer::OTHER);
        named.sort_unstable_by(|(name, count), (other, other_count)| {
            other_count.cmp(count).then_with(|| name.cmp(other))
        });
        named.truncate(most);
        let mut left = self.clicks;
        for (name, count) in named.into_iter().chain([(Referrer::OTHER.into(), i64::MAX)]) {
            let share = count.min(left);
            if share > 0 {
                self.referrers.insert(name, share);
                left -= share;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn from(referrers: &[u8]) -> Counts {
        let mut counts = Counts { clicks: referrers.len() as i64, ..Counts::default() };
        referrers.iter().for_each(|name| counts.count_referrer(&name.to_string(), 1));
        counts.limit_referrers(3);
        counts
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn referrers_add_up_after_a_link_is_taken_back(
            kept in prop::collection::vec(0..9u8, 0..30),
            taken in prop::collection::vec(0..9u8, 0..30),
        ) {
            let mut owner = from(&kept);
            for sign in [1, -1] {
                owner.add(&from(&taken), sign);
                owner.limit_referrers(3);
            }
            prop_assert!(owner.referrers.len() <= 4 && owner.referrers().all(|(_, count)| count > 0));
            prop_assert_eq!(owner.referrers().map(|(_, count)| count).sum::<i64>(), kept.len() as i64);
        }
    }
}
