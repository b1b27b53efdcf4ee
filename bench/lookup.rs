//! Finding a code in memory and reading to the end of its URL: alone, and with its click on one thread and on two.

use std::time::Instant;

use anyhow::{Result, ensure};
use duan_edge::journal::{Click, Journal};
use duan_edge::visitor::Visitor;
use duan_edge::{CachedLink, CodeGroup, Memory, WhenFull};
use duan_model::{DomainId, LinkId};
use uuid::Uuid;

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
    let zipf = || links::popular_rank(options.links);
    measure(&memory, options, "Zipf-distributed", zipf)?;
    // No processor's cache helps here.
    measure(&memory, options, "all equally likely", || rand::random_range(1..=options.links))?;

    let [mut one, mut two] = [const { Vec::new() }; 2];
    let asked = [(); 2].map(|()| (0..LOOKUPS).map(|_| links::code(zipf())).collect::<Vec<_>>());
    for _ in 0..options.rounds {
        one.push(with_clicks(&memory, &asked[..1])?);
        two.push(with_clicks(&memory, &asked)?);
    }
    let gain = spread(two.iter().zip(&one).map(|(two, one)| two / one), 2);
    println!(
        "\nLookup and journal, million a second: one thread {}, two {}; {gain} times",
        spread(one, 1),
        spread(two, 1)
    );
    Ok(())
}

/// Millions a second, with a thread for each list of codes.
fn with_clicks(memory: &Memory, asked: &[Vec<String>]) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let journal = Journal::open(folder.path().into(), Uuid::nil(), 4 << 30)?;
    let follow = |code: &String| {
        memory.find(DomainId::DEFAULT, code, |link| {
            journal.append(&Click { link_id: link.link_id, at: 1, target: None, visitor: Visitor::default() });
            link.url().ends_with('1')
        })
    };
    let began = Instant::now();
    std::thread::scope(|threads| {
        for codes in asked {
            threads.spawn(|| assert!(codes.iter().all(|code| follow(code) == Some(true))));
        }
    });
    let rate = (asked.len() * LOOKUPS) as f64 / began.elapsed().as_secs_f64() / 1e6;
    ensure!(journal.mishaps.clicks_dropped.into_inner() == 0, "the journal dropped clicks");
    Ok(rate)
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
