//! Deleting links, listing them and bringing them back, and erasing them for good.

use std::time::Duration;

use chrono::{DateTime, Utc};
use duan_model::link::limits::TRASH_DAYS;
use duan_model::link_list::{DeletedLink, DeletedLinkPage};
use duan_model::mass_edit::{BulkAction, MassOutcome};
use duan_model::text::links as text;
use duan_model::webhook::EventKind;
use duan_model::workspace::Role;
use duan_model::{DomainId, Error, ErrorCode, LinkId, Result, UserId};
use sea_orm::sea_query::{Expr, SimpleExpr};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, QueryFilter, QuerySelect, TransactionTrait,
};
use sqlx::AssertSqlSafe;

use super::announce::{News, Occasion};
use super::claim::{self, lock_codes};
use super::cursor::Cursor;
use super::history::BATCH;
use super::insert::insert_from;
use super::mass::{MOST_LINKS, change_all};
use super::search::page_size;
use super::{LinkStore, access, parts, quota, row};
use crate::audit::Action;
use crate::db::entities::{link, trashed_link};
use crate::db::{self, Db, sql};
use crate::feed::Change;
use crate::scope::{Scope, Writer};

const KEPT_FOR: Duration = Duration::from_secs(TRASH_DAYS * 86_400);

/// How much of a deleted link's URL is listed.
const URL_CHARS_LISTED: usize = 300;

/// Of a row `t` of the trash: its owner and its team are still there, no link has its external id, and its codes have
/// neither a new link, a removed domain, nor a first segment that has passed to another workspace.
const CAN_RETURN: &str = "EXISTS (SELECT FROM users WHERE id = (t.link ->> 'user_id')::bigint)
    AND (t.link ->> 'workspace_id' IS NULL OR (t.link ->> 'workspace_id')::bigint IN (SELECT id FROM workspaces))
    AND NOT EXISTS (
        SELECT FROM links WHERE external_id = t.link ->> 'external_id'
          AND coalesce(workspace_id, user_id) = coalesce(t.link ->> 'workspace_id', t.link ->> 'user_id')::bigint)
    AND NOT EXISTS (
        SELECT FROM jsonb_populate_recordset(NULL::codes, t.codes) was
        JOIN codes c USING (domain_id, folded, code) JOIN domains d ON d.id = was.domain_id
        WHERE c.link_id IS NOT NULL OR d.removed
           OR was.user_id <> ANY (segment_holders(was.domain_id, was.folded)))";

/// Of a row of the trash, for the user `$1` who is an editor of the workspaces `$2`. What an admin deleted from outside
/// a team is for that admin to restore, and not for the team.
const MAY_RESTORE: &str =
    "(workspace_id = ANY ($2) OR workspace_id IS NULL AND deleted_by = $1 AND $1 = ANY ($2)) AND keep_until > now()";

/// Of a row of the trash: whether it is in that of the team `$3`, or with none in the personal one.
const IS_LISTED: &str = "CASE WHEN $3::bigint IS NULL THEN workspace_id IS NULL
    ELSE coalesce(workspace_id, (link ->> 'workspace_id')::bigint) = $3 END";

/// The link's codes stay retired.
pub async fn delete(store: &LinkStore, scope: &Scope, id: LinkId) -> Result<()> {
    let writer = scope.writer()?;
    let txn = store.db.orm().begin().await?;
    let (_, change) = discard(store, &txn, writer, &[id], None).await?;
    store.feed.commit(txn, &[change]).await
}

pub(super) async fn discard(
    store: &LinkStore,
    txn: &DatabaseTransaction,
    writer: Writer<'_>,
    ids: &[LinkId],
    occasion: Option<&Occasion>,
) -> Result<(Vec<LinkId>, Change)> {
    let links = access::lock(txn, writer, ids).await?;
    access::audit_others(txn, &store.edge.domains, writer, Action::DeleteLink, &links).await?;
    remove(store, txn, &links, Some(writer), occasion).await
}

