//! One action on a selection of links.

use duan_model::link::limits;
use duan_model::mass_edit::BulkAction;
use duan_model::text::{bounds, links as text};
use duan_model::webhook::EventKind;
use duan_model::{Error, LinkId, Result};
use sea_orm::{DatabaseTransaction, TransactionTrait};

use super::announce::{News, Occasion};
use super::history::{BATCH, Edit};
use super::parts::ROW_BYTES;
use super::{LinkStore, access, claim, fields, trash};
use crate::audit::Action;
use crate::feed::Change;
use crate::scope::{Scope, Writer};

/// Twice what a page of the list can hold.
pub(super) const SELECTION_MIB: usize = 4;

/// Gives the ids of the links that changed: the action's inverse on those undoes it. Only tagging reads `tag`.
pub async fn bulk(
    store: &LinkStore,
    scope: &Scope,
    action: BulkAction,
    ids: &[LinkId],
    tag: &str,
) -> Result<Vec<LinkId>> {
    let writer = scope.writer()?;
    let bytes = check_selection(store, scope, ids).await?;
    // A link can be deleted only once for each time that it is made or brought back.
    if action != BulkAction::Delete {
        store.allowances.spend_on_edits(scope, ids.len(), 2 * bytes)?;
    }
    let txn = store.db.orm().begin().await?;
    let (changed, change) = apply(store, &txn, writer, action, ids, tag, None).await?;
    store.feed.commit(txn, &[change]).await?;
    Ok(changed)
}

/// Gives the links that changed, and what to commit to the feed.
pub(super) async fn apply(
    store: &LinkStore,
    txn: &DatabaseTransaction,
    writer: Writer<'_>,
    action: BulkAction,
    ids: &[LinkId],
    tag: &str,
    occasion: Option<&Occasion>,
) -> Result<(Vec<LinkId>, Change)> {
    let (column, value, condition) = match action {
        BulkAction::Delete => return trash::discard(store, txn, writer, ids, occasion).await,
        BulkAction::Restore => return trash::restore(store, txn, writer, ids, occasion).await,
        BulkAction::Tag => ("tags", "array_append(tags, $3)", "id = ANY ($2) AND $3 <> ALL (tags)"),
        BulkAction::Untag => ("tags", "array_remove(tags, $3)", "id = ANY ($2) AND $3 = ANY (tags)"),
        BulkAction::Disable | BulkAction::Enable => ("disabled", "$3", "id = ANY ($2) AND disabled <> $3"),
    };
    let tag = match action {
        BulkAction::Tag | BulkAction::Untag => Some(fields::tag(tag).map_err(|error| error.at("tag"))?),
        _ => None,
    };
    let links = access::lock(txn, writer, ids).await?;
    let overfills = |tag: &String| links.iter().any(|link| link.tags.len() >= limits::TAGS && !link.tags.contains(tag));
    if action == BulkAction::Tag && tag.as_ref().is_some_and(overfills) {
        return Err(Error::invalid("tag", text::too_many_tags(limits::TAGS)));
    }
    let ids: Vec<_> = links.iter().map(|link| link.id).collect();
    let argument = match tag.clone() {
        Some(tag) => tag.into(),
        None => (action == BulkAction::Disable).into(),
    };
    let changed = Edit { column, value, condition }.run(txn, writer, &[ids.into(), argument]).await?;
    let edited: Vec<_> = links.into_iter().filter(|link| changed.contains(&link.id)).collect();
    access::audit_others(txn, &store.edge.domains, writer, Action::EditLink, &edited).await?;
    let news = News::of(EventKind::Updated, &changed).once_tagged(tag.as_slice());
    news.during(occasion).tell(&store.edge, txn).await?;
    let change = claim::codes_changed(txn, &changed).await?;
    Ok((changed, change))
}

/// Refuses too large a selection, and gives its bytes.
pub(super) async fn check_selection(store: &LinkStore, scope: &Scope, ids: &[LinkId]) -> Result<usize> {
    if !(1..=BATCH).contains(&ids.len()) {
        return Err(Error::invalid("ids", text::bad_selection(BATCH)));
    }
    let bytes = store.turns.costly(scope, measure(store, scope, ids)).await?;
    if bytes > SELECTION_MIB << 20 && ids.len() > 1 {
        return Err(Error::invalid("ids", bounds::selection_too_large(SELECTION_MIB)));
    }
    Ok(bytes)
}

/// The bytes of those of `ids` that the scope may change or bring back.
async fn measure(store: &LinkStore, scope: &Scope, ids: &[LinkId]) -> Result<usize> {
    let sum = format!("coalesce(sum({}), 0)::bigint", *ROW_BYTES);
    let mut live = access::select_by_id(store, scope, ids, &sum);
    let live: i64 = live.build_query_scalar().persistent(false).fetch_one(&store.db.pool()).await?;
    Ok(live as usize + trash::measure(&store.db, scope, ids).await?)
}
