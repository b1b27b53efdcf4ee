//! Finding a code in memory, alone, on one thread. Every code is as likely as any other, so no cache helps.

use std::time::Instant;

use anyhow::{Result, ensure};
use duan::server::redirects::{Entry, Group, Memory, Room};

use crate::figures::spread;
use crate::{Options, links};

const LOOKUPS: usize = 3_000_000;

pub fn run(options: &Options) -> Result<()> {
    let memory = Memory::new(usize::MAX);
    for code in links::codes(options.links) {
        memory.keep(Group::One(Entry::new(0, &code, 1, &links::url(&code))), memory.stamp(), Room::Make);
    }
    let asked: Vec<String> = (0..LOOKUPS).map(|_| links::code(rand::random_range(1..=options.links))).collect();
    let mut rates = Vec::new();
    for _ in 0..options.rounds {
        let began = Instant::now();
        let found =
            asked.iter().filter(|code| memory.find(0, code, |entry| entry.url().ends_with('1')) == Some(true)).count();
        rates.push(LOOKUPS as f64 / began.elapsed().as_secs_f64() / 1e6);
        ensure!(found == LOOKUPS, "only {found} codes were found");
    }
    println!("\nLookups among {} links: {} million a second", options.links, spread(rates, 1));
    Ok(())
}
