//! Queues the events that a change to links causes, in the transaction that makes it. `webhooks` sends them.

use duan_edge::Edge;
use duan_model::webhook::EventKind;
use duan_model::{LinkId, Result};
use sea_orm::{ConnectionTrait, DatabaseTransaction};
use serde_json::json;
use uuid::Uuid;

use super::access::shown;
use crate::db::entities::link::WORKSPACE;
use crate::db::sql;
use crate::jobs::Step;

/// Work of several transactions, which gathers its links in one `links.changed` for each webhook. That is sent when the
/// work ends, or a minute after its last transaction if it never says so.
#[derive(Clone)]
pub struct Occasion(String);

impl Occasion {
    pub fn of_job(step: &Step) -> Self {
        Self(format!("job {}", step.job_id))
    }

    pub fn outside_jobs() -> Self {
        Self(Uuid::new_v4().to_string())
    }

    /// It never ends.
    pub(super) fn of_purges() -> Self {
        Self("purge".to_owned())
    }

    pub async fn end(&self, db: &impl ConnectionTrait) -> Result<()> {
        let release = "UPDATE deliveries SET occasion = NULL, due_at = clock_timestamp() WHERE occasion = $1";
        db.execute_raw(sql(release, [self.0.as_str().into()])).await?;
        Ok(())
    }
}

/// Something has happened to some links. Tell it while they are in `links`: after they are made, before they go.
#[derive(Clone, Copy)]
pub struct News<'a> {
    kind: EventKind,
    ids: &'a [LinkId],
    former_tags: &'a [String],
    occasion: Option<&'a Occasion>,
}

impl<'a> News<'a> {
    pub fn of(kind: EventKind, ids: &'a [LinkId]) -> Self {
        Self { kind, ids, former_tags: &[], occasion: None }
    }

    /// A webhook for a tag also hears of the edit that takes the tag off.
    pub fn once_tagged(self, former_tags: &'a [String]) -> Self {
        Self { former_tags, ..self }
    }

    pub fn during(self, occasion: impl Into<Option<&'a Occasion>>) -> Self {
        Self { occasion: occasion.into(), ..self }
    }

    /// One link makes an event of its own, and several make a count.
    pub async fn tell(self, edge: &Edge, txn: &DatabaseTransaction) -> Result<()> {
        match (self.ids, self.occasion) {
            ([], _) => Ok(()),
            (&[id], None) => self.tell_of_one(edge, txn, id).await,
            _ => self.tell_of_many(txn).await,
        }
    }

    async fn tell_of_one(self, edge: &Edge, txn: &DatabaseTransaction, id: LinkId) -> Result<()> {
        let hearing =
            format!("FROM links l, listeners({WORKSPACE}, ARRAY[$1::text], l.tags || $2::text[]) hook WHERE l.id = $3");
        let values = [self.kind.name().into(), self.former_tags.to_vec().into(), id.into()];
        if txn.query_one_raw(sql(&format!("SELECT 1 {hearing} LIMIT 1"), values.clone())).await?.is_none() {
            return Ok(());
        }
        let data = json!({"link": shown(edge, txn, id).await?}).to_string();
        let queue = format!("INSERT INTO deliveries (webhook_id, type, data) SELECT hook.id, $1, $4::json {hearing}");
        txn.execute_raw(sql(&queue, values.into_iter().chain([data.into()]))).await?;
        Ok(())
    }

    async fn tell_of_many(self, txn: &DatabaseTransaction) -> Result<()> {
        let queue = format!(
            "INSERT INTO deliveries AS gathered (webhook_id, type, data, occasion, due_at)
             SELECT hook.id, $2, json_build_object('action', split_part($1, '.', 2), 'count', sum(links)), $5,
                    clock_timestamp() + CASE WHEN $5::text IS NULL THEN interval '0' ELSE interval '1 minute' END
             FROM (SELECT {WORKSPACE} AS workspace, tags, count(*) AS links
                   FROM unnest($4::bigint[]) AS told (told_id),
                        LATERAL (SELECT workspace_id, user_id, tags FROM links WHERE id = told_id OFFSET 0) l
                   WHERE EXISTS (SELECT FROM webhooks) GROUP BY 1, 2) alike,
                  listeners(workspace, ARRAY[$1::text, $2::text], tags || $3::text[]) hook
             GROUP BY hook.id
             ON CONFLICT (occasion, webhook_id) WHERE occasion IS NOT NULL DO UPDATE
             SET due_at = excluded.due_at, data = json_build_object(
                 'action', excluded.data -> 'action',
                 'count', (gathered.data ->> 'count')::bigint + (excluded.data ->> 'count')::bigint)"
        );
        let values = [
            self.kind.name().into(),
            EventKind::ManyChanged.name().into(),
            self.former_tags.to_vec().into(),
            self.ids.to_vec().into(),
            self.occasion.map(|Occasion(name)| name.clone()).into(),
        ];
        txn.execute_raw(sql(&queue, values)).await?;
        Ok(())
    }
}
