//! One try to hand an event to a webhook's receiver, and what follows from how it went.
//!
//! Each event has its own pauses, so one that the receiver will never take holds up no other. The webhook has pauses
//! too, so a dead receiver gets one request a minute, however many events wait.

use chrono::{DateTime, SecondsFormat, Utc};
use duan_model::postgres::internal;
use duan_model::text::webhooks as text;
use duan_model::webhook::{BodyFormat, DAYS_WAITING, PauseReason};
use duan_model::{DeliveryId, Lang, Result, Text, WebhookId, WorkspaceId};
use http::header::{CONTENT_TYPE, LOCATION};
use http::{HeaderMap, HeaderValue, StatusCode};
use serde::Serialize;
use serde_json::value::RawValue;
use sqlx::PgConnection;
use sqlx::types::Json;
use url::Url;
use uuid::Uuid;

use super::{Webhooks, secrets, slack};
use crate::db::Db;
use crate::outbound::{Clearance, Fetched};
use crate::workspaces::clearance;

/// Seconds before an event's next try. The last one repeats.
const EVENT_PAUSES: [i32; 6] = [5, 30, 120, 600, 1800, 3600];
/// Seconds before a webhook's next try, likewise.
const WEBHOOK_PAUSES: [i32; 5] = [0, 5, 15, 30, 60];
/// A webhook that has few events is not paused for a few failures that lie days apart.
const FAILURES_BEFORE_PAUSE: i32 = 10;
const ANSWER_BYTES: usize = 1000;

pub const EVENT_COLUMNS: &str = "id, message_id, type AS kind, data::text, at";

#[derive(sqlx::FromRow)]
pub struct QueuedEvent {
    pub id: DeliveryId,
    message_id: Uuid,
    pub kind: String,
    data: String,
    at: DateTime<Utc>,
}

#[derive(Serialize)]
struct StandardBody<'a> {
    r#type: &'a str,
    timestamp: String,
    data: &'a RawValue,
}

#[derive(sqlx::FromRow)]
pub struct ReceiverRow {
    id: WebhookId,
    pub workspace_id: WorkspaceId,
    url: String,
    format: String,
    language: String,
    secrets: Vec<Vec<u8>>,
    /// Tries in a row.
    pub failures: i32,
    /// It is neither paused nor resting.
    pub is_ready: bool,
}

pub struct Receiver<'a> {
    hooks: &'a Webhooks,
    pub row: ReceiverRow,
    clearance: Clearance,
}

pub struct TryOutcome {
    status: Option<StatusCode>,
    answer: Option<String>,
    pub failure: Option<Text>,
}

impl<'a> Receiver<'a> {
    /// None if the webhook is gone.
    pub async fn of(hooks: &'a Webhooks, id: WebhookId) -> Result<Option<Self>> {
        let query = sqlx::query_as::<_, ReceiverRow>(
            "SELECT id, workspace_id, url, format, language, failures, paused IS NULL AND rests_until <= now() AS is_ready,
                 ARRAY(SELECT secret FROM webhook_secrets WHERE webhook_id = $1 AND (until IS NULL OR until > now())
                       ORDER BY until DESC) AS secrets
             FROM webhooks WHERE id = $1",
        );
        let Some(row) = query.bind(id).fetch_optional(&hooks.db.pool()).await? else { return Ok(None) };
        let clearance = clearance(&hooks.db.orm(), row.workspace_id).await?;
        Ok(Some(Self { hooks, row, clearance }))
    }

    /// Sends the event, and notes on it how that went.
    pub async fn try_with(&self, event: &QueuedEvent) -> Result<TryOutcome> {
        let url = Url::parse(&self.row.url).map_err(internal)?;
        let outcome = match self.hooks.outbound.post(self.clearance, &url, self.request(event)?, ANSWER_BYTES).await {
            Ok(fetched) => judge(fetched),
            Err(why) => TryOutcome { status: None, answer: None, failure: Some(why.into()) },
        };
        let note = sqlx::query(
            "UPDATE deliveries SET tries = tries + 1, tried_at = now(), status = $2, answer = $3, failure = $4,
                 due_at = CASE WHEN $4 IS NOT NULL AND due_at IS NOT NULL
                     THEN now() + ($5::integer[])[least(tries + 1, cardinality($5))] * interval '1 second' END
             WHERE id = $1",
        );
        let note = note.bind(event.id).bind(outcome.status.map(|status| i32::from(status.as_u16())));
        let note = note.bind(&outcome.answer).bind(outcome.failure.as_ref().map(Json)).bind(EVENT_PAUSES);
        note.execute(&self.hooks.db.pool()).await?;
        Ok(outcome)
    }

