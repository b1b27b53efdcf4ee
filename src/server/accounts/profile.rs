//! What people change about their own account.

use chrono_tz::{TZ_VARIANTS, Tz};
use sea_orm::ActiveValue::Set;
use sea_orm::{ActiveModelTrait, TransactionTrait};

use super::sign_in::{confirm, may_use_password, must_be_allowed_a_password};
use super::{Actor, Caller, Email, Pass, password, remember_browser, sso, tickets, two_step, users};
use crate::model::account::{Security, TwoStep};
use crate::model::text::accounts as text;
use crate::model::{Error, Lang, Result};
use crate::server::db::entities::user;
use crate::server::{App, mail};

pub async fn security(app: &App, actor: &Actor) -> Result<Security> {
    let may_use_password = may_use_password(app, actor.is_admin);
    Ok(Security {
        has_password: may_use_password && users::get(&app.db.orm(), actor.id).await?.password_hash.is_some(),
        may_use_password,
        two_step: (two_step::active(app, actor.id).await?)
            .map_or(TwoStep::Off, |row| TwoStep::On { recovery_codes_left: row.recovery_codes.len() }),
        sso_linked: sso::is_linked(app, actor.id).await?,
    })
}

/// The zones to choose from: those named after a place, UTC, and whichever the account has.
pub fn time_zones(actor: &Actor) -> Vec<String> {
    const AREAS: [&str; 10] =
        ["Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific"];
    let is_place = |zone: Tz| zone.name().split_once('/').is_some_and(|(area, _)| AREAS.contains(&area));
    let offered = TZ_VARIANTS.into_iter().filter(|&zone| is_place(zone) || [Tz::UTC, actor.time_zone].contains(&zone));
    offered.map(|zone| zone.name().to_owned()).collect()
}

pub async fn set_time_zone(app: &App, actor: &Actor, name: &str) -> Result<()> {
    actor.must_write()?;
    let zone = name.trim().parse::<Tz>().map_err(|_| Error::invalid("time_zone", text::unknown_time_zone()))?;
    let change = user::ActiveModel { id: Set(actor.id), time_zone: Set(zone.name().into()), ..Default::default() };
    change.update(&app.db.orm()).await?;
    Ok(())
}

/// Ends every session, and gives the pass with which the one that asked goes on.
pub async fn change_password(app: &App, actor: &Actor, current: &str, new: &str) -> Result<Pass> {
    password::check_new(new)?;
    let user = confirm(app, actor, current).await?;
    must_be_allowed_a_password(app, &user)?;
    let hash = password::hash_new(new).await?;
    let txn = app.db.orm().begin().await?;
    users::lock_as_confirmed(&txn, &user).await?;
    let pass = users::set_password(&txn, actor.id, hash).await?;
    txn.commit().await?;
    Ok(pass)
}

/// Takes effect at once, since there may be no mail to confirm by. Where there is, the old address is told.
pub async fn change_email(app: &App, actor: &Actor, current: &str, email: &str, lang: Lang) -> Result<()> {
    let email = Email::parse(email)?;
    let user = confirm(app, actor, current).await?;
    if user.email == email.as_str() {
        return Ok(());
    }
    app.accounts.limits.email_changes.spend(&actor.id)?;
    let txn = app.db.orm().begin().await?;
    users::lock_as_confirmed(&txn, &user).await?;
    let change = user::ActiveModel { id: Set(actor.id), email: Set(email.to_string()), ..Default::default() };
    change.update(&txn).await.map_err(users::email_conflict)?;
    tickets::revoke_resets(&txn, actor.id).await?;
    txn.commit().await?;
    let app = app.clone();
    tokio::spawn(async move {
        let site = &app.policy.site().name;
        let (subject, body) =
            (text::mail::email_changed_subject(site), text::mail::email_changed(site, email.as_str()));
        mail::send(&app, &user.email, subject.get(lang), body.get(lang)).await;
    });
    Ok(())
}

/// The browser that asks stays known, so that a stranger's guesses cannot keep it from signing in again.
pub async fn sign_out_everywhere(app: &App, actor: &Actor, caller: &Caller) -> Result<()> {
    actor.must_write()?;
    users::end_sessions(&app.db.orm(), actor.id).await?;
    remember_browser(app, caller, actor.id).await
}
