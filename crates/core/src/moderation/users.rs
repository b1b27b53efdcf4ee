//! What an admin does to accounts: finding them, limits, bans and admin rights.

use chrono::{DateTime, Utc};
use duan_model::link::Patch;
use duan_model::moderation::{Listing, Search, User, UserChange};
use duan_model::text::{grouped, moderation as text, ungrouped};
use duan_model::{Email, Error, ErrorCode, Result, UserId};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::LockType;
use sea_orm::{
    ActiveModelTrait, ColumnTrait, DatabaseTransaction, EntityTrait, IntoActiveModel, QueryFilter, QuerySelect,
    TransactionTrait,
};

use super::standing::AccountStanding;
use super::{Moderation, reports};
use crate::accounts::{self, NewUser};
use crate::audit::{self, Action};
use crate::config::RateLimit;
use crate::db::Db;
use crate::db::entities::user;
use crate::db::paging::Window;
use crate::feed::Change;
use crate::scope::{Admin, Scope};

#[derive(sqlx::FromRow)]
struct UserRow {
    id: UserId,
    email: String,
    is_admin: bool,
    state: String,
    also_deactivated: bool,
    links: i64,
    rate_limit: Option<String>,
    link_quota: Option<i64>,
    created_at: DateTime<Utc>,
}

/// The accounts whose email holds `words`, and the one with the id `also`.
async fn select(db: &Db, words: Option<String>, also: Option<UserId>, before: i64, limit: u64) -> Result<Vec<User>> {
    let rows: Vec<UserRow> = sqlx::query_as(
        "SELECT id, email, is_admin, state, also_deactivated,
                (SELECT count(*) FROM links WHERE user_id = users.id) AS links, rate_limit, link_quota, created_at
         FROM users WHERE (strpos(email, $1) > 0 OR id = $2) AND id < $3 AND NOT leaving ORDER BY id DESC LIMIT $4",
    )
    .bind(words)
    .bind(also)
    .bind(before)
    .bind(limit as i64)
    .fetch_all(&db.pool())
    .await?;
    let user = |UserRow { id, email, is_admin, state, also_deactivated, links, rate_limit, link_quota, created_at }| {
        let standing = AccountStanding::stored(&state, also_deactivated);
        let (state, deactivated) = (standing.state(), standing.deactivated);
        User { id, email, is_admin, state, deactivated, links, rate_limit, link_quota, created_at }
    };
    Ok(rows.into_iter().map(user).collect())
}

/// Searches by part of an email, or by a short URL, which finds its owner.
pub async fn list(moderation: &Moderation, scope: &Scope, search: &Search) -> Result<Listing<User>> {
    scope.must_be_admin()?;
    let window = Window::of(search)?;
    let owner = reports::find_link(moderation, search.q.as_deref().unwrap_or_default()).await?.map(|link| link.user_id);
    let users = select(&moderation.db, Some(search.words()), owner, window.before, window.to_fetch()).await?;
    Ok(window.page(users, |user| user.id.0))
}

pub async fn get(db: &Db, scope: &Scope, id: UserId) -> Result<User> {
    scope.must_be_admin()?;
    select(db, None, Some(id), i64::MAX, 1).await?.pop().ok_or_else(Error::not_found)
}

