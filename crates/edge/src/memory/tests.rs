//! Tests of the table: its stamps, its budget, and its copies.

use std::collections::HashMap;

use duan_model::{LinkId, UserId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn link(code: &str, url: &str) -> CodeGroup<'static> {
    CodeGroup::One(CachedLink::new(DomainId::DEFAULT, code, LinkId(1), url))
}

fn url(memory: &Memory, code: &str) -> Option<String> {
    memory.find(DomainId::DEFAULT, code, |link| link.url().to_owned())
}

#[test]
fn a_load_that_began_before_an_edit_cannot_undo_it() {
    let memory = Memory::new(1 << 20);
    let (before, after) = (memory.stamp(), memory.stamp());
    memory.keep(&link("a", "new"), after, WhenFull::Evict);
    memory.keep(&link("a", "old"), before, WhenFull::Evict);
    assert_eq!(url(&memory, "a").unwrap(), "new");
}

#[test]
fn nor_can_it_once_the_edited_link_has_been_pushed_out() {
    let memory = Memory::new(1000);
    let (before, after) = (memory.stamp(), memory.stamp());
    memory.keep(&link("a", &"too long to stay".repeat(100)), after, WhenFull::Evict);
    memory.keep(&link("a", "old"), before, WhenFull::Evict);
    assert_eq!(url(&memory, "a"), None);
}

#[test]
fn a_full_memory_keeps_to_its_budget_and_to_the_link_in_use() {
    let memory = Memory::new(500_000);
    memory.keep(&link("hot", "hot"), memory.stamp(), WhenFull::Evict);
    for number in 0..50_000 {
        memory.keep(&link(&format!("c{number}"), &number.to_string()), memory.stamp(), WhenFull::Evict);
        assert_eq!(url(&memory, "hot").unwrap(), "hot");
        assert!(memory.bytes() <= 500_000);
    }
    let kept: Vec<_> = (0..50_000).filter_map(|n| Some((n, url(&memory, &format!("c{n}"))?))).collect();
    assert_eq!(kept.len() + 1, memory.count());
    assert!(kept.len() > 7000 && kept.iter().all(|(number, url)| number.to_string() == *url));
    memory.forget_before(memory.stamp());
    assert_eq!((memory.count(), memory.bytes()), (0, 0));
}

#[test]
fn an_exact_match_wins_and_then_the_oldest_alias() {
    let alias = |code| {
        let mut link = CachedLink::new(DomainId::DEFAULT, code, LinkId(1), code);
        link.any_case = true;
        link
    };
    let memory = Memory::new(1 << 20);
    let exact = CachedLink::new(DomainId::DEFAULT, "aBC", LinkId(1), "aBC");
    memory.keep(&vec![exact, alias("Abc"), alias("ABC")].into(), 1, WhenFull::Evict);
    memory.keep(&link("xYz", "xYz"), 1, WhenFull::Evict);
    assert_eq!(["aBC", "ABC", "abc"].map(|code| url(&memory, code).unwrap()), ["aBC", "ABC", "Abc"]);
    assert_eq!(url(&memory, "xyz"), None);
    assert_eq!(memory.find(DomainId(1), "xYz", |_| ()), None);
}

/// Links of every shape, packed or not, at a few codes.
fn any_link() -> impl Strategy<Value = CachedLink<'static>> {
    let domain = prop_oneof![Just(0), Just(70_000)];
    let url = prop_oneof![4 => "[a短]{0,3}", 1 => "u{4090,4100}"];
    let owner = prop_oneof![4 => 0..9i64, 1 => Just(1 << 40)];
    let parts = (domain, "[ab短]{1,2}", url, owner, any::<(i64, u32, bool, bool)>(), prop::bool::weighted(0.2));
    parts.prop_map(|(domain, code, url, owner, (id, expires_at, any_case, disabled), has_options)| {
        let mut link = CachedLink::new(DomainId(domain), &code, LinkId(id), &url);
        (link.owner_id, link.expires_at, link.any_case, link.disabled) =
            (UserId(owner), expires_at, any_case, disabled);
        link.options = has_options.then(Default::default);
        link
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn the_last_link_kept_at_each_code_comes_back_whole_and_so_from_a_copy(
        links in prop::collection::vec(any_link(), 1..150),
    ) {
        let (memory, twin, mut expected) = (Memory::new(1 << 24), Memory::new(1 << 24), HashMap::new());
        for link in links {
            memory.keep(&CodeGroup::One(link.clone()), memory.stamp(), WhenFull::Evict);
            expected.insert((link.domain_id, link.code().to_owned()), link);
        }
        (0..SHARDS).for_each(|shard| twin.take_in(&memory.copy_shard(shard)).unwrap());
        let cost: usize = expected.values().map(|link| Memory::cost(&CodeGroup::One(link.clone()))).sum();
        for memory in [memory, twin] {
            prop_assert_eq!((memory.count(), memory.bytes()), (expected.len(), cost));
            for ((domain_id, code), link) in &expected {
                prop_assert_eq!(memory.find(*domain_id, code, |found| format!("{found:?}")), Some(format!("{link:?}")));
            }
        }
    }
}
