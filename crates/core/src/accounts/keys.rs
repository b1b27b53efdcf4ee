//! API keys: random, shaped like a UUID because some clients insist, shown once and stored hashed.

use chrono::{DateTime, TimeDelta, Utc};
use duan_model::account::KeyInfo;
use duan_model::text::{accounts as text, common};
use duan_model::{Error, ErrorCode, KeyId, Result, WorkspaceId, is_label};
use sea_orm::ActiveValue::Set;
use sea_orm::{
    ActiveModelTrait, ColumnTrait, EntityTrait, PaginatorTrait, QueryFilter, QueryOrder, QuerySelect, TransactionTrait,
};
use sqlx::AssertSqlSafe;
use uuid::Uuid;

use super::scopes::AccountRow;
use super::{Accounts, secret, users};
use crate::db::Db;
use crate::db::entities::{api_key, user};
use crate::scope::Scope;

const MAX_NAME: usize = 100;
const MAX_KEYS: u64 = 100;
/// How stale a key's last use may be. A busy key then costs one write a minute, not one a request.
const LAST_USE_GRAIN: TimeDelta = TimeDelta::minutes(1);

#[derive(sqlx::FromRow)]
struct KeyRow {
    key_id: KeyId,
    read_only: bool,
    bound_to: Option<WorkspaceId>,
    last_used_at: Option<DateTime<Utc>>,
    #[sqlx(flatten)]
    account: AccountRow,
}

/// The active account that an API key belongs to, with the rights that the key leaves it.
pub async fn by_key(accounts: &Accounts, key: &str) -> Result<Scope> {
    let query = sqlx::query_as::<_, KeyRow>(AssertSqlSafe(format!(
        "SELECT key_id, read_only, bound_to, last_used_at, {}
         FROM (SELECT id AS key_id, user_id AS holder, read_only, workspace_id AS bound_to, last_used_at
               FROM api_keys WHERE hash = $1) found
         JOIN users ON id = holder WHERE state = 'active'",
        AccountRow::columns()
    )));
    let unknown = || ErrorCode::Unauthorized.because(common::key_needed());
    let found = query.bind(secret::digest(&key.to_ascii_lowercase())).fetch_optional(&accounts.db.pool()).await?;
    let key = found.ok_or_else(unknown)?;
    let now = accounts.db.now();
    if key.last_used_at.is_none_or(|at| (now - at).abs() > LAST_USE_GRAIN) {
        let used = "UPDATE api_keys SET last_used_at = $2
                    WHERE id = (SELECT id FROM api_keys WHERE id = $1 FOR NO KEY UPDATE SKIP LOCKED)";
        // Not worth a wait or a refusal: a database that is read-only or full can still answer what was asked.
        sqlx::query(used).bind(key.key_id).bind(now).execute(&accounts.db.pool()).await.ok();
    }
    let scope = key.account.into_scope(&accounts.config).read_only_if(key.read_only);
    match key.bound_to {
        Some(workspace) => scope.bound_to(workspace).map_err(|_| unknown()),
        None => Ok(scope),
    }
}

/// Gives the new key, which cannot be read again. With `only`, it reaches that workspace and nothing else.
pub async fn create_key(
    db: &Db,
    scope: &Scope,
    name: &str,
    read_only: bool,
    only: Option<WorkspaceId>,
) -> Result<String> {
    scope.must_manage()?;
    if let Some(workspace) = only {
        scope.in_workspace(workspace).map_err(|error| error.at("workspace_id"))?;
    }
    let name = name.trim();
    if !is_label(name, MAX_NAME) {
        return Err(Error::invalid("name", text::key_name_length(MAX_NAME)));
    }
    let txn = db.orm().begin().await?;
    // The lock orders this after a ban that is under way, which would otherwise miss the new key.
    let owner = user::Entity::find_by_id(scope.user_id).lock_exclusive().one(&txn).await?;
    users::must_be_active(&owner.ok_or_else(Error::not_found)?)?;
    if api_key::Entity::find().filter(api_key::Column::UserId.eq(scope.user_id)).count(&txn).await? >= MAX_KEYS {
        return Err(Error::invalid("name", text::too_many_keys(MAX_KEYS)));
    }
    let key = Uuid::new_v4().to_string();
    let row = api_key::ActiveModel {
        user_id: Set(scope.user_id),
        name: Set(name.to_owned()),
        hash: Set(secret::digest(&key)),
        read_only: Set(read_only),
        workspace_id: Set(only),
        ..Default::default()
    };
    row.insert(&txn).await?;
    txn.commit().await?;
    Ok(key)
}

/// The account's keys, newest first.
pub async fn keys(db: &Db, scope: &Scope) -> Result<Vec<KeyInfo>> {
    let mine = api_key::Entity::find().filter(api_key::Column::UserId.eq(scope.user_id));
    let rows = mine.order_by_desc(api_key::Column::Id).all(&db.orm()).await?;
    let info = |api_key::Model { id, name, read_only, workspace_id, created_at, last_used_at, .. }| KeyInfo {
        id,
        name,
        read_only,
        workspace_id,
        created_at,
        last_used_at,
    };
    Ok(rows.into_iter().map(info).collect())
}

pub async fn revoke_key(db: &Db, scope: &Scope, id: KeyId) -> Result<()> {
    scope.must_manage()?;
    let mine = api_key::Entity::delete_many().filter(api_key::Column::UserId.eq(scope.user_id));
    let deleted = mine.filter(api_key::Column::Id.eq(id)).exec(&db.orm()).await?;
    if deleted.rows_affected == 0 { Err(Error::not_found()) } else { Ok(()) }
}
