//! Blocking a link, a URL or a host; saying first what that would stop; and lifting it.

use std::collections::HashSet;

use duan_edge::Blocks;
use duan_edge::spelling::{CanonicalUrl, typed_host};
use duan_model::link::limits::URL_BYTES;
use duan_model::moderation::{Block, BlockInput, BlockKind, Impact, Listing, Search};
use duan_model::postgres::internal;
use duan_model::text::moderation as text;
use duan_model::{BlockId, DomainId, Error, ErrorCode, LinkId, Result, UserId};
use futures::TryStreamExt;
use sea_orm::sea_query::Expr;
use sea_orm::{
    ColumnTrait, Condition, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect, TransactionTrait,
};

use super::{Moderation, reports};
use crate::audit::{self, Action};
use crate::db::entities::block::{Column, Entity, Model};
use crate::db::paging::Window;
use crate::db::sql;
use crate::feed::Change;
use crate::links::{self, HAS_OTHER_URLS, LinkStore};
use crate::scope::Scope;

const EXAMPLES: usize = 5;

/// What a block is aimed at, checked and in its one spelling.
enum Target {
    Link { id: LinkId, short_url: String },
    Url(CanonicalUrl),
    Host(String),
}

impl Target {
    async fn parse(moderation: &Moderation, scope: &Scope, input: BlockInput) -> Result<Self> {
        match (input.link_id, input.url, input.host) {
            (Some(id), None, None) => Self::link(&moderation.links, scope, id).await,
            // No link can lead to one of our own short URLs, so whoever names one means its link.
            (None, Some(typed), None) | (None, None, Some(typed))
                if reports::own_address(&moderation.edge.domains, &typed).is_some() =>
            {
                let link = reports::find_link(moderation, &typed).await?;
                let link = link.ok_or_else(|| ErrorCode::NotFound.because(text::no_such_short_url()))?;
                Self::link(&moderation.links, scope, link.id).await
            }
            (None, Some(url), None) if url.len() > URL_BYTES => {
                Err(ErrorCode::InvalidUrl.because(text::url_too_long(URL_BYTES)).at("url"))
            }
            (None, Some(url), None) => CanonicalUrl::typed(&url)
                .map(Self::Url)
                .ok_or_else(|| ErrorCode::InvalidUrl.because(text::bad_url()).at("url")),
            (None, None, Some(host)) => match typed_host(&host) {
                Some(host) if moderation.edge.domains.hosts().contains(&host) => {
                    Err(Error::invalid("host", text::own_domain(host)))
                }
                Some(host) => Ok(Self::Host(host)),
                None => Err(Error::invalid("host", text::bad_host())),
            },
            _ => Err(ErrorCode::InvalidRequest.because(text::one_target())),
        }
    }

    async fn link(store: &LinkStore, scope: &Scope, id: LinkId) -> Result<Self> {
        Ok(Self::Link { id, short_url: links::get(store, scope, id).await?.short_url })
    }

    /// Its kind, its value in the table, and what people know it as.
    fn parts(&self) -> (BlockKind, String, &str) {
        match self {
            Self::Link { id, short_url } => (BlockKind::Link, id.to_string(), short_url),
            Self::Url(address) => (BlockKind::Url, address.url.clone(), &address.url),
            Self::Host(host) => (BlockKind::Host, host.clone(), host),
        }
    }
}

