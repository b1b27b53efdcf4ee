//! Tests that write a snapshot and read it back, whole or damaged.

use std::fs;
use std::sync::Arc;

use duan_model::{DomainId, LinkId};

use super::*;
use crate::{CachedLink, CodeGroup, WhenFull};

fn empty() -> Arc<Edge> {
    Arc::new(Edge::new("https://s.example".parse().unwrap(), 1 << 28))
}

fn save(edge: &Edge, code: &str, url: &str) {
    let group = CodeGroup::One(CachedLink::new(DomainId::DEFAULT, code, LinkId(1), url));
    edge.memory.keep(&group, edge.memory.stamp(), WhenFull::Evict);
    edge.updated(Update::Codes(vec![(DomainId::DEFAULT, code.to_owned())]));
}

fn url(edge: &Edge, code: &str) -> Option<String> {
    edge.memory.find(DomainId::DEFAULT, code, |link| link.url().to_owned())
}

fn restored(folder: &Path) -> io::Result<Arc<Edge>> {
    let edge = empty();
    restore(folder, &edge).map(|_| edge)
}

/// One run of a node, in which `work` is done.
async fn run(folder: &Path, installation: u128, work: impl FnOnce(&Edge)) {
    let edge = empty();
    let writer = SnapshotWriter::start(folder.into(), edge.clone(), Uuid::from_u128(installation)).unwrap();
    work(&edge);
    writer.finish().await;
}

fn one_link(edge: &Edge) {
    save(edge, "a", "first");
    edge.updated(Update::AllLinks);
}

#[tokio::test]
async fn edits_made_while_a_file_is_written_are_all_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let codes = || (0..4000).map(|number| format!("c{number}"));
    run(folder.path(), 1, |edge| {
        codes().for_each(|code| save(edge, &code, &"old".repeat(1000)));
        edge.updated(Update::AllLinks);
        while !folder.path().join("links.unfinished").exists() && !folder.path().join(FILE).exists() {
            std::thread::yield_now();
        }
        codes().for_each(|code| save(edge, &code, &code));
    })
    .await;
    let edge = restored(folder.path()).unwrap();
    assert!(codes().all(|code| url(&edge, &code) == Some(code)));
}

#[tokio::test]
async fn a_link_that_changed_and_is_no_longer_in_memory_does_not_come_back_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), 1, one_link).await;
    run(folder.path(), 1, |edge| {
        edge.updated(Update::Codes(vec![(DomainId::DEFAULT, "a".to_owned())]));
        save(edge, "b", "second");
    })
    .await;
    let edge = restored(folder.path()).unwrap();
    assert_eq!((url(&edge, "a"), url(&edge, "b")), (None, Some("second".to_owned())));
}

#[tokio::test]
async fn any_changed_byte_and_any_cut_is_refused_but_not_a_write_that_was_cut_off() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), 1, one_link).await;
    let path = folder.path().join(FILE);
    let whole = fs::read(&path).unwrap();
    for at in (0..60).chain((60..whole.len()).step_by(97)) {
        let mut changed = whole.clone();
        changed[at] ^= 0x10;
        for bytes in [&changed[..], &whole[..at]] {
            fs::write(&path, bytes).unwrap();
            assert!(restored(folder.path()).is_err(), "at {at}");
        }
    }
    fs::write(&path, [&whole[..], b"half a piece"].concat()).unwrap();
    assert_eq!(url(&restored(folder.path()).unwrap(), "a").unwrap(), "first");
}

#[tokio::test]
async fn another_installation_drops_the_file_before_it_has_its_own() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), 1, one_link).await;
    run(folder.path(), 2, |_| {}).await;
    assert_eq!(restored(folder.path()).err().map(|error| error.kind()), Some(io::ErrorKind::NotFound));
}
