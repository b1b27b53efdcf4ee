//! The links that work once: set-up, invitation and password reset. Only a hash of each is stored.

use chrono::{DateTime, Utc};
use duan_model::text::accounts as text;
use duan_model::{Email, Error, ErrorCode, InvitationId, Result, UserId};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{ActiveModelTrait, ColumnTrait, Condition, ConnectionTrait, EntityTrait, QueryFilter, TransactionTrait};

use super::{Accounts, secret};
use crate::audit::{self, Action};
use crate::db::Db;
use crate::db::entities::ticket::{ActiveModel, Column, Entity, Model};
use crate::scope::Admin;

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Setup,
    Invitation,
    Reset,
}

impl Purpose {
    fn name(self) -> &'static str {
        match self {
            Self::Setup => "setup",
            Self::Invitation => "invitation",
            Self::Reset => "reset",
        }
    }

    fn page(self) -> &'static str {
        match self {
            Self::Setup => "app/setup",
            Self::Invitation => "app/signup",
            Self::Reset => "app/reset",
        }
    }

    fn refusal(self) -> Error {
        ErrorCode::Forbidden.because(match self {
            Self::Setup => text::setup_link_wrong(),
            Self::Invitation => text::invitation_spent(),
            Self::Reset => text::reset_spent(),
        })
    }

    fn unexpired(self) -> Condition {
        let unexpired = Expr::cust("(expires_at IS NULL OR expires_at > now())");
        Condition::all().add(Column::Purpose.eq(self.name())).add(unexpired)
    }

    fn with_token(self, token: &str) -> Condition {
        self.unexpired().add(Column::Hash.eq(secret::digest(token)))
    }
}

/// What a link is for, and whom.
#[derive(Default)]
pub(super) struct Terms<'a> {
    pub user_id: Option<UserId>,
    pub email: Option<&'a str>,
    /// The admin who asked for it. That goes to the audit log.
    pub issued_by: Option<Admin<'a>>,
    pub expires_at: Option<DateTime<Utc>>,
}

/// Gives the link. Its host comes from the settings, never from a request.
pub(super) async fn issue(accounts: &Accounts, purpose: Purpose, terms: Terms<'_>) -> Result<String> {
    let Terms { user_id, email, issued_by, expires_at } = terms;
    let token = secret::token();
    let ticket = ActiveModel {
        hash: Set(secret::digest(&token)),
        purpose: Set(purpose.name().into()),
        email: Set(email.map(str::to_owned)),
        user_id: Set(user_id),
        issued_by: Set(issued_by.map(|admin| admin.user_id)),
        expires_at: Set(expires_at),
        ..Default::default()
    };
    let txn = accounts.db.orm().begin().await?;
    ticket.insert(&txn).await?;
    if issued_by.is_some() {
        let action = if matches!(purpose, Purpose::Reset) { Action::ResetLink } else { Action::Invite };
        audit::record(&txn, issued_by, action, email.unwrap_or_default(), "").await?;
    }
    txn.commit().await?;
    Ok(format!("{}{}?token={token}", accounts.config.base_url(), purpose.page()))
}

/// Looks without using it up: mail scanners open links before people do.
pub(super) async fn peek(db: &impl ConnectionTrait, purpose: Purpose, token: &str) -> Result<Model> {
    Entity::find().filter(purpose.with_token(token)).one(db).await?.ok_or_else(|| purpose.refusal())
}

/// Uses it up. Of several transactions that race for it, one gets it.
pub(super) async fn redeem(txn: &impl ConnectionTrait, purpose: Purpose, token: &str) -> Result<Model> {
    let mut deleted = Entity::delete_many().filter(purpose.with_token(token)).exec_with_returning(txn).await?;
    deleted.pop().ok_or_else(|| purpose.refusal())
}

/// Uses up the invitations addressed to `email`, and says whether there was one.
pub(super) async fn redeem_invitations(txn: &impl ConnectionTrait, email: &Email) -> Result<bool> {
    delete(txn, invitations_for(email)).await.map(|count| count > 0)
}

pub(super) async fn is_invited(db: &impl ConnectionTrait, email: &Email) -> Result<bool> {
    Ok(Entity::find().filter(invitations_for(email)).one(db).await?.is_some())
}

fn invitations_for(email: &Email) -> Condition {
    Purpose::Invitation.unexpired().add(Column::Email.eq(email.as_str()))
}

pub(super) async fn end_setup(db: &impl ConnectionTrait) -> Result<()> {
    delete(db, Purpose::Setup.unexpired()).await.map(drop)
}

pub(super) async fn revoke_resets(db: &impl ConnectionTrait, user_id: UserId) -> Result<()> {
    delete(db, Purpose::Reset.unexpired().add(Column::UserId.eq(user_id))).await.map(drop)
}

/// Ends the invitations and reset links that an admin made.
pub async fn revoke_issued_by(db: &impl ConnectionTrait, admin_id: UserId) -> Result<()> {
    delete(db, Condition::all().add(Column::IssuedBy.eq(admin_id))).await.map(drop)
}

pub(super) async fn revoke_invitation(txn: &impl ConnectionTrait, id: InvitationId) -> Result<Option<Model>> {
    let invitations = Entity::delete_many().filter(Column::Purpose.eq(Purpose::Invitation.name()));
    Ok(invitations.filter(Column::Id.eq(id)).exec_with_returning(txn).await?.pop())
}

pub(super) async fn forget_expired(db: &Db) -> Result<()> {
    delete(&db.orm(), Condition::all().add(Expr::cust("expires_at < now()"))).await.map(drop)
}

async fn delete(db: &impl ConnectionTrait, which: Condition) -> Result<u64> {
    Ok(Entity::delete_many().filter(which).exec(db).await?.rows_affected)
}
