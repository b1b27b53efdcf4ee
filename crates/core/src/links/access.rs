//! Whose a link is. Every read and change of links on someone's behalf goes through these.

use duan_edge::Domains;
use duan_model::link::Link;
use duan_model::{Error, LinkId, Result};
use sea_orm::{ColumnTrait, DatabaseTransaction, EntityTrait, QueryFilter, QueryOrder, QuerySelect};
use sqlx::{Postgres, QueryBuilder};

use super::LinkStore;
use super::fields::view;
use super::row::{self, Counted};
use crate::audit::{self, Action};
use crate::db::Db;
use crate::db::entities::link;
use crate::scope::{Editor, Reach, Scope};

pub async fn get(store: &LinkStore, scope: &Scope, id: LinkId) -> Result<Link> {
    let Counted { link, clicks } = find(&store.db, scope, id).await?;
    Ok(view(&store.edge, link, clicks))
}

pub(super) async fn find(db: &Db, scope: &Scope, id: LinkId) -> Result<Counted> {
    match row::fetch(db, &[id]).await?.pop() {
        Some(found) if is_within(scope.links_by_id(), &found.link) => Ok(found),
        _ => Err(Error::not_found()),
    }
}

/// Reads the links that `txn` is about to change: those of `ids` that the editor reaches, of which there must be one.
pub(super) async fn lock(txn: &DatabaseTransaction, editor: Editor<'_>, ids: &[LinkId]) -> Result<Vec<link::Model>> {
    let mut query = link::Entity::find().filter(link::Column::Id.is_in(ids.iter().copied()));
    if let Reach::Workspace(workspace) = editor.links_by_id() {
        query = query.filter(link::Column::UserId.eq(workspace));
    }
    let links = query.order_by_asc(link::Column::Id).lock_exclusive().all(txn).await?;
    if links.is_empty() { Err(Error::not_found()) } else { Ok(links) }
}

pub(super) fn is_within(reach: Reach, link: &link::Model) -> bool {
    match reach {
        Reach::Workspace(workspace) => link.workspace() == workspace,
        Reach::Site => true,
    }
}

/// The same as a condition on `table`, which is the alias of `links` or of `link_totals`.
pub(super) fn push_within(sql: &mut QueryBuilder<Postgres>, reach: Reach, table: &str) {
    match reach {
        Reach::Workspace(workspace) => sql.push(format_args!("{table}.user_id = ")).push_bind(workspace),
        Reach::Site => sql.push("true"),
    };
}

/// Notes `action` in the audit log for each of these links that is not the editor's own: only an admin gets that far.
pub(super) async fn audit_others(
    txn: &DatabaseTransaction,
    domains: &Domains,
    editor: Editor<'_>,
    action: Action,
    links: &[link::Model],
) -> Result<()> {
    for link in links.iter().filter(|link| !is_within(editor.own_links(), link)) {
        let short_url = domains.short_url(link.domain_id, &link.code);
        audit::record_as(txn, Some(editor.email.clone()), action, &short_url, &link.url).await?;
    }
    Ok(())
}