/// Deletes a batch of the links that `condition` picks, with no undo. Says whether there were any.
pub(super) async fn erase_some(store: &LinkStore, condition: SimpleExpr) -> Result<bool> {
    let picked = link::Entity::find().filter(condition);
    let ids = picked.clone().select_only().column(link::Column::Id).limit(BATCH as u64);
    let ids: Vec<LinkId> = ids.into_tuple().all(&store.db.orm()).await?;
    if ids.is_empty() {
        return Ok(false);
    }
    let part = link::Column::Id.is_in(parts::first_part(&store.db.orm(), &ids).await?.to_vec());
    let txn = store.db.orm().begin().await?;
    let links = picked.filter(part).lock_exclusive().all(&txn).await?;
    let occasion = (links.len() > 1).then(Occasion::of_purges);
    let (_, change) = remove(store, &txn, &links, None, occasion.as_ref()).await?;
    store.feed.commit(txn, &[change]).await?;
    Ok(true)
}

/// Moves locked links to the trash, from where the one who deleted them, or their team, can take them back.
async fn remove(
    store: &LinkStore,
    txn: &DatabaseTransaction,
    links: &[link::Model],
    by: Option<Writer<'_>>,
    occasion: Option<&Occasion>,
) -> Result<(Vec<LinkId>, Change)> {
    let ids: Vec<_> = links.iter().map(|link| link.id).collect();
    News::of(EventKind::Deleted, &ids).during(occasion).tell(&store.edge, txn).await?;
    // If its owner could claim a blocked link's alias again, deleting the link would lift the block.
    let blocked: Vec<_> =
        links.iter().filter(|link| row::is_blocked(&store.edge.policy, link)).map(|link| link.id).collect();
    let kept_for = if by.is_some() { KEPT_FOR.as_secs_f64() } else { 0.0 };
    let change = claim::codes_changed(txn, &ids).await?;
    // `RETURNING *` keeps the columns that only a newer duan knows, for it to restore.
    let statement = "WITH gone AS (DELETE FROM links WHERE id = ANY ($1) RETURNING *), retired AS (
            UPDATE codes SET link_id = NULL, user_id = CASE WHEN link_id <> ALL ($2) THEN user_id END
            WHERE link_id = ANY ($1)
        )
        INSERT INTO link_trash (link_id, deleted_by, workspace_id, keep_until, link, codes)
        SELECT id, $3, CASE WHEN workspace_id = ANY ($5) THEN workspace_id END, now() + make_interval(secs => $4),
               to_jsonb(gone), (SELECT coalesce(jsonb_agg(c), '[]') FROM codes c WHERE link_id = gone.id)
        FROM gone";
    let (deleter, teams) = (by.map(|writer| writer.user_id), by.map(|writer| writer.holding(Role::Editor)));
    let values =
        [ids.clone().into(), blocked.into(), deleter.into(), kept_for.into(), teams.unwrap_or_default().into()];
    // Deleting waits for a flush of clicks, which takes seconds on a busy site.
    txn.execute_unprepared("SET LOCAL lock_timeout = '10s'").await?;
    txn.execute_raw(sql(statement, values)).await?;
    Ok((ids, change))
}

#[derive(sqlx::FromRow)]
struct TrashRow {
    link_id: LinkId,
    deleted_at: DateTime<Utc>,
    deleter: Option<String>,
    keep_until: DateTime<Utc>,
    domain_id: DomainId,
    code: String,
    url: String,
    title: Option<String>,
    can_return: bool,
}

