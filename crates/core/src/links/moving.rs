//! Moving links to another workspace. Their codes go along here; triggers take their tags and statistics.

use duan_model::text::{links, workspaces as text};
use duan_model::webhook::EventKind;
use duan_model::workspace::Role;
use duan_model::{ErrorCode, LinkId, Result, WorkspaceId};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, QueryFilter, TransactionTrait};

use super::announce::News;
use super::history::Edit;
use super::{LinkStore, access, bulk, cards, claim, quota, row};
use crate::db::entities::link::WORKSPACE;
use crate::db::entities::{code, link};
use crate::db::sql;
use crate::scope::{Scope, Writer};

pub struct Moved {
    /// Of those that were not there already.
    pub ids: Vec<LinkId>,
    /// Whether the scope could move them to the workspace that it is in.
    pub can_return: bool,
}

/// All of them or none.
pub async fn move_links(store: &LinkStore, scope: &Scope, ids: &[LinkId], to: WorkspaceId) -> Result<Moved> {
    let writer = scope.writer()?;
    let bytes = bulk::check_selection(store, scope, ids).await?;
    store.allowances.spend_on_edits(scope, ids.len(), 2 * bytes)?;
    let txn = store.db.orm().begin().await?;
    let mut links = access::lock(&txn, writer, ids).await?;
    links.retain(|link| link.workspace() != to);
    let ids = relocate(store, &txn, writer, links, to).await?;
    let can_return =
        scope.role_in(to) == Some(Role::Owner) && barred(store, &txn, &ids, scope.workspace()).await?.is_none();
    let change = claim::codes_changed(&txn, &ids).await?;
    store.feed.commit(txn, &[change]).await?;
    Ok(Moved { ids, can_return })
}

/// A short URL of these links on a domain that the workspace may not use. An old code counts too: it still answers.
async fn barred(
    store: &LinkStore,
    txn: &DatabaseTransaction,
    ids: &[LinkId],
    to: WorkspaceId,
) -> Result<Option<String>> {
    let domains = &store.edge.domains;
    let closed = domains.all().into_iter().filter(|domain| !domain.is_open_to(to)).map(|domain| domain.id);
    let theirs = code::Entity::find().filter(code::Column::LinkId.is_in(ids.iter().copied()));
    let found = theirs.filter(code::Column::DomainId.is_in(closed)).one(txn).await?;
    Ok(found.map(|code| domains.short_url(code.domain_id, &code.code)))
}

/// Moves locked links. It takes an owner where they leave, and an editor where they arrive. To the webhooks of the
/// one workspace they are deleted, and to those of the other they are new.
pub(super) async fn relocate(
    store: &LinkStore,
    txn: &DatabaseTransaction,
    writer: Writer<'_>,
    links: Vec<link::Model>,
    to: WorkspaceId,
) -> Result<Vec<LinkId>> {
    writer.must_manage()?;
    if links.iter().any(|link| writer.role_in(link.workspace()) != Some(Role::Owner)) {
        return Err(ErrorCode::Forbidden.because(text::only_owners_move()));
    }
    let there = writer.in_workspace(to)?;
    there.editor()?;
    let ids: Vec<_> = links.iter().map(|link| link.id).collect();
    if let Some(short_url) = barred(store, txn, &ids, to).await? {
        return Err(ErrorCode::Conflict.because(text::cannot_move(short_url)));
    }
    if let Some(link) = links.iter().find(|link| link.preview.is_some()) {
        let arrived = link::Model { workspace_id: Some(to), ..link.clone() };
        cards::must_be_allowed(txn, &store.config, &arrived).await?;
    }
    News::of(EventKind::Deleted, &ids).tell(&store.edge, txn).await?;
    // A move waits for a flush of clicks, which takes seconds on a busy site.
    txn.execute_unprepared("SET LOCAL lock_timeout = '10s'").await?;
    if there.team().is_none() {
        take_over(store, txn, writer, &links).await?;
    }
    let codes = code::Entity::update_many().col_expr(code::Column::WorkspaceId, Expr::value(to));
    codes.filter(code::Column::LinkId.is_in(ids.iter().copied())).exec(txn).await?;
    claim::must_keep_segments(txn, &store.edge.domains, &ids).await?;
    must_keep_external_ids(txn, &ids, to).await?;
    let edit = Edit { column: "workspace_id", value: "$3", condition: "id = ANY ($2)" };
    let moved = edit.run(txn, writer, &[ids.into(), there.team().into()]).await?;
    News::of(EventKind::Created, &moved).tell(&store.edge, txn).await?;
    Ok(moved)
}

/// Refuses if one of the links `ids` has an external id that is in use in the workspace `to`.
pub(super) async fn must_keep_external_ids(txn: &DatabaseTransaction, ids: &[LinkId], to: WorkspaceId) -> Result<()> {
    let repeated = format!(
        "SELECT l.external_id FROM links arriving JOIN links l USING (external_id)
         WHERE arriving.id = ANY ($1) AND {WORKSPACE} = $2 AND l.id <> arriving.id LIMIT 1"
    );
    let Some(row) = txn.query_one_raw(sql(&repeated, [ids.to_vec().into(), to.into()])).await? else { return Ok(()) };
    Err(ErrorCode::ExternalIdTaken.because(links::external_id_there(row.try_get_by_index::<String>(0)?)))
}

/// Whoever has a link in their personal workspace answers for it, and holds it within their quota.
async fn take_over(
    store: &LinkStore,
    txn: &DatabaseTransaction,
    writer: Writer<'_>,
    links: &[link::Model],
) -> Result<()> {
    let others: Vec<_> = links.iter().filter(|link| link.user_id != writer.user_id).collect();
    // That would lift a ban.
    if others.iter().any(|link| row::is_blocked(&store.edge.policy, link)) {
        return Err(ErrorCode::Conflict.because(text::blocked_stays()));
    }
    let gained = links.iter().filter(|link| quota::charged_to(link) != writer.user_id).count();
    quota::must_fit(&writer, quota::room(txn, &writer).await?, gained)?;
    let mine = link::Entity::update_many().col_expr(link::Column::UserId, Expr::value(writer.user_id));
    mine.filter(link::Column::Id.is_in(others.iter().map(|link| link.id))).exec(txn).await?;
    Ok(())
}
