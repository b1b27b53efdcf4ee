//! How many links an account may hold.

use duan_model::text::links as text;
use duan_model::{Error, ErrorCode, Result, UserId};
use sea_orm::ConnectionTrait;

use crate::db::entities::link;
use crate::db::{Lock, sql};
use crate::scope::Scope;

/// How many more links the account may hold, if it has a quota. That stays true until `txn` ends.
pub async fn room(txn: &impl ConnectionTrait, scope: &Scope) -> Result<Option<i64>> {
    let Some(quota) = scope.link_quota else { return Ok(None) };
    txn.execute_unprepared(&Lock::Quota.on(scope.user_id.0)).await?;
    let count =
        "SELECT (SELECT count(*) FROM links WHERE user_id = $1 AND (workspace_id IS NULL OR created_by IS NULL))
              + (SELECT count(*) FROM links WHERE created_by = $1 AND workspace_id IS NOT NULL)";
    let held = txn.query_one_raw(sql(count, [scope.user_id.into()])).await?;
    let held: i64 = held.map_or(Ok(0), |row| row.try_get_by_index(0))?;
    Ok(Some((quota - held).max(0)))
}

/// Whose quota a link is in, as `room` counts: a team's link stays in its maker's, whoever edits it.
pub(super) fn charged_to(link: &link::Model) -> UserId {
    link.created_by.filter(|_| link.workspace_id.is_some()).unwrap_or(link.user_id)
}

pub fn quota_exceeded(scope: &Scope) -> Error {
    ErrorCode::QuotaExceeded.because(text::quota(scope.link_quota.unwrap_or_default()))
}

pub(super) fn must_fit(scope: &Scope, room: Option<i64>, count: usize) -> Result<()> {
    if room.is_some_and(|room| room < count as i64) { Err(quota_exceeded(scope)) } else { Ok(()) }
}
