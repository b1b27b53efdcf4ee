//! What becomes of links when someone leaves.

use duan_model::{LinkId, Result, UserId};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, QueryFilter, QuerySelect};

use super::history::{BATCH, Edit};
use super::{LinkStore, claim, parts, trash};
use crate::db::NO_STATEMENT_DEADLINE;
use crate::db::entities::{code, link};
use crate::feed::Change;
use crate::scope::Admin;

#[derive(Clone, Copy, Debug)]
pub enum Holding {
    Link(LinkId),
    /// All of a user's links.
    AllOf(UserId),
}

/// Gives a batch of links to the user `to`, with their codes, history and statistics, whatever that user's quota. Says
/// how many, and what to commit to the feed.
pub async fn hand_over(
    txn: &DatabaseTransaction,
    admin: Admin<'_>,
    holding: Holding,
    to: UserId,
) -> Result<(usize, Change)> {
    let held = match holding {
        Holding::Link(id) => link::Column::Id.eq(id),
        Holding::AllOf(user) => link::Column::UserId.eq(user),
    };
    let batch = link::Entity::find().select_only().column(link::Column::Id).filter(held);
    let batch = batch.filter(link::Column::UserId.ne(to)).limit(BATCH as u64).lock_exclusive();
    let batch: Vec<LinkId> = batch.into_tuple().all(txn).await?;
    // Every node reads these links again, and a block that is made meanwhile waits for that.
    let part = parts::first_part(txn, &batch).await?.to_vec();
    let edit = Edit { column: "user_id", value: "$3", condition: "id = ANY ($2)" };
    let ids = edit.run(txn, admin.editor(), &[part.into(), to.into()]).await?;
    let codes = code::Entity::update_many().col_expr(code::Column::UserId, Expr::value(to));
    codes.filter(code::Column::LinkId.is_in(ids.iter().copied())).exec(txn).await?;
    Ok((ids.len(), claim::codes_changed(txn, &ids).await?))
}

/// Lets `to`, or nobody, claim the codes of the links that `from` has deleted.
pub async fn hand_over_retired_codes(txn: &DatabaseTransaction, from: UserId, to: Option<UserId>) -> Result<()> {
    txn.execute_unprepared(NO_STATEMENT_DEADLINE).await?;
    let codes = code::Entity::update_many().col_expr(code::Column::UserId, Expr::value(to));
    codes.filter(code::Column::UserId.eq(from)).filter(code::Column::LinkId.is_null()).exec(txn).await?;
    Ok(())
}

/// Deletes a batch of a user's links for good. Says whether there were any.
pub async fn erase_some_of(store: &LinkStore, user_id: UserId) -> Result<bool> {
    trash::erase_some(store, link::Column::UserId.eq(user_id)).await
}
