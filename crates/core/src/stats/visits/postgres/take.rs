//! Gives up the visits, for another store to have.

use duan_edge::journal::Click;
use duan_edge::visitor::{Agent, Referrer, Visitor, referrer_name};
use duan_model::Result;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, Executor, PgTransaction, Row};

use super::partitions::Partition;
use crate::db::Db;

const STEP: i64 = 100_000;

/// Deletes some visits in a transaction, and gives them with their ids. There are none once all are gone, and their
/// partitions with them.
pub async fn take_visits(db: &Db) -> Result<(PgTransaction<'static>, Vec<(i64, Click)>)> {
    let pool = db.pool();
    for name in Partition::all(&pool).await?.iter().map(Partition::name) {
        let mut txn = pool.begin().await?;
        let take = format!(
            "DELETE FROM {name} WHERE ctid = ANY (ARRAY(SELECT ctid FROM {name} LIMIT {STEP}))
             RETURNING *, date_part('epoch', at)::bigint AS second"
        );
        let visits = sqlx::query(AssertSqlSafe(take)).try_map(visit).fetch_all(&mut *txn).await?;
        if !visits.is_empty() {
            return Ok((txn, visits));
        }
        // A node that does not use the other store yet may be adding some.
        txn.execute(AssertSqlSafe(format!(
            "DO $$ BEGIN LOCK visits; IF NOT EXISTS (SELECT FROM {name}) THEN DROP TABLE {name}; END IF; END $$"
        )))
        .await?;
        txn.commit().await?;
    }
    Ok((pool.begin().await?, Vec::new()))
}

fn visit(row: PgRow) -> sqlx::Result<(i64, Click)> {
    let text = |column| row.try_get::<&str, _>(column);
    let place = |column, name: fn(u8) -> &'static str| {
        text(column).map(|stored| (0..=u8::MAX).find(|&place| name(place) == stored).unwrap_or(0))
    };
    let bot = row.try_get("bot")?;
    let agent = Agent {
        bot,
        device: place("device", Agent::device_name)?,
        browser: place("browser", Agent::browser_name)?,
        system: place("system", Agent::system_name)?,
    };
    let referrer = Some(text("referrer")?).filter(|&name| name != referrer_name(""));
    let visitor = Visitor {
        bot,
        agent,
        country: text("country")?.as_bytes().try_into().unwrap_or_default(),
        referrer: referrer.and_then(|name| Referrer::named(name.as_bytes())).unwrap_or_default(),
        hash: row.try_get("visitor")?,
    };
    let (at, target) = (row.try_get::<i64, _>("second")? as u32, row.try_get::<i16, _>("target")?.try_into().ok());
    Ok((row.try_get("id")?, Click { link_id: row.try_get("link_id")?, at, target, visitor }))
}
