//! How often passwords and codes may be guessed, accounts made and reset mails asked for. Each node counts alone.

use std::net::IpAddr;
use std::time::Duration;

use super::Email;
use crate::model::text::accounts as text;
use crate::server::limit::Limit;

const MINUTE: Duration = Duration::from_secs(60);

pub(super) struct Limits {
    pub sign_ups: Limit<IpAddr>,
    pub failures_by_network: Limit<IpAddr>,
    pub failures: Limit<Guesser>,
    pub codes: Limit<i64>,
    pub email_changes: Limit<i64>,
    pub resets_by_network: Limit<IpAddr>,
    pub resets_by_account: Limit<Email>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            sign_ups: Limit::new(30, 2 * MINUTE, text::too_many_tries),
            failures_by_network: Limit::new(30, MINUTE / 2, text::too_many_tries),
            failures: Limit::new(10, MINUTE, text::too_many_tries),
            codes: Limit::new(10, 6 * MINUTE, text::too_many_tries),
            email_changes: Limit::new(5, 60 * MINUTE, text::too_many_tries),
            resets_by_network: Limit::new(10, 6 * MINUTE, text::too_many_tries),
            resets_by_account: Limit::new(3, 20 * MINUTE, text::too_many_tries),
        }
    }
}

impl Limits {
    /// Forgets keys whose allowance is whole again.
    pub fn shrink(&self) {
        self.sign_ups.shrink();
        self.failures_by_network.shrink();
        self.failures.shrink();
        self.codes.shrink();
        self.email_changes.shrink();
        self.resets_by_network.shrink();
        self.resets_by_account.shrink();
    }
}

/// Whose allowance a wrong password comes out of.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Guesser {
    /// Everyone unknown who tries this email, whether or not it has an account.
    Strangers(Email),
    /// A browser that has signed in to this account before.
    Browser(Email, Vec<u8>),
    /// Someone signed in, who is asked for the password again.
    Owner(i64),
}
