//! Accounts: who someone is, and how they prove it.

use chrono_tz::Tz;

use super::App;
use super::config::RateLimit;
use crate::model::text::common;
use crate::model::{ErrorCode, Result};

/// Who is asking, through whichever door.
#[derive(Clone, Debug)]
pub struct Actor {
    pub id: i64,
    pub email: String,
    pub is_admin: bool,
    pub time_zone: Tz,
    /// Came with a read-only key.
    pub read_only: bool,
    /// The account's own limit and quota, or else the server's.
    pub rate_limit: RateLimit,
    pub link_quota: Option<i64>,
}

impl Actor {
    pub fn must_write(&self) -> Result<()> {
        if self.read_only { Err(ErrorCode::Forbidden.because(common::read_only_key())) } else { Ok(()) }
    }

    pub fn must_be_admin(&self) -> Result<()> {
        if self.is_admin { Ok(()) } else { Err(ErrorCode::Forbidden.because(common::admins_only())) }
    }
}

/// What this process remembers about sign-ins.
#[derive(Default)]
pub struct State {}

/// The active account that an API key belongs to.
pub async fn by_key(_app: &App, _key: &str) -> Result<Actor> {
    todo!()
}

/// The active account with this email, for a command.
pub async fn by_email(_app: &App, _email: &str) -> Result<Actor> {
    todo!()
}

/// While there is no admin, the one-time address at which to make one.
pub async fn setup_link(_app: &App) -> Result<Option<String>> {
    Ok(None)
}

pub async fn hash_password(_password: &str) -> Result<String> {
    todo!()
}

pub async fn verify_password(_password: &str, _hash: &str) -> Result<bool> {
    todo!()
}

/// Starts this capability's background work.
pub fn start(_app: &App) {}
