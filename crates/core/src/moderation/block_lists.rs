//! Blocking all the hosts in a file, and lifting them together.

use std::io::Read;

use duan_model::moderation::{BlockList, Loaded};
use duan_model::postgres::internal;
use duan_model::text::{grouped, moderation as text};
use duan_model::{Error, ErrorCode, Result};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, TransactionTrait};

use super::host_list::HostList;
use super::{Moderation, reports};
use crate::audit::{self, Action};
use crate::db::entities::block::{Column, Entity};
use crate::db::{Db, NO_STATEMENT_DEADLINE, sql};
use crate::feed::Change;
use crate::scope::{Admin, Scope};

const MAX_NAME_CHARS: usize = 100;
const SKIPPED_SHOWN: usize = 10;

/// Adds the file's hosts to the list called `name`. `admin` is `None` on the command line.
pub async fn load(
    moderation: &Moderation,
    admin: Option<Admin<'_>>,
    name: &str,
    file: impl Read + Send + 'static,
) -> Result<Loaded> {
    let name: String = name.trim().chars().filter(|c| !c.is_control()).take(MAX_NAME_CHARS).collect();
    let name = if name.is_empty() { "hosts" } else { &name };
    let bad_file = |detail| ErrorCode::InvalidFile.because(detail).at("file");
    let list = tokio::task::spawn_blocking(|| HostList::read(file)).await.map_err(internal)?;
    let HostList { hosts, mut skipped } = list.map_err(|cause| bad_file(text::unreadable_list(cause.to_string())))?;
    if hosts.is_empty() {
        return Err(bad_file(text::no_hosts()));
    }

    let found = hosts.len() as u64;
    let txn = moderation.db.orm().begin().await?;
    txn.execute_unprepared(NO_STATEMENT_DEADLINE).await?;
    let insert = "INSERT INTO blocks (kind, list, value) SELECT 'host', $1, unnest($2::text[]) ON CONFLICT DO NOTHING";
    let added = txn.execute_raw(sql(insert, [name.into(), Vec::from_iter(hosts).into()])).await?.rows_affected();
    if added > 0 {
        audit::record(&txn, admin, Action::LoadList, name, &format!("+{}", grouped(added))).await?;
        moderation.feed.commit(txn, &[Change::Blocks(None)]).await?;
        reports::follow_policy(moderation, admin).await?;
    }
    let skipped_count = skipped.len() as u64;
    skipped.truncate(SKIPPED_SHOWN);
    Ok(Loaded { added, known: found - added, skipped: skipped_count, skipped_lines: skipped })
}

pub async fn list(db: &Db, scope: &Scope) -> Result<Vec<BlockList>> {
    scope.must_be_admin()?;
    let query = "SELECT list, count(*), max(created_at) FROM blocks WHERE list <> '' GROUP BY list ORDER BY list";
    let rows = sqlx::query_as(query).fetch_all(&db.pool()).await?;
    Ok(rows.into_iter().map(|(name, hosts, loaded_at)| BlockList { name, hosts, loaded_at }).collect())
}

/// Hosts that are also blocked singly, or by another list, stay blocked.
pub async fn lift(moderation: &Moderation, scope: &Scope, name: &str) -> Result<()> {
    let admin = scope.admin()?;
    let txn = moderation.db.orm().begin().await?;
    txn.execute_unprepared(NO_STATEMENT_DEADLINE).await?;
    let delete = Entity::delete_many().filter(Column::List.eq(name)).filter(Column::List.ne(""));
    let lifted = delete.exec(&txn).await?.rows_affected;
    if lifted == 0 {
        return Err(Error::not_found());
    }
    audit::record(&txn, Some(admin), Action::LiftList, name, &format!("−{}", grouped(lifted))).await?;
    moderation.feed.commit(txn, &[Change::Blocks(None)]).await?;
    reports::follow_policy(moderation, Some(admin)).await
}
