//! Invitations as an admin sees them: making, listing and revoking them.

use chrono::TimeDelta;
use duan_model::account::{Invitation, Mailing, OneTimeLink};
use duan_model::moderation::Listing;
use duan_model::text::{accounts as text, moderation, workspaces};
use duan_model::{Email, Error, ErrorCode, InvitationId, Lang, Result};
use sea_orm::TransactionTrait;

use super::tickets::{self, Purpose, Terms};
use super::{Accounts, users};
use crate::audit::{self, Action};
use crate::config::Signup;
use crate::db::Db;
use crate::mail;
use crate::scope::Scope;

pub const INVITATION_DAYS: i64 = 7;
const ON_A_PAGE: usize = 10;

/// An invitation for `email`, mailed in `lang` where mail is set up. With an empty `email`, one for whoever holds it.
pub async fn invite(accounts: &Accounts, scope: &Scope, email: &str, lang: Lang) -> Result<OneTimeLink> {
    let admin = scope.admin()?;
    if !matches!(accounts.config.signup(), Signup::Open | Signup::Invite) {
        return Err(ErrorCode::Forbidden.because(text::invitations_off()));
    }
    let email = Email::parse_if_given(email)?;
    if let Some(email) = &email
        && users::find_user(&accounts.db.orm(), email).await?.is_some()
    {
        return Err(Error::invalid("email", text::email_taken()));
    }
    let expires_at = accounts.db.now() + TimeDelta::days(INVITATION_DAYS);
    let terms = Terms {
        user_id: None,
        email: email.as_ref().map(Email::as_str),
        issued_by: Some(admin),
        expires_at: Some(expires_at),
    };
    let url = tickets::issue(accounts, Purpose::Invitation, terms).await?;
    let site = &accounts.edge.site().name;
    let subject = text::mail::invitation_subject(site);
    let body = text::mail::invitation(site, &url, INVITATION_DAYS);
    let mailing = match email {
        Some(email) => mail::send(&accounts.config, email.as_str(), subject.get(lang), body.get(lang)).await,
        None => Mailing::NotTried,
    };
    Ok(OneTimeLink::new(url, expires_at, mailing))
}

/// Mails an invitation to the scope's workspace. Where anyone may sign up, only admins make the server send mail.
pub async fn mail_team_invitation(accounts: &Accounts, scope: &Scope, to: &Email, url: &str, lang: Lang) -> Mailing {
    let is_trusted = scope.is_admin() || accounts.config.signup() != Signup::Open;
    if !is_trusted || accounts.limits.invitation_mails.spend(&scope.user_id).is_err() {
        return Mailing::NotTried;
    }
    let (site, name) = (&accounts.edge.site().name, &scope.current().name);
    let subject = workspaces::mail_subject(name, site);
    let body = workspaces::mail_body(&scope.email, name, site, url, INVITATION_DAYS);
    mail::send(&accounts.config, to.as_str(), subject.get(lang), body.get(lang)).await
}

/// The invitations that can still be used, newest first.
pub async fn invitations(db: &Db, scope: &Scope, cursor: Option<&str>) -> Result<Listing<Invitation>> {
    scope.must_be_admin()?;
    let before = cursor.map_or(Ok(i64::MAX), str::parse);
    let before = before.map_err(|_| Error::invalid("cursor", moderation::bad_cursor()))?;
    let query = "
        SELECT tickets.id, tickets.email, users.email, expires_at FROM tickets JOIN users ON users.id = issued_by
        WHERE purpose = 'invitation' AND expires_at > now() AND tickets.id < $1
        ORDER BY tickets.id DESC LIMIT $2 + 1";
    let rows = sqlx::query_as(query).bind(before).bind(ON_A_PAGE as i64).fetch_all(&db.pool()).await?;
    let invitation = |(id, email, made_by, expires_at)| Invitation { id, email, made_by, expires_at };
    let mut items: Vec<Invitation> = rows.into_iter().map(invitation).collect();
    let next = (items.len() > ON_A_PAGE).then(|| items[ON_A_PAGE - 1].id.to_string());
    items.truncate(ON_A_PAGE);
    Ok(Listing { items, next })
}

pub async fn revoke_invitation(db: &Db, scope: &Scope, id: InvitationId) -> Result<()> {
    let admin = scope.admin()?;
    let txn = db.orm().begin().await?;
    let revoked = tickets::revoke_invitation(&txn, id).await?;
    let email = revoked.ok_or_else(|| ErrorCode::NotFound.because(text::invitation_gone()))?.email;
    audit::record(&txn, Some(admin), Action::RevokeInvitation, &email.unwrap_or_default(), "").await?;
    Ok(txn.commit().await?)
}
