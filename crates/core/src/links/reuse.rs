//! Finding a link that serves in place of a new one.

use duan_edge::Edge;
use duan_model::Result;
use duan_model::code::Alias;
use duan_model::link::Link;
use sea_orm::{ConnectionTrait, Iterable};
use serde_json::json;

use super::create::NewLink;
use super::fields::view;
use super::row::{BESIDE, Counted, OWN_TITLE};
use crate::db::entities::link::{self, WORKSPACE};
use crate::db::{self, Lock, sql};
use crate::scope::Scope;

/// Which of the workspace's active links without options will do.
#[derive(Clone, Copy)]
pub(super) struct Reuse {
    pub with_alias: bool,
    /// When every link gets an expiry by default, having one does not set a link apart.
    pub with_expiry: bool,
}

/// For each new link, the link that serves in its place. Until `txn` ends, others who look for these URLs wait.
pub(super) async fn reusable(
    edge: &Edge,
    txn: &impl ConnectionTrait,
    scope: &Scope,
    new_links: &[&NewLink],
) -> Result<Vec<Option<Link>>> {
    let may_reuse = new_links.iter().filter(|new_link| new_link.reuse.is_some());
    let urls: Vec<_> = may_reuse.map(|new_link| new_link.link.url.clone()).collect();
    if urls.is_empty() {
        return Ok(vec![None; new_links.len()]);
    }
    // At most 32 locks for each workspace, taken in order: a long post neither deadlocks nor fills the lock table.
    let lock = "SELECT pg_advisory_xact_lock($1, key) FROM (
        SELECT DISTINCT ($2::bigint % 50000000 * 32 + (hashtext(url) & 31))::integer AS key FROM unnest($3::text[]) url
        ORDER BY key) keys";
    txn.execute_raw(sql(lock, [(Lock::Reuse as i32).into(), scope.workspace().into(), urls.into()])).await?;
    let columns = db::columns::<link::Entity>();
    let may_not_have = link::Column::iter().filter(|column| {
        column.is_option() && !matches!(column, link::Column::ExpiresAt | link::Column::DomainId | link::Column::Title)
    });
    let has_options = link::any_is_set(may_not_have);
    // One row for each new link at most, however many links have its URL.
    let oldest_plain = format!(
        "SELECT place, {columns}, {BESIDE}, (SELECT clicks FROM link_totals WHERE link_id = l.id),
                (SELECT last_clicked_at FROM link_totals WHERE link_id = l.id)
         FROM jsonb_to_recordset($2)
             AS wanted (place integer, wanted_url text, wanted_domain integer, alias text, with_alias bool, with_expiry bool),
         LATERAL (
             SELECT {columns} FROM (SELECT {columns} FROM links WHERE url = wanted_url OFFSET 0) l,
                 LATERAL (SELECT bool_or(any_case) AS aliased FROM codes WHERE link_id = l.id) c
             WHERE {WORKSPACE} = $1 AND domain_id = wanted_domain AND NOT {has_options} AND {OWN_TITLE} IS NULL
               AND (expires_at IS NULL OR with_expiry AND expires_at > now())
               AND coalesce(code = alias, true) AND (with_alias OR NOT aliased)
               AND NOT EXISTS (SELECT FROM blocks WHERE kind = 'link' AND md5(value) = md5(l.id::text))
             ORDER BY aliased, created_at LIMIT 1) l"
    );
    let wanted = |(place, new_link): (usize, &&NewLink)| {
        let reuse = new_link.reuse?;
        Some(json!({
            "place": place,
            "wanted_url": new_link.link.url,
            "wanted_domain": new_link.link.domain_id,
            "alias": new_link.alias.as_ref().map(Alias::as_str),
            "with_alias": reuse.with_alias,
            "with_expiry": reuse.with_expiry,
        }))
    };
    let wanted: serde_json::Value = new_links.iter().enumerate().filter_map(wanted).collect();
    let mut serving = vec![None; new_links.len()];
    for row in txn.query_all_raw(sql(&oldest_plain, [scope.workspace().into(), wanted.into()])).await? {
        serving[row.try_get::<i32>("", "place")? as usize] = Some(view(edge, Counted::read(&row)?));
    }
    Ok(serving)
}
