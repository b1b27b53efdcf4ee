//! The SQL that picks the chosen visits. It makes up for rows that have yet to follow their link, or to be dropped.

use std::ops::Range;
use std::time::Duration;

use chrono::{DateTime, Utc};
use duan_model::{LinkId, Result};
use sqlx::{PgTransaction, Postgres, QueryBuilder};

use crate::db::Db;
use crate::stats::visits::{Chosen, Trait, oldest_kept};

/// PostgreSQL weighs each value of a list for each partition, so a longer one is given as a table.
const LISTED_LINKS: usize = 20;

pub(super) type Sql = QueryBuilder<Postgres>;

/// One snapshot of the visits. Run its statements with `persistent(false)`: the best plan depends on the values.
pub(super) struct VisitReading<'a> {
    pub txn: PgTransaction<'static>,
    /// No click from before this has a visit that is still kept.
    pub since: DateTime<Utc>,
    /// Older rows wait to be dropped.
    oldest: DateTime<Utc>,
    chosen: &'a Chosen,
    has_strays: bool,
    /// The strays that the workspace has now, whatever their rows say.
    own_strays: Vec<LinkId>,
}

impl<'a> VisitReading<'a> {
    pub async fn begin(db: &Db, keep: Duration, chosen: &'a Chosen) -> Result<Self> {
        // Workers would take the cores that redirects need, and hand rows over more slowly than one process reads them.
        let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL max_parallel_workers_per_gather = 0";
        let mut txn = db.pool().begin_with(begin).await?;
        let state = sqlx::query_as(
            "SELECT since, EXISTS (SELECT FROM stray_visits), ARRAY(
                 SELECT link_id FROM stray_visits s
                 WHERE due AND (SELECT user_id FROM link_totals WHERE link_id = s.link_id) = $1)
             FROM visits_kept",
        );
        let (began, has_strays, own_strays): (DateTime<Utc>, _, _) =
            state.bind(chosen.workspace).fetch_one(&mut *txn).await?;
        let oldest = oldest_kept(keep, db.now());
        Ok(Self { txn, since: began.max(oldest), oldest, chosen, has_strays, own_strays })
    }

    /// Adds a query for all columns of the chosen links' visits within `times`. `finish` adds to the `WHERE` of each of
    /// its parts, and may order and limit it.
    pub fn push_visits(&self, sql: &mut Sql, times: &Range<DateTime<Utc>>, finish: impl Fn(&mut Sql)) {
        let push_rest = |sql: &mut Sql| {
            sql.push(" AND at >= ").push_bind(times.start.max(self.oldest)).push(" AND at < ").push_bind(times.end);
            if let Some(links) = &self.chosen.links {
                push_links(sql.push(" AND "), links);
            }
            finish(sql);
            sql.push(")");
        };
        sql.push("(SELECT * FROM visits v WHERE workspace_id = ").push_bind(self.chosen.workspace);
        if self.has_strays {
            sql.push(" AND NOT EXISTS (SELECT FROM stray_visits WHERE link_id = v.link_id)");
        }
        push_rest(sql);
        if !self.own_strays.is_empty() {
            push_links(sql.push(" UNION ALL (SELECT * FROM visits v WHERE "), &self.own_strays);
            sql.push(" AND NOT EXISTS (SELECT FROM link_resets WHERE link_id = v.link_id AND at > v.at)");
            push_rest(sql);
        }
    }

    /// Adds the condition that a visit has the chosen traits.
    pub fn push_traits(&self, sql: &mut Sql) {
        sql.push("true");
        for (kind, values) in &self.chosen.traits {
            sql.push(format_args!(" AND {} = ANY (", column(*kind))).push_bind(values).push(")");
        }
    }
}

fn push_links(sql: &mut Sql, links: &[LinkId]) {
    match links {
        [one] => sql.push("link_id = ").push_bind(one),
        _ if links.len() <= LISTED_LINKS => sql.push("link_id = ANY (").push_bind(links).push(")"),
        _ => sql.push("link_id IN (SELECT unnest(").push_bind(links).push("))"),
    };
}

pub(super) fn column(kind: Trait) -> &'static str {
    match kind {
        Trait::Referrer => "referrer",
        Trait::Country => "country",
        Trait::Device => "device",
        Trait::Browser => "browser",
        Trait::System => "system",
    }
}
