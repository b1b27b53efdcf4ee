//! Reads links from the database into memory.

use std::sync::{Arc, LazyLock};

use chrono::{DateTime, Utc};
use duan_edge::snapshot::Update;
use duan_edge::{CachedLink, CodeGroup, CodeKey, Memory, Options, WhenFull};
use duan_model::code::fold;
use duan_model::postgres::internal;
use duan_model::{DomainId, LinkId, Result};
use futures::TryStreamExt;
use sea_orm::IdenStatic;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Executor, PgTransaction, Postgres, Row};

use super::Feed;
use crate::db::entities::link;
use crate::db::{NO_DEADLINES, stored};

const KEYS_AT_ONCE: usize = 2000;
/// How many of the codes under it a link that forwards paths may know.
const MOST_LONGER_CODES: usize = 1000;

/// The start of a query for what `cached_link` reads, from `codes c` and `links l`.
static SELECT: LazyLock<String> = LazyLock::new(|| {
    let has_options = link::any_is_set(link::REDIRECT_OPTIONS.iter().copied());
    let name_and_value = |column: &link::Column| format!("'{0}', l.{0}, ", column.as_str());
    let options: String = link::REDIRECT_OPTIONS.iter().map(name_and_value).collect();
    format!(
        "SELECT c.domain_id, c.code, c.any_case, l.id, l.user_id, l.url, l.disabled, l.expires_at,
            CASE WHEN {has_options} THEN jsonb_strip_nulls(jsonb_build_object({options} 'target_numbers', (
                SELECT numbers FROM split_orders WHERE link_id = l.id AND l.split IS NOT NULL
                ORDER BY quarter DESC LIMIT 1), 'longer_codes', CASE WHEN l.forward_path THEN (
                SELECT coalesce(jsonb_agg(folded ORDER BY folded), '[]') FROM (
                    SELECT folded FROM codes WHERE domain_id = c.domain_id AND strpos(folded, '/') > 0
                      AND folded > c.folded || '/' AND folded < c.folded || '0' LIMIT {MOST_LONGER_CODES} + 1) under
                HAVING count(*) <= {MOST_LONGER_CODES}) END))::text END"
    )
});

fn select(from: &str) -> Query<'static, Postgres, PgArguments> {
    sqlx::query(AssertSqlSafe(format!("{} {from}", *SELECT)))
}

fn cached_link(row: &PgRow) -> Result<CachedLink<'static>> {
    let link_id: Option<LinkId> = row.try_get(3)?;
    let url: Option<&str> = row.try_get(5)?;
    let domain_id = row.try_get(0)?;
    let code = row.try_get(1)?;
    let mut link = CachedLink::new(domain_id, code, link_id.unwrap_or_default(), url.unwrap_or_default());
    link.any_case = row.try_get(2)?;
    if link_id.is_none() {
        return Ok(link);
    }
    link.owner_id = row.try_get(4)?;
    link.disabled = row.try_get(6)?;
    if let Some(end) = row.try_get::<Option<DateTime<Utc>>, _>(7)? {
        link.expires_at = end.timestamp().clamp(0, u32::MAX.into()) as u32;
    }
    if let Some(json) = row.try_get::<Option<&str>, _>(8)? {
        let options = serde_json::from_str(json).or_else(|_| known_options(json)).map_err(internal)?;
        let Options { longer_codes, .. } = &options;
        let bytes = size_of::<Options>() + json.len() + longer_codes.as_deref().map_or(0, size_of_val);
        link.options = Some(Arc::new(Options { bytes, ..options }));
    }
    Ok(link)
}

/// The options that this version understands, of those that a newer one wrote.
fn known_options(json: &str) -> serde_json::Result<Options> {
    let mut options: serde_json::Map<_, _> = serde_json::from_str(json)?;
    let rules = stored::rules(options.remove("rules").unwrap_or_default());
    let split = stored::split(options.remove("split").unwrap_or_default());
    let preview = stored::card(options.remove("preview").unwrap_or_default());
    Ok(Options { rules, split, preview, ..serde_json::from_value(options.into())? })
}

