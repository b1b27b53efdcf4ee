//! One change to all the links that match. They are noted when it is asked for, and a job then changes them in batches.
//! What became of each is kept for a day, so that the change can be undone.

mod job;
mod replace;

use std::time::Duration;

use chrono::{DateTime, Utc};
use duan_model::link::limits;
use duan_model::link_list::LinkQuery;
use duan_model::mass_edit::{BulkAction, MassOutcome, PastReplacement, Replacement};
use duan_model::postgres::internal;
use duan_model::text::{links as link_text, replacing as text};
use duan_model::{Error, ErrorCode, LinkId, MassEditId, Result, Text};
use job::MassEdit;
use sea_orm::{ConnectionTrait, TransactionTrait};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::allowances::MOST_CHARGED;
use super::matching::exact_filter;
use super::{Filter, LinkStore, fields};
use crate::db::{Db, sql};
use crate::jobs::{self, Shown};
use crate::scope::Scope;
use crate::tasks::Tasks;

pub use replace::{rehearse_replacement, replace};

pub(super) const MOST_LINKS: usize = 100_000;
/// SQL for whether a row of `mass_edits` may still be undone.
const IS_RECENT: &str = "at > now() - interval '1 day'";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum MassAction {
    Bulk { action: BulkAction, tag: String },
    Replace(Replacement),
}

/// The values of `mass_edit_links.state` in one direction.
struct LinkStates {
    waiting: &'static str,
    changed: &'static str,
    refused: &'static str,
    untouched: &'static str,
}

const DOING: LinkStates = LinkStates { waiting: "waiting", changed: "changed", refused: "refused", untouched: "same" };
const UNDOING: LinkStates = LinkStates { waiting: "changed", changed: "undone", refused: "kept", untouched: "kept" };

pub(super) fn start(store: &LinkStore, tasks: &Tasks) {
    store.jobs.serve::<MassEdit>(tasks, store);
    tasks.every(Duration::from_secs(600), "forget mass edits", &store.db, forget_old);
}

/// Twice as old as can be undone, so that no undo loses its rows while it runs.
async fn forget_old(db: Db) -> Result<()> {
    let oldest =
        "DELETE FROM mass_edits WHERE id = (SELECT min(id) FROM mass_edits WHERE at < now() - interval '2 days')";
    while sqlx::query(oldest).execute(&db.pool()).await?.rows_affected() > 0 {}
    Ok(())
}

/// The scope's links that match, newest first.
pub async fn all_matching(store: &LinkStore, scope: &Scope, query: &LinkQuery) -> Result<Vec<LinkId>> {
    matching(store, scope, query, None).await
}

async fn matching(
    store: &LinkStore,
    scope: &Scope,
    query: &LinkQuery,
    in_address: Option<&str>,
) -> Result<Vec<LinkId>> {
    let finding = async {
        let filter = exact_filter(store, scope.own_links(), scope.time_zone, query).await?;
        let filter = Filter { in_address: in_address.map(str::to_owned), ..filter };
        let mut sql = filter.select(&store.edge.domains, scope.own_links(), "id");
        sql.push(format_args!(" LIMIT {MOST_LINKS} + 1"));
        Ok(sql.build_query_scalar().persistent(false).fetch_all(&store.db.pool()).await?)
    };
    let mut ids: Vec<LinkId> = store.turns.costly(scope, finding).await?;
    if ids.len() > MOST_LINKS {
        return Err(ErrorCode::InvalidRequest.because(text::too_many(MOST_LINKS)));
    }
    ids.sort_unstable_by(|one, other| other.cmp(one));
    Ok(ids)
}

/// As `bulk`, for as many of the scope's own links as `all_matching` gives.
pub async fn change_all(
    store: &LinkStore,
    scope: &Scope,
    action: BulkAction,
    ids: &[LinkId],
    tag: &str,
) -> Result<MassOutcome> {
    scope.editor()?;
    let tag = match action {
        BulkAction::Tag | BulkAction::Untag => fields::tag(tag).map_err(|error| error.at("tag"))?,
        _ => String::new(),
    };
    if action == BulkAction::Tag
        && super::tagging::would_overfill(store, scope, ids, std::slice::from_ref(&tag)).await?
    {
        return Err(Error::invalid("tag", link_text::too_many_tags(limits::TAGS)));
    }
    run(store, scope, MassAction::Bulk { action, tag }, ids, 0, text::changing()).await
}