/// Stops every link to the target, now and in future. Blocking it again gives the same block.
pub async fn add(moderation: &Moderation, scope: &Scope, input: BlockInput) -> Result<Block> {
    let admin = scope.admin()?;
    let target = Target::parse(moderation, scope, input).await?;
    let (kind, value, name) = target.parts();
    let txn = moderation.db.orm().begin().await?;
    let insert = "INSERT INTO blocks (kind, value) VALUES ($1, $2)
                  ON CONFLICT (md5(value), kind, list) DO UPDATE SET value = blocks.value
                  RETURNING id, kind, value, list, created_at";
    let row = Entity::find().from_raw_sql(sql(insert, [kind.name().into(), value.into()])).one(&txn).await?;
    let row = row.ok_or_else(Error::not_found)?;
    if let Target::Link { id, .. } = &target {
        let remember = "INSERT INTO blocked_codes (block_id, domain_id, code)
                        SELECT $1, domain_id, code FROM links WHERE id = $2 ON CONFLICT DO NOTHING";
        txn.execute_raw(sql(remember, [row.id.into(), (*id).into()])).await?;
    }
    audit::record(&txn, Some(admin), Action::Block, name, "").await?;
    moderation.feed.commit(txn, &[Change::Blocks(Some(vec![row.id]))]).await?;
    reports::follow_policy(moderation, Some(admin)).await?;
    Ok(Block { value: name.to_owned(), ..shown(row) })
}

/// Whether the target is blocked already, singly or by a list.
pub(super) async fn exists(moderation: &Moderation, scope: &Scope, input: BlockInput) -> Result<bool> {
    let target = Target::parse(moderation, scope, input).await?;
    let (kind, value, _) = target.parts();
    // The index is on the hash, since a URL may be too long for one.
    let is_same = Expr::cust_with_values("md5(value) = md5($1)", [value]);
    Ok(Entity::find().filter(is_same).filter(Column::Kind.eq(kind.name())).one(&moderation.db.orm()).await?.is_some())
}

