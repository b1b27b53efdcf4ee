//! The whole site at a glance, for admins.

use duan_model::Result;
use duan_model::stats::{Overview, Period, Share, SiteTotals};

use super::compared::Compared;
use super::range::Span;
use super::storage::Whose;
use super::sums::{self, Wanted};
use super::{Asked, rows};
use crate::db::Db;
use crate::links::LinkStore;
use crate::scope::{Reach, Scope};

const HOSTS: usize = 20;
/// Clicks by host are those of this many of the most visited links.
const VISITED_LINKS: u32 = 500;

pub async fn overview(store: &LinkStore, scope: &Scope, asked: &Asked) -> Result<Overview> {
    scope.must_be_admin()?;
    store.turns.costly(scope, read(&store.db, scope, asked)).await
}

async fn read(db: &Db, scope: &Scope, asked: &Asked) -> Result<Overview> {
    let sums = Compared::as_asked(db, Whose::AllOf(Reach::Site), asked, scope.time_zone, Wanted::BREAKDOWNS).await?;
    let (stats, span) = (sums.stats(), sums.span);
    let site = site_totals(db).await?;
    let links = "SELECT quarter, links FROM links_by_quarter WHERE quarter >= $1 AND quarter < $2
        UNION ALL SELECT quarter, links FROM link_changes WHERE quarter >= $1 AND quarter < $2";
    let users = "SELECT quarter_of(created_at), count(*) FROM users
                 WHERE quarter_of(created_at) >= $1 AND quarter_of(created_at) < $2 GROUP BY 1";
    let hosts = hosts_by_links(db).await?;
    let visited = hosts_by_clicks(db).await?;
    Ok(Overview {
        site,
        stats,
        new_links: over_time(db, &span, links).await?,
        new_users: over_time(db, &span, users).await?,
        hosts_by_links: hosts,
        ranked_clicks: visited.iter().map(|host| host.clicks).sum(),
        hosts_by_clicks: visited.into_iter().take(HOSTS).collect(),
    })
}

pub(super) async fn site_totals(db: &Db) -> Result<SiteTotals> {
    let (links, users) = sqlx::query_as(
        "SELECT coalesce(sum(links), 0)::bigint, (SELECT count(*) FROM users)
         FROM (SELECT links FROM links_by_quarter UNION ALL SELECT links FROM link_changes) AS counted",
    )
    .fetch_one(&db.pool())
    .await?;
    Ok(SiteTotals { links, users })
}

/// Adds what the triggers on `links` have noted to the counts by age and by host.
pub(super) async fn count_links(db: Db) -> Result<()> {
    // Of two nodes, the one that takes the lock does the work.
    sqlx::query(
        "WITH changes AS (
             DELETE FROM link_changes WHERE (SELECT pg_try_advisory_xact_lock(figures_lock() + 1))
             RETURNING quarter, host, links
         ), by_quarter AS (
             INSERT INTO links_by_quarter AS counted SELECT quarter, sum(links) FROM changes GROUP BY quarter
             ON CONFLICT (quarter) DO UPDATE SET links = counted.links + excluded.links
         )
         INSERT INTO links_by_destination AS counted SELECT host, sum(links) FROM changes GROUP BY host
         ON CONFLICT (host) DO UPDATE SET links = counted.links + excluded.links",
    )
    .execute(&db.pool())
    .await?;
    sqlx::query("DELETE FROM links_by_destination WHERE links = 0").execute(&db.pool()).await?;
    Ok(())
}

/// Sorts the rows of a quarter and a count that `statement` gives into the span's intervals.
async fn over_time(db: &Db, span: &Span, statement: &'static str) -> Result<Vec<i64>> {
    let query = sqlx::query_as::<_, (i32, i64)>(statement).bind(span.quarters.start).bind(span.quarters.end);
    let mut counts = vec![0; span.points()];
    for (quarter, count) in query.fetch_all(&db.pool()).await? {
        counts[span.place(quarter)] += count;
    }
    Ok(counts)
}

/// The counts, with the changes that `count_links` has yet to add.
async fn hosts_by_links(db: &Db) -> Result<Vec<Share>> {
    let hosts = sqlx::query_as::<_, (String, i64)>(
        "WITH changed AS (SELECT host, sum(links) AS links FROM link_changes GROUP BY host)
         SELECT host, links FROM (
             SELECT host, (changed.links + coalesce(counted.links, 0))::bigint AS links
             FROM changed LEFT JOIN links_by_destination counted USING (host)
             UNION ALL
             SELECT host, links FROM links_by_destination counted
             WHERE NOT EXISTS (SELECT FROM changed WHERE host = counted.host)
         ) hosts WHERE links > 0 ORDER BY links DESC LIMIT $1",
    );
    Ok(rows::ranked(hosts.bind(HOSTS as i64).fetch_all(&db.pool()).await?))
}

async fn hosts_by_clicks(db: &Db) -> Result<Vec<Share>> {
    let best = sums::best(db, Reach::Site, Period::Month, VISITED_LINKS).await?;
    let (ids, clicks): (Vec<_>, Vec<_>) = best.into_iter().unzip();
    let hosts = "SELECT host, sum(clicks)::bigint FROM unnest($1::bigint[], $2::bigint[]) AS best (id, clicks)
                 JOIN links USING (id) GROUP BY host";
    let hosts = sqlx::query_as::<_, (String, i64)>(hosts).bind(ids).bind(clicks).fetch_all(&db.pool()).await?;
    Ok(rows::ranked(hosts))
}
