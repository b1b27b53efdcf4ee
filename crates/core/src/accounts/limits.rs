//! How often passwords and codes may be guessed, accounts made and reset mails asked for. Each node counts alone.

use std::net::IpAddr;
use std::time::Duration;

use duan_model::text::accounts as text;
use duan_model::{Email, Result, UserId};

use super::keyed_lock::KeyedLock;
use crate::limits::Limit;

const MINUTE: Duration = Duration::from_secs(60);

pub(super) struct AccountLimits {
    pub sign_ups: Limit<IpAddr>,
    pub failures_by_network: Limit<IpAddr>,
    pub failures: Limit<Guesser>,
    pub wrong_codes: Limit<UserId>,
    pub email_changes: Limit<UserId>,
    pub resets_by_network: Limit<IpAddr>,
    pub resets_by_account: Limit<Email>,
    pub sign_ons: Limit<IpAddr>,
    pub invitation_mails: Limit<UserId>,
    /// Codes sent all at once meet the limit one by one.
    pub code_checks: KeyedLock<UserId>,
    hashes_by_email: KeyedLock<(Option<IpAddr>, String)>,
    hashes_by_network: KeyedLock<Option<IpAddr>>,
}

impl Default for AccountLimits {
    fn default() -> Self {
        Self {
            sign_ups: Limit::new(30, 2 * MINUTE, text::too_many_tries),
            failures_by_network: Limit::new(30, MINUTE / 2, text::too_many_tries),
            failures: Limit::new(10, MINUTE, text::too_many_tries),
            wrong_codes: Limit::new(10, 6 * MINUTE, text::too_many_tries),
            email_changes: Limit::new(5, 60 * MINUTE, text::too_many_tries),
            resets_by_network: Limit::new(10, 6 * MINUTE, text::too_many_tries),
            resets_by_account: Limit::new(3, 20 * MINUTE, text::too_many_tries),
            sign_ons: Limit::new(60, Duration::from_secs(1), text::too_many_tries),
            invitation_mails: Limit::new(50, 10 * MINUTE, text::too_many_tries),
            code_checks: KeyedLock::new(),
            hashes_by_email: KeyedLock::new(),
            hashes_by_network: KeyedLock::new(),
        }
    }
}

impl AccountLimits {
    /// Forgets keys whose allowance is whole again.
    pub fn shrink(&self) {
        self.sign_ups.shrink();
        self.failures_by_network.shrink();
        self.failures.shrink();
        self.wrong_codes.shrink();
        self.email_changes.shrink();
        self.resets_by_network.shrink();
        self.resets_by_account.shrink();
        self.sign_ons.shrink();
        self.invitation_mails.shrink();
    }

    /// Runs `hashing` once nothing else from `network` hashes, so that a flood holds one place in the hasher's queue.
    /// Within a network the emails take turns, for the sake of those who share an address with the flood.
    /// All who are signed in or hold a reset link count as one network, `None`.
    pub async fn in_turn<T>(
        &self,
        network: Option<IpAddr>,
        email: &str,
        hashing: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let _first_of_email = self.hashes_by_email.enter((network, email.to_owned())).await?;
        let _first_of_network = self.hashes_by_network.enter(network).await?;
        hashing.await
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
    Owner(UserId),
}
