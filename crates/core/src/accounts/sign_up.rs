//! How people come by an account: the set-up link, open sign-up and invitations.

use duan_model::text::accounts as text;
use duan_model::{Email, Error, ErrorCode, Result};
use sea_orm::{ConnectionTrait, TransactionTrait};

use super::tickets::{self, Purpose, Terms};
use super::{Accounts, Caller, NewUser, Pass, create_user, password, users};
use crate::config::{Config, Signup};
use crate::db::Db;

/// What the set-up and sign-up forms send.
pub struct Newcomer {
    pub email: String,
    pub password: String,
    /// From the set-up link or an invitation; otherwise empty.
    pub token: String,
}

/// While there is no admin, the one-time address at which to make one. Each call gives another, and all of them work
/// on every node until one is used.
pub async fn setup_link(accounts: &Accounts) -> Result<Option<String>> {
    if users::has_admin(&accounts.db.orm()).await? {
        return Ok(None);
    }
    tickets::issue(accounts, Purpose::Setup, Terms::default()).await.map(Some)
}

pub async fn check_setup_link(db: &impl ConnectionTrait, token: &str) -> Result<()> {
    if users::has_admin(db).await? {
        return Err(ErrorCode::Forbidden.because(text::setup_done()));
    }
    tickets::peek(db, Purpose::Setup, token).await.map(drop)
}

/// Makes the first admin.
pub async fn set_up(db: &Db, newcomer: Newcomer) -> Result<Pass> {
    check_setup_link(&db.orm(), &newcomer.token).await?;
    let mut new = NewUser::with_password(Email::parse(&newcomer.email)?, &newcomer.password).await?;
    new.is_admin = true;
    let txn = db.orm().begin().await?;
    users::lock_admins(&txn).await?;
    check_setup_link(&txn, &newcomer.token).await?;
    let user = create_user(&txn, new).await?;
    txn.commit().await?;
    Ok(Pass::of(&user))
}

/// Says why sign-up is closed to the holder of `token` (empty for none), or else which email it is reserved for.
pub async fn sign_up_email(accounts: &Accounts, token: &str) -> Result<Option<String>> {
    let db = accounts.db.orm();
    let reason = match accounts.config.signup() {
        _ if !users::has_admin(&db).await? => text::no_admin_yet(),
        Signup::Open | Signup::Invite if !token.is_empty() => {
            return Ok(tickets::peek(&db, Purpose::Invitation, token).await?.email);
        }
        Signup::Open => return Ok(None),
        Signup::Invite => text::invitation_needed(),
        Signup::Closed => text::sign_up_closed(),
        Signup::Sso => text::sign_up_by_sso(),
    };
    Err(ErrorCode::Forbidden.because(reason))
}

pub async fn sign_up(accounts: &Accounts, caller: &Caller, newcomer: Newcomer) -> Result<Pass> {
    let reserved = sign_up_email(accounts, &newcomer.token).await?;
    let new = vet(accounts, caller, &newcomer, reserved.as_deref(), true).await?;
    let txn = accounts.db.orm().begin().await?;
    if !newcomer.token.is_empty() {
        tickets::redeem(&txn, Purpose::Invitation, &newcomer.token).await?;
    }
    let user = create_user(&txn, new).await?;
    txn.commit().await?;
    Ok(Pass::of(&user))
}

/// Whether an invitation to a workspace lets its holder make an account with a password.
pub fn admits_invited(config: &Config, by_admin: bool) -> bool {
    match config.signup() {
        Signup::Open => true,
        Signup::Invite => by_admin,
        Signup::Sso | Signup::Closed => false,
    }
}

/// Checks what a newcomer typed, and hashes the password. `reserved` is the email that their invitation is for.
pub async fn vet(
    accounts: &Accounts,
    caller: &Caller,
    newcomer: &Newcomer,
    reserved: Option<&str>,
    by_admin: bool,
) -> Result<NewUser> {
    let email = Email::parse(&newcomer.email)?;
    if let Some(reserved) = reserved
        && reserved != email.as_str()
    {
        return Err(Error::invalid("email", text::invitation_is_for(reserved)));
    }
    password::check_new(&newcomer.password)?;
    // An admin's invitation with a name on it is exempt, so that a whole office can join on one morning.
    if reserved.is_none() || !by_admin {
        accounts.limits.sign_ups.spend(&caller.network)?;
    }
    let hashing = NewUser::with_password(email.clone(), &newcomer.password);
    accounts.limits.in_turn(Some(caller.network), email.as_str(), hashing).await
}
