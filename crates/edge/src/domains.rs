//! The hosts that short links live on. Every one has the scheme and the port of the base URL.

use duan_model::domain::Domain;
use duan_model::text::{links as text, workspaces};
use duan_model::{DomainId, Error, ErrorCode, Result, WorkspaceId};
use url::Url;

use crate::path::{code_in, is_routed};
use crate::read_mostly::ReadMostly;

pub struct Domains {
    base_url: Url,
    /// The default one first.
    all: ReadMostly<Vec<Domain>>,
}

impl Domains {
    pub fn new(base_url: Url) -> Self {
        Self { base_url, all: ReadMostly::default() }
    }

    pub fn set_base_url(&mut self, base_url: Url) {
        self.base_url = base_url;
        self.replace(self.all());
    }

    /// The default domain comes first. Its host is taken from the base URL.
    pub fn replace(&self, mut all: Vec<Domain>) {
        for domain in all.iter_mut().filter(|domain| domain.id == DomainId::DEFAULT) {
            domain.host = self.base_url.host_str().unwrap_or_default().to_owned();
        }
        *self.all.write() = all;
    }

    pub fn all(&self) -> Vec<Domain> {
        self.all.read().clone()
    }

    pub fn get(&self, id: DomainId) -> Option<Domain> {
        by_id(&self.all.read(), id).cloned()
    }

    /// The names that need a certificate, the default domain's host first. No authority certifies a name such as `go`.
    pub fn hosts(&self) -> Vec<String> {
        let all = self.all.read();
        let others = all.iter().flat_map(|domain| &domain.other_hosts).filter(|name| name.contains('.'));
        all.iter().map(|domain| &domain.host).chain(others).cloned().collect()
    }

    /// Those on which a workspace may take codes, the default one first.
    pub fn open_to(&self, workspace: WorkspaceId) -> Vec<Domain> {
        self.all.read().iter().filter(|domain| domain.is_open_to(workspace)).cloned().collect()
    }

    /// Where a workspace's new link goes if it names no domain: the default one, or else the first that is open to it.
    pub fn usual_for(&self, workspace: WorkspaceId) -> DomainId {
        self.all.read().iter().find(|domain| domain.is_open_to(workspace)).map_or(DomainId::DEFAULT, |domain| domain.id)
    }

    /// Whoever gives a link a code asks this first.
    pub fn must_be_open(&self, id: DomainId, workspace: WorkspaceId) -> Result<()> {
        match by_id(&self.all.read(), id) {
            Some(domain) if !domain.is_open_to(workspace) => {
                Err(ErrorCode::Forbidden.because(workspaces::domain_closed(&domain.host)).at("domain"))
            }
            _ => Ok(()),
        }
    }

    /// The domain for a `Host` header; the default one if it is unknown. Called on every redirect.
    pub fn id_for_host(&self, host: &str) -> DomainId {
        let name = host.rsplit_once(':').map_or(host, |(name, _port)| name);
        by_host(&self.all.read(), name).map_or(DomainId::DEFAULT, |domain| domain.id)
    }

    /// The host of the domain that goes by `name`, which has no port.
    pub fn host_for(&self, name: &str) -> Option<String> {
        by_host(&self.all.read(), name).map(|domain| domain.host.clone())
    }

    /// The domain that a person means by `typed`. Nothing means the default one.
    pub fn named(&self, typed: &str) -> Result<DomainId> {
        if typed.trim().is_empty() {
            return Ok(DomainId::DEFAULT);
        }
        let found = Self::origin(typed).and_then(|url| Some(by_host(&self.all.read(), url.host_str()?)?.id));
        found.ok_or_else(|| Error::invalid("domain", text::unknown_domain(typed.chars().take(253).collect::<String>())))
    }

    /// Reads a host, alone or as the start of a URL.
    pub fn origin(typed: &str) -> Option<Url> {
        let typed = typed.trim();
        let without_scheme = typed.split_once("://").map_or(typed, |(_scheme, rest)| rest);
        let url = Url::parse(&format!("https://{without_scheme}")).ok()?;
        (url.as_str() == format!("{}/", url.origin().ascii_serialization())).then_some(url)
    }

    /// The host that `typed` names, if a domain can have it.
    pub fn host_in(typed: &str) -> Option<String> {
        let is_label = |label: &str| {
            (1..=63).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        let url = Self::origin(typed).filter(|url| url.port().is_none())?;
        let host = url.host_str()?.trim_end_matches('.');
        (host.len() <= 253 && host.split('.').all(is_label)).then(|| host.to_owned())
    }

    /// The host of a domain that an admin added; none for the default one.
    pub fn added_host(&self, id: DomainId) -> Option<String> {
        if id == DomainId::DEFAULT {
            return None;
        }
        by_id(&self.all.read(), id).map(|domain| domain.host.clone())
    }

    /// The domain and the code, if `url` is a short URL of this server or its preview. The code need not exist.
    pub fn locate(&self, url: &Url) -> Option<(DomainId, String)> {
        let id = self.serving(&self.all.read(), url)?.id;
        if is_routed(url.path()) {
            return None;
        }
        let (code, _is_preview) = code_in(url.path());
        Some((id, code.into_owned()))
    }

    /// Letters of any script stay as they are, to be read. Only what a browser would misread in an imported code is
    /// escaped.
    pub fn short_url(&self, domain_id: DomainId, code: &str) -> String {
        let all = self.all.read();
        let host = by_id(&all, domain_id).or(all.first()).map_or("", |domain| &domain.host);
        let port = self.base_url.port().map(|port| format!(":{port}")).unwrap_or_default();
        let mut url = format!("{}://{host}{port}/", self.base_url.scheme());
        for c in code.chars() {
            match c {
                '"' | '<' | '>' | '\\' | '^' | '`' | '{' | '|' | '}' => {
                    url.push_str(percent_encoding::percent_encode_byte(c as u8))
                }
                _ => url.push(c),
            }
        }
        url
    }

    /// Whether, with `planned` saved, the domains' own addresses would send a visitor on from `url` without end. Any
    /// code may be unknown.
    pub fn would_loop(&self, planned: &Domain, url: &str) -> bool {
        let mut all = self.all();
        all.retain(|domain| domain.host != planned.host);
        all.push(planned.clone());
        let next = |url: &Url| {
            let domain = self.serving(&all, url)?;
            let onward = match url.path() {
                "/" => &domain.root_url,
                path if is_routed(path) => return None,
                _ => &domain.not_found_url,
            };
            Url::parse(onward.as_ref()?).ok()
        };
        // A way that is longer than there are addresses has used one twice.
        std::iter::successors(Url::parse(url).ok(), next).nth(2 * all.len() + 1).is_some()
    }

    fn serving<'a>(&self, all: &'a [Domain], url: &Url) -> Option<&'a Domain> {
        let is_ours = url.port() == self.base_url.port() && matches!(url.scheme(), "http" | "https");
        if is_ours { by_host(all, url.host_str()?) } else { None }
    }
}

fn by_host<'a>(all: &'a [Domain], host: &str) -> Option<&'a Domain> {
    let host = host.trim_end_matches('.');
    all.iter().find(|domain| domain.names().any(|name| name.eq_ignore_ascii_case(host)))
}

fn by_id(all: &[Domain], id: DomainId) -> Option<&Domain> {
    all.iter().find(|domain| domain.id == id)
}
