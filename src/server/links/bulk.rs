//! One action on a selection of links.

use sea_orm::TransactionTrait;

use super::history::{BATCH, Edit};
use super::{claim, fields, row, trash};
use crate::model::link::{BulkAction, limits};
use crate::model::text::links as text;
use crate::model::{Error, Result};
use crate::server::accounts::Actor;
use crate::server::moderation::audit::{self, Action};
use crate::server::{App, feed};

/// Gives the ids of the links that changed: the action's inverse on those undoes it. Only tagging reads `tag`.
pub async fn bulk(app: &App, actor: &Actor, action: BulkAction, ids: &[i64], tag: &str) -> Result<Vec<i64>> {
    actor.must_write()?;
    if !(1..=BATCH).contains(&ids.len()) {
        return Err(Error::invalid("ids", text::bad_selection(BATCH)));
    }
    let (column, value, condition) = match action {
        BulkAction::Delete => return trash::discard(app, actor, ids).await,
        BulkAction::Restore => return trash::restore(app, actor, ids).await,
        BulkAction::Tag => ("tags", "array_append(tags, $3)", "id = ANY ($2) AND $3 <> ALL (tags)"),
        BulkAction::Untag => ("tags", "array_remove(tags, $3)", "id = ANY ($2) AND $3 = ANY (tags)"),
        BulkAction::Disable | BulkAction::Enable => ("disabled", "$3", "id = ANY ($2) AND disabled <> $3"),
    };
    let tag = (column == "tags").then(|| fields::tag(tag)).transpose().map_err(|error| error.at("tag"))?;
    let txn = app.db.orm().begin().await?;
    let links = row::lock_many(&txn, actor, ids).await?;
    let full = |tag: &String| links.iter().any(|link| link.tags.len() >= limits::TAGS && !link.tags.contains(tag));
    if action == BulkAction::Tag && tag.as_ref().is_some_and(full) {
        return Err(Error::invalid("tag", text::too_many_tags(limits::TAGS)));
    }
    let ids: Vec<_> = links.iter().map(|link| link.id).collect();
    let argument = tag.map_or((action == BulkAction::Disable).into(), Into::into);
    let changed = Edit { column, value, condition }.run(&txn, actor, &[ids.into(), argument]).await?;
    let edited: Vec<_> = links.into_iter().filter(|link| changed.contains(&link.id)).collect();
    audit::record_on_links(app, &txn, actor, Action::EditLink, &edited).await?;
    let change = claim::changed(&txn, &changed).await?;
    feed::commit(app, txn, &[change]).await?;
    Ok(changed)
}
