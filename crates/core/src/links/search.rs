//! Lists of links: search, filters, order and pages. A page starts from a key, so a deep one costs what the first does.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use duan_edge::Domains;
use duan_model::destination::Destination;
use duan_model::link::limits::PAGE_BYTES;
use duan_model::link::{Audience, Link, Status};
use duan_model::link_list::{BACKWARDS, LinkPage, LinkQuery, OwnedLink, OwnedLinkPage, Sort};
use duan_model::text::links as text;
use duan_model::{Error, LinkId, Result, UserId};
use foldhash::HashMap;
use sqlx::{Postgres, QueryBuilder};

use super::access::{push_totals_within, push_within};
use super::cursor::Cursor;
use super::fields::view;
use super::matching::{given, rough_filter};
use super::row;
use super::{Filter, LinkStore, parts};
use crate::scope::{Reach, Scope};

const DEFAULT_LIMIT: u32 = 50;
const MOST: u32 = 500;
/// Rows read at a time once a status filter has turned some down.
const LONG_STEP: usize = 2000;

/// The links of the scope's workspace.
pub async fn list(store: &LinkStore, scope: &Scope, query: LinkQuery) -> Result<LinkPage> {
    let page = store.turns.costly(scope, page(store, scope.own_links(), None, scope.time_zone, query)).await?;
    let items = page.items.into_iter().map(|item| item.link).collect();
    Ok(LinkPage { items, next: page.next, previous: page.previous })
}

/// Everyone's links, or those that one user answers for, for an admin.
pub async fn list_all(
    store: &LinkStore,
    scope: &Scope,
    only: Option<UserId>,
    query: LinkQuery,
) -> Result<OwnedLinkPage> {
    let everyones = scope.all_links()?;
    store.turns.costly(scope, page(store, everyones, only, scope.time_zone, query)).await
}

/// The scope's newest link that leads to this URL now, however it is typed.
pub async fn already_shortened(store: &LinkStore, scope: &Scope, typed: &str) -> Result<Option<Link>> {
    let Ok(url) = Destination::parse(typed, &store.config.schemes) else { return Ok(None) };
    let filter = Filter { url: Some(url.into()), status: Some(Status::Active), ..Filter::default() };
    let mut sql = filter.select(&store.edge.domains, scope.own_links(), "id");
    // Only memory knows which are blocked, so a few are read.
    sql.push(" AND split IS NULL ORDER BY id DESC LIMIT 5");
    let ids: Vec<LinkId> = sql.build_query_scalar().persistent(false).fetch_all(&store.db.pool()).await?;
    let rows = row::fetch(&store.db.orm(), &ids).await?;
    let mut links = rows.into_iter().map(|counted| view(&store.edge, counted));
    Ok(links.find(|link| link.status == Status::Active && link.audience_of_url() == Audience::Visitors))
}

pub(super) fn page_size(limit: Option<u32>) -> Result<usize> {
    match limit.unwrap_or(DEFAULT_LIMIT) {
        limit @ 1..=MOST => Ok(limit as usize),
        _ => Err(Error::invalid("limit", text::bad_limit(MOST))),
    }
}

/// A link that matches, before it is read.
#[derive(sqlx::FromRow)]
struct Found {
    id: LinkId,
    created_at: DateTime<Utc>,
    email: String,
    rank: i64,
}

async fn page(
    store: &LinkStore,
    reach: Reach,
    user_id: Option<UserId>,
    zone: Tz,
    query: LinkQuery,
) -> Result<OwnedLinkPage> {
    let limit = page_size(query.limit)?;
    let filter = Filter { user_id, ..rough_filter(store, reach, zone, &query).await? };
    let cursor = given(&query.cursor);
    let backwards = cursor.and_then(|cursor| cursor.strip_prefix(BACKWARDS));
    let start = backwards.or(cursor).map(Cursor::parse).transpose()?;
    let ascending = (query.sort == Some(Sort::Oldest)) != backwards.is_some();
    let (mut kept, has_more) = read(store, reach, &filter, &query, Leg { after: start, ascending, limit }).await?;
    let (mut has_earlier, mut has_later) = (start.is_some(), has_more);
    if backwards.is_some() {
        kept.reverse();
        (has_earlier, has_later) = (has_more, true);
    }
    Ok(OwnedLinkPage {
        previous: kept.first().filter(|_| has_earlier).map(|(place, _)| format!("{BACKWARDS}{place}")),
        next: kept.last().filter(|_| has_later).map(|(place, _)| place.to_string()),
        items: kept.into_iter().map(|(_, link)| link).collect(),
    })
}

