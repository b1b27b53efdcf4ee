//! Lists visits, newest first.

use std::time::Duration;

use duan_model::Result;

use super::select::{Sql, VisitReading};
use crate::db::Db;
use crate::stats::visits::{Chosen, StoredVisit, VisitListing};

const ORDER: &str = " ORDER BY at DESC, id DESC";

pub async fn list(db: &Db, keep: Duration, chosen: &Chosen, listing: &VisitListing) -> Result<Vec<StoredVisit>> {
    let mut reading = VisitReading::begin(db, keep, chosen).await?;
    let VisitListing { offset, limit, .. } = listing;
    let mut sql = Sql::new("SELECT id, at, link_id, bot, referrer, country, device, browser, system FROM (");
    reading.push_visits(&mut sql, &listing.times, |sql| {
        push_conditions(sql, &reading, listing);
        sql.push(format_args!("{ORDER} LIMIT {}", offset + limit));
    });
    sql.push(format_args!(") AS visits{ORDER} OFFSET {offset} LIMIT {limit}"));
    let visits = sql.build_query_as().persistent(false).fetch_all(&mut *reading.txn).await?;
    reading.txn.commit().await?;
    Ok(visits)
}

pub async fn total(db: &Db, keep: Duration, chosen: &Chosen, listing: &VisitListing) -> Result<i64> {
    let mut reading = VisitReading::begin(db, keep, chosen).await?;
    let mut sql = Sql::new("SELECT count(*) FROM (");
    reading.push_visits(&mut sql, &listing.times, |sql| push_conditions(sql, &reading, listing));
    let total = sql.push(") AS visits").build_query_scalar().persistent(false).fetch_one(&mut *reading.txn).await?;
    reading.txn.commit().await?;
    Ok(total)
}

fn push_conditions(sql: &mut Sql, reading: &VisitReading<'_>, listing: &VisitListing) {
    reading.push_traits(sql.push(" AND "));
    if !listing.with_bots {
        sql.push(" AND NOT bot");
    }
    if let Some((at, id)) = listing.after {
        sql.push(" AND at <= ").push_bind(at);
        sql.push(" AND (at < ").push_bind(at).push(" OR id < ").push_bind(id).push(")");
    }
}
