//! The statements that read and write a whole batch at once.

use duan_edge::CodeKey;
use duan_model::{Result, WorkspaceId};
use sea_orm::{ConnectionTrait, DatabaseTransaction, TryGetableMany, Value};

use super::likeness;
use super::parse::ParsedRow;
use super::plan::Known;
use crate::db::sql;
use crate::links;

/// One field of each item, as an array to `unnest`.
pub fn column<T, V>(items: &[T], field: impl Fn(&T) -> V) -> Value
where
    Vec<V>: Into<Value>,
{
    items.iter().map(field).collect::<Vec<V>>().into()
}

pub async fn select<T: TryGetableMany>(txn: &DatabaseTransaction, query: &str, values: Vec<Value>) -> Result<Vec<T>> {
    let rows = txn.query_all_raw(sql(query, values)).await?;
    Ok(rows.iter().map(|row| row.try_get_many_by_index()).collect::<Result<_, _>>()?)
}

/// Settings for a transaction that works in bulk.
pub async fn prepare(txn: &DatabaseTransaction) -> Result<()> {
    // The tables may grow a thousandfold while the planner believes them empty. Whoever finds the trigram index's
    // pending list over their limit merges it, so this limit is below the usual 4 MB: the import does that, and not a
    // create.
    let settings =
        "SET LOCAL enable_seqscan = off; SET LOCAL gin_pending_list_limit = '3MB'; SET LOCAL work_mem = '64MB'";
    txn.execute_unprepared(settings).await?;
    Ok(())
}

/// Who holds the codes under `keys`, and which of the owner's links are like a parsed row that has no code.
pub async fn look_up(
    txn: &DatabaseTransaction,
    owner: WorkspaceId,
    keys: &[CodeKey],
    parsed_rows: &[ParsedRow],
) -> Result<Known> {
    Ok(Known {
        codes: links::holders(txn, owner, keys).await?,
        alike: likeness::look_up(txn, owner, parsed_rows).await?,
    })
}

pub fn keys(parsed_rows: &[ParsedRow]) -> Vec<CodeKey> {
    parsed_rows.iter().flat_map(|parsed| &parsed.claims).map(|claim| claim.key.clone()).collect()
}
