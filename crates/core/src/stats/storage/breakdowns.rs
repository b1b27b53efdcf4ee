//! Clicks that were added up, and their breakdowns by name.

use std::collections::BTreeMap;

use duan_edge::visitor::{BROWSERS, DEVICES, SYSTEMS};
use duan_model::stats::Share;

use super::counts::{Counts, Dimension};

/// The most referrers that an answer names.
const REFERRERS_NAMED: usize = 100;

#[derive(Clone, Copy)]
pub enum Breakdown {
    Referrer,
    Country,
    Device,
    Browser,
    System,
}

pub struct Figures(Counts);

impl Figures {
    pub(super) fn new(mut counts: Counts) -> Self {
        counts.limit_referrers(REFERRERS_NAMED);
        Self(counts)
    }

    pub fn clicks(&self) -> i64 {
        self.0.clicks
    }

    pub fn bots(&self) -> i64 {
        self.0.bots
    }

    /// Largest first. They add up to `clicks`.
    pub fn shares(&self, breakdown: Breakdown) -> Vec<Share> {
        match breakdown {
            Breakdown::Referrer => ranked(self.0.referrers().map(|(name, clicks)| (referrer_name(name), clicks))),
            Breakdown::Country => {
                ranked(self.0.of(Dimension::Country).map(|(code, clicks)| (country_name(code), clicks)))
            }
            Breakdown::Device => self.named(Dimension::Device, &DEVICES),
            Breakdown::Browser => {
                let names: Vec<_> = BROWSERS.iter().map(|browser| browser.name).collect();
                self.named(Dimension::Browser, &names)
            }
            Breakdown::System => self.named(Dimension::System, &SYSTEMS),
        }
    }

    fn named(&self, dimension: Dimension, names: &[&str]) -> Vec<Share> {
        // During an upgrade a newer node may store a name that this one does not have. The first name is `unknown`.
        let name = |place: u16| names.get(usize::from(place)).unwrap_or(&names[0]).to_string();
        ranked(self.0.of(dimension).map(|(place, clicks)| (name(place), clicks)))
    }
}

fn referrer_name(stored: &str) -> String {
    if stored.is_empty() { "direct" } else { stored }.to_owned()
}

fn country_name(code: u16) -> String {
    if code == 0 { "unknown".to_owned() } else { String::from_utf8_lossy(&code.to_be_bytes()).into_owned() }
}

/// Adds up equal names, and puts the largest first.
pub fn ranked(counts: impl Iterator<Item = (String, i64)>) -> Vec<Share> {
    let mut sums = BTreeMap::<_, i64>::new();
    for (name, clicks) in counts {
        *sums.entry(name).or_default() += clicks;
    }
    let mut shares: Vec<_> = sums.into_iter().map(|(name, clicks)| Share { name, clicks }).collect();
    shares.sort_by_key(|share| -share.clicks);
    shares
}
