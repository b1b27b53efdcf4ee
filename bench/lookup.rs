//! Finding a code in memory, alone, on one thread, and reading to the end of its URL.

use duan_model::{DomainId, LinkId};
use std::time::Instant;

use anyhow::{Result, ensure};
use duan_edge::{CachedLink, CodeGroup, Memory, WhenFull};

use crate::figures::spread;
use crate::{Options, links};

const LOOKUPS: usize = 3_000_000;

pub fn run(options: &Options) -> Result<()> {
    let memory = Memory::new(usize::MAX);
    for code in links::codes(options.links) {
        memory.keep(
            &CodeGroup::One(CachedLink::new(DomainId::DEFAULT, &code, LinkId(1), &links::url(&code))),
            memory.stamp(),
            WhenFull::Evict,
        );
    }
    let zipf = || ((options.links + 1) as f64).powf(rand::random()) as u64;
    measure(&memory, options, "Zipf-distributed", zipf)?;
    // No processor's cache helps here.
    measure(&memory, options, "all equally likely", || rand::random_range(1..=options.links))
}

fn measure(memory: &Memory, options: &Options, how: &str, rank: impl Fn() -> u64) -> Result<()> {
    let asked: Vec<String> = (0..LOOKUPS).map(|_| links::code(rank())).collect();
    let mut rates = Vec::new();
    for _ in 0..options.rounds {
        let began = Instant::now();
        let found = asked
            .iter()
            .filter(|code| memory.find(DomainId::DEFAULT, code, |link| link.url().ends_with('1')) == Some(true))
            .count();
        rates.push(LOOKUPS as f64 / began.elapsed().as_secs_f64() / 1e6);
        ensure!(found == LOOKUPS, "only {found} codes were found");
    }
    println!("\nLookups among {} links, {how}: {} million a second", options.links, spread(rates, 1));
    Ok(())
}
