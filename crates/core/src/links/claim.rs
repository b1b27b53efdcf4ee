//! Giving codes to links. The rule for what is taken, and its locks, are `claim_code` in the schema: one round trip.

use duan_edge::CodeKey;
use duan_edge::path::{code_in, shorter_codes};
use duan_model::code::{Alias, fold};
use duan_model::text::links as text;
use duan_model::{DomainId, Error, ErrorCode, LinkId, Result};
use sea_orm::{
    ColumnTrait, Condition, ConnectionTrait, DatabaseTransaction, EntityTrait, QueryFilter, QueryOrder, QuerySelect,
    Value,
};

use super::{LinkStore, generate};
use crate::config::Config;
use crate::db::entities::{code, link};
use crate::db::{Db, Lock, sql};
use crate::feed::Change;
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
pub(super) async fn claim(txn: &DatabaseTransaction, link: &mut link::Model, code: &str, alias: bool) -> Result<bool> {
    let statement = "SELECT id FROM claim_code($1, $2, $3, $4, $5, $6, $7) AS id WHERE id IS NOT NULL";
    let claimed = txn.query_one_raw(sql(statement, arguments(link, code, alias))).await?.is_some();
    if claimed {
        code.clone_into(&mut link.code);
    }
    Ok(claimed)
}

pub(super) async fn claim_alias(txn: &DatabaseTransaction, link: &mut link::Model, alias: &str) -> Result<()> {
    if claim(txn, link, alias, true).await? { Ok(()) } else { Err(taken(alias)) }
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

pub(super) fn taken(alias: &str) -> Error {
    ErrorCode::AliasTaken.because(text::alias_taken(alias)).at("alias")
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
    if query.fetch_one(&store.db.pool()).await? { Err(taken(alias.as_str())) } else { Ok(()) }
}

/// The link that answers at `code`, as memory would choose it: an exact match, or else the oldest live alias.
pub async fn id_at(db: &Db, domain_id: DomainId, code: &str) -> Result<Option<LinkId>> {
    Ok(claim_at(db, domain_id, code).await?.and_then(|claim| claim.link_id))
}

/// The link that a visitor of `path` meets, which may have swept-up text after its code.
pub async fn id_behind(db: &Db, domain_id: DomainId, path: &str) -> Result<Option<LinkId>> {
    let (whole, _is_preview) = code_in(path);
    let mut codes = vec![whole.into_owned()];
    codes.extend(shorter_codes(path).into_iter().map(|(code, _)| code));
    for code in codes {
        if let Some(claim) = claim_at(db, domain_id, &code).await? {
            return Ok(claim.link_id);
        }
    }
    Ok(None)
}

/// The code that answers for `typed`, which may be a retired one.
async fn claim_at(db: &Db, domain_id: DomainId, typed: &str) -> Result<Option<code::Model>> {
    let answers = Condition::any().add(code::Column::AnyCase.eq(true)).add(code::Column::Code.eq(typed));
    let best_first = code::Entity::find()
        .filter(code::Column::DomainId.eq(domain_id))
        .filter(code::Column::Folded.eq(fold(typed)))
        .filter(answers)
        .order_by_desc(code::Column::Code.eq(typed))
        .order_by_asc(code::Column::LinkId.is_null())
        .order_by_asc(code::Column::ClaimedAt);
    Ok(best_first.one(&db.orm()).await?)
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