/// Counts the links that a block would stop, by the rule that redirects will apply.
pub async fn impact(moderation: &Moderation, scope: &Scope, input: BlockInput) -> Result<Impact> {
    scope.must_be_admin()?;
    let target = Target::parse(moderation, scope, input).await?;
    let (kind, value, name) = target.parts();
    let mut block = Blocks::default();
    block.add(BlockId::default(), kind.name(), &value).map_err(internal)?;
    let candidates = match &target {
        Target::Link { id, .. } => {
            sqlx::query_as("SELECT id, user_id, link_urls(links) FROM links WHERE id = $1").bind(*id)
        }
        // An IPv4 address may also be written inside an IPv6 one.
        Target::Url(CanonicalUrl { host, .. }) | Target::Host(host) => sqlx::query_as(sqlx::AssertSqlSafe(format!(
            "SELECT id, user_id, CASE WHEN has_more THEN link_urls(links) ELSE ARRAY[url] END
             FROM links, LATERAL (SELECT {HAS_OTHER_URLS}) _(has_more)
             WHERE has_more OR strpos(lower(host COLLATE \"C\"), $1) > 0 OR host LIKE '[::ffff:%'"
        )))
        .bind(host),
    };

    let pool = moderation.db.pool();
    let mut rows = candidates.fetch(&pool);
    let mut links = 0;
    let mut owners = HashSet::new();
    let mut examples = Vec::new();
    while let Some(row) = rows.try_next().await? {
        let (id, owner, urls): (LinkId, UserId, Vec<String>) = row;
        if let Some(hit) = urls.iter().find(|url| block.stop(id, [url.as_str()]))
            && !moderation.edge.policy.stops(id, owner, urls.iter().map(String::as_str))
        {
            links += 1;
            owners.insert(owner);
            if examples.len() < EXAMPLES && !examples.contains(hit) {
                examples.push(hit.clone());
            }
        }
    }
    Ok(Impact { kind, value: name.to_owned(), links, owners: owners.len() as u64, examples })
}

/// Unblocks what the block is aimed at, in every host list that names it too.
pub async fn lift(moderation: &Moderation, scope: &Scope, id: BlockId) -> Result<()> {
    let admin = scope.admin()?;
    let block = Entity::find_by_id(id).one(&moderation.db.orm()).await?;
    let block = named(moderation, Vec::from_iter(block)).await?.pop().ok_or_else(Error::not_found)?;
    let txn = moderation.db.orm().begin().await?;
    let delete = "DELETE FROM blocks USING blocks AS chosen
                  WHERE chosen.id = $1 AND md5(blocks.value) = md5(chosen.value) AND blocks.kind = chosen.kind
                  RETURNING blocks.id";
    let rows = txn.query_all_raw(sql(delete, [id.into()])).await?;
    let lifted = rows.iter().map(|row| row.try_get_by_index(0)).collect::<Result<Vec<BlockId>, _>>()?;
    if lifted.is_empty() {
        return Err(Error::not_found());
    }
    audit::record(&txn, Some(admin), Action::Lift, &block.value, "").await?;
    moderation.feed.commit(txn, &[Change::Blocks(Some(lifted))]).await?;
    reports::follow_policy(moderation, Some(admin)).await
}

/// The blocks made singly. A search looks in the host lists too, and a pasted address finds all that cover it.
pub async fn list(moderation: &Moderation, scope: &Scope, search: &Search) -> Result<Listing<Block>> {
    scope.must_be_admin()?;
    let window = Window::of(search)?;
    let wanted = match search.q.as_deref().map(str::trim).unwrap_or_default() {
        "" => Condition::all().add(Column::List.eq("")),
        typed => Condition::any()
            .add(Expr::cust_with_values("strpos(value, $1) > 0", [typed]))
            .add(Column::Value.is_in(covering(moderation, typed).await?)),
    };
    let rows = Entity::find().filter(wanted).filter(Column::Id.lt(window.before));
    let rows = rows.order_by_desc(Column::Id).limit(window.to_fetch()).all(&moderation.db.orm()).await?;
    Ok(window.page(named(moderation, rows).await?, |block| block.id.0))
}

/// The values of the blocks that would stop a typed address, or the link that it is the short URL of.
async fn covering(moderation: &Moderation, typed: &str) -> Result<Vec<String>> {
    let (mut values, addresses) = match reports::find_link(moderation, typed).await? {
        Some(link) => (vec![link.id.to_string()], link.urls),
        None => (Vec::new(), vec![typed.to_owned()]),
    };
    for address in addresses.iter().filter_map(|address| CanonicalUrl::typed(address)) {
        values.extend(address.covering_hosts().chain(address.covering_urls()).map(str::to_owned));
    }
    Ok(values)
}

/// Shows each blocked link by its short URL, or by the one that it had if it is deleted.
async fn named(moderation: &Moderation, rows: Vec<Model>) -> Result<Vec<Block>> {
    let mut blocks: Vec<Block> = rows.into_iter().map(shown).collect();
    let of_links: Vec<BlockId> =
        blocks.iter().filter(|block| block.kind == BlockKind::Link).map(|block| block.id).collect();
    let codes = sqlx::query_as(
        "SELECT b.id, coalesce(l.domain_id, was.domain_id), coalesce(l.code, was.code)
         FROM (SELECT id, value::bigint AS link_id FROM blocks WHERE id = ANY ($1) OFFSET 0) b
         LEFT JOIN links l ON l.id = b.link_id LEFT JOIN blocked_codes was ON was.block_id = b.id
         WHERE l.id IS NOT NULL OR was.block_id IS NOT NULL",
    );
    let codes: Vec<(BlockId, DomainId, String)> = codes.bind(of_links).fetch_all(&moderation.db.pool()).await?;
    for (id, domain_id, code) in codes {
        if let Some(block) = blocks.iter_mut().find(|block| block.id == id) {
            block.value = moderation.edge.domains.short_url(domain_id, &code);
        }
    }
    Ok(blocks)
}

fn shown(row: Model) -> Block {
    Block {
        id: row.id,
        kind: BlockKind::ALL.into_iter().find(|kind| kind.name() == row.kind).unwrap_or(BlockKind::Host),
        value: row.value,
        list: if row.list.is_empty() { None } else { Some(row.list) },
        created_at: row.created_at,
    }
}
