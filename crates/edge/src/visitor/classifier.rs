//! Reduces a request to what is kept of its visitor.

use std::net::IpAddr;

use super::agent::Agent;
use super::memo::Memo;
use super::referrer::Referrer;
use super::robots::Robots;
use super::{Countries, DayKeys, Visitor};
use crate::Visit;

/// How much of a header is looked at.
const HEADER_BYTES: usize = 512;

/// The request's headers as they came; empty where absent.
#[derive(Clone, Copy, Default)]
pub struct Headers<'a> {
    pub user_agent: &'a [u8],
    pub referer: &'a [u8],
    /// Only if a trusted proxy sent it.
    pub country: &'a [u8],
}

pub struct Classifier {
    pub countries: Countries,
    /// None where no visits are kept.
    pub keys: Option<DayKeys>,
    robots: Robots,
    agents: Memo,
}

impl Classifier {
    pub fn new(keys: Option<DayKeys>) -> Self {
        Self { countries: Countries::default(), keys, robots: Robots::new(), agents: Memo::default() }
    }

    pub fn visitor(&self, visit: &Visit<'_>) -> Visitor {
        let mut visitor = self.classify(visit.headers, visit.address, visit.is_from_qr());
        if let Some(keys) = self.keys.as_ref().filter(|_| !visitor.bot) {
            visitor.hash = keys.hash(visit.at, visit.address, start_of(visit.headers.user_agent));
        }
        visitor
    }

    /// All but the hash.
    pub fn classify(&self, headers: Headers<'_>, address: IpAddr, from_qr: bool) -> Visitor {
        let user_agent = start_of(headers.user_agent);
        let referer = start_of(headers.referer);
        let agent = Agent::from_bytes(self.agents.get(user_agent, || self.agent(user_agent).to_bytes()));
        let referrer = if agent.bot {
            None
        } else if from_qr {
            Referrer::named(b"qr")
        } else if referer.is_empty() {
            agent.app().and_then(|name| Referrer::named(name.as_bytes()))
        } else {
            Some(Referrer::of_header(referer))
        };
        let country = self.countries.of(address, headers.country);
        Visitor { bot: agent.bot, agent, country, referrer: referrer.unwrap_or_default(), hash: 0 }
    }

    fn agent(&self, header: &[u8]) -> Agent {
        let text = String::from_utf8_lossy(header).to_ascii_lowercase();
        let agent = Agent::read(&text);
        if self.robots.sent(&text, agent.app().is_some()) { Agent::ROBOT } else { agent }
    }
}

fn start_of(header: &[u8]) -> &[u8] {
    &header[..header.len().min(HEADER_BYTES)]
}
