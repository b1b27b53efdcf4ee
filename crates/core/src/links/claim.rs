//! Giving codes to links. The rule for what is taken, and its locks, are `claim_code` in the schema: one round trip.

use duan_edge::{CachedLink, CodeGroup, CodeKey, Domains, WhenFull, lookup};
use duan_model::code::{Alias, first_segment, fold};
use duan_model::text::links as text;
use duan_model::{DomainId, Error, ErrorCode, LinkId, Result, WorkspaceId};
use sea_orm::{
    ColumnTrait, Condition, ConnectionTrait, DatabaseTransaction, EntityTrait, QueryFilter, QueryOrder, QuerySelect,
    Value,
};
use tokio::sync::Mutex;

use super::{LinkStore, generate};
use crate::config::Config;
use crate::db::entities::{code, link};
use crate::db::{Db, Lock, sql};
use crate::feed::{self, Change};
use crate::scope::Scope;

/// The arguments of `claim_code`.
fn arguments(link: &link::Model, code: &str, alias: bool) -> [Value; 7] {
    [
        link.domain_id.into(),
        fold(code).into_owned().into(),
        code.into(),
        alias.into(),
        link.workspace().into(),
        link.id.into(),
        (Lock::Codes as i32).into(),
    ]
}

/// Makes `code` the one that an existing link shows, or says that it is taken.
async fn claim(txn: &DatabaseTransaction, link: &mut link::Model, code: &str, alias: bool) -> Result<bool> {
    let statement = "SELECT id FROM claim_code($1, $2, $3, $4, $5, $6, $7) AS id WHERE id IS NOT NULL";
    let claimed = txn.query_one_raw(sql(statement, arguments(link, code, alias))).await?.is_some();
    if claimed {
        code.clone_into(&mut link.code);
    }
    Ok(claimed)
}

pub(super) async fn must_claim(
    txn: &DatabaseTransaction,
    link: &mut link::Model,
    code: &str,
    alias: bool,
) -> Result<()> {
    if claim(txn, link, code, alias).await? {
        return Ok(());
    }
    Err(refusal(txn, link.domain_id, code, link.workspace()).await)
}

/// Gives the link the first generated code that is free.
pub(super) async fn claim_any(config: &Config, txn: &DatabaseTransaction, link: &mut link::Model) -> Result<()> {
    let url = link.url.clone();
    let mut failures = 0;
    while !claim(txn, link, &generate(config, txn, &url, failures).await?, false).await? {
        failures += 1;
    }
    Ok(())
}

/// The error for a code that `owner` could not have.
pub(super) async fn refusal(db: &impl ConnectionTrait, domain_id: DomainId, code: &str, owner: WorkspaceId) -> Error {
    let values = [domain_id.into(), fold(code).into_owned().into(), owner.into()];
    let why = match db.query_one_raw(sql("SELECT 1 WHERE segment_is_anothers($1, $2, $3)", values)).await {
        Ok(Some(_)) => text::segment_taken(first_segment(code)),
        Ok(None) => text::alias_taken(code),
        Err(error) => return error.into(),
    };
    ErrorCode::AliasTaken.because(why).at("alias")
}

/// Call it once the codes of the links `ids` have passed to another workspace. It refuses if that has split a first
/// segment.
pub(super) async fn must_keep_segments(txn: &DatabaseTransaction, domains: &Domains, ids: &[LinkId]) -> Result<()> {
    let split = "SELECT domain_id, segment FROM (
            SELECT domain_id, split_part(folded, '/', 1) AS segment, user_id, bool_or(strpos(folded, '/') > 0) AS has_slash
            FROM codes WHERE link_id = ANY ($1) GROUP BY 1, 2, 3) moved
        WHERE EXISTS (SELECT FROM codes WHERE domain_id = moved.domain_id AND user_id <> moved.user_id
                        AND strpos(folded, '/') > 0 AND folded > segment || '/' AND folded < segment || '0' OFFSET 0)
           OR has_slash AND EXISTS (SELECT FROM codes WHERE domain_id = moved.domain_id AND user_id <> moved.user_id
                                      AND folded = segment OFFSET 0)
        LIMIT 1";
    let Some(row) = txn.query_one_raw(sql(split, [ids.to_vec().into()])).await? else { return Ok(()) };
    let (domain_id, segment): (DomainId, String) = row.try_get_many_by_index()?;
    Err(ErrorCode::Conflict.because(text::segment_split(domains.short_url(domain_id, &segment))))
}

