//! Getting back into an account: reset links from an admin or by mail, and the command line's last resort.

use chrono::TimeDelta;
use duan_model::account::{HOME, OneTimeLink, safe_next};
use duan_model::page::encoded;
use duan_model::text::{accounts as text, common};
use duan_model::{Email, ErrorCode, Lang, Result, UserId};
use sea_orm::TransactionTrait;
use tracing::Instrument;

use super::sign_in::must_be_allowed_a_password;
use super::tickets::{self, Purpose, Terms};
use super::{Accounts, Caller, SignIn, password, users};
use crate::config::Config;
use crate::db::Db;
use crate::db::entities::user;
use crate::mail;
use crate::scope::{Admin, Scope};

/// An admin passes a link on by hand, which takes longer than reading a mail that one has just asked for.
const HOURS_FROM_ADMIN: i64 = 24;
const HOURS_BY_MAIL: i64 = 1;

/// A link that sets an account's password, mailed in `lang` where mail is set up. Earlier ones stop working.
pub async fn reset_link(accounts: &Accounts, scope: &Scope, user_id: UserId, lang: Lang) -> Result<OneTimeLink> {
    let admin = scope.admin()?;
    let user = users::get_user(&accounts.db.orm(), user_id).await?;
    may_reset(&accounts.config, &user)?;
    tickets::revoke_resets(&accounts.db.orm(), user_id).await?;
    issue(accounts, &user, Some(admin), lang, HOME).await
}

/// Mails a reset link. The account is looked up after answering, so neither the answer nor its time tells of one.
/// Once the password is set, the link leads on to `next`.
pub fn forgot_password(accounts: &Accounts, caller: &Caller, email: &str, next: &str) -> Result<()> {
    if !mail::is_set_up(&accounts.config) {
        return Err(ErrorCode::Forbidden.because(text::no_mail()));
    }
    let email = Email::parse(email)?;
    accounts.limits.resets_by_network.spend(&caller.network)?;
    accounts.limits.resets_by_account.spend(&email)?;
    let accounts = accounts.clone();
    let lang = caller.lang;
    let next = safe_next(next).to_owned();
    let sending = async move {
        let mailing = accounts.db.guard(async {
            if let Some(user) = users::find_user(&accounts.db.orm(), &email).await?
                && may_reset(&accounts.config, &user).is_ok()
            {
                issue(&accounts, &user, None, lang, &next).await?;
            }
            Ok(())
        });
        if let Err(error) = mailing.await {
            tracing::warn!(%error, "a reset link was not made");
        }
    };
    tokio::spawn(sending.in_current_span());
    Ok(())
}

fn may_reset(config: &Config, user: &user::Model) -> Result<()> {
    users::must_be_active(user)?;
    must_be_allowed_a_password(config, user)
}

async fn issue(
    accounts: &Accounts,
    user: &user::Model,
    issued_by: Option<Admin<'_>>,
    lang: Lang,
    next: &str,
) -> Result<OneTimeLink> {
    let hours = if issued_by.is_some() { HOURS_FROM_ADMIN } else { HOURS_BY_MAIL };
    let expires_at = accounts.db.now() + TimeDelta::hours(hours);
    let terms = Terms { user_id: Some(user.id), email: Some(&user.email), issued_by, expires_at: Some(expires_at) };
    let mut url = tickets::issue(accounts, Purpose::Reset, terms).await?;
    if next != HOME {
        url = format!("{url}&next={}", encoded(next));
    }
    let site = &accounts.edge.site().name;
    let subject = text::mail::reset_subject(site);
    let body = text::mail::reset(site, &url, common::hours(hours));
    let mailing = mail::send(&accounts.config, &user.email, subject.get(lang), body.get(lang)).await;
    Ok(OneTimeLink::new(url, expires_at, mailing))
}

async fn holder(accounts: &Accounts, token: &str) -> Result<user::Model> {
    let db = accounts.db.orm();
    let ticket = tickets::peek(&db, Purpose::Reset, token).await?;
    let user = users::get_user(&db, ticket.user_id.unwrap_or_default()).await?;
    may_reset(&accounts.config, &user)?;
    Ok(user)
}

/// The email of the account whose password a reset link would set.
pub async fn reset_link_email(accounts: &Accounts, token: &str) -> Result<String> {
    Ok(holder(accounts, token).await?.email)
}

/// Sets the password and ends the account's sessions. Two-step sign-in still applies.
pub async fn reset_password(accounts: &Accounts, token: &str, password: &str) -> Result<SignIn> {
    let user = holder(accounts, token).await?;
    let hash = accounts.limits.in_turn(None, &user.email, password::hash_new(password)).await?;
    let txn = accounts.db.orm().begin().await?;
    tickets::redeem(&txn, Purpose::Reset, token).await?;
    let pass = users::set_password(&txn, user.id, hash, None).await?;
    txn.commit().await?;
    SignIn::with(&accounts.db, pass).await
}

/// Sets a password with no proof, for a command.
pub async fn overwrite_password(db: &Db, user_id: UserId, password: &str) -> Result<()> {
    let hash = password::hash_new(password).await?;
    let txn = db.orm().begin().await?;
    users::set_password(&txn, user_id, hash, None).await?;
    Ok(txn.commit().await?)
}
