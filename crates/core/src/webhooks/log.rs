//! A webhook's deliveries, and the tries that an owner asks for.

use chrono::{DateTime, Utc};
use duan_model::moderation::{Listing, Search};
use duan_model::webhook::{Delivery, DeliveryState};
use duan_model::{DeliveryId, Error, Result, Text, WebhookId};
use sqlx::AssertSqlSafe;
use sqlx::types::Json;
use uuid::Uuid;

use super::receiver::{EVENT_COLUMNS, QueuedEvent, Receiver, message_id};
use super::{Webhooks, settings};
use crate::db::paging::Window;
use crate::scope::Scope;

const SELECT: &str =
    "SELECT d.id, message_id, type AS kind, left(data::text, 2000) AS data, at, tries, tried_at, status,
        answer, failure, due_at IS NOT NULL AS is_waiting,
        coalesce(data #>> '{link,short_url}', data #>> '{visits,0,short_url}') AS short_url,
        CASE WHEN due_at IS NOT NULL AND paused IS NULL THEN greatest(due_at, rests_until) END AS next_try_at
    FROM deliveries d JOIN webhooks hook ON hook.id = webhook_id WHERE webhook_id = $1";

#[derive(sqlx::FromRow)]
struct DeliveryRow {
    id: DeliveryId,
    message_id: Uuid,
    kind: String,
    data: String,
    at: DateTime<Utc>,
    tries: i32,
    tried_at: Option<DateTime<Utc>>,
    status: Option<i32>,
    answer: Option<String>,
    failure: Option<Json<Text>>,
    is_waiting: bool,
    short_url: Option<String>,
    next_try_at: Option<DateTime<Utc>>,
}

impl From<DeliveryRow> for Delivery {
    fn from(row: DeliveryRow) -> Self {
        let state = match (row.is_waiting, row.status) {
            (true, _) => DeliveryState::Waiting,
            (false, Some(200..300)) => DeliveryState::Delivered,
            (false, _) => DeliveryState::Failed,
        };
        Self {
            id: row.id,
            message_id: message_id(row.message_id),
            kind: row.kind,
            at: row.at,
            state,
            short_url: row.short_url,
            data: row.data,
            tries: row.tries,
            tried_at: row.tried_at,
            next_try_at: row.next_try_at,
            status: row.status.map(|status| status as u16),
            answer: row.answer,
            failure: row.failure.map(|Json(why)| why),
        }
    }
}

/// Newest first. The search's words are part of an event's type or of its `webhook-id`.
pub async fn deliveries(hooks: &Webhooks, scope: &Scope, id: WebhookId, search: &Search) -> Result<Listing<Delivery>> {
    settings::get(hooks, scope, id).await?;
    let window = Window::of(search)?;
    let query = sqlx::query_as::<_, DeliveryRow>(AssertSqlSafe(format!(
        "{SELECT} AND d.id < $2 AND strpos(type || ' msg_' || replace(message_id::text, '-', ''), $3) > 0
         ORDER BY d.id DESC LIMIT $4"
    )));
    let query = query.bind(id).bind(window.before).bind(search.words()).bind(window.to_fetch() as i64);
    Ok(window.page(query.fetch_all(&hooks.db.pool()).await?, |row| row.id.0).map(Delivery::from))
}

/// Sends a `webhook.test` now, even to a paused webhook. It is tried once.
pub async fn send_test(hooks: &Webhooks, scope: &Scope, id: WebhookId) -> Result<Delivery> {
    let receiver = allow_try(hooks, scope, id).await?;
    let add = sqlx::query_as(AssertSqlSafe(format!(
        "INSERT INTO deliveries (webhook_id, type, data, due_at)
         SELECT id, 'webhook.test', '{{}}', NULL FROM webhooks WHERE id = $1 FOR KEY SHARE RETURNING {EVENT_COLUMNS}"
    )));
    try_now(hooks, id, &receiver, add.bind(id).fetch_optional(&hooks.db.pool()).await?).await
}

/// Sends an event now, with the `webhook-id` that it had.
pub async fn send_again(hooks: &Webhooks, scope: &Scope, id: WebhookId, delivery: DeliveryId) -> Result<Delivery> {
    let receiver = allow_try(hooks, scope, id).await?;
    let take = sqlx::query_as(AssertSqlSafe(format!(
        "UPDATE deliveries SET occasion = NULL WHERE webhook_id = $1 AND id = $2 RETURNING {EVENT_COLUMNS}"
    )));
    try_now(hooks, id, &receiver, take.bind(id).bind(delivery).fetch_optional(&hooks.db.pool()).await?).await
}

async fn allow_try<'a>(hooks: &'a Webhooks, scope: &Scope, id: WebhookId) -> Result<Receiver<'a>> {
    let webhook = settings::get_for_change(hooks, scope, id).await?;
    settings::must_be_allowed(hooks, webhook.workspace_id).await?;
    hooks.tries_by_hand.spend(&scope.user_id)?;
    Receiver::of(hooks, id).await?.ok_or_else(Error::not_found)
}

async fn try_now(
    hooks: &Webhooks,
    id: WebhookId,
    receiver: &Receiver<'_>,
    event: Option<QueuedEvent>,
) -> Result<Delivery> {
    let event = event.ok_or_else(Error::not_found)?;
    receiver.conclude(&[receiver.try_with(&event).await?]).await?;
    let query = sqlx::query_as::<_, DeliveryRow>(AssertSqlSafe(format!("{SELECT} AND d.id = $2")));
    let row = query.bind(id).bind(event.id).fetch_optional(&hooks.db.pool()).await?;
    row.map(Delivery::from).ok_or_else(Error::not_found)
}
