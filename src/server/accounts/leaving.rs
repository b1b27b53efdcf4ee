//! Deleting one's own account. Its codes stay retired, so a link in print never leads to a stranger's page.

use sea_orm::{ConnectionTrait, EntityTrait, TransactionTrait};

use super::sign_in::confirm;
use super::{Actor, Email, end_access, keep_an_admin};
use crate::model::text::accounts as text;
use crate::model::{Error, Result};
use crate::server::db::entities::user;
use crate::server::db::sql;
use crate::server::{App, links};

/// The account is closed first, in one step. If its links then cannot all be deleted, the sweep finishes the job.
pub async fn delete_account(app: &App, actor: &Actor, password: &str, email: &str) -> Result<()> {
    if !Email::parse(email).is_ok_and(|typed| typed.as_str() == actor.email) {
        return Err(Error::invalid("email", text::type_your_email()));
    }
    confirm(app, actor, password).await?;
    let txn = app.db.orm().begin().await?;
    keep_an_admin(&txn, actor.id).await?;
    let close = "UPDATE users SET leaving = true, state = 'deactivated', is_admin = false WHERE id = $1";
    txn.execute_raw(sql(close, [actor.id.into()])).await?;
    end_access(&txn, actor.id).await?;
    txn.commit().await?;
    finish(app, actor.id).await.ok();
    Ok(())
}

pub(super) async fn finish_all(app: &App) -> Result<()> {
    for id in sqlx::query_scalar("SELECT id FROM users WHERE leaving").fetch_all(&app.db.pool()).await? {
        finish(app, id).await?;
    }
    Ok(())
}

async fn finish(app: &App, user_id: i64) -> Result<()> {
    links::delete_all(app, user_id).await?;
    user::Entity::delete_by_id(user_id).exec(&app.db.orm()).await?;
    Ok(())
}
