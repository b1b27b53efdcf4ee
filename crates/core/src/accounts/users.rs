//! Account rows: making and finding them, and the rules that hold whoever changes them.

use duan_model::text::accounts as text;
use duan_model::{Email, Error, ErrorCode, Lang, Result, Text, UserId};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{
    ActiveModelTrait, ColumnTrait, ConnectionTrait, DatabaseTransaction, DbErr, EntityTrait, QueryFilter, QueryOrder,
    QuerySelect, Select, SqlErr,
};
use tracing::Instrument;

use super::{Accounts, Caller, Pass, password, tickets, two_step};
use crate::db::entities::{api_key, known_browser, user};
use crate::db::{Db, Lock, sql};
use crate::mail;

pub(super) const ACTIVE: &str = "active";

/// An account about to be made.
pub struct NewUser {
    pub email: Email,
    password_hash: Option<String>,
    pub is_admin: bool,
}

impl NewUser {
    /// Its owner gets in by a reset link, or by single sign-on with this email.
    pub fn without_password(email: Email) -> Self {
        Self { email, password_hash: None, is_admin: false }
    }

    pub async fn with_password(email: Email, password: &str) -> Result<Self> {
        Ok(Self { password_hash: Some(password::hash_new(password).await?), ..Self::without_password(email) })
    }
}

/// Makes an account, whatever `DUAN_SIGNUP` says.
pub async fn create_user(db: &impl ConnectionTrait, new: NewUser) -> Result<user::Model> {
    let row = user::ActiveModel {
        email: Set(new.email.to_string()),
        password_hash: Set(new.password_hash),
        is_admin: Set(new.is_admin),
        ..Default::default()
    };
    let user = row.insert(db).await.map_err(email_conflict)?;
    tickets::redeem_invitations(db, &new.email).await?;
    if user.is_admin {
        tickets::end_setup(db).await?;
    }
    Ok(user)
}

fn email_conflict(error: DbErr) -> Error {
    match error.sql_err() {
        Some(SqlErr::UniqueConstraintViolation(_)) => Error::invalid("email", text::email_taken()),
        _ => error.into(),
    }
}

/// Every account, oldest first, for a command.
pub async fn all_users(db: &Db) -> Result<Vec<user::Model>> {
    Ok(user::Entity::find().order_by_asc(user::Column::Id).all(&db.orm()).await?)
}

pub async fn find_user(db: &impl ConnectionTrait, email: &Email) -> Result<Option<user::Model>> {
    Ok(user::Entity::find().filter(user::Column::Email.eq(email.as_str())).one(db).await?)
}

pub async fn get_user(db: &impl ConnectionTrait, id: UserId) -> Result<user::Model> {
    user::Entity::find_by_id(id).one(db).await?.ok_or_else(Error::not_found)
}

pub fn must_be_active(user: &user::Model) -> Result<()> {
    if user.state == ACTIVE { Ok(()) } else { Err(ErrorCode::Forbidden.because(text::account_closed())) }
}

fn admins() -> Select<user::Entity> {
    user::Entity::find().filter(user::Column::IsAdmin.eq(true)).filter(user::Column::State.eq(ACTIVE))
}

pub(super) async fn has_admin(db: &impl ConnectionTrait) -> Result<bool> {
    Ok(admins().one(db).await?.is_some())
}

/// Mails every admin in the background, where mail is set up. Their languages are unknown, so it is in all three.
pub async fn mail_admins(accounts: &Accounts, subject: Text, body: Text) -> Result<()> {
    if mail::is_set_up(&accounts.config) {
        let admins = admins().all(&accounts.db.orm()).await?;
        let accounts = accounts.clone();
        let body = Lang::ALL.map(|lang| body.get(lang)).join("\n\n");
        let sending = async move {
            for admin in admins {
                mail::send(&accounts.config, &admin.email, subject.get(Lang::En), &body).await;
            }
        };
        tokio::spawn(sending.in_current_span());
    }
    Ok(())
}

/// Makes changes to the set of admins take turns, until `txn` ends.
pub(super) async fn lock_admins(txn: &DatabaseTransaction) -> Result<()> {
    txn.execute_raw(sql("SELECT pg_advisory_xact_lock($1, 0)", [(Lock::Admins as i32).into()])).await?;
    Ok(())
}

/// Refuses if `user_id` is the only active admin. Call it first in the transaction that demotes, bans, deactivates or
/// deletes the account: its lock keeps two admins from removing each other at once.
pub async fn keep_an_admin(txn: &DatabaseTransaction, user_id: UserId) -> Result<()> {
    lock_admins(txn).await?;
    match &admins().limit(2).all(txn).await?[..] {
        [only] if only.id == user_id => Err(ErrorCode::Forbidden.because(text::last_admin())),
        _ => Ok(()),
    }
}

/// Locks an account, and refuses if its sessions have been ended since `user` was read. A password takes long enough to
/// check that a reset can come in between, and whoever knew the old one must not undo that.
pub(super) async fn lock_as_confirmed(txn: &DatabaseTransaction, user: &user::Model) -> Result<()> {
    match user::Entity::find_by_id(user.id).lock_exclusive().one(txn).await? {
        Some(now) if now.session_version == user.session_version => Ok(()),
        _ => Err(ErrorCode::Unauthorized.because(text::sign_in_needed())),
    }
}

/// Ends every session of an account, and gives the pass for a new one. `staying` is the browser that will get it.
pub(super) async fn end_sessions(db: &impl ConnectionTrait, user_id: UserId, staying: Option<&Caller>) -> Result<Pass> {
    known_browser::Entity::delete_many().filter(known_browser::Column::UserId.eq(user_id)).exec(db).await?;
    two_step::forget_exposed_secret(db, user_id, staying).await?;
    let raise = user::Entity::update_many().col_expr(user::Column::SessionVersion, Expr::cust("session_version + 1"));
    let raised = raise.filter(user::Column::Id.eq(user_id)).exec_with_returning(db).await?;
    raised.first().map(Pass::of).ok_or_else(Error::not_found)
}

/// Ends an account's sessions, API keys, reset links and the one-time links that it made, for good.
pub async fn end_access(txn: &DatabaseTransaction, user_id: UserId) -> Result<()> {
    end_sessions(txn, user_id, None).await?;
    api_key::Entity::delete_many().filter(api_key::Column::UserId.eq(user_id)).exec(txn).await?;
    tickets::revoke_resets(txn, user_id).await?;
    tickets::revoke_issued_by(txn, user_id).await
}

/// Sets a password, and ends what the old one or a reset link could still open.
pub(super) async fn set_password(
    txn: &DatabaseTransaction,
    user_id: UserId,
    hash: String,
    staying: Option<&Caller>,
) -> Result<Pass> {
    user::ActiveModel { id: Set(user_id), password_hash: Set(Some(hash)), ..Default::default() }.update(txn).await?;
    tickets::revoke_resets(txn, user_id).await?;
    end_sessions(txn, user_id, staying).await
}

/// Sets an email, and ends the reset links that went to the old one.
pub(super) async fn set_email(txn: &DatabaseTransaction, user_id: UserId, email: &Email) -> Result<()> {
    let change = user::ActiveModel { id: Set(user_id), email: Set(email.to_string()), ..Default::default() };
    change.update(txn).await.map_err(email_conflict)?;
    tickets::revoke_resets(txn, user_id).await
}
