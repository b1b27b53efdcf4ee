//! Safe retries. The first answer to a request with a key is stored in the transaction that makes its links, and given
//! again to each request with the same key and body.

use duan_model::link::Shortened;
use duan_model::postgres::internal;
use duan_model::text::automation as text;
use duan_model::{Error, ErrorCode, Result};
use hmac::{Hmac, KeyInit, Mac};
use sea_orm::{ConnectionTrait, DatabaseTransaction, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::Sha256;

use super::LinkStore;
use crate::accounts::secret;
use crate::db::{Db, sql};
use crate::scope::{Editor, Scope};

const KEY_CHARS: usize = 255;
const FIELD: &str = "Idempotency-Key";
/// Of a row of `first_answers`.
const IS_THIS_ONE: &str = "(user_id, workspace_id, route, key_hash) = ($1, $2, $3, $4)";
const IS_OLD: &str = "first_answers.at < now() - interval '24 hours'";

pub struct RetryKey {
    route: &'static str,
    key_hash: Vec<u8>,
    body_hash: Vec<u8>,
}

pub struct FirstAnswer<T> {
    pub answer: T,
    /// Whether an earlier request got it first.
    pub is_replay: bool,
}

impl RetryKey {
    /// The key may stand in quotes. Bodies that differ only in spacing or in the order of their fields are the same.
    pub fn new(route: &'static str, key: &str, mut body: serde_json::Value) -> Result<Self> {
        let is_printable = |key: &&str| key.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        let key = Some(key.trim_matches('"')).filter(is_printable);
        let key = key.filter(|key| (1..=KEY_CHARS).contains(&key.len()));
        let key = key.ok_or_else(|| Error::invalid(FIELD, text::bad_key(KEY_CHARS)))?;
        body.sort_all_objects();
        let keyed = Hmac::<Sha256>::new_from_slice(key.as_bytes()).map_err(internal)?;
        let body_hash = keyed.chain_update(body.to_string()).finalize().into_bytes().to_vec();
        Ok(Self { route, key_hash: secret::digest(key), body_hash })
    }

    /// It demands an editor, so that a replay takes the rights which the request did.
    pub(super) async fn recall<T: DeserializeOwned>(
        &self,
        db: &impl ConnectionTrait,
        editor: Editor<'_>,
    ) -> Result<Option<FirstAnswer<T>>> {
        let query = format!("SELECT body_hash = $5, answer FROM first_answers WHERE {IS_THIS_ONE} AND NOT {IS_OLD}");
        let Some(row) = db.query_one_raw(sql(&query, self.values(editor, self.body_hash.clone()))).await? else {
            return Ok(None);
        };
        let (is_same, answer): (bool, String) = row.try_get_many_by_index()?;
        if !is_same {
            return Err(Error::invalid(FIELD, text::key_reused()));
        }
        Ok(Some(FirstAnswer { answer: serde_json::from_str(&answer).map_err(internal)?, is_replay: true }))
    }

    /// Takes the key until `txn` ends, or else waits for whoever has it and gives their answer.
    pub(super) async fn claim<T: DeserializeOwned>(
        &self,
        txn: &DatabaseTransaction,
        editor: Editor<'_>,
    ) -> Result<Option<FirstAnswer<T>>> {
        let claim = format!(
            "INSERT INTO first_answers (user_id, workspace_id, route, key_hash, body_hash) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (user_id, workspace_id, route, key_hash) DO UPDATE SET body_hash = $5, at = now() WHERE {IS_OLD}"
        );
        if txn.execute_raw(sql(&claim, self.values(editor, self.body_hash.clone()))).await?.rows_affected() == 1 {
            return Ok(None);
        }
        self.recall(txn, editor).await
    }

    pub(super) async fn keep(
        &self,
        txn: &DatabaseTransaction,
        editor: Editor<'_>,
        answer: &impl Serialize,
    ) -> Result<()> {
        let values = self.values(editor, serde_json::to_string(answer).map_err(internal)?);
        txn.execute_raw(sql(&format!("UPDATE first_answers SET answer = $5 WHERE {IS_THIS_ONE}"), values)).await?;
        Ok(())
    }

    fn values(&self, editor: Editor<'_>, last: impl Into<Value>) -> [Value; 5] {
        [editor.user_id.into(), editor.workspace().into(), self.route.into(), self.key_hash.clone().into(), last.into()]
    }
}

/// Whether a refusal is the answer for good, and not one that asks for another try.
pub(super) fn is_final(error: &Error) -> bool {
    error.code != ErrorCode::RateLimited && error.code.status() < 500
}

/// A refusal or a reused link costs no allowance for new links, so keeping one counts as an edit.
pub(super) fn spend_on_keeping(store: &LinkStore, scope: &Scope, outcomes: &[Result<Shortened>]) -> Result<()> {
    let free: Vec<_> = outcomes.iter().filter(|outcome| !outcome.as_ref().is_ok_and(|link| link.created)).collect();
    let bytes = if free.is_empty() { 0 } else { serde_json::to_vec(&free).map_err(internal)?.len() };
    store.allowances.spend_on_edits(scope, 0, bytes)
}

pub(super) async fn forget_old(db: Db) -> Result<()> {
    let some = format!(
        "DELETE FROM first_answers WHERE ctid = ANY (ARRAY(SELECT ctid FROM first_answers WHERE {IS_OLD} LIMIT 2000))"
    );
    while db.orm().execute_unprepared(&some).await?.rows_affected() > 0 {}
    Ok(())
}
