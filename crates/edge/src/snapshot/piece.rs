//! What a snapshot is made of. A piece is a line of JSON, and then any packed links. A later one wins over an earlier.

use std::borrow::Cow;

use duan_model::domain::Domain;
use duan_model::moderation::Site;
use duan_model::{BlockId, UserId};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::certificates::Certification;
use crate::memory::CopiedLinks;
use crate::{Blocks, CodeGroup, CodeKey, Edge};

#[derive(Serialize, Deserialize)]
enum SnapshotPiece<'a> {
    /// About how many codes follow.
    Size(usize),
    Links {
        apart: Vec<CodeGroup<'static>>,
        absent: Vec<CodeKey>,
    },
    AllBlocks(Cow<'a, Blocks>),
    SomeBlocks(Blocks, HashSet<BlockId>),
    Settings {
        bans: HashSet<UserId>,
        site: Site,
        domains: Vec<Domain>,
        certifications: Vec<Certification>,
    },
}

impl SnapshotPiece<'_> {
    fn with(&self, packed: &[u8]) -> Vec<u8> {
        [&serde_json::to_vec(self).expect("each key is a string or a number"), &b"\n"[..], packed].concat()
    }
}

pub fn size(edge: &Edge) -> Vec<u8> {
    SnapshotPiece::Size(edge.memory.count()).with(&[])
}

pub fn links(CopiedLinks { packed, apart, absent }: CopiedLinks) -> Vec<u8> {
    SnapshotPiece::Links { apart, absent }.with(&packed)
}

pub fn all_blocks(edge: &Edge) -> Vec<u8> {
    SnapshotPiece::AllBlocks(Cow::Borrowed(&edge.policy.blocks())).with(&[])
}

pub fn some_blocks(added: Blocks, lifted: HashSet<BlockId>) -> Vec<u8> {
    SnapshotPiece::SomeBlocks(added, lifted).with(&[])
}

pub fn settings(edge: &Edge) -> Vec<u8> {
    let (bans, site, domains) = (edge.policy.bans(), Site::clone(&edge.site()), edge.domains.all());
    SnapshotPiece::Settings { bans, site, domains, certifications: edge.certificates.certifications() }.with(&[])
}

/// None if `bytes` are no piece.
pub fn take_in(edge: &Edge, bytes: &[u8]) -> Option<()> {
    let line_end = bytes.iter().position(|&byte| byte == b'\n')?;
    match serde_json::from_slice(&bytes[..line_end]).ok()? {
        SnapshotPiece::Size(codes) => edge.memory.expect(codes),
        SnapshotPiece::Links { apart, absent } => {
            edge.memory.take_in(&CopiedLinks { packed: bytes[line_end + 1..].to_vec(), apart, absent })?
        }
        SnapshotPiece::AllBlocks(blocks) => edge.policy.replace_blocks(blocks.into_owned()),
        SnapshotPiece::SomeBlocks(added, lifted) => edge.policy.update_blocks(added, &lifted),
        SnapshotPiece::Settings { bans, site, domains, certifications } => {
            edge.policy.replace_bans(bans);
            edge.set_site(site);
            edge.domains.replace(domains);
            edge.certificates.replace(certifications);
        }
    }
    Some(())
}
