//! A node's copy of what visitors are answered from. The change feed keeps it current.

use std::sync::Arc;

use duan_model::DomainId;
use duan_model::moderation::Site;
use parking_lot::RwLock;
use url::Url;

use crate::{Domains, Memory, Policy};

pub struct Edge {
    pub memory: Memory,
    pub policy: Policy,
    pub domains: Domains,
    site: RwLock<Arc<Site>>,
}

impl Edge {
    /// An empty one.
    pub fn new(base_url: Url, memory_bytes: usize) -> Self {
        Self {
            memory: Memory::new(memory_bytes),
            policy: Policy::default(),
            domains: Domains::new(base_url),
            site: RwLock::default(),
        }
    }

    pub fn site(&self) -> Arc<Site> {
        self.site.read().clone()
    }

    pub fn set_site(&self, site: Site) {
        *self.site.write() = Arc::new(site);
    }

    /// Where a domain's `/` leads, unless that address has been blocked since it was set.
    pub fn root_url(&self, domain_id: DomainId) -> Option<String> {
        self.domains.get(domain_id)?.root_url.filter(|url| !self.policy.blocks_url(url))
    }

    /// Where a domain's unknown codes lead, unless that address has been blocked since it was set.
    pub fn not_found_url(&self, domain_id: DomainId) -> Option<String> {
        self.domains.get(domain_id)?.not_found_url.filter(|url| !self.policy.blocks_url(url))
    }
}
