//! Single sign-on: which account an identity (issuer and subject) opens, joins or makes.

mod provider;

use duan_model::account::SsoRefusal;
use duan_model::text::accounts as text;
use duan_model::{Email, Error, ErrorCode, Result, UserId};
use sea_orm::ActiveValue::Set;
use sea_orm::{
    ActiveModelTrait, ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, QueryFilter, QuerySelect, SqlErr,
    TransactionTrait,
};

use super::sign_in::{confirm, may_use_password};
use super::{Accounts, NewUser, Pass, SignIn, create_user, tickets, users};
use crate::config::{Config, Signup};
use crate::db::Db;
use crate::db::entities::{identity, user};
use crate::scope::Scope;

pub(super) use provider::Discovered;
pub use provider::{Attempt, Identity, begin, identify};

fn refusal(error: sea_orm::DbErr) -> SsoRefusal {
    match error.sql_err() {
        Some(SqlErr::UniqueConstraintViolation(_)) => SsoRefusal::IdentityTaken,
        _ => Error::from(error).into(),
    }
}

pub(super) fn issuer(config: &Config) -> Option<&str> {
    config.oidc_issuer.as_deref()
}

pub async fn sign_in(accounts: &Accounts, identity: Identity) -> Result<SignIn, SsoRefusal> {
    let txn = accounts.db.orm().begin().await.map_err(refusal)?;
    let user = match owner(&txn, &identity).await? {
        Some(id) => users::get_user(&txn, id).await?,
        None => {
            let user = first_visit(&accounts.config, &txn, &identity).await?;
            attach(&txn, identity, user.id).await?;
            user
        }
    };
    users::must_be_active(&user).or(Err(SsoRefusal::Closed))?;
    txn.commit().await.map_err(refusal)?;
    Ok(SignIn::with(&accounts.db, Pass::of(&user)).await?)
}

/// The account for an identity that has none. An equal email alone proves nothing: anyone may have signed up with it
/// here, or typed it in at the provider.
async fn first_visit(
    config: &Config,
    txn: &DatabaseTransaction,
    identity: &Identity,
) -> Result<user::Model, SsoRefusal> {
    let email = identity.email.as_deref().and_then(|email| Email::parse(email).ok()).ok_or(SsoRefusal::NoEmail)?;
    let namesake = user::Entity::find().filter(user::Column::Email.eq(email.as_str()));
    if let Some(user) = namesake.lock_exclusive().one(txn).await.map_err(refusal)? {
        // Only an admin makes an account with neither a password nor an identity.
        let identities = identity::Entity::find().filter(identity::Column::UserId.eq(user.id));
        if user.password_hash.is_some() || identities.one(txn).await.map_err(refusal)?.is_some() {
            return Err(SsoRefusal::EmailTaken);
        }
        return if vouches_for_email(config, identity) { Ok(user) } else { Err(SsoRefusal::EmailUnverified) };
    }
    if !users::has_admin(txn).await? {
        return Err(SsoRefusal::NoAdmin);
    }
    let welcome = match config.signup() {
        Signup::Open | Signup::Sso => true,
        Signup::Invite => tickets::is_invited(txn, &email).await? && vouches_for_email(config, identity),
        Signup::Closed => false,
    };
    if !welcome {
        return Err(SsoRefusal::NoAccount);
    }
    Ok(create_user(txn, NewUser::without_password(email)).await?)
}

/// Whether the identity may take what waits for its email. Some providers never call an email verified.
fn vouches_for_email(config: &Config, identity: &Identity) -> bool {
    let vouches = identity.email_verified || config.oidc_trust_email;
    if !vouches {
        tracing::warn!(
            "the sign-on provider did not call an expected email verified; \
             if its users cannot choose their own emails, set DUAN_OIDC_TRUST_EMAIL=true"
        );
    }
    vouches
}

/// Joins an identity to the account of its signed-in owner.
pub async fn link(db: &Db, scope: &Scope, identity: Identity) -> Result<(), SsoRefusal> {
    let orm = db.orm();
    if owner(&orm, &identity).await? == Some(scope.user_id) {
        Ok(())
    } else {
        attach(&orm, identity, scope.user_id).await
    }
}

pub async fn unlink(accounts: &Accounts, scope: &Scope, password: &str) -> Result<()> {
    let user = confirm(accounts, scope, password).await?;
    if user.password_hash.is_none() || !may_use_password(&accounts.config, user.is_admin) {
        return Err(ErrorCode::Forbidden.because(text::unlink_needs_password()));
    }
    forget_identities(&accounts.db, scope.user_id).await
}

/// With no proof, for a command. An account that has no password can then be joined by its verified email again.
pub async fn forget_identities(db: &Db, user_id: UserId) -> Result<()> {
    identity::Entity::delete_many().filter(identity::Column::UserId.eq(user_id)).exec(&db.orm()).await?;
    Ok(())
}

/// `None` where there is no single sign-on.
pub(super) async fn is_linked(accounts: &Accounts, user_id: UserId) -> Result<Option<bool>> {
    let Some(issuer) = issuer(&accounts.config) else { return Ok(None) };
    let mine = identity::Entity::find().filter(identity::Column::UserId.eq(user_id));
    Ok(Some(mine.filter(identity::Column::Issuer.eq(issuer)).one(&accounts.db.orm()).await?.is_some()))
}

async fn owner(db: &impl ConnectionTrait, identity: &Identity) -> Result<Option<UserId>> {
    let row = identity::Entity::find_by_id((identity.issuer.clone(), identity.subject.clone())).one(db).await?;
    Ok(row.map(|row| row.user_id))
}

async fn attach(db: &impl ConnectionTrait, identity: Identity, user_id: UserId) -> Result<(), SsoRefusal> {
    let row =
        identity::ActiveModel { issuer: Set(identity.issuer), subject: Set(identity.subject), user_id: Set(user_id) };
    row.insert(db).await.map_err(refusal)?;
    Ok(())
}
