//! Giving codes to many links at once, by the rule that single claims obey: `code_is_in_the_way` in the schema.

use duan_edge::{CodeKey, Policy};
use duan_model::postgres::internal;
use duan_model::{DomainId, LinkId, Result, UserId, WorkspaceId};
use foldhash::{HashMap, HashSet};
use sea_orm::{ConnectionTrait, DatabaseTransaction};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::db::entities::link::WORKSPACE;
use crate::db::{Lock, sql};

/// The addresses of one link can come to over a megabyte.
const LINKS_AT_ONCE: usize = 8;

/// Stands for a URL where thousands are compared, since each may be long.
pub type UrlDigest = Vec<u8>;

pub fn url_digest(url: &str) -> UrlDigest {
    Sha256::digest(url).to_vec()
}

/// A code that is or was in use.
#[derive(Clone, PartialEq)]
pub struct Holder {
    pub code: String,
    pub any_case: bool,
    /// Whether it keeps the owner from its other spellings, even where its link is not blocked.
    pub in_the_way: bool,
    /// The owner's link and its destination. None once that is deleted, and for other workspaces' codes.
    pub link: Option<(LinkId, UrlDigest)>,
}

/// Who holds the codes under `keys`, as `owner` finds them. A holder with no code stands for another's first segment.
pub async fn holders(
    txn: &DatabaseTransaction,
    owner: WorkspaceId,
    keys: &[CodeKey],
) -> Result<HashMap<CodeKey, Vec<Holder>>> {
    let query = format!(
        "WITH k AS (SELECT DISTINCT domain_id, folded FROM unnest($2::integer[], $3::text[]) AS k (domain_id, folded))
        SELECT k.domain_id, k.folded, code, any_case, in_the_way, link_id,
            (SELECT sha256(convert_to(url, 'UTF8')) FROM links l WHERE id = link_id AND {WORKSPACE} = $1)
        FROM k, LATERAL (
            SELECT code, any_case, link_id, code_is_in_the_way(held, '', true, $1, ARRAY[link_id]) AS in_the_way
            FROM codes held WHERE domain_id = k.domain_id AND folded = k.folded ORDER BY code OFFSET 0
        ) c
        UNION ALL
        SELECT domain_id, folded, '', true, true, NULL, NULL FROM k
        WHERE CASE WHEN strpos(folded, '/') > 0 OR EXISTS (SELECT FROM codes WHERE strpos(codes.folded, '/') > 0)
                   THEN segment_is_anothers(domain_id, folded, $1) END"
    );
    let (domains, folded): (Vec<DomainId>, Vec<String>) = keys.iter().cloned().unzip();
    let mut holders: HashMap<CodeKey, Vec<Holder>> = HashMap::default();
    for row in txn.query_all_raw(sql(&query, [owner.into(), domains.into(), folded.into()])).await? {
        let (domain_id, folded, code, any_case, in_the_way, link_id, url) = row.try_get_many_by_index()?;
        let link = Option::zip(link_id, url);
        holders.entry((domain_id, folded)).or_default().push(Holder { code, any_case, in_the_way, link });
    }
    Ok(holders)
}

/// Those of the links `ids` that are blocked. Another spelling of such a link's code would lift its block.
pub async fn blocked_among(policy: &Policy, txn: &DatabaseTransaction, ids: &[LinkId]) -> Result<HashSet<LinkId>> {
    let mut blocked = HashSet::default();
    for ids in ids.chunks(LINKS_AT_ONCE) {
        let query = sql("SELECT id, user_id, link_urls(l) FROM links l WHERE id = ANY ($1)", [ids.to_vec().into()]);
        for row in txn.query_all_raw(query).await? {
            let (id, user_id, urls): (LinkId, UserId, Vec<String>) = row.try_get_many_by_index()?;
            if policy.stops(id, user_id, urls.iter().map(String::as_str)) {
                blocked.insert(id);
            }
        }
    }
    Ok(blocked)
}

#[derive(Serialize)]
pub struct NewCode<'a> {
    pub domain_id: DomainId,
    pub folded: &'a str,
    pub code: &'a str,
    pub any_case: bool,
    pub link_id: LinkId,
}

/// Claims `codes` and commits `txn`, or fails as `unavailable` if one is taken by now. A code may differ only in letter
/// case from those of the links `beside`.
///
/// All other claims wait for this one. So it is handed over first, and then locked, written and committed in one round
/// trip: a client that is suspended or cut off at any moment holds no lock.
pub async fn claim_and_commit(
    txn: DatabaseTransaction,
    owner: WorkspaceId,
    codes: &[NewCode<'_>],
    beside: &[LinkId],
) -> Result<()> {
    let hand_over =
        "SELECT set_config('duan.claims', $1, true) = '', set_config('duan.beside', $2::bigint[]::text, true) = ''";
    let claims = serde_json::to_string(codes).map_err(internal)?;
    txn.execute_raw(sql(hand_over, [claims.into(), beside.to_vec().into()])).await?;
    let locks = Lock::Codes as i32;
    // The chain leaves an empty transaction, for `txn` to end. While it waits for the lock, other claims queue behind
    // it, so it gives up before they do.
    let claim = format!(
        "SET LOCAL lock_timeout = '2s';
         SELECT claim_codes(current_setting('duan.claims')::jsonb, {owner},
                            current_setting('duan.beside')::bigint[], {locks});
         COMMIT AND CHAIN"
    );
    txn.execute_unprepared(&claim).await?;
    Ok(txn.commit().await?)
}
