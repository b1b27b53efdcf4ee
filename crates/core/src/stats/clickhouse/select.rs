//! The conditions that pick rows. They make up for what PostgreSQL knows and the rows do not: which shipments count, and
//! which links were moved, deleted or reset.

use std::fmt::Display;
use std::ops::Range;
use std::time::Duration;

use chrono::{DateTime, Utc};
use duan_edge::visitor::{Agent, country_name, referrer_name};
use duan_model::{LinkId, Result};

use super::Warehouse;
use super::schema::FiguresTable;
use crate::db::clickhouse::quoted;
use crate::scope::Reach;
use crate::stats::storage::{QUARTER_SECONDS, Whose};
use crate::stats::visits::{Trait, oldest_kept};

/// ClickHouse parses a long list slowly, and splits a string fast.
const LISTED: usize = 100;
pub(super) const QUARTER: &str = "intDiv(toUInt32(at), 900)";
const _: () = assert!(QUARTER_SECONDS == 900);

/// Which rows are meant, as of one moment.
pub(super) struct RowFilter {
    pub condition: String,
    /// Earlier visits are in the sums too.
    rolled_until: i64,
    visits_since: DateTime<Utc>,
}

#[derive(sqlx::FromRow)]
struct Ledger {
    last_shipment: i64,
    rolled_until: i64,
    since: DateTime<Utc>,
    uncounted: Vec<i64>,
    /// Pairs of a first and a last.
    uncounted_runs: Vec<i64>,
    #[sqlx(try_from = "Vec<i64>")]
    resets: Resets,
    /// The links that the reach no longer has, those that it has from other homes, and those homes.
    gone: Vec<i64>,
    guests: Vec<i64>,
    homes: Vec<i64>,
}

impl Warehouse {
    /// With no `whose`, the rows of deleted links are meant too.
    pub(super) async fn selection(&self, whose: Option<Whose<'_>>) -> Result<RowFilter> {
        self.server.ready().await?;
        let (reach, links) = match whose {
            Some(Whose::Links(reach, links)) => (reach, Some(links)),
            Some(Whose::AllOf(reach)) => (reach, None),
            None => (Reach::Site, None),
        };
        let workspace = if let Reach::Workspace(workspace) = reach { Some(workspace) } else { None };
        let query = sqlx::query_as::<_, Ledger>(
            "SELECT last_shipment, rolled_until, since,
                 ARRAY(SELECT id FROM shipments WHERE state IN ('begun', 'void') AND through IS NULL) AS uncounted,
                 ARRAY(SELECT unnest(ARRAY[id, through]) FROM shipments WHERE through IS NOT NULL) AS uncounted_runs,
                 ARRAY(SELECT unnest(ARRAY[link_id, date_part('epoch', at)::bigint])
                       FROM link_resets JOIN link_totals USING (link_id)
                       WHERE erased IS DISTINCT FROM at AND ($1::bigint IS NULL OR user_id = $1)) AS resets,
                 ARRAY(SELECT link_id FROM link_homes WHERE $2 AND (home = $1 OR $1 IS NULL AND now_in IS NULL)) AS gone,
                 ARRAY(SELECT link_id FROM link_homes WHERE $2 AND now_in = $1) AS guests,
                 ARRAY(SELECT home FROM link_homes WHERE now_in = $1 UNION SELECT $1 WHERE $1 IS NOT NULL
                       UNION SELECT coalesce(home, user_id, 0) FROM link_totals LEFT JOIN link_homes USING (link_id)
                             WHERE link_id = ANY ($3)) AS homes
             FROM clickhouse, visits_kept",
        );
        let homeless: &[LinkId] = links.filter(|_| workspace.is_none()).unwrap_or_default();
        let query = query.bind(workspace).bind(whose.is_some() && links.is_none()).bind(homeless).persistent(false);
        let Ledger { last_shipment, rolled_until, since, uncounted, uncounted_runs, resets, gone, guests, homes } =
            query.fetch_one(&self.db.pool()).await?;

        let (in_homes, stays) = (among("workspace_id", &homes), format!("NOT {}", among("link_id", &gone)));
        let whose = match (links, workspace) {
            (Some(links), _) => format!("{in_homes} AND {}", among("link_id", links)),
            (None, Some(own)) if guests.is_empty() => format!("workspace_id = {own} AND {stays}"),
            (None, Some(own)) => {
                format!("{in_homes} AND (workspace_id = {own} AND {stays} OR {})", among("link_id", &guests))
            }
            (None, None) => stays,
        };
        let mut conditions = vec![whose, format!("shipment <= {last_shipment}")];
        conditions.push(format!("NOT {}", among("shipment", &uncounted)));
        let runs = uncounted_runs.as_chunks().0.iter();
        conditions.extend(runs.map(|[first, last]| format!("(shipment < {first} OR shipment > {last})")));
        conditions.push(format!("NOT {}", resets.before()));
        Ok(RowFilter { condition: conditions.join(" AND "), rolled_until, visits_since: since })
    }
}