/// Applies all of `change` or none of it, with an audit entry for each part that changes something.
pub async fn change(moderation: &Moderation, scope: &Scope, id: UserId, change: UserChange) -> Result<User> {
    let admin = scope.admin()?;
    let rate_limit = checked_rate(change.rate_limit.clone())?;
    if change.link_quota.flatten().is_some_and(i64::is_negative) {
        return Err(Error::invalid("link_quota", text::bad_quota()));
    }
    let shut_out = AccountStanding::default().changed(&change)? != AccountStanding::default();
    let txn = moderation.db.orm().begin().await?;
    if shut_out || change.is_admin == Some(false) {
        accounts::keep_an_admin(&txn, id).await?;
    }
    if shut_out && id == scope.user_id {
        return Err(ErrorCode::Forbidden.because(text::not_yourself()));
    }

    let before = user::Entity::find_by_id(id).filter(user::Column::Leaving.eq(false)).lock(LockType::NoKeyUpdate);
    let before = before.one(&txn).await?.ok_or_else(Error::not_found)?;
    let mut row = before.clone().into_active_model();
    let standing = AccountStanding::of(&before).changed(&change)?;
    row.state = Set(standing.state().name().to_owned());
    row.also_deactivated = Set(standing.banned && standing.deactivated);
    row.is_admin = Set(change.is_admin.unwrap_or(before.is_admin));
    row.rate_limit = Set(rate_limit.unwrap_or_else(|| before.rate_limit.clone()));
    row.link_quota = Set(change.link_quota.unwrap_or(before.link_quota));
    let after = row.update(&txn).await?;
    record(&txn, admin, &before, &after).await?;
    if shut_out {
        accounts::end_access(&txn, id).await?;
    } else if !after.is_admin {
        accounts::revoke_issued_by(&txn, id).await?;
    }

    if change.state.is_some() || change.banned.is_some() {
        moderation.feed.commit(txn, &[Change::Bans]).await?;
        reports::follow_policy(moderation, Some(admin)).await?;
    } else {
        txn.commit().await?;
    }
    get(&moderation.db, scope, id).await
}

/// Reads a quota as it is typed in a form: empty for none, and with commas only between thousands.
pub fn parse_quota(typed: &str) -> Result<Option<i64>> {
    let typed = typed.trim();
    if typed.is_empty() {
        return Ok(None);
    }
    ungrouped(typed).map(Some).ok_or_else(|| Error::invalid("link_quota", text::bad_quota()))
}

/// An empty rate means the site's own.
fn checked_rate(typed: Patch<String>) -> Result<Patch<String>> {
    let Some(Some(typed)) = typed else { return Ok(typed) };
    let rate = typed.trim().to_lowercase();
    if rate.is_empty() {
        return Ok(Some(None));
    }
    if rate.parse::<RateLimit>().is_err() {
        return Err(Error::invalid("rate_limit", text::bad_rate()));
    }
    Ok(Some(Some(rate)))
}

async fn record(txn: &DatabaseTransaction, admin: Admin<'_>, before: &user::Model, after: &user::Model) -> Result<()> {
    let note = async |action, detail: String| audit::record(txn, Some(admin), action, &after.email, &detail).await;
    let (was, is) = (AccountStanding::of(before), AccountStanding::of(after));
    if was.banned != is.banned {
        note(if is.banned { Action::Ban } else { Action::Unban }, String::new()).await?;
    }
    if was.deactivated != is.deactivated {
        note(if is.deactivated { Action::Deactivate } else { Action::Reactivate }, String::new()).await?;
    }
    if before.is_admin != after.is_admin {
        note(if after.is_admin { Action::GrantAdmin } else { Action::RevokeAdmin }, String::new()).await?;
    }
    let limits = |user: &user::Model| {
        let (rate, quota) = (user.rate_limit.as_deref(), user.link_quota.map(grouped));
        format!("{}, {}", rate.unwrap_or("–"), quota.as_deref().unwrap_or("–"))
    };
    if limits(before) != limits(after) {
        note(Action::SetLimits, format!("{} → {}", limits(before), limits(after))).await?;
    }
    Ok(())
}

/// Makes an account without a password. Its owner gets in by a reset link, or by single sign-on with this email.
pub async fn create(db: &Db, scope: &Scope, email: &str) -> Result<UserId> {
    let admin = scope.admin()?;
    let txn = db.orm().begin().await?;
    let user = accounts::create_user(&txn, NewUser::without_password(Email::parse(email)?)).await?;
    audit::record(&txn, Some(admin), Action::CreateUser, &user.email, "").await?;
    txn.commit().await?;
    Ok(user.id)
}