    fn request(&self, event: &QueuedEvent) -> Result<(HeaderMap, String)> {
        let body = match BodyFormat::named(&self.row.format).unwrap_or_default() {
            BodyFormat::Standard => serde_json::from_str(&event.data).and_then(|data| {
                let timestamp = event.at.to_rfc3339_opts(SecondsFormat::Micros, true);
                serde_json::to_string(&StandardBody { r#type: &event.kind, timestamp, data })
            }),
            BodyFormat::Slack => {
                slack::body(&event.kind, &event.data, Lang::from_tag(&self.row.language).unwrap_or_default())
            }
        };
        let (body, id, now) = (body.map_err(internal)?, message_id(event.message_id), self.hooks.db.now().timestamp());
        let mut headers = HeaderMap::new();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        headers.insert(
            "webhook-signature",
            secrets::signatures(&self.row.secrets, &id, now, &body).parse().map_err(internal)?,
        );
        headers.insert("webhook-id", id.parse().map_err(internal)?);
        headers.insert("webhook-timestamp", now.into());
        Ok((headers, body))
    }

    /// Notes on the webhook how a round of tries went. One success shows that the receiver lives.
    pub async fn conclude(&self, outcomes: &[TryOutcome]) -> Result<()> {
        let (db, ReceiverRow { id, url, failures, .. }) = (&self.hooks.db, &self.row);
        let gone = outcomes.iter().find(|outcome| outcome.status == Some(StatusCode::GONE));
        let all_failed = outcomes.iter().all(|outcome| outcome.failure.is_some());
        let Some(failed) = gone.or(outcomes.last().filter(|_| all_failed)) else {
            if *failures > 0 {
                forgive(&mut *db.pool().acquire().await?, *id, *failures > 1).await?;
            }
            return Ok(());
        };
        // It says nothing of an address that was put in meanwhile.
        let note = sqlx::query_scalar(
            "UPDATE webhooks SET failures = failures + 1, failing_since = coalesce(failing_since, now()), last_failure = $3,
                 rests_until = now() + ($4::integer[])[least(failures + 1, cardinality($4))] * interval '1 second'
             WHERE id = $1 AND url = $2 RETURNING failures >= $5 AND failing_since <= now() - $6 * interval '1 day'",
        );
        let note = note.bind(id).bind(url).bind(failed.failure.as_ref().map(Json)).bind(WEBHOOK_PAUSES);
        match note.bind(FAILURES_BEFORE_PAUSE).bind(DAYS_WAITING).fetch_optional(&db.pool()).await? {
            Some(_) if gone.is_some() => pause(db, *id, PauseReason::Gone).await,
            Some(true) => pause(db, *id, PauseReason::Failing).await,
            _ => Ok(()),
        }
    }
}

pub fn message_id(stored: Uuid) -> String {
    format!("msg_{}", stored.simple())
}

fn judge(Fetched { status, headers, body }: Fetched) -> TryOutcome {
    let code = u32::from(status.as_u16());
    let failure = match headers.get(LOCATION).and_then(|place| place.to_str().ok()) {
        _ if status.is_success() => None,
        Some(place) if status.is_redirection() => Some(text::redirected(code, place.get(..300).unwrap_or(place))),
        _ => Some(text::answered(code)),
    };
    // PostgreSQL's text cannot hold a NUL.
    TryOutcome { status: Some(status), answer: Some(String::from_utf8_lossy(&body).replace('\0', "\u{fffd}")), failure }
}

pub async fn pause(db: &Db, id: WebhookId, reason: PauseReason) -> Result<()> {
    let pause = sqlx::query("UPDATE webhooks SET paused = coalesce(paused, $2) WHERE id = $1");
    pause.bind(id).bind(reason.name()).execute(&db.pool()).await?;
    Ok(())
}

/// Forgets a webhook's failures. With `hurry`, the events that have failed are due again, in their first order.
pub async fn forgive(db: &mut PgConnection, id: WebhookId, hurry: bool) -> Result<()> {
    let forget = "UPDATE webhooks SET failures = 0, failing_since = NULL, last_failure = NULL, rests_until = DEFAULT WHERE id = $1";
    sqlx::query(forget).bind(id).execute(&mut *db).await?;
    if hurry {
        let make_due = "UPDATE deliveries SET due_at = at WHERE id IN (
            SELECT id FROM deliveries WHERE webhook_id = $1 AND due_at IS NOT NULL AND tries > 0 FOR UPDATE SKIP LOCKED)";
        sqlx::query(make_due).bind(id).execute(db).await?;
    }
    Ok(())
}
