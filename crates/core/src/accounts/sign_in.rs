//! Signing in with a password, and what a session holds afterwards.

use std::net::IpAddr;

use duan_model::account::Doors;
use duan_model::text::accounts as text;
use duan_model::{Email, Error, ErrorCode, Result, UserId};
use serde::{Deserialize, Serialize};

use super::limits::Guesser;
use super::scopes::AccountRow;
use super::{Accounts, Caller, browsers, secret, sso, two_step, users};
use crate::config::{Config, Signup};
use crate::db::Db;
use crate::db::entities::user;
use crate::limits::Hasher;
use crate::mail;
use crate::scope::Scope;

/// What a session holds. It stands for an account until that account's sessions are ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pass {
    pub user_id: UserId,
    version: i32,
}

impl Pass {
    pub(crate) fn of(user: &user::Model) -> Self {
        Self { user_id: user.id, version: user.session_version }
    }
}

/// How far a password, a reset link or single sign-on has brought someone.
pub enum SignIn {
    Done(Pass),
    /// The pass counts once `two_step::verify` has accepted a code.
    NeedsCode(Pass),
}

impl SignIn {
    pub fn user_id(&self) -> UserId {
        let (Self::Done(pass) | Self::NeedsCode(pass)) = self;
        pass.user_id
    }

    pub(super) async fn with(db: &Db, pass: Pass) -> Result<Self> {
        Ok(if two_step::active(db, pass.user_id).await?.is_some() { Self::NeedsCode(pass) } else { Self::Done(pass) })
    }
}

/// The account that a pass still stands for.
pub async fn by_pass(accounts: &Accounts, pass: Pass) -> Result<Option<Scope>> {
    let account = AccountRow::find(&accounts.db, pass.user_id).await?;
    let holds =
        |AccountRow { user, .. }: &AccountRow| user.session_version == pass.version && user.state == users::ACTIVE;
    Ok(account.filter(holds).map(|account| account.into_scope(&accounts.config)))
}

pub async fn doors(accounts: &Accounts) -> Result<Doors> {
    let has_admin = users::has_admin(&accounts.db.orm()).await?;
    Ok(Doors {
        sign_up: has_admin && accounts.config.signup() == Signup::Open,
        single_sign_on: sso::issuer(&accounts.config).is_some(),
        passwords: may_use_password(&accounts.config, false),
        forgot: mail::is_set_up(&accounts.config),
        no_admin: !has_admin,
    })
}

/// An unknown email gets the same answer as a wrong password, after the same work and under the same limits.
pub async fn sign_in(accounts: &Accounts, caller: &Caller, email: &str, password: &str) -> Result<SignIn> {
    let email = Email::parse(email)?;
    let user = users::find_user(&accounts.db.orm(), &email).await?;
    // Asked even where there is no such account, so that the time taken does not tell.
    let user_id = user.as_ref().map(|user| user.id).unwrap_or_default();
    let guesser = if browsers::is_known(&accounts.db, caller, user_id).await? {
        Guesser::Browser(email.clone(), secret::digest(&caller.browser))
    } else {
        Guesser::Strangers(email.clone())
    };
    let hash = user.as_ref().and_then(|user| user.password_hash.as_deref());
    let is_right = guess(accounts, &guesser, Some(caller.network), email.as_str(), password, hash).await?;
    let user = match user {
        Some(user) if is_right => user,
        _ => return Err(Error::invalid("password", text::wrong_credentials())),
    };
    users::must_be_active(&user)?;
    must_be_allowed_a_password(&accounts.config, &user)?;
    SignIn::with(&accounts.db, Pass::of(&user)).await
}

/// Asks someone who is signed in for their password again, if they have one.
pub async fn confirm(accounts: &Accounts, scope: &Scope, password: &str) -> Result<user::Model> {
    scope.must_manage()?;
    let user = users::get_user(&accounts.db.orm(), scope.user_id).await?;
    if let Some(hash) = &user.password_hash
        && may_use_password(&accounts.config, user.is_admin)
        && !guess(accounts, &Guesser::Owner(user.id), None, &user.email, password, Some(hash)).await?
    {
        return Err(Error::invalid("current_password", text::wrong_password()));
    }
    Ok(user)
}

/// Checks a password. Only a wrong one counts against the limits.
async fn guess(
    accounts: &Accounts,
    who: &Guesser,
    network: Option<IpAddr>,
    email: &str,
    password: &str,
    hash: Option<&str>,
) -> Result<bool> {
    let limits = &accounts.limits;
    let charged_network = if matches!(who, Guesser::Strangers(_)) { network } else { None };
    let allowed = || {
        limits.failures.check(who)?;
        charged_network.map_or(Ok(()), |network| limits.failures_by_network.check(&network))
    };
    allowed()?;
    let checking = async {
        let hasher = Hasher::for_account().await?;
        // Guesses sent all at once passed the first check together. In the queue they meet the limit one by one.
        allowed()?;
        let is_right = hasher.verify(password, hash).await?;
        if !is_right {
            // Both are charged, even if the first refuses.
            let by_guesser = limits.failures.spend(who);
            let by_network = charged_network.map_or(Ok(()), |network| limits.failures_by_network.spend(&network));
            by_guesser.and(by_network)?;
        }
        Ok(is_right)
    };
    limits.in_turn(network, email, checking).await
}

pub(super) fn may_use_password(config: &Config, is_admin: bool) -> bool {
    is_admin || config.signup() != Signup::Sso
}

pub(super) fn must_be_allowed_a_password(config: &Config, user: &user::Model) -> Result<()> {
    if may_use_password(config, user.is_admin) {
        Ok(())
    } else {
        Err(ErrorCode::Forbidden.because(text::use_single_sign_on()))
    }
}
