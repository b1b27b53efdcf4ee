//! The scopes of commands and jobs, which need no proof of who they are.

use duan_model::text::accounts as text;
use duan_model::{Email, ErrorCode, Result, UserId};

use super::{Accounts, users};
use crate::config::Config;
use crate::db::Db;
use crate::db::entities::user;
use crate::scope::Scope;

/// The active account with this email, for a command.
pub async fn by_email(accounts: &Accounts, email: &str) -> Result<Scope> {
    let user = user_by_email(&accounts.db, email).await?;
    users::must_be_active(&user)?;
    Ok(Scope::of(user, &accounts.config))
}

/// The active account with this id, for a job that acts in its name.
pub async fn by_id(db: &Db, config: &Config, id: UserId) -> Result<Scope> {
    let user = users::get_user(&db.orm(), id).await?;
    users::must_be_active(&user)?;
    Ok(Scope::of(user, config))
}

/// The account with this email, in whatever state, for a command.
pub async fn user_by_email(db: &Db, email: &str) -> Result<user::Model> {
    let email = Email::parse(email)?;
    let user = users::find_user(&db.orm(), &email).await?;
    user.ok_or_else(|| ErrorCode::NotFound.because(text::no_such_account(email.as_str())))
}
