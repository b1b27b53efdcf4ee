//! Clicks that were added up, and their breakdowns by name.

use duan_edge::visitor::{Agent, country_name, referrer_name};

use super::counts::{Counts, Dimension};
use crate::stats::visits::Trait;

pub struct Figures(Counts);

impl Figures {
    pub(super) fn new(mut counts: Counts) -> Self {
        counts.limit_referrers(usize::MAX);
        Self(counts)
    }

    /// They add up to the clicks. A name may come twice.
    pub fn of(&self, kind: Trait) -> Vec<(String, i64)> {
        let named = |dimension, name: fn(u16) -> String| {
            self.0.of(dimension).map(|(value, clicks)| (name(value), clicks)).collect()
        };
        match kind {
            Trait::Referrer => self.0.referrers().map(|(name, clicks)| (referrer_name(name).into(), clicks)).collect(),
            Trait::Country => named(Dimension::Country, |code| country_name(&code.to_be_bytes()).into()),
            Trait::Device => named(Dimension::Device, |place| Agent::device_name(place as u8).into()),
            Trait::Browser => named(Dimension::Browser, |place| Agent::browser_name(place as u8).into()),
            Trait::System => named(Dimension::System, |place| Agent::system_name(place as u8).into()),
        }
    }
}