impl RowFilter {
    /// The condition for a table's rows within a span of Unix times.
    pub fn within(&self, table: FiguresTable, times: Range<i64>) -> String {
        let start = if table == FiguresTable::Visits { times.start.max(self.rolled_until) } else { times.start };
        format!("at >= {} AND at < {} AND {}", time(start), time(times.end), self.condition)
    }

    /// Earlier visits are no longer kept, though their rows may wait to be erased.
    pub fn oldest_visit(&self, keep: Duration, now: DateTime<Utc>) -> i64 {
        self.rolled_until.max(rounded_up(oldest_kept(keep, now)))
    }

    /// No click from before this has a visit that is still kept.
    pub fn visits_since(&self, keep: Duration, now: DateTime<Utc>) -> DateTime<Utc> {
        let rolled_until = DateTime::from_timestamp(self.rolled_until, 0).unwrap_or_default();
        self.visits_since.max(rolled_until).max(oldest_kept(keep, now))
    }
}

/// The first second of Unix time that is not before `time`.
pub(super) fn rounded_up(time: DateTime<Utc>) -> i64 {
    time.timestamp() + i64::from(time.timestamp_subsec_nanos() > 0)
}

pub(super) fn seconds(quarters: Range<i32>) -> Range<i64> {
    i64::from(quarters.start) * QUARTER_SECONDS..i64::from(quarters.end) * QUARTER_SECONDS
}

/// ClickHouse's times end in 2106.
pub(super) fn time(seconds: i64) -> String {
    format!("toDateTime({})", seconds.clamp(0, 4_200_000_000))
}

fn joined(values: impl IntoIterator<Item: Display>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(",")
}

/// The condition that a column has one of these ids.
pub(super) fn among(column: &str, ids: &[impl Display]) -> String {
    match ids.len() {
        0 => "0".to_owned(),
        1..=LISTED => listed(column, ids),
        _ => format!("({column} IN (SELECT toUInt64(arrayJoin(splitByChar(',', '{}')))))", joined(ids)),
    }
}

/// The same for any values, and with no subquery.
pub(super) fn listed(column: &str, values: &[impl Display]) -> String {
    if values.is_empty() { "0".to_owned() } else { format!("({column} IN ({}))", joined(values)) }
}

pub(super) struct Resets {
    pub links: Vec<i64>,
    /// In Unix time, one for each link.
    pub times: Vec<i64>,
}

/// From each link followed by its time.
impl From<Vec<i64>> for Resets {
    fn from(pairs: Vec<i64>) -> Self {
        let (pairs, _) = pairs.as_chunks();
        let (links, times) = pairs.iter().map(|&[link, time]| (link, time)).unzip();
        Self { links, times }
    }
}

impl Resets {
    /// The condition that a row is from before its link's reset.
    pub fn before(&self) -> String {
        if self.links.is_empty() {
            return "0".to_owned();
        }
        format!("(toUInt32(at) < transform(link_id, [{}], [{}], 0))", joined(&self.links), joined(&self.times))
    }
}

/// The condition that a visit has one of the values of each trait.
pub(super) fn fits(traits: &[(Trait, Vec<String>)]) -> String {
    let of_trait = |(kind, values): &(Trait, Vec<String>)| {
        let is_wanted = |name: &str| values.iter().any(|value| value == name);
        let places =
            |name: fn(u8) -> &'static str| (0..=u8::MAX).filter(|&place| is_wanted(name(place))).collect::<Vec<_>>();
        let texts = |blank: Option<&str>, is_possible: fn(&str) -> bool| {
            let possible = values.iter().map(String::as_str).filter(|value| is_possible(value));
            possible.chain(blank).map(quoted).collect::<Vec<_>>()
        };
        match kind {
            Trait::Referrer => {
                listed("referrer", &texts(is_wanted(referrer_name("")).then_some(""), |name| !name.is_empty()))
            }
            Trait::Country => {
                listed("country", &texts(is_wanted(country_name(&[0, 0])).then_some("\0\0"), |code| code.len() == 2))
            }
            Trait::Device => listed("device", &places(Agent::device_name)),
            Trait::Browser => listed("browser", &places(Agent::browser_name)),
            Trait::System => listed("system", &places(Agent::system_name)),
        }
    };
    traits.iter().map(of_trait).fold("1".to_owned(), |all, one| format!("{all} AND {one}"))
}

/// The traits that are read as numbers, in the order of `Trait::ALL`.
pub(super) const NUMBERED: &str = "country, device, browser, system";
/// What statistics call a value of each.
pub(super) const NAMES: [fn(i64) -> String; 4] = [
    |code| country_name(&(code as u16).to_le_bytes()).to_owned(),
    |place| Agent::device_name(place as u8).to_owned(),
    |place| Agent::browser_name(place as u8).to_owned(),
    |place| Agent::system_name(place as u8).to_owned(),
];
