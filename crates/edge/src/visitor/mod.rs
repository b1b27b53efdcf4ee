//! What is kept of a visitor.

mod agent;
mod classifier;
mod countries;
mod keys;
mod made_up;
mod memo;
mod referrer;
mod robots;
mod unfurlers;

use duan_model::link::RuleDevice;

pub use agent::{Agent, BROWSERS, DEVICES, SYSTEMS};
pub use classifier::{Classifier, Headers};
pub use countries::Countries;
pub use keys::{DAY_SECONDS, DayKey, DayKeys};
pub use made_up::made_up_user_agent;
pub use referrer::Referrer;
pub(crate) use unfurlers::unfurls;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Visitor {
    pub bot: bool,
    pub agent: Agent,
    /// An ISO code, or zeros where it is unknown.
    pub country: [u8; 2],
    pub referrer: Referrer,
    /// Stands for this person until midnight UTC. It is 0 for a robot, and where no visits are kept.
    pub hash: i64,
}

impl Visitor {
    /// The most that `encode` writes.
    pub const MAX_BYTES: usize = 5 + Referrer::MAX_BYTES;

    /// Writes all but the hash for the journal, compactly and in a form that later versions must go on reading.
    pub fn encode(&self, out: &mut [u8; Self::MAX_BYTES]) -> usize {
        let referrer = self.referrer.as_bytes();
        out[..3].copy_from_slice(&Agent { bot: self.bot, ..self.agent }.to_bytes());
        out[3..5].copy_from_slice(&self.country);
        out[5..5 + referrer.len()].copy_from_slice(referrer);
        5 + referrer.len()
    }

    /// Reads exactly what `encode` wrote.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (agent, rest) = bytes.split_first_chunk()?;
        let (country, referrer) = rest.split_first_chunk()?;
        let agent = Agent::from_bytes(*agent);
        Some(Self { bot: agent.bot, agent, country: *country, referrer: Referrer::named(referrer)?, hash: 0 })
    }

    /// For routing rules. A tablet is `mobile` too.
    pub fn uses(&self, device: RuleDevice) -> bool {
        let system = Agent::system_name(self.agent.system);
        let kind = Agent::device_name(self.agent.device);
        match device {
            RuleDevice::Ios => system == "iOS",
            RuleDevice::Android => system == "Android",
            RuleDevice::Windows => system == "Windows",
            RuleDevice::Macos => system == "macOS",
            RuleDevice::Linux => system == "Linux" && kind == "desktop",
            RuleDevice::Mobile => matches!(kind, "mobile" | "tablet"),
            RuleDevice::Desktop => kind == "desktop",
        }
    }

    /// For routing rules: the ISO code, in capitals.
    pub fn country(&self) -> Option<&str> {
        if self.country == [0, 0] { None } else { str::from_utf8(&self.country).ok() }
    }
}

/// As statistics call it.
pub fn country_name(code: &[u8; 2]) -> &str {
    str::from_utf8(code).ok().filter(|_| *code != [0, 0]).unwrap_or("unknown")
}

/// As statistics call it.
pub fn referrer_name(referrer: &str) -> &str {
    if referrer.is_empty() { "direct" } else { referrer }
}