/// A page of the deleted links that the scope may restore, the latest first. In the personal workspace that includes
/// what an admin deleted of others'.
pub async fn list_trash(
    store: &LinkStore,
    scope: &Scope,
    limit: Option<u32>,
    cursor: Option<&str>,
) -> Result<DeletedLinkPage> {
    let limit = page_size(limit)?;
    let after = cursor.map(Cursor::<LinkId>::parse).transpose()?;
    let query = sqlx::query_as::<_, TrashRow>(AssertSqlSafe(format!(
        "SELECT link_id, keep_until, l.domain_id, l.code, left(l.url, {URL_CHARS_LISTED}) AS url, l.title, deleted_at,
                (SELECT email FROM users WHERE id = deleted_by) AS deleter, {CAN_RETURN} AS can_return
         FROM (SELECT link_id, deleted_at, deleted_by, keep_until, link, codes FROM link_trash
               WHERE {MAY_RESTORE} AND {IS_LISTED} AND ((keep_until, link_id) < ($4, $5)) IS NOT FALSE
               ORDER BY keep_until DESC, link_id DESC LIMIT {limit} + 1) t,
              jsonb_to_record(t.link) AS l (domain_id integer, code text, url text, title text)
         ORDER BY keep_until DESC, link_id DESC"
    )));
    let query = query.bind(scope.user_id).bind(scope.holding(Role::Editor)).bind(scope.team());
    let query = query.bind(after.map(Cursor::time).transpose()?).bind(after.map(|last| last.id));
    let mut rows = store.turns.costly(scope, async { Ok(query.fetch_all(&store.db.pool()).await?) }).await?;
    let has_more = rows.len() > limit;
    rows.truncate(limit);
    let next = rows.last().filter(|_| has_more).map(|last| Cursor::at(last.keep_until, last.link_id).to_string());
    let listed = |row: TrashRow| DeletedLink {
        id: row.link_id,
        short_url: store.edge.domains.short_url(row.domain_id, &row.code),
        code: row.code,
        url: row.url,
        deleted_at: row.deleted_at,
        deleted_by: row.deleter,
        title: row.title,
        kept_until: row.keep_until,
        can_return: row.can_return,
    };
    Ok(DeletedLinkPage { items: rows.into_iter().map(listed).collect(), next })
}

/// Brings back those of `ids` that the writer may, with their statistics, unless their code has a new link by now. Of
/// several with one code or external id, the oldest link comes back. An alias also takes the spellings of it that its
/// workspace has retired since, or they would go on answering 410.
pub(super) async fn restore(
    store: &LinkStore,
    txn: &DatabaseTransaction,
    writer: Writer<'_>,
    ids: &[LinkId],
    occasion: Option<&Occasion>,
) -> Result<(Vec<LinkId>, Change)> {
    let room = quota::room(txn, &writer).await?;
    lock_codes(txn).await?;
    let columns = db::columns::<link::Entity>();
    let insert = insert_from("back, jsonb_populate_record(NULL::links, back.link)");
    let statement = format!(
        "WITH able AS (
            SELECT link_id, link, codes FROM link_trash t WHERE link_id = ANY ($3) AND {MAY_RESTORE} AND {CAN_RETURN}
        ), wants AS (
            SELECT able.link_id, min(able.link_id) OVER (PARTITION BY was.domain_id, was.code) AS oldest
            FROM able, jsonb_populate_recordset(NULL::codes, able.codes) was
            UNION ALL
            SELECT link_id, min(link_id) OVER (
                PARTITION BY coalesce(link ->> 'workspace_id', link ->> 'user_id'), link ->> 'external_id')
            FROM able WHERE link ->> 'external_id' IS NOT NULL
        ), back AS (
            DELETE FROM link_trash
            WHERE link_id = ANY (ARRAY(SELECT link_id FROM able EXCEPT SELECT link_id FROM wants WHERE link_id > oldest))
              AND {MAY_RESTORE}
            RETURNING link, codes
        ), claimed AS (
            UPDATE codes c SET link_id = was.link_id, user_id = was.user_id
            FROM back, jsonb_populate_recordset(NULL::codes, back.codes) was
            WHERE (c.domain_id, c.folded) = (was.domain_id, was.folded)
              AND (c.code = was.code OR was.any_case AND c.link_id IS NULL AND c.user_id = was.user_id)
        )
        {insert} RETURNING {columns}"
    );
    let statement = sql(&statement, [writer.user_id.into(), writer.holding(Role::Editor).into(), ids.to_vec().into()]);
    let back = link::Entity::find().from_raw_sql(statement).all(txn).await?;
    if back.is_empty() {
        return Err(ErrorCode::NotFound.because(text::cannot_restore()));
    }
    let own = back.iter().filter(|link| quota::charged_to(link) == writer.user_id).count();
    quota::must_fit(&writer, room, own)?;
    access::audit_others(txn, &store.edge.domains, writer, Action::RestoreLink, &back).await?;
    let ids: Vec<_> = back.iter().map(|link| link.id).collect();
    News::of(EventKind::Created, &ids).during(occasion).tell(&store.edge, txn).await?;
    let change = claim::codes_changed(txn, &ids).await?;
    Ok((ids, change))
}

