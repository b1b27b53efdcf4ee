//! Whose a link is. Every read and change of links on someone's behalf goes through these.

use duan_edge::{Domains, Edge};
use duan_model::link::Link;
use duan_model::text::workspaces as text;
use duan_model::workspace::Role;
use duan_model::{Error, ErrorCode, LinkId, Result, WorkspaceId};
use sea_orm::sea_query::Expr;
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, ExprTrait, QueryFilter, QueryOrder, QuerySelect,
    TransactionTrait,
};
use sqlx::{Postgres, QueryBuilder};

use super::fields::view;
use super::row::{self, Counted};
use super::{Filter, LinkStore};
use crate::audit::{self, Action};
use crate::db::Db;
use crate::db::entities::link::{self, WORKSPACE, WORKSPACE_OF_LINKS};
use crate::scope::{Reach, Scope, Writer};

/// A link's id reaches it in any of the scope's workspaces, and an admin reaches all. Any other is not found.
pub async fn get(store: &LinkStore, scope: &Scope, id: LinkId) -> Result<Link> {
    Ok(view(&store.edge, find(&store.db, scope, id).await?))
}

/// The same, for someone who may change it.
pub async fn get_for_change(store: &LinkStore, writer: Writer<'_>, id: LinkId) -> Result<Link> {
    let found = find(&store.db, &writer, id).await?;
    must_be_editor(writer, std::slice::from_ref(&found.link))?;
    Ok(view(&store.edge, found))
}

/// For duan's own work: a link as `db` has it, whoever owns it.
pub async fn shown(edge: &Edge, db: &impl ConnectionTrait, id: LinkId) -> Result<Option<Link>> {
    Ok(row::fetch(db, &[id]).await?.pop().map(|found| view(edge, found)))
}

/// The team that has a link; none for a personal one.
pub async fn team_of(db: &Db, scope: &Scope, id: LinkId) -> Result<Option<WorkspaceId>> {
    Ok(find(db, scope, id).await?.link.workspace_id)
}

/// Whether the scope has a role in a link's workspace. Being an admin is none.
pub async fn is_member_for(db: &Db, scope: &Scope, id: LinkId) -> Result<bool> {
    Ok(row::fetch(&db.orm(), &[id]).await?.pop().is_some_and(|found| scope.role_in(found.link.workspace()).is_some()))
}

pub(super) async fn find(db: &Db, scope: &Scope, id: LinkId) -> Result<Counted> {
    match row::fetch(&db.orm(), &[id]).await?.pop() {
        Some(found) if scope.is_admin() || scope.role_in(found.link.workspace()).is_some() => Ok(found),
        _ => Err(Error::not_found()),
    }
}

/// `SELECT columns FROM links l WHERE …` for those of `ids` that the scope reaches, as `Filter::select` gives it.
pub(super) fn select_by_id(store: &LinkStore, scope: &Scope, ids: &[LinkId], columns: &str) -> QueryBuilder<Postgres> {
    let mut sql = Filter::ids(ids).select(&store.edge.domains, Reach::Site, columns);
    if !scope.is_admin() {
        sql.push(format_args!(" AND {WORKSPACE} = ANY (")).push_bind(scope.holding(Role::Viewer)).push(")");
    }
    sql
}

/// Reads the links that `txn` is about to change: those of `ids` that the writer reaches, of which there must be one.
/// It is refused if they may only view any of them.
pub(super) async fn lock(txn: &DatabaseTransaction, writer: Writer<'_>, ids: &[LinkId]) -> Result<Vec<link::Model>> {
    let mut query = link::Entity::find().filter(link::Column::Id.is_in(ids.iter().copied()));
    if !writer.is_admin() {
        query = query.filter(Expr::cust(WORKSPACE_OF_LINKS).is_in(writer.holding(Role::Viewer)));
    }
    let links = query.order_by_asc(link::Column::Id).lock_exclusive().all(txn).await?;
    if links.is_empty() {
        return Err(Error::not_found());
    }
    must_be_editor(writer, &links)?;
    Ok(links)
}

fn must_be_editor(writer: Writer<'_>, links: &[link::Model]) -> Result<()> {
    if writer.is_admin() || links.iter().all(|link| is_editor_of(&writer, link)) {
        Ok(())
    } else {
        Err(ErrorCode::Forbidden.because(text::editors_only()))
    }
}

/// Lets the writer erase a link's figures for as long as the link is in the workspace that this gives.
pub(crate) async fn allow_reset(store: &LinkStore, writer: Writer<'_>, id: LinkId) -> Result<WorkspaceId> {
    let txn = store.db.orm().begin().await?;
    let links = lock(&txn, writer, &[id]).await?;
    store.allowances.spend_on_edits(&writer, 1, 0)?;
    audit_others(&txn, &store.edge.domains, writer, Action::EditLink, &links).await?;
    txn.commit().await?;
    Ok(links[0].workspace())
}

fn is_editor_of(scope: &Scope, link: &link::Model) -> bool {
    scope.role_in(link.workspace()) >= Some(Role::Editor)
}

/// A condition on `links l`.
pub(super) fn push_within(sql: &mut QueryBuilder<Postgres>, reach: Reach) {
    push_workspace(sql, reach, WORKSPACE);
}

/// The same on `link_totals t`, whose indexes have links in the order of their clicks.
pub(super) fn push_totals_within(sql: &mut QueryBuilder<Postgres>, reach: Reach) {
    push_workspace(sql, reach, "t.user_id");
}

fn push_workspace(sql: &mut QueryBuilder<Postgres>, reach: Reach, column: &str) {
    match reach {
        Reach::Workspace(workspace) => sql.push(format_args!("{column} = ")).push_bind(workspace),
        Reach::Site => sql.push("true"),
    };
}

/// Notes `action` in the audit log for each of these links that the writer could change only as an admin.
pub(super) async fn audit_others(
    txn: &DatabaseTransaction,
    domains: &Domains,
    writer: Writer<'_>,
    action: Action,
    links: &[link::Model],
) -> Result<()> {
    for link in links.iter().filter(|link| !is_editor_of(&writer, link)) {
        let short_url = domains.short_url(link.domain_id, &link.code);
        audit::record_as(txn, Some(writer.email.clone()), action, &short_url, &link.url).await?;
    }
    Ok(())
}
