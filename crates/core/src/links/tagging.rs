//! Giving a selection of links several tags, and taking them back.

use duan_model::link::limits;
use duan_model::mass_edit::{BulkAction, Tagged};
use duan_model::text::links as text;
use duan_model::{Error, LinkId, Result};

use super::{LinkStore, access, bulk, fields};
use crate::scope::Scope;

/// Says which links gained which tag. A bad tag, or one too many for any link, refuses them all.
pub async fn add_tags(store: &LinkStore, scope: &Scope, ids: &[LinkId], typed: &[String]) -> Result<Vec<Tagged>> {
    let tags = fields::tags(typed).map_err(|error| error.at("tag"))?;
    if tags.is_empty() {
        return Err(Error::invalid("tag", text::bad_tag(limits::TAG_CHARS)));
    }
    if would_overfill(store, scope, ids, &tags).await? {
        return Err(Error::invalid("tag", text::too_many_tags(limits::TAGS)));
    }
    let mut added = Vec::new();
    for tag in tags {
        let ids = bulk(store, scope, BulkAction::Tag, ids, &tag).await?;
        if !ids.is_empty() {
            added.push(Tagged { tag, ids });
        }
    }
    Ok(added)
}

pub(super) async fn would_overfill(store: &LinkStore, scope: &Scope, ids: &[LinkId], tags: &[String]) -> Result<bool> {
    let mut sql = access::select_by_id(store, scope, ids, "count(*) > 0");
    sql.push(" AND (SELECT count(DISTINCT tag) FROM unnest(tags || ").push_bind(tags).push(") tag)");
    sql.push(" > ").push_bind(limits::TAGS as i64);
    Ok(sql.build_query_scalar().persistent(false).fetch_one(&store.db.pool()).await?)
}

/// Undoes `add_tags`, and says which links lost which tag.
pub async fn remove_tags(store: &LinkStore, scope: &Scope, added: Vec<Tagged>) -> Result<Vec<Tagged>> {
    if added.len() > limits::TAGS {
        return Err(Error::invalid("tag", text::too_many_tags(limits::TAGS)));
    }
    let mut removed = Vec::new();
    for Tagged { tag, ids } in added {
        let ids = bulk(store, scope, BulkAction::Untag, &ids, &tag).await?;
        removed.push(Tagged { tag, ids });
    }
    Ok(removed)
}
