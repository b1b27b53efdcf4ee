//! What people change about their own account.

use chrono_tz::{TZ_VARIANTS, Tz};
use duan_model::account::{Security, TwoStep};
use duan_model::text::accounts as text;
use duan_model::{Email, Error, ErrorCode, Lang, Result, UserId};
use sea_orm::ActiveValue::Set;
use sea_orm::{ColumnTrait, Condition, EntityTrait, QueryFilter, TransactionTrait, UpdateMany};
use tracing::Instrument;

use super::sign_in::{confirm, may_use_password, must_be_allowed_a_password};
use super::{Accounts, Caller, Pass, password, remember_browser, sso, tickets, two_step, users};
use crate::db::Db;
use crate::db::entities::user;
use crate::mail;
use crate::scope::Scope;

pub async fn security(accounts: &Accounts, scope: &Scope) -> Result<Security> {
    let may_use_password = may_use_password(&accounts.config, scope.is_admin());
    let has_password = if may_use_password {
        let user = users::get_user(&accounts.db.orm(), scope.user_id).await?;
        user.password_hash.is_some()
    } else {
        false
    };
    let two_step = match two_step::active(&accounts.db, scope.user_id).await? {
        Some(authenticator) => TwoStep::On { recovery_codes_left: authenticator.recovery_codes.len() },
        None => TwoStep::Off,
    };
    let sso_linked = sso::is_linked(accounts, scope.user_id).await?;
    Ok(Security { has_password, may_use_password, two_step, sso_linked })
}

/// The zones to choose from: those named after a place, UTC, and whichever the account has.
pub fn time_zones(scope: &Scope) -> Vec<String> {
    const AREAS: [&str; 10] =
        ["Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific"];
    let is_place = |zone: Tz| zone.name().split_once('/').is_some_and(|(area, _)| AREAS.contains(&area));
    let offered = TZ_VARIANTS.into_iter().filter(|&zone| is_place(zone) || [Tz::UTC, scope.time_zone].contains(&zone));
    offered.map(|zone| zone.name().to_owned()).collect()
}

pub async fn set_time_zone(db: &Db, scope: &Scope, name: &str) -> Result<()> {
    scope.must_manage()?;
    let zone = name.trim().parse::<Tz>().map_err(|_| Error::invalid("time_zone", text::unknown_time_zone()))?;
    choose_zone(scope.user_id, zone).exec(&db.orm()).await?;
    Ok(())
}

/// Gives an account that has no zone yet the one that its owner's browser names. However it was made, it starts in UTC.
pub async fn adopt_time_zone(db: &Db, user_id: UserId, name: &str) -> Result<()> {
    let Ok(zone) = name.parse::<Tz>() else { return Ok(()) };
    // A node of version 0.1.0 sets a zone without marking it as chosen.
    let has_none =
        Condition::all().add(user::Column::TimeZoneChosen.eq(false)).add(user::Column::TimeZone.eq(Tz::UTC.name()));
    choose_zone(user_id, zone).filter(has_none).exec(&db.orm()).await?;
    Ok(())
}

fn choose_zone(user_id: UserId, zone: Tz) -> UpdateMany<user::Entity> {
    let chosen =
        user::ActiveModel { time_zone: Set(zone.name().to_owned()), time_zone_chosen: Set(true), ..Default::default() };
    user::Entity::update_many().set(chosen).filter(user::Column::Id.eq(user_id))
}

/// Ends every session, and gives the pass with which the one that asked goes on.
pub async fn change_password(
    accounts: &Accounts,
    scope: &Scope,
    caller: &Caller,
    current: &str,
    new: &str,
) -> Result<Pass> {
    password::check_new(new)?;
    let user = confirm(accounts, scope, current).await?;
    must_be_allowed_a_password(&accounts.config, &user)?;
    let hash = accounts.limits.in_turn(None, &user.email, password::hash_new(new)).await?;
    let txn = accounts.db.orm().begin().await?;
    users::lock_as_confirmed(&txn, &user).await?;
    let pass = users::set_password(&txn, scope.user_id, hash, Some(caller)).await?;
    txn.commit().await?;
    Ok(pass)
}

/// Takes effect at once, since there may be no mail to confirm by. Where there is, the old address is told.
pub async fn change_email(accounts: &Accounts, scope: &Scope, current: &str, email: &str, lang: Lang) -> Result<()> {
    // Where the provider names people, taking a colleague's email would keep them from ever getting an account.
    if !may_use_password(&accounts.config, scope.is_admin()) {
        return Err(ErrorCode::Forbidden.because(text::email_from_sso()));
    }
    let email = Email::parse(email)?;
    let user = confirm(accounts, scope, current).await?;
    if user.email == email.as_str() {
        return Ok(());
    }
    accounts.limits.email_changes.spend(&scope.user_id)?;
    let txn = accounts.db.orm().begin().await?;
    users::lock_as_confirmed(&txn, &user).await?;
    if tickets::is_invited(&txn, &email).await? {
        return Err(Error::invalid("email", text::email_invited()));
    }
    users::set_email(&txn, scope.user_id, &email).await?;
    txn.commit().await?;
    let accounts = accounts.clone();
    let sending = async move {
        let site = &accounts.edge.site().name;
        let subject = text::mail::email_changed_subject(site);
        let body = text::mail::email_changed(site, email.as_str());
        mail::send(&accounts.config, &user.email, subject.get(lang), body.get(lang)).await;
    };
    tokio::spawn(sending.in_current_span());
    Ok(())
}

/// Sets an email with no proof, for a command.
pub async fn overwrite_email(db: &Db, user_id: UserId, email: &Email) -> Result<()> {
    let txn = db.orm().begin().await?;
    users::set_email(&txn, user_id, email).await?;
    tickets::redeem_invitations(&txn, email).await?;
    Ok(txn.commit().await?)
}

/// The browser that asks stays known, so that a stranger's guesses cannot keep it from signing in again.
pub async fn sign_out_everywhere(db: &Db, scope: &Scope, caller: &Caller) -> Result<()> {
    scope.must_manage()?;
    users::end_sessions(&db.orm(), scope.user_id, None).await?;
    remember_browser(db, caller, scope.user_id).await
}
