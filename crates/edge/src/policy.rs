//! Blocks and bans, whole in memory.

use std::num::ParseIntError;
use std::sync::atomic::{AtomicU32, Ordering};

use duan_model::{BlockId, LinkId, UserId};
use foldhash::{HashMap, HashSet};
use parking_lot::{RwLock, RwLockReadGuard};
use serde::{Deserialize, Serialize};

use crate::spelling::CanonicalUrl;

#[derive(Default)]
pub struct Policy {
    blocks: RwLock<Blocks>,
    banned: RwLock<HashSet<UserId>>,
    generation: AtomicU32,
}

/// What is blocked, each with the id of a block that says so.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Blocks {
    links: HashMap<LinkId, BlockId>,
    urls: HashMap<Box<str>, BlockId>,
    hosts: HashMap<Box<str>, BlockId>,
}

impl Blocks {
    /// Takes in a row of the `blocks` table.
    pub fn add(&mut self, id: BlockId, kind: &str, value: &str) -> Result<(), ParseIntError> {
        match kind {
            "link" => self.links.insert(value.parse()?, id),
            "url" => self.urls.insert(value.into(), id),
            _ => self.hosts.insert(value.into(), id),
        };
        Ok(())
    }

    pub fn stop<'a>(&self, link_id: LinkId, urls: impl IntoIterator<Item = &'a str>) -> bool {
        self.links.contains_key(&link_id) || urls.into_iter().any(|url| self.cover(url))
    }

    fn cover(&self, url: &str) -> bool {
        if self.hosts.is_empty() && self.urls.is_empty() {
            return false;
        }
        let Some(address) = CanonicalUrl::of(url) else { return false };
        address.covering_hosts().any(|host| self.hosts.contains_key(host))
            || address.covering_urls().any(|url| self.urls.contains_key(url))
    }

    fn update(&mut self, added: Self, lifted: &HashSet<BlockId>) {
        if !lifted.is_empty() {
            self.links.retain(|_, id| !lifted.contains(id));
            self.urls.retain(|_, id| !lifted.contains(id));
            self.hosts.retain(|_, id| !lifted.contains(id));
        }
        self.links.extend(added.links);
        self.urls.extend(added.urls);
        self.hosts.extend(added.hosts);
    }
}

impl Policy {
    /// Whether a link is stopped: by its id, by its owner's ban, or through any of its stored URLs.
    pub fn stops<'a>(&self, link_id: LinkId, owner_id: UserId, urls: impl IntoIterator<Item = &'a str>) -> bool {
        self.is_banned(owner_id) || self.blocks.read().stop(link_id, urls)
    }

    pub fn is_banned(&self, user_id: UserId) -> bool {
        self.banned.read().contains(&user_id)
    }

    /// Whether a stored URL is blocked, itself or by its host.
    pub fn blocks_url(&self, url: &str) -> bool {
        self.blocks.read().cover(url)
    }

    /// Whether nothing at all is blocked or banned.
    pub fn is_empty(&self) -> bool {
        let blocks = self.blocks.read();
        blocks.links.is_empty() && blocks.urls.is_empty() && blocks.hosts.is_empty() && self.banned.read().is_empty()
    }

    /// Those of `hosts` on which some URL is blocked. An empty host stands for URLs that have none, and is always kept.
    pub fn suspects(&self, mut hosts: Vec<String>) -> Vec<String> {
        let address = |start: &str| CanonicalUrl::of(&format!("https://{start}"));
        let with_a_url: HashSet<_> =
            self.blocks.read().urls.keys().filter_map(|url| Some(address(url)?.host)).collect();
        hosts.retain(|host| {
            let Some(address) = address(host) else { return true };
            let blocks = self.blocks.read();
            with_a_url.contains(&address.host) || address.covering_hosts().any(|host| blocks.hosts.contains_key(host))
        });
        hosts
    }

    /// Rises after each change to what `stops` answers. Read it before `stops`, to remember the answer under it.
    pub fn generation(&self) -> u32 {
        self.generation.load(Ordering::Acquire)
    }

    pub(crate) fn blocks(&self) -> RwLockReadGuard<'_, Blocks> {
        self.blocks.read()
    }

    pub(crate) fn bans(&self) -> HashSet<UserId> {
        self.banned.read().clone()
    }

    pub fn replace_blocks(&self, all: Blocks) {
        // The old ones are freed after redirects have the lock back.
        let old = std::mem::replace(&mut *self.blocks.write(), all);
        self.generation.fetch_add(1, Ordering::Release);
        drop(old);
    }

    pub fn update_blocks(&self, added: Blocks, lifted: &HashSet<BlockId>) {
        self.blocks.write().update(added, lifted);
        self.generation.fetch_add(1, Ordering::Release);
    }

    pub fn replace_bans(&self, banned: HashSet<UserId>) {
        *self.banned.write() = banned;
        self.generation.fetch_add(1, Ordering::Release);
    }
}
