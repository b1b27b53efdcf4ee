//! What is kept of a visitor.

use std::net::IpAddr;

use crate::model::link::RuleDevice;
use crate::server::config::Config;

/// The request's headers as they came; empty where absent.
#[derive(Clone, Copy, Default)]
pub struct Headers<'a> {
    pub user_agent: &'a [u8],
    pub referer: &'a [u8],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Visitor {
    pub bot: bool,
}

impl Visitor {
    /// The most that `encode` writes. At most 200.
    pub const MAX_BYTES: usize = 100;

    /// Writes the visitor for the journal, compactly and in a form that later versions must go on reading.
    pub fn encode(&self, out: &mut [u8; Self::MAX_BYTES]) -> usize {
        out[0] = self.bot.into();
        1
    }

    /// Reads exactly what `encode` wrote.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        Some(Self { bot: *bytes.first()? == 1 })
    }

    /// For routing rules.
    pub fn uses(&self, _device: RuleDevice) -> bool {
        false
    }

    /// For routing rules: the ISO code, in capitals.
    pub fn country(&self) -> Option<&str> {
        None
    }
}

pub struct Classifier {}

impl Classifier {
    pub fn new(_config: &Config) -> anyhow::Result<Self> {
        Ok(Self {})
    }

    pub fn classify(&self, _headers: Headers<'_>, _address: IpAddr, _from_qr: bool) -> Visitor {
        Visitor::default()
    }
}