/// Reads these codes again and keeps them. Shows `found` each that exists, whether or not memory had room. Links can be
/// huge, so only one is held at a time.
pub async fn load(
    feed: &Feed,
    keys: &[CodeKey],
    when_full: WhenFull,
    mut found: impl FnMut(&CodeKey, &CodeGroup<'_>) + Send,
) -> Result<()> {
    let stamp = feed.edge.memory.stamp();
    let (domains, codes): (Vec<DomainId>, Vec<&str>) =
        keys.iter().map(|(domain, code)| (*domain, code.as_str())).unzip();
    // OFFSET 0 keeps each key an index probe: a plan cached while the tables were empty would scan them.
    let query = select(
        "FROM (SELECT DISTINCT domain_id, folded FROM unnest($1::integer[], $2::text[]) AS k (domain_id, folded)) k
         CROSS JOIN LATERAL (SELECT * FROM codes WHERE domain_id = k.domain_id AND folded = k.folded OFFSET 0) c
         LEFT JOIN LATERAL (SELECT * FROM links WHERE id = c.link_id OFFSET 0) l ON true
         ORDER BY c.domain_id, c.folded, c.claimed_at, c.link_id",
    );
    let mut keep = |(key, links): (CodeKey, Vec<CachedLink<'static>>)| {
        let group = CodeGroup::from(links);
        feed.edge.memory.keep(&group, stamp, when_full);
        found(&key, &group);
    };
    let mut current: Option<(CodeKey, Vec<CachedLink<'static>>)> = None;
    let pool = feed.db.pool();
    let mut rows = query.bind(domains).bind(codes).fetch(&pool);
    while let Some(row) = rows.try_next().await? {
        let link = cached_link(&row)?;
        let key: CodeKey = (link.domain_id, fold(link.code()).into());
        if let Some(whole) = current.take_if(|(current_key, _)| *current_key != key) {
            keep(whole);
        }
        let (_, links) = current.get_or_insert((key, Vec::new()));
        links.push(link);
    }
    if let Some(last) = current {
        keep(last);
    }
    Ok(())
}

/// Makes memory agree with the database on these codes.
pub(super) async fn refresh(feed: &Feed, keys: &[CodeKey], when_full: WhenFull) -> Result<()> {
    for keys in keys.chunks(KEYS_AT_ONCE) {
        load(feed, keys, when_full, |_, _| {}).await?;
        feed.edge.updated(Update::Codes(keys.to_vec()));
    }
    Ok(())
}

/// Loads links, newest first, until memory is full, and then drops whatever was there before and was not seen again.
pub(super) async fn load_all(feed: &Feed) -> Result<()> {
    let stamp = feed.edge.memory.stamp();
    let mut txn = begin_walk(feed).await?;
    let codes: i64 = sqlx::query_scalar("SELECT count(*) FROM codes").fetch_one(&mut *txn).await?;
    feed.edge.memory.expect(codes as usize);
    let query = sqlx::query_as("SELECT domain_id, folded FROM codes GROUP BY domain_id, folded HAVING count(*) > 1");
    let shared: Vec<CodeKey> = query.fetch_all(&mut *txn).await?;
    txn.commit().await?;
    refresh(feed, &shared, WhenFull::Skip).await?;
    let shared: foldhash::HashSet<CodeKey> = shared.into_iter().collect();

    let live = select("FROM codes c JOIN links l ON l.id = c.link_id ORDER BY c.link_id DESC");
    let retired = select("FROM codes c LEFT JOIN links l ON false WHERE c.link_id IS NULL");
    let mut txn = begin_walk(feed).await?;
    let mut bytes = 0;
    'full: for query in [live, retired] {
        let mut rows = query.fetch(&mut *txn);
        while let Some(row) = rows.try_next().await? {
            let link = cached_link(&row)?;
            if !shared.is_empty() && shared.contains(&(link.domain_id, fold(link.code()).into())) {
                continue;
            }
            let group = CodeGroup::One(link);
            bytes += Memory::cost(&group);
            if bytes > feed.edge.memory.budget() {
                tracing::info!("DUAN_CACHE_MB is full; older links will be read when they are asked for");
                break 'full;
            }
            feed.edge.memory.keep(&group, stamp, WhenFull::Skip);
            tokio::task::coop::consume_budget().await;
        }
    }
    feed.edge.memory.forget_before(stamp);
    feed.edge.updated(Update::AllLinks);
    Ok(())
}

/// A transaction for reading whole tables.
async fn begin_walk(feed: &Feed) -> Result<PgTransaction<'static>> {
    let mut txn = feed.db.pool().begin().await?;
    txn.execute(NO_DEADLINES).await?;
    // Walking two indexes side by side gives the first row at once and needs no memory; a sort or a hash does neither.
    txn.execute("SET LOCAL enable_sort = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_hashagg = off").await?;
    Ok(txn)
}
