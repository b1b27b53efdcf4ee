//! Writing new links. Round trips and commits cost the database more than rows do, so a statement takes many.

use std::panic::AssertUnwindSafe;
use std::sync::LazyLock;

use duan_edge::CodeKey;
use duan_model::code::fold;
use duan_model::link::Link;
use duan_model::postgres::internal;
use duan_model::webhook::EventKind;
use duan_model::{Error, ErrorCode, LinkId, Result, UserId};
use foldhash::HashMap;
use futures::FutureExt;
use parking_lot::Mutex;
use sea_orm::{ConnectionTrait, DatabaseTransaction};
use serde_json::json;
use tokio::sync::oneshot;
use tracing::{Instrument, Span};

use super::LinkStore;
use crate::db::entities::link;
use crate::db::{self, Lock, sql};
use crate::feed::Change;

/// Each takes a lock, and PostgreSQL's table of locks is small.
const MOST_AT_ONCE: usize = 32;

/// A new link's id, or none if its code is taken.
type Made = Option<LinkId>;
/// A link, and the request that waits for it.
type Waiting = (Insertion, Requester);

struct Requester {
    answer: oneshot::Sender<Result<Made>>,
    span: Span,
}

/// The links that wait, for each user whose earlier ones are being written. A lock on one account holds up no other.
#[derive(Default)]
pub struct InsertQueues(Mutex<HashMap<UserId, Vec<Waiting>>>);

pub(super) fn key(link: &link::Model) -> CodeKey {
    (link.domain_id, fold(&link.code).into_owned())
}

/// The one way that a row gets into `links`. `source` is a `FROM` clause with a value for each of its columns.
pub(super) fn insert_from(source: &str) -> String {
    let columns = db::columns::<link::Entity>();
    format!("INSERT INTO links ({columns}) SELECT {columns} FROM {source}")
}

/// In rising order.
pub async fn new_ids(txn: &DatabaseTransaction, count: usize) -> Result<Vec<LinkId>> {
    let query = sql("SELECT next_link_id() AS id FROM generate_series(1, $1) ORDER BY id", [(count as i64).into()]);
    txn.query_all_raw(query).await?.iter().map(|row| Ok(row.try_get_by_index(0)?)).collect()
}

/// Stores many links that have their ids already. `claim_and_commit` gives them their codes.
pub async fn insert_unclaimed(txn: &DatabaseTransaction, links: &[&link::Model]) -> Result<()> {
    let rows = serde_json::to_string(links).map_err(internal)?;
    txn.execute_raw(sql(&insert_from("json_populate_recordset(NULL::links, $1::json)"), [rows.into()])).await?;
    Ok(())
}

/// A link to be stored, and how it will look once it has an id.
#[derive(Clone)]
pub(super) struct Insertion {
    pub link: link::Model,
    pub shown: Link,
}

/// For each link: claims its code, stores it, and tells the feed and the webhooks.
pub(super) async fn insert(db: &impl ConnectionTrait, links: &[Insertion], aliases: bool) -> Result<Vec<Made>> {
    static STATEMENT: LazyLock<String> = LazyLock::new(|| {
        let insert = insert_from("claimed, jsonb_populate_record(NULL::links, link || jsonb_build_object('id', made))");
        let created = EventKind::Created.name();
        format!(
            "WITH claimed AS MATERIALIZED (
                SELECT place, link, workspace, change, shown, claim_code(
                    (link->'domain_id')::integer, folded, link->>'code', $2, workspace, NULL, $3
                ) AS made
                FROM ROWS FROM (jsonb_to_recordset($1) AS (link jsonb, workspace bigint, folded text, change jsonb, shown text))
                    WITH ORDINALITY AS wanted (link, workspace, folded, change, shown, place)
            ), stored AS ({insert} WHERE made IS NOT NULL),
            told AS (INSERT INTO changes (change) SELECT change FROM claimed WHERE made IS NOT NULL),
            announced AS (
                INSERT INTO deliveries (webhook_id, type, data)
                SELECT hook.id, '{created}', json_build_object('link', shown::jsonb || jsonb_build_object('id', made))
                FROM claimed, listeners(workspace, '{{{created}}}', ARRAY(SELECT jsonb_array_elements_text(link -> 'tags'))) hook
                WHERE made IS NOT NULL AND EXISTS (SELECT FROM webhooks) ORDER BY place)
            SELECT made FROM claimed ORDER BY place"
        )
    });
    let wanted = |Insertion { link, shown }: &Insertion| {
        let (change, shown) = (Change::Links(vec![key(link)]), serde_json::to_string(shown).ok());
        json!({"link": link, "workspace": link.workspace(), "folded": fold(&link.code), "change": change, "shown": shown})
    };
    let wanted: serde_json::Value = links.iter().map(wanted).collect();
    let rows = db.query_all_raw(sql(&STATEMENT, [wanted.into(), aliases.into(), (Lock::Codes as i32).into()])).await?;
    rows.iter().map(|row| Ok(row.try_get_by_index(0)?)).collect()
}

/// Commits a link with a generated code, together with any that its owner is making at the same time, and shows it.
/// Such a claim never waits for another, so these statements cannot deadlock.
pub(super) async fn insert_with_others(store: &LinkStore, link: Insertion) -> Result<Made> {
    let owner = link.link.user_id;
    let (answer, answered) = oneshot::channel();
    let start = || {
        tokio::spawn(write_waiting(store.clone(), owner));
        Vec::new()
    };
    store.queues.0.lock().entry(owner).or_insert_with(start).push((link, Requester { answer, span: Span::current() }));
    answered.await.map_err(|_| Error::unavailable())?
}

impl InsertQueues {
    /// The owner's next links. When there are none, the queue ends.
    fn take(&self, owner: UserId) -> Option<Vec<Waiting>> {
        let mut queues = self.0.lock();
        let mut waiting = queues.remove(&owner).filter(|waiting| !waiting.is_empty())?;
        queues.insert(owner, waiting.split_off(waiting.len().min(MOST_AT_ONCE)));
        Some(waiting)
    }
}

async fn write_waiting(store: LinkStore, owner: UserId) {
    while let Some(waiting) = store.queues.take(owner) {
        let still_wanted = waiting.into_iter().filter(|(_, requester)| !requester.answer.is_closed());
        let (links, requesters): (Vec<_>, Vec<_>) = still_wanted.unzip();
        // A fault is logged for the request whose link is written alone.
        let span = match &requesters[..] {
            [only] => only.span.clone(),
            _ => Span::none(),
        };
        let together = write(&store, &links).instrument(span).await;
        for (place, Requester { answer, span }) in requesters.into_iter().enumerate() {
            let made = match &together {
                Ok(made) => Ok(made[place]),
                // The database refused one of them, which must not cost the others.
                Err(error) if error.code != ErrorCode::Unavailable && links.len() > 1 => {
                    write(&store, &links[place..=place]).instrument(span).await.map(|made| made[0])
                }
                Err(error) => Err(error.clone()),
            };
            answer.send(made).ok();
        }
    }
}

async fn write(store: &LinkStore, links: &[Insertion]) -> Result<Vec<Made>> {
    let work = async {
        let made = insert(&store.db.orm(), links, false).await?;
        store.feed.show(&[Change::Links(links.iter().map(|new| key(&new.link)).collect())]).await;
        Ok(made)
    };
    // A panic would leave the owner's queue with nobody to write it.
    AssertUnwindSafe(store.db.guard(work)).catch_unwind().await.map_err(|_| internal("writing new links panicked"))?
}
