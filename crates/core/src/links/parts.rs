//! Reading many links. One link can hold over a megabyte of addresses, so a part is bounded by bytes and not by rows.

use std::sync::LazyLock;

use duan_model::link::Link;
use duan_model::{LinkId, Result};
use futures::stream::{self, BoxStream, StreamExt};
use sea_orm::{ColumnTrait, ColumnType, ConnectionTrait, IdenStatic, Iterable};
use sqlx::AssertSqlSafe;

use super::LinkStore;
use super::fields::view;
use super::row::{self, BESIDE, Counted};
use crate::db::entities::link;
use crate::db::{self, sql};
use crate::limits::turns::Asker;

const PART_BYTES: i64 = 512 << 10;
/// More links than a part can hold.
pub(super) const CANDIDATES: usize = 2000;

/// SQL for about how many bytes it takes to read the row `l` of `links`.
pub(super) static ROW_BYTES: LazyLock<String> = LazyLock::new(|| {
    let can_be_long = |column: &link::Column| {
        matches!(column.def().get_column_type(), ColumnType::String(_) | ColumnType::Array(_) | ColumnType::Json)
    };
    let length = |column: link::Column| format!(" + coalesce(octet_length(l.{}::text), 0)", column.as_str());
    let lengths: String = link::Column::iter().filter(can_be_long).map(length).collect();
    format!("256{lengths}")
});

/// A link, with what exports and other shorteners' APIs say of it besides.
pub struct Listed {
    pub link: Link,
    pub bots: i64,
    /// Of `max_clicks`.
    pub clicks_used: i64,
    /// Its other codes, each as `host/code`. On the default domain it is `code`, or `/code` if that has a slash.
    pub old_codes: Vec<String>,
}

pub type Parts = BoxStream<'static, Result<Vec<Listed>>>;

/// The links that still exist among `ids`, in that order, whoever owns them. Nothing is read until it is asked for, and
/// no connection is held between parts, so a slow reader costs little.
pub fn in_parts(store: &LinkStore, asker: Asker, ids: Vec<LinkId>) -> Parts {
    let store = store.clone();
    let parts = stream::try_unfold(0, move |done: usize| {
        let store = store.clone();
        let candidates = ids[done..ids.len().min(done + CANDIDATES)].to_vec();
        async move {
            if candidates.is_empty() {
                return Ok(None);
            }
            let (taken, part) = store.turns.next_part(asker, read_part(store.clone(), candidates)).await?;
            Ok(Some((part, done + taken)))
        }
    });
    parts.boxed()
}

/// How many of `ids` the part stands for, and its links.
async fn read_part(store: LinkStore, ids: Vec<LinkId>) -> Result<(usize, Vec<Listed>)> {
    let ids = first_part(&store.db.orm(), &ids).await?;
    Ok((ids.len(), listed(&store, ids).await?))
}

/// The first of `ids`, and as many after it as fit in a part. Later ones are not measured.
pub(super) async fn first_part<'a>(db: &impl ConnectionTrait, ids: &'a [LinkId]) -> Result<&'a [LinkId]> {
    if ids.len() <= 1 {
        return Ok(ids);
    }
    let row_bytes = &*ROW_BYTES;
    let statement = format!(
        "WITH RECURSIVE part (taken, bytes) AS (
             SELECT 0, 0::bigint
             UNION ALL
             SELECT taken + 1,
                    bytes + coalesce((SELECT {row_bytes} FROM links l WHERE id = ($1::bigint[])[taken + 1]), 0)
             FROM part WHERE bytes <= $2 AND taken < cardinality($1::bigint[])
         )
         SELECT greatest(max(taken), 1) FROM part WHERE bytes <= $2"
    );
    let row = db.query_one_raw(sql(&statement, [ids.to_vec().into(), PART_BYTES.into()])).await?;
    let taken = row.map_or(Ok(1), |row| row.try_get_by_index::<i32>(0))?;
    Ok(&ids[..taken as usize])
}

/// Reads all of `ids` at once, so there must be no more than a part of them.
pub async fn listed(store: &LinkStore, ids: &[LinkId]) -> Result<Vec<Listed>> {
    #[derive(sqlx::FromRow)]
    struct ListedRow {
        #[sqlx(flatten)]
        counted: Counted,
        bots: i64,
        old_codes: Vec<String>,
    }

    let columns = db::columns::<link::Entity>();
    let query = sqlx::query_as(AssertSqlSafe(format!(
        "SELECT {columns}, {BESIDE}, t.clicks, t.bots, t.last_clicked_at, ARRAY(
             SELECT CASE WHEN d.host = '' AND strpos(c.code, '/') = 0 THEN c.code ELSE d.host || '/' || c.code END
             FROM codes c JOIN domains d ON d.id = c.domain_id
             WHERE c.link_id = l.id AND (c.domain_id, c.code) <> (l.domain_id, l.code) ORDER BY c.claimed_at, c.code
         ) AS old_codes
         FROM unnest($1::bigint[]) WITH ORDINALITY AS wanted (wanted_id, place),
         LATERAL (SELECT {columns} FROM links WHERE id = wanted_id OFFSET 0) l,
         LATERAL (SELECT clicks, bots, last_clicked_at FROM link_totals WHERE link_id = wanted_id OFFSET 0) t
         ORDER BY place"
    )));
    let rows: Vec<ListedRow> = query.bind(ids).fetch_all(&store.db.pool()).await?;
    let listed = rows.into_iter().map(|ListedRow { counted, bots, old_codes }| Listed {
        clicks_used: counted.link.clicks_used,
        link: view(&store.edge, counted),
        bots,
        old_codes,
    });
    Ok(listed.collect())
}

/// For a page that only names links: those that still exist among `ids`, in that order, whoever owns them, without
/// their rules, split and fallback.
pub async fn by_ids(store: &LinkStore, mut ids: &[LinkId]) -> Result<Vec<Link>> {
    let mut links = Vec::new();
    while !ids.is_empty() {
        let part = first_part(&store.db.orm(), ids).await?;
        for counted in row::fetch(&store.db.orm(), part).await? {
            let whole = view(&store.edge, counted);
            links.push(Link { rules: Vec::new(), split: Vec::new(), fallback_url: None, ..whole });
        }
        ids = &ids[part.len()..];
    }
    Ok(links)
}
