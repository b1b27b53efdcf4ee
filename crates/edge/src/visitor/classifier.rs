//! Reduces a request to what is kept of its visitor.

use std::hash::{BuildHasher, Hash};
use std::net::IpAddr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use maxminddb::{Reader, path};

use super::Visitor;
use super::agent::Agent;
use super::referrer::Referrer;
use super::robots::Robots;

/// How much of a header is looked at.
const HEADER_BYTES: usize = 512;

/// The request's headers as they came; empty where absent.
#[derive(Clone, Copy, Default)]
pub struct Headers<'a> {
    pub user_agent: &'a [u8],
    pub referer: &'a [u8],
}

pub struct Classifier {
    robots: Robots,
    agents: Memo,
    countries: Option<(Reader<Vec<u8>>, Memo)>,
}

impl Classifier {
    /// One that knows the countries in a MaxMind or DB-IP file.
    pub fn with_countries(file: &std::path::Path) -> Result<Self, maxminddb::MaxMindDbError> {
        Ok(Self { countries: Some((Reader::open_readfile(file)?, Memo::new())), ..Self::default() })
    }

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
        Visitor { bot: agent.bot, agent, country: self.country(address), referrer: referrer.unwrap_or_default() }
    }

    fn agent(&self, header: &[u8]) -> Agent {
        let text = String::from_utf8_lossy(header).to_ascii_lowercase();
        let agent = Agent::read(&text);
        if self.robots.sent(&text, agent.app().is_some()) { Agent::ROBOT } else { agent }
    }

    fn country(&self, address: IpAddr) -> [u8; 2] {
        let Some((file, memo)) = &self.countries else { return [0; 2] };
        let look_up = || {
            let found = file.lookup(address.to_canonical()).ok()?;
            let code: &str = found.decode_path(&path!["country", "iso_code"]).ok()??;
            match *code.as_bytes() {
                [first @ b'A'..=b'Z', second @ b'A'..=b'Z'] => Some([first, second, 0]),
                _ => None,
            }
        };
        let [first, second, _] = memo.get(address, || look_up().unwrap_or_default());
        [first, second]
    }
}

/// One that knows no countries.
impl Default for Classifier {
    fn default() -> Self {
        Self { robots: Robots::new(), agents: Memo::new(), countries: None }
    }
}

fn start_of(header: &[u8]) -> &[u8] {
    &header[..header.len().min(HEADER_BYTES)]
}

/// Recent three-byte answers, each in one word with 40 bits of its question's hash. It never locks, grows or holds
/// a question, and a new answer simply takes the place of an old one.
struct Memo {
    hasher: foldhash::quality::RandomState,
    slots: Box<[AtomicU64]>,
}

impl Memo {
    const SLOTS: usize = 1 << 16;

    fn new() -> Self {
        Self { hasher: Default::default(), slots: (0..Self::SLOTS).map(|_| AtomicU64::new(0)).collect() }
    }

    fn get(&self, question: impl Hash, work_out: impl FnOnce() -> [u8; 3]) -> [u8; 3] {
        let hash = self.hasher.hash_one(question);
        let slot = &self.slots[hash as usize % Self::SLOTS];
        let mut word = slot.load(Relaxed);
        if word >> 24 != hash >> 24 {
            let [a, b, c] = work_out();
            word = hash >> 24 << 24 | u64::from_le_bytes([a, b, c, 0, 0, 0, 0, 0]);
            slot.store(word, Relaxed);
        }
        let [a, b, c, ..] = word.to_le_bytes();
        [a, b, c]
    }
}
