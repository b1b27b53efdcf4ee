//! A node's copy of what visitors are answered from. The change feed keeps it current.

use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};

use duan_model::DomainId;
use duan_model::moderation::Site;
use parking_lot::RwLock;
use url::Url;

use crate::certificates::Certificates;
use crate::snapshot::Update;
use crate::{Domains, Memory, Policy};

pub struct Edge {
    pub memory: Memory,
    pub policy: Policy,
    pub domains: Domains,
    pub certificates: Certificates,
    site: RwLock<Arc<Site>>,
    /// To the writer of the snapshot. A command has none.
    pub(crate) updates: OnceLock<Sender<Update>>,
}

impl Edge {
    /// An empty one.
    pub fn new(base_url: Url, memory_bytes: usize) -> Self {
        Self {
            memory: Memory::new(memory_bytes),
            policy: Policy::default(),
            domains: Domains::new(base_url),
            certificates: Certificates::default(),
            site: RwLock::default(),
            updates: OnceLock::new(),
        }
    }

    /// For what turns out to be another installation's. Blocks may stay: they only ever stop a link.
    pub fn forget_all(&self) {
        self.memory.forget_before(self.memory.stamp());
        self.domains.replace(Vec::new());
        self.certificates.replace(Vec::new());
    }

    /// Has the snapshot follow a change that was just made here.
    pub fn updated(&self, update: Update) {
        if let Some(updates) = self.updates.get() {
            updates.send(update).ok();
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

    /// The same for a `Host` header. With no such address, a domain's other names lead to its own, where pages work.
    pub fn root_for(&self, host: &str) -> Option<String> {
        let domain = self.domains.get(self.domains.id_for_host(host))?;
        let name = host.split(':').next().unwrap_or_default();
        let is_other = domain.other_hosts.iter().any(|other| other.eq_ignore_ascii_case(name));
        self.root_url(domain.id).or_else(|| is_other.then(|| self.domains.short_url(domain.id, "")))
    }

    /// Where a domain's unknown codes lead, unless that address has been blocked since it was set.
    pub fn not_found_url(&self, domain_id: DomainId) -> Option<String> {
        self.domains.get(domain_id)?.not_found_url.filter(|url| !self.policy.blocks_url(url))
    }
}
