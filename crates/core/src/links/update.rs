//! Changing one link.

use duan_model::code::Alias;
use duan_model::link::{Link, LinkInput, Patch};
use duan_model::text::links as text;
use duan_model::webhook::EventKind;
use duan_model::{ErrorCode, LinkId, Result, WorkspaceId};
use sea_orm::{ActiveModelTrait, DatabaseTransaction, IntoActiveModel, Iterable, ModelTrait, TransactionTrait};

use super::allowances::Allowance;
use super::announce::News;
use super::claim::{self, claim_any, has_alias};
use super::{LinkStore, access, cards, derive_columns, fields, history, moving, row};
use crate::audit::Action;
use crate::config::Config;
use crate::db::entities::link;
use crate::scope::{Scope, Writer};

pub async fn update(store: &LinkStore, scope: &Scope, id: LinkId, input: LinkInput) -> Result<Link> {
    let writer = scope.writer()?;
    let password_hash = fields::password_hash(store, scope, &input.password).await?;
    let txn = store.db.orm().begin().await?;
    let mut before = access::lock(&txn, writer, &[id]).await?.remove(0);
    let to = input.workspace_id.map(|to| to.unwrap_or(WorkspaceId::personal(scope.user_id)));
    let to = to.filter(|to| *to != before.workspace());
    if let Some(to) = to {
        moving::relocate(store, &txn, writer, vec![before], to).await?;
        before = access::lock(&txn, writer, &[id]).await?.remove(0);
    }
    let mut link = before.clone();
    fields::apply(store, scope, &mut link, &input)?;
    link.password_hash = password_hash.unwrap_or(link.password_hash);
    if link.preview != before.preview {
        cards::must_be_allowed(&txn, &store.config, &link).await?;
    }
    answer_for(store, scope, &before, &mut link)?;
    recode(&store.config, &txn, &before, &mut link, &input.alias).await?;
    if (link.domain_id, &link.code) != (before.domain_id, &before.code) {
        store.edge.domains.must_be_open(link.domain_id, link.workspace())?;
        store.allowances.spend(scope, Allowance::Renames, 1)?;
    }
    let is_edited = link != before;
    if !is_edited && to.is_none() {
        txn.rollback().await?;
        return access::get(store, scope, id).await;
    }
    store.allowances.spend_on_edits(scope, 1, row::size(&before) + row::size(&link))?;
    if is_edited {
        save(store, &txn, writer, &before, link).await?;
        News::of(EventKind::Updated, &[id]).once_tagged(&before.tags).tell(&store.edge, &txn).await?;
    }
    let change = claim::codes_changed(&txn, &[id]).await?;
    store.feed.commit(txn, &[change]).await?;
    access::get(store, scope, id).await
}

/// What follows from a change to a link's addresses.
pub(super) fn answer_for(store: &LinkStore, scope: &Scope, before: &link::Model, link: &mut link::Model) -> Result<()> {
    let has_new_urls = row::urls(link) != row::urls(before);
    // Otherwise whoever had a link blocked could point it at their next host, and their mail would work again.
    if has_new_urls && !scope.is_admin() && row::is_blocked(&store.edge.policy, before) {
        return Err(ErrorCode::BlockedDestination.because(text::blocked_link()).at("url"));
    }
    // Whoever last set a team link's addresses answers for it.
    if has_new_urls && link.workspace_id.is_some() {
        link.user_id = scope.user_id;
    }
    Ok(())
}

/// Writes an edited link, with its history.
pub(super) async fn save(
    store: &LinkStore,
    txn: &DatabaseTransaction,
    writer: Writer<'_>,
    before: &link::Model,
    mut link: link::Model,
) -> Result<()> {
    derive_columns(&mut link);
    history::record(&store.edge, txn, writer, before, &link).await?;
    access::audit_others(txn, &store.edge.domains, writer, Action::EditLink, std::slice::from_ref(&link)).await?;
    changed_columns(before, link).update(txn).await?;
    Ok(())
}

/// Gives a link that has no title the one from its destination's page. That is nobody's edit, so it has no history and
/// no event.
pub async fn fill_title(txn: &DatabaseTransaction, before: &link::Model, title: String) -> Result<()> {
    let mut link = link::Model { title: Some(title), ..before.clone() };
    derive_columns(&mut link);
    changed_columns(before, link).update(txn).await?;
    Ok(())
}

/// PostgreSQL stores a long value anew whenever its column is set, even to the same.
fn changed_columns(before: &link::Model, after: link::Model) -> link::ActiveModel {
    let differs = |&column: &link::Column| ModelTrait::get(before, column) != ModelTrait::get(&after, column);
    let changed: Vec<_> = link::Column::iter().filter(differs).collect();
    let mut row = after.into_active_model();
    for column in changed {
        row.reset(column);
    }
    row
}

/// Claims the code that a new alias or a new domain calls for. The old code stays the link's, and goes on answering.
async fn recode(
    config: &Config,
    txn: &DatabaseTransaction,
    before: &link::Model,
    link: &mut link::Model,
    alias: &Patch<String>,
) -> Result<()> {
    let moved = link.domain_id != before.domain_id;
    match alias {
        Some(Some(typed)) if typed.trim() != before.code => {
            claim::must_claim(txn, link, Alias::parse(typed)?.as_str(), true).await
        }
        Some(None) if has_alias(txn, before).await? => claim_any(config, txn, link).await,
        _ if moved => {
            let is_alias = has_alias(txn, before).await?;
            claim::must_claim(txn, link, &before.code, is_alias).await
        }
        _ => Ok(()),
    }
}
