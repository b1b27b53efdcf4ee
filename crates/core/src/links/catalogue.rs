//! A workspace's links as other shorteners' APIs ask for them: by code, in numbered pages, and added up. Read-only.

use duan_model::code::fold;
use duan_model::{DomainId, Error, LinkId, Result};
use futures::TryStreamExt;
use sqlx::{FromRow, Postgres, QueryBuilder};

use super::access::push_within;
use super::claim::id_at;
use super::parts::{in_parts, listed};
use super::{Filter, LinkStore, Listed, Parts, ids_matching};
use crate::scope::Scope;

/// The most links in one answer.
pub const MAX_PAGE: i64 = 5000;

pub struct Selected {
    pub links: Parts,
    /// How many links this page has, and all pages.
    pub count: usize,
    pub total: i64,
}

#[derive(Clone, Copy, Default)]
pub enum Order {
    #[default]
    Created,
    Code,
    Url,
    Title,
    Clicks,
    ClicksAndBots,
    Random,
}

/// One page of the links that match.
#[derive(Default)]
pub struct Selection {
    pub filter: Filter,
    pub order: Order,
    pub ascending: bool,
    pub offset: i64,
    pub limit: i64,
}

#[derive(FromRow)]
pub struct Totals {
    /// Empty for the totals of all links.
    pub tag: String,
    pub links: i64,
    pub clicks: i64,
    pub bots: i64,
}

const SUMS: &str =
    "count(*) AS links, coalesce(sum(clicks), 0)::bigint AS clicks, coalesce(sum(bots), 0)::bigint AS bots";

impl Order {
    fn key(self) -> &'static str {
        match self {
            Self::Created => "created_at",
            Self::Code => "code",
            Self::Url => "url",
            Self::Title => "title",
            Self::Clicks => "clicks",
            Self::ClicksAndBots => "clicks + bots",
            Self::Random => "random()",
        }
    }
}

pub async fn select(store: &LinkStore, scope: &Scope, selection: &Selection) -> Result<Selected> {
    let Selection { filter, order, ascending, offset, limit } = selection;
    let key = order.key();
    let direction = direction(*ascending);
    let push_where = |sql: &mut QueryBuilder<Postgres>| {
        push_within(sql, scope.own_links());
        filter.push_conditions(sql, &store.edge.domains);
    };
    let mut sql = QueryBuilder::new("SELECT (SELECT count(*) FROM links l WHERE ");
    push_where(&mut sql);
    sql.push("), ARRAY(SELECT id FROM links l LEFT JOIN link_totals t ON t.link_id = l.id WHERE ");
    push_where(&mut sql);
    sql.push(format_args!(" ORDER BY {key} {direction}, id {direction} OFFSET ")).push_bind(offset);
    sql.push(" LIMIT ").push_bind(MAX_PAGE.min(*limit)).push(")");
    let query = sql.build_query_as::<(i64, Vec<LinkId>)>().persistent(false);
    let (total, ids) = store.turns.costly(scope, async { Ok(query.fetch_one(&store.db.pool()).await?) }).await?;
    Ok(Selected { count: ids.len(), total, links: in_parts(store, scope.into(), ids) })
}

fn direction(ascending: bool) -> &'static str {
    if ascending { "ASC" } else { "DESC" }
}

/// `start`, and then the scope's own links with their totals.
fn own_totals(start: &str, scope: &Scope) -> QueryBuilder<Postgres> {
    let mut sql = QueryBuilder::new(format!("{start} FROM links l JOIN link_totals t ON t.link_id = l.id WHERE "));
    push_within(&mut sql, scope.own_links());
    sql
}

/// The scope's own link that answers at `code`.
pub async fn by_code(store: &LinkStore, scope: &Scope, domain_id: DomainId, code: &str) -> Result<Listed> {
    let id = id_at(&store.db, domain_id, code).await?.ok_or_else(Error::not_found)?;
    let ids = ids_matching(store, scope.own_links(), &Filter::ids(&[id])).await?;
    listed(store, &ids).await?.pop().ok_or_else(Error::not_found)
}

pub async fn totals(store: &LinkStore, scope: &Scope) -> Result<Totals> {
    let mut sql = own_totals(&format!("SELECT '' AS tag, {SUMS}"), scope);
    store.turns.costly(scope, async { Ok(sql.build_query_as().fetch_one(&store.db.pool()).await?) }).await
}

#[derive(Clone, Copy)]
pub enum TagOrder {
    Name,
    Links,
    Clicks,
    ClicksAndBots,
}

pub struct TagSelection<'a> {
    /// Part of the name, in any letter case.
    pub search: &'a str,
    pub order: TagOrder,
    pub ascending: bool,
    pub offset: i64,
    pub limit: i64,
}

/// The selected page of tags, and the number of tags on all pages.
pub async fn totals_by_tag(
    store: &LinkStore,
    scope: &Scope,
    selection: &TagSelection<'_>,
) -> Result<(Vec<Totals>, i64)> {
    let key = match selection.order {
        TagOrder::Name => "tag",
        TagOrder::Links => "count(*)",
        TagOrder::Clicks => "sum(clicks)",
        TagOrder::ClicksAndBots => "sum(clicks + bots)",
    };
    let direction = direction(selection.ascending);
    let mut sql = own_totals(&format!("SELECT tag, {SUMS} FROM (SELECT unnest(tags) AS tag, clicks, bots"), scope);
    sql.push(format_args!(" AND tags <> '{{}}') tagged GROUP BY tag ORDER BY {key} {direction}, tag {direction}"));
    let pool = store.db.pool();
    let search = fold(selection.search);
    let wanted = selection.offset..selection.offset + selection.limit;
    // The search is made here, since how PostgreSQL folds case depends on its locale.
    let reading = async {
        let mut tags = sql.build_query_as::<Totals>().fetch(&pool);
        let mut page = Vec::new();
        let mut total = 0;
        while let Some(totals) = tags.try_next().await? {
            if fold(&totals.tag).contains(&*search) {
                if wanted.contains(&total) {
                    page.push(totals);
                }
                total += 1;
            }
        }
        Ok((page, total))
    };
    store.turns.costly(scope, reading).await
}
