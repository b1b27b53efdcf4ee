//! What becomes of links when someone leaves.

use duan_edge::Edge;
use duan_model::webhook::EventKind;
use duan_model::{LinkId, Result, UserId, WorkspaceId};
use sea_orm::sea_query::Expr;
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, QueryFilter, QuerySelect, TransactionTrait,
};

use super::announce::{News, Occasion};
use super::history::{BATCH, Edit};
use super::{LinkStore, claim, moving, parts, trash};
use crate::db::entities::{code, link};
use crate::db::{NO_STATEMENT_DEADLINE, sql};
use crate::feed::Change;
use crate::scope::Admin;

/// Who answers for the row `l` of a team once the user `$1` is gone: its longest-standing owner who can sign in. Where
/// a ban has left none, another member does, or an admin.
const HEIR: &str = "coalesce(
    (SELECT id FROM members m JOIN users ON id = m.user_id WHERE m.workspace_id = l.workspace_id AND id <> $1
       AND state = 'active' ORDER BY role = 'owner' DESC, joined_at LIMIT 1),
    (SELECT min(id) FROM users WHERE is_admin AND state = 'active'))";

#[derive(Clone, Copy, Debug)]
pub enum Holding {
    Link(LinkId),
    /// All the links that a user answers for.
    AllOf(UserId),
}

/// Gives a batch of links to the user `to`, whatever that user's quota. A personal link moves, with its codes and
/// statistics; a team's stays where it is, and `to` answers for it. Says how many, and what to commit to the feed.
pub async fn hand_over(
    edge: &Edge,
    txn: &DatabaseTransaction,
    admin: Admin<'_>,
    holding: Holding,
    to: UserId,
    occasion: Option<&Occasion>,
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
    let personal =
        link::Entity::find().select_only().column(link::Column::Id).filter(link::Column::Id.is_in(part.clone()));
    let personal: Vec<LinkId> = personal.filter(link::Column::WorkspaceId.is_null()).into_tuple().all(txn).await?;
    moving::must_keep_external_ids(txn, &personal, WorkspaceId::personal(to)).await?;
    News::of(EventKind::Deleted, &personal).during(occasion).tell(edge, txn).await?;
    let edit = Edit { column: "user_id", value: "$3", condition: "id = ANY ($2)" };
    let ids = edit.run(txn, admin.writer(), &[part.into(), to.into()]).await?;
    let follow = "UPDATE codes c SET user_id = l.user_id FROM links l
        WHERE l.id = ANY ($1) AND c.link_id = l.id AND l.workspace_id IS NULL";
    txn.execute_raw(sql(follow, [ids.clone().into()])).await?;
    News::of(EventKind::Created, &personal).during(occasion).tell(edge, txn).await?;
    // All of a user's codes follow in the end.
    if matches!(holding, Holding::Link(_)) {
        claim::must_keep_segments(txn, &edge.domains, &personal).await?;
    }
    Ok((ids.len(), claim::codes_changed(txn, &ids).await?))
}

/// Lets `to`, or nobody, claim the codes of the personal links that `from` has deleted.
pub async fn hand_over_retired_codes(txn: &DatabaseTransaction, from: UserId, to: Option<UserId>) -> Result<()> {
    txn.execute_unprepared(NO_STATEMENT_DEADLINE).await?;
    code::Entity::update_many()
        .col_expr(code::Column::WorkspaceId, Expr::value(to.map(WorkspaceId::personal)))
        .filter(code::Column::WorkspaceId.eq(WorkspaceId::personal(from)))
        .filter(code::Column::LinkId.is_null())
        .exec(txn)
        .await?;
    Ok(())
}

/// Deletes a batch of a user's personal links for good. Says whether there were any.
pub async fn erase_some_of(store: &LinkStore, user_id: UserId) -> Result<bool> {
    trash::erase_some(store, Expr::cust_with_values("coalesce(workspace_id, user_id) = $1", [user_id])).await
}

/// Leaves a batch of the team links that a user answers for to their heirs, and with the last batch those in the trash.
/// Says whether there were any.
pub async fn bequeath_some_of(store: &LinkStore, user_id: UserId) -> Result<bool> {
    let theirs = link::Entity::find().filter(link::Column::UserId.eq(user_id));
    let batch = theirs.filter(link::Column::WorkspaceId.is_not_null()).select_only().column(link::Column::Id);
    let txn = store.db.orm().begin().await?;
    let batch: Vec<LinkId> = batch.limit(BATCH as u64).lock_exclusive().into_tuple().all(&txn).await?;
    if batch.is_empty() {
        let trashed = format!(
            "UPDATE link_trash l SET link = link || jsonb_build_object(
                 'user_id', {HEIR}, 'created_by', coalesce((link ->> 'created_by')::bigint, $1))
             WHERE workspace_id IS NOT NULL AND (link ->> 'user_id')::bigint = $1"
        );
        txn.execute_raw(sql(&trashed, [user_id.into()])).await?;
        txn.commit().await?;
        return Ok(false);
    }
    let part = parts::first_part(&txn, &batch).await?;
    let live = format!("UPDATE links l SET user_id = {HEIR} WHERE id = ANY ($2)");
    txn.execute_raw(sql(&live, [user_id.into(), part.to_vec().into()])).await?;
    let change = claim::codes_changed(&txn, part).await?;
    store.feed.commit(txn, &[change]).await?;
    Ok(true)
}
