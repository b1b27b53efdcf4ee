//! Adds visits, in the transaction that moves their journal file's position.

use std::time::Duration;

use chrono::{DateTime, Utc};
use duan_edge::Domains;
use duan_edge::journal::Click;
use duan_edge::visitor::{Agent, DAY_SECONDS, country_name, referrer_name};
use duan_model::postgres::internal;
use duan_model::{LinkId, Result};
use sqlx::{AssertSqlSafe, Executor, PgConnection};
use tokio::task::spawn_blocking;
use uuid::Uuid;

use super::partitions::make_room;
use super::{EPOCH_SECONDS, VisitsLock};
use crate::db::Db;
use crate::stats::flush::{advance_visits, begin_durable};
use crate::stats::visits::announce::announce;
use crate::stats::visits::{Stretch, is_kept, links_of, stamp_no_later, visit_id};

const COPY: &str = "COPY visits (id, at, link_id, workspace_id, visitor, target, bot, country, device, browser, system,
    referrer) FROM STDIN (FORMAT binary)";
/// The signature, no flags and no extension.
const COPY_HEADER: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";
const COPY_TRAILER: [u8; 2] = (-1i16).to_be_bytes();

/// How far a file's visits are stored.
pub async fn position(db: &Db, file: Uuid) -> Result<Option<u64>> {
    let query = sqlx::query_scalar::<_, i64>("SELECT position FROM visit_positions WHERE file = $1");
    Ok(query.bind(file).fetch_optional(&db.pool()).await?.map(|position| position as u64))
}

/// Stores nothing unless the file's position is still where the stretch starts. Visits that are older than `keep` or
/// than their link's reset, or whose link is gone for good, are left out.
/// Webhooks hear of those too.
pub async fn append(db: &Db, domains: &Domains, keep: Duration, stretch: Stretch) -> Result<()> {
    let Stretch { file, positions, mut clicks } = stretch;
    let now = db.now();
    let is_kept = move |click: &Click| is_kept(click, keep, now);
    let sorting = move || {
        stamp_no_later(&mut clicks, now);
        let kept = clicks.iter().filter(|(_, click)| is_kept(click));
        let mut days: Vec<_> = kept.map(|(_, click)| click.at / DAY_SECONDS).collect();
        days.dedup();
        let links = links_of(clicks.iter().map(|(_, click)| click));
        (clicks, days, links)
    };
    let (mut clicks, days, links) = spawn_blocking(sorting).await.map_err(internal)?;
    let start_of = |day: u32| DateTime::<Utc>::from_timestamp(i64::from(day * DAY_SECONDS), 0);
    make_room(db, keep, days.into_iter().filter_map(start_of).map(|start| start.date_naive()).collect()).await?;

    end_hung_copies(db).await?;
    let mut txn = begin_durable(db).await?;
    let settings = format!(
        "SET LOCAL lock_timeout = '1s'; SET LOCAL statement_timeout = '10s';
         SELECT pg_advisory_xact_lock_shared({})",
        VisitsLock::Writers.keys()
    );
    txn.execute(AssertSqlSafe(settings)).await?;
    let number = advance_visits(&mut txn, file, positions.start as i64, positions.end as i64).await?;
    announce(domains, &mut txn, &links, number, &clicks).await?;
    clicks.retain(|(_, click)| is_kept(click));
    let homes = Homes::read(&mut txn, links).await?;
    let rows = spawn_blocking(move || rows(number, &clicks, &homes)).await.map_err(internal)?;
    let mut copy = txn.copy_in_raw(COPY).await?;
    for part in rows.chunks(1 << 18) {
        copy.send(part).await?;
    }
    copy.finish().await?;
    Ok(txn.commit().await?)
}

/// No timeout ends a COPY that waits for its client, so one whose line was cut would keep its locks.
async fn end_hung_copies(db: &Db) -> Result<()> {
    let end = sqlx::query(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
         WHERE datname = current_database() AND usename = current_user AND state = 'active' AND query = $1
           AND query_start < now() - interval '10s'",
    );
    end.bind(COPY).execute(&db.pool()).await?;
    Ok(())
}

/// For each link that is not gone for good: its workspace, or 0 in the trash, and the Unix time of its reset, or 0.
struct Homes(foldhash::HashMap<i64, (i64, i64)>);

impl Homes {
    async fn read(txn: &mut PgConnection, links: Vec<LinkId>) -> Result<Self> {
        let query = sqlx::query_as(
            "SELECT coalesce(array_agg(link_id), '{}'), coalesce(array_agg(coalesce(user_id, 0)), '{}'),
                    coalesce(array_agg(coalesce(date_part('epoch', at)::bigint, 0)), '{}')
             FROM link_totals LEFT JOIN link_resets USING (link_id) WHERE link_id = ANY (ARRAY(SELECT unnest($1)))",
        );
        let (links, workspaces, resets): (Vec<i64>, Vec<i64>, Vec<i64>) =
            query.bind(links).persistent(false).fetch_one(txn).await?;
        Ok(Self(links.into_iter().zip(workspaces.into_iter().zip(resets)).collect()))
    }
}

/// In COPY's binary format. `number` is the file's.
fn rows(number: i64, clicks: &[(u64, Click)], Homes(homes): &Homes) -> Vec<u8> {
    let mut out = Vec::with_capacity(clicks.len() * 140);
    out.extend_from_slice(COPY_HEADER);
    for (position, Click { link_id, at, target, visitor }) in clicks {
        let at = i64::from(*at);
        let Some(&(workspace, _)) = homes.get(&link_id.0).filter(|&&(_, reset)| at >= reset) else { continue };
        let fields: [&[u8]; 12] = [
            &visit_id(number, *position).to_be_bytes(),
            &((at - EPOCH_SECONDS) * 1_000_000).to_be_bytes(),
            &link_id.0.to_be_bytes(),
            &workspace.to_be_bytes(),
            &visitor.hash.to_be_bytes(),
            &target.map_or(-1, i16::from).to_be_bytes(),
            &[visitor.bot.into()],
            country_name(&visitor.country).as_bytes(),
            Agent::device_name(visitor.agent.device).as_bytes(),
            Agent::browser_name(visitor.agent.browser).as_bytes(),
            Agent::system_name(visitor.agent.system).as_bytes(),
            referrer_name(str::from_utf8(visitor.referrer.as_bytes()).unwrap_or_default()).as_bytes(),
        ];
        out.extend_from_slice(&(fields.len() as i16).to_be_bytes());
        for field in fields {
            out.extend_from_slice(&(field.len() as i32).to_be_bytes());
            out.extend_from_slice(field);
        }
    }
    out.extend_from_slice(&COPY_TRAILER);
    out
}