/// `growth` is how many bytes it adds to the links. The job goes on if the caller stops waiting.
async fn run(
    store: &LinkStore,
    scope: &Scope,
    action: MassAction,
    ids: &[LinkId],
    growth: usize,
    label: Text,
) -> Result<MassOutcome> {
    if ids.is_empty() {
        return Ok(MassOutcome::default());
    }
    store.allowances.spend_on_edits(scope, ids.len().min(MOST_CHARGED), growth)?;
    let note = "WITH edit AS (INSERT INTO mass_edits (user_id, workspace_id, action) VALUES ($1, $2, $3) RETURNING id),
             noted AS (INSERT INTO mass_edit_links (edit_id, link_id) SELECT id, unnest($4::bigint[]) FROM edit)
        SELECT id FROM edit";
    let values =
        [scope.user_id.into(), scope.workspace().into(), serde_json::json!(action).into(), ids.to_vec().into()];
    let txn = store.db.orm().begin().await?;
    let row = txn.query_one_raw(sql(note, values)).await?.ok_or_else(|| internal("an insert gave no row"))?;
    let id = row.try_get_by_index(0)?;
    let work = MassEdit { id, user_id: scope.user_id, workspace: scope.workspace(), action, undoing: false };
    let job = jobs::add(&txn, &work, Some(Shown { user_id: scope.user_id, label, total: ids.len() as i64 })).await?;
    txn.commit().await?;
    store.jobs.wake::<MassEdit>();
    store.jobs.wait::<MassEdit>(job).await?;
    outcome(&store.db, id, DOING).await
}

/// Undoes a change that the scope's account made in this workspace. A link that cannot go back counts as refused.
pub async fn undo_mass_edit(store: &LinkStore, scope: &Scope, id: MassEditId) -> Result<MassOutcome> {
    scope.editor()?;
    let claim = format!(
        "UPDATE mass_edits SET undone = true
         WHERE id = $1 AND user_id = $2 AND workspace_id = $3 AND {IS_RECENT} AND NOT undone
         RETURNING action, (SELECT count(*) FROM mass_edit_links WHERE edit_id = id AND state IN ('waiting', 'changed'))"
    );
    let txn = store.db.orm().begin().await?;
    let row = txn.query_one_raw(sql(&claim, [id.into(), scope.user_id.into(), scope.workspace().into()])).await?;
    let row = row.ok_or_else(|| ErrorCode::NotFound.because(text::cannot_undo()))?;
    let (action, total) = row.try_get_many_by_index()?;
    let action = serde_json::from_value(action).map_err(internal)?;
    let work = MassEdit { id, user_id: scope.user_id, workspace: scope.workspace(), action, undoing: true };
    let job = jobs::add(&txn, &work, Some(Shown { user_id: scope.user_id, label: text::undoing(), total })).await?;
    txn.commit().await?;
    store.jobs.wake::<MassEdit>();
    store.jobs.wait::<MassEdit>(job).await?;
    outcome(&store.db, id, UNDOING).await
}

async fn outcome(db: &Db, id: MassEditId, states: LinkStates) -> Result<MassOutcome> {
    let counts = sqlx::query_as(
        "SELECT count(*), count(*) FILTER (WHERE state = $2), count(*) FILTER (WHERE state = $3)
         FROM mass_edit_links WHERE edit_id = $1",
    );
    let counts = counts.bind(id).bind(states.changed).bind(states.refused);
    let (matched, changed, refused) = counts.fetch_one(&db.pool()).await?;
    Ok(MassOutcome { id: Some(id), matched, changed, refused, examples: Vec::new() })
}

/// The latest that the scope's account can still undo in this workspace.
pub async fn past_replacements(db: &Db, scope: &Scope) -> Result<Vec<PastReplacement>> {
    let latest = sqlx::query_as::<_, (MassEditId, DateTime<Utc>, Json<Replacement>, i64)>(sqlx::AssertSqlSafe(format!(
        "SELECT id, at, action -> 'replace', (SELECT count(*) FROM mass_edit_links WHERE edit_id = id AND state = 'changed')
         FROM mass_edits
         WHERE user_id = $1 AND workspace_id = $2 AND {IS_RECENT} AND NOT undone AND action ? 'replace'
           AND EXISTS (SELECT FROM mass_edit_links WHERE edit_id = id AND state = 'changed')
         ORDER BY id DESC LIMIT 10"
    )));
    let rows = latest.bind(scope.user_id).bind(scope.workspace()).fetch_all(&db.pool()).await?;
    let past = |(id, at, Json(replacement), changed)| PastReplacement { id, at, replacement, changed };
    Ok(rows.into_iter().map(past).collect())
}