/// Some of a list, in the direction of reading.
#[derive(Clone, Copy)]
struct Leg {
    after: Option<Cursor>,
    ascending: bool,
    limit: usize,
}

/// The links of a leg with their places, and whether more follow.
async fn read(
    store: &LinkStore,
    reach: Reach,
    filter: &Filter,
    query: &LinkQuery,
    wanted: Leg,
) -> Result<(Vec<(Cursor, OwnedLink)>, bool)> {
    let place = |found: &Found| match query.sort {
        Some(Sort::Clicks) => Cursor { key: found.rank, id: found.id },
        _ => Cursor::at(found.created_at, found.id),
    };
    let mut kept = Vec::new();
    let mut step = Leg { limit: wanted.limit + 1, ..wanted };
    let mut bytes = 0;
    // Only memory knows which links are blocked, so the status is judged here and a page may take several reads.
    loop {
        let mut select = select(&store.edge.domains, reach, filter, query.sort.unwrap_or_default(), step)?;
        // Planned each time: whether to walk the list in order or to ask the trigram index depends on the words.
        let matches: Vec<Found> = select.build_query_as().persistent(false).fetch_all(&store.db.pool()).await?;
        let ids: Vec<_> = matches.iter().map(|found| found.id).collect();
        let by_id: HashMap<_, _> = matches.iter().map(|found| (found.id, found)).collect();
        let mut unread = ids.as_slice();
        while !unread.is_empty() {
            let part = parts::first_part(&store.db.orm(), unread).await?;
            unread = &unread[part.len()..];
            for counted in row::fetch(&store.db.orm(), part).await? {
                let link = &counted.link;
                if let Some(status) = query.status
                    && row::is_blocked(&store.edge.policy, link) != (status == Status::Blocked)
                {
                    continue;
                }
                bytes += row::size(link);
                if kept.len() == wanted.limit || (bytes > PAGE_BYTES && !kept.is_empty()) {
                    return Ok((kept, true));
                }
                let found = by_id[&link.id];
                let (owner_id, owner) = (link.user_id, found.email.clone());
                kept.push((place(found), OwnedLink { owner_id, owner, link: view(&store.edge, counted) }));
            }
        }
        if matches.len() < step.limit {
            return Ok((kept, false));
        }
        step = Leg { after: matches.last().map(place), limit: LONG_STEP, ..step };
    }
}

fn select(
    domains: &Domains,
    reach: Reach,
    filter: &Filter,
    sort: Sort,
    Leg { after, ascending, limit }: Leg,
) -> Result<QueryBuilder<Postgres>> {
    // A subquery is run only for the rows of the page; a join would be, for every match.
    let mut sql = QueryBuilder::new("SELECT l.id, l.created_at, (SELECT email FROM users WHERE id = l.user_id), ");
    sql.push(match sort {
        Sort::Clicks => "t.ranked_clicks AS rank FROM links l JOIN link_totals t ON t.link_id = l.id WHERE ",
        _ => "0::bigint AS rank FROM links l WHERE ",
    });
    match sort {
        Sort::Clicks => push_totals_within(&mut sql, reach),
        _ => push_within(&mut sql, reach),
    }
    filter.push_conditions(&mut sql, domains);
    let (beyond, direction) = if ascending { (">", "ASC") } else { ("<", "DESC") };
    let (key, id) = if sort == Sort::Clicks { ("t.ranked_clicks", "t.link_id") } else { ("l.created_at", "l.id") };
    if let Some(last) = after {
        sql.push(format_args!(" AND ({key}, {id}) {beyond} ("));
        match sort {
            Sort::Clicks => sql.push_bind(last.key),
            _ => sql.push_bind(last.time()?),
        };
        sql.push(", ").push_bind(last.id).push(")");
    }
    sql.push(format_args!(" ORDER BY {key} {direction}, {id} {direction} LIMIT {limit}"));
    Ok(sql)
}