/// Keeps every other claim out until `txn` ends, so that it may write `codes` in bulk. Call it after `room`.
///
/// Everyone who makes a link waits for this. So a holder that stalls loses its transaction before they give up.
pub async fn lock_codes(txn: &impl ConnectionTrait) -> Result<()> {
    let deadlines = "SET LOCAL idle_in_transaction_session_timeout = '2s'; SET LOCAL lock_timeout = '3s'";
    txn.execute_unprepared(deadlines).await?;
    txn.execute_raw(sql("SELECT pg_advisory_xact_lock($1, 0)", [(Lock::Codes as i32).into()])).await?;
    Ok(())
}

/// The error that asking for this alias would give just now.
pub async fn check_alias(store: &LinkStore, scope: &Scope, typed: &str, domain: &str) -> Result<()> {
    let alias = Alias::parse(typed)?;
    let domain_id = store.edge.domains.named(domain)?;
    store.edge.domains.must_be_open(domain_id, scope.workspace())?;
    let query = sqlx::query_scalar("SELECT code_is_taken($1, $2, $3, true, $4, NULL)");
    let query = query.bind(domain_id).bind(fold(alias.as_str())).bind(alias.as_str()).bind(scope.workspace());
    if query.fetch_one(&store.db.pool()).await? {
        return Err(refusal(&store.db.orm(), domain_id, alias.as_str(), scope.workspace()).await);
    }
    Ok(())
}

/// The link that answers at `code`, as memory would choose it: an exact match, or else the oldest live alias.
pub async fn id_at(db: &Db, domain_id: DomainId, code: &str) -> Result<Option<LinkId>> {
    let answers = Condition::any().add(code::Column::AnyCase.eq(true)).add(code::Column::Code.eq(code));
    let best_first = code::Entity::find()
        .filter(code::Column::DomainId.eq(domain_id))
        .filter(code::Column::Folded.eq(fold(code)))
        .filter(answers)
        .order_by_desc(code::Column::Code.eq(code))
        .order_by_asc(code::Column::LinkId.is_null())
        .order_by_asc(code::Column::ClaimedAt);
    Ok(best_first.one(&db.orm()).await?.and_then(|claim| claim.link_id))
}

/// The link that a visitor of `path` meets, as the database has it now.
pub async fn id_behind(store: &LinkStore, domain_id: DomainId, path: &str) -> Result<Option<LinkId>> {
    // One at a time, so that a path of many segments takes one connection.
    let turn = Mutex::new(());
    let read = async |code: String| -> Result<_> {
        let (_turn, mut found) = (turn.lock().await, None);
        let keep = |_: &CodeKey, group: &CodeGroup<'_>| found = group.pick(&code).map(CachedLink::owned);
        feed::load(&store.feed, &[(domain_id, fold(&code).into_owned())], WhenFull::Skip, keep).await?;
        Ok(found)
    };
    let meant = lookup::meant(&store.edge.memory, domain_id, path, read).await?;
    Ok(meant.filter(|meant| !meant.link.is_deleted()).map(|meant| meant.link.link_id))
}

/// Whether the code that a link shows answers in any letter case.
pub(super) async fn has_alias(txn: &DatabaseTransaction, link: &link::Model) -> Result<bool> {
    let key = (link.domain_id, fold(&link.code).into_owned(), link.code.clone());
    Ok(code::Entity::find_by_id(key).one(txn).await?.is_some_and(|code| code.any_case))
}

/// What nodes must read again after a change to these links: all their codes, old ones too.
pub async fn codes_changed(txn: &DatabaseTransaction, ids: &[LinkId]) -> Result<Change> {
    let codes = code::Entity::find().select_only().columns([code::Column::DomainId, code::Column::Folded]);
    let codes = codes.filter(code::Column::LinkId.is_in(ids.iter().copied()));
    Ok(Change::Links(codes.into_tuple::<CodeKey>().all(txn).await?))
}