/// Brings back what `list_trash` gives, the latest first and as many as one mass edit takes.
pub async fn restore_all(store: &LinkStore, scope: &Scope) -> Result<MassOutcome> {
    let editor = scope.editor()?;
    let query = sqlx::query_scalar(AssertSqlSafe(format!(
        "SELECT link_id FROM link_trash WHERE {MAY_RESTORE} AND {IS_LISTED} ORDER BY keep_until DESC LIMIT {MOST_LINKS}"
    )));
    let query = query.bind(editor.user_id).bind(editor.holding(Role::Editor)).bind(editor.team());
    let ids: Vec<LinkId> = store.turns.costly(scope, async { Ok(query.fetch_all(&store.db.pool()).await?) }).await?;
    change_all(store, scope, BulkAction::Restore, &ids, "").await
}

/// Takes a link out of the trash for good. The sweep then erases it, with its statistics and history.
pub async fn give_up(db: &Db, scope: &Scope, id: LinkId) -> Result<()> {
    let writer = scope.writer()?;
    let statement = format!("UPDATE link_trash SET keep_until = now() WHERE link_id = $3 AND {MAY_RESTORE}");
    let query = sqlx::query(AssertSqlSafe(statement)).bind(writer.user_id).bind(writer.holding(Role::Editor));
    if query.bind(id).execute(&db.pool()).await?.rows_affected() == 0 { Err(Error::not_found()) } else { Ok(()) }
}

/// The same for all that `list_trash` gives. Says how many.
pub async fn empty_trash(store: &LinkStore, scope: &Scope) -> Result<u64> {
    let editor = scope.editor()?;
    let statement = format!("UPDATE link_trash SET keep_until = now() WHERE {MAY_RESTORE} AND {IS_LISTED}");
    let query = sqlx::query(AssertSqlSafe(statement)).bind(editor.user_id).bind(editor.holding(Role::Editor));
    let query = query.bind(editor.team());
    store.turns.costly(scope, async { Ok(query.execute(&store.db.pool()).await?.rows_affected()) }).await
}

/// The same for the personal links of an account that is being deleted.
pub async fn give_up_trash_of(txn: &DatabaseTransaction, user_id: UserId) -> Result<()> {
    let statement = "UPDATE link_trash SET keep_until = now()
        WHERE keep_until > now() AND link ->> 'workspace_id' IS NULL AND (link ->> 'user_id')::bigint = $1";
    txn.execute_raw(sql(statement, [user_id.into()])).await?;
    Ok(())
}

/// The bytes of those of `ids` that the scope may bring back.
pub(super) async fn measure(db: &Db, scope: &Scope, ids: &[LinkId]) -> Result<usize> {
    let query = sqlx::query_scalar::<_, i64>(AssertSqlSafe(format!(
        "SELECT coalesce(sum(octet_length(link::text)), 0)::bigint FROM link_trash
         WHERE link_id = ANY ($3) AND {MAY_RESTORE}"
    )));
    Ok(query.bind(scope.user_id).bind(scope.holding(Role::Editor)).bind(ids).fetch_one(&db.pool()).await? as usize)
}

/// Deletes a batch of the links that expired before this. Says whether there were any. It passes over links that are
/// locked, so nodes that do it together share the work.
pub async fn erase_expired(store: &LinkStore, before: DateTime<Utc>) -> Result<bool> {
    let expired =
        format!("id = ANY (ARRAY(SELECT id FROM links WHERE expires_at < $1 LIMIT {BATCH} FOR UPDATE SKIP LOCKED))");
    erase_some(store, Expr::cust_with_values(expired, [before])).await
}

/// A batch of the links whose time in the trash is over.
pub async fn trashed_too_long(db: &Db) -> Result<Vec<LinkId>> {
    let due = trashed_link::Entity::find().filter(Expr::cust("keep_until <= now()")).limit(BATCH as u64);
    Ok(due.select_only().column(trashed_link::Column::LinkId).into_tuple().all(&db.orm()).await?)
}

/// Erases links from the trash, with their history.
pub async fn forget_trashed(db: &Db, ids: &[LinkId]) -> Result<()> {
    let erase = "WITH erased AS (DELETE FROM link_trash WHERE link_id = ANY ($1) RETURNING link_id)
        DELETE FROM link_history WHERE link_id = ANY (ARRAY(SELECT link_id FROM erased))";
    sqlx::query(erase).bind(ids).execute(&db.pool()).await?;
    Ok(())
}
