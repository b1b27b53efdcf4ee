//! REST routes: webhooks, their deliveries and their secrets.

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use chrono::{DateTime, Utc};
use duan_core::webhooks;
use duan_model::moderation::{Listing, Search};
use duan_model::webhook::{BodyFormat, Delivery, DeliveryState, EventKind, PauseReason, Webhook, WebhookInput};
use duan_model::{DeliveryId, WebhookId};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Items, Keyed};
use crate::App;
use crate::http::client;
use crate::http::problem::{Answer, Json, Path, Query};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_webhooks, create_webhook))
        .routes(routes!(get_webhook, update_webhook, delete_webhook))
        .routes(routes!(list_deliveries))
        .routes(routes!(resend_delivery))
        .routes(routes!(test_webhook))
        .routes(routes!(change_webhook_secret))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Webhook)]
struct WebhookDocument {
    id: i64,
    workspace_id: i64,
    url: String,
    events: Vec<EventKind>,
    tag: Option<String>,
    format: BodyFormat,
    paused: bool,
    paused_because: Option<PauseReason>,
    /// Since when every try has failed.
    failing_since: Option<DateTime<Utc>>,
    last_error: Option<String>,
    /// Events that have yet to be delivered.
    waiting: i64,
    /// Events that waited too long, or behind too many.
    dropped: i64,
    /// Until when a replaced secret signs too.
    old_secret_until: Option<DateTime<Utc>>,
    created_at: DateTime<Utc>,
    /// Only in the answer that makes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
}

impl From<Webhook> for WebhookDocument {
    fn from(webhook: Webhook) -> Self {
        let (failing_since, last_error) = webhook.failing.map(|(since, why)| (since, why.to_string())).unzip();
        Self {
            id: webhook.id.0,
            workspace_id: webhook.workspace_id.0,
            url: webhook.url,
            events: webhook.events,
            tag: webhook.tag,
            format: webhook.format,
            paused: webhook.paused.is_some(),
            paused_because: webhook.paused,
            failing_since,
            last_error,
            waiting: webhook.waiting,
            dropped: webhook.dropped,
            old_secret_until: webhook.old_secret_until,
            created_at: webhook.created_at,
            secret: None,
        }
    }
}

fn with_secret((webhook, secret): (Webhook, String)) -> Json<WebhookDocument> {
    Json(WebhookDocument { secret: Some(secret), ..webhook.into() })
}

#[derive(Serialize, ToSchema)]
#[schema(as = Delivery)]
struct DeliveryDocument {
    id: i64,
    /// The header `webhook-id`.
    message_id: String,
    r#type: String,
    created_at: DateTime<Utc>,
    state: DeliveryState,
    /// The first 2,000 characters of the event's `data`.
    data: String,
    tries: i32,
    tried_at: Option<DateTime<Utc>>,
    next_try_at: Option<DateTime<Utc>>,
    /// What the receiver answered last; null if it did not.
    status: Option<u16>,
    /// The first 1,000 bytes of that answer.
    answer: Option<String>,
    error: Option<String>,
}

impl From<Delivery> for DeliveryDocument {
    fn from(delivery: Delivery) -> Self {
        Self {
            id: delivery.id.0,
            message_id: delivery.message_id,
            r#type: delivery.kind,
            created_at: delivery.at,
            state: delivery.state,
            data: delivery.data,
            tries: delivery.tries,
            tried_at: delivery.tried_at,
            next_try_at: delivery.next_try_at,
            status: delivery.status,
            answer: delivery.answer,
            error: delivery.failure.map(|why| why.to_string()),
        }
    }
}

/// List the workspace's webhooks
#[utoipa::path(get, path = "/api/v1/webhooks", tag = "webhooks",
    responses((status = 200, description = "Oldest first", body = Items<WebhookDocument>)))]
async fn list_webhooks(State(app): State<App>, Keyed(scope): Keyed) -> Answer<Json<Items<WebhookDocument>>> {
    Ok(Json(Items { items: webhooks::list(&app.db, &scope).await?.into_iter().map(Into::into).collect() }))
}

/// Add a webhook
///
/// It gets `{type, timestamp, data}`, signed as the Standard Webhooks specification says. `data` is `{link}`, or for
/// `link.clicked` `{visits}`. Work on many links sends one `links.changed` with `{action, count}` in their place.
///
/// Lines for Slack are in the language of this request's `Accept-Language`.
#[utoipa::path(post, path = "/api/v1/webhooks", tag = "webhooks", request_body = WebhookInput,
    responses((status = 201, description = "The webhook with its `secret`", body = WebhookDocument)))]
async fn create_webhook(
    State(app): State<App>,
    Keyed(scope): Keyed,
    headers: HeaderMap,
    Json(input): Json<WebhookInput>,
) -> Answer<(StatusCode, Json<WebhookDocument>)> {
    let made = webhooks::create(&app.webhooks, &scope, input, client::language(&headers)).await?;
    Ok((StatusCode::CREATED, with_secret(made)))
}

/// Read a webhook
#[utoipa::path(get, path = "/api/v1/webhooks/{id}", tag = "webhooks", params(("id" = i64, Path)),
    responses((status = 200, description = "The webhook", body = WebhookDocument)))]
async fn get_webhook(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<WebhookId>,
) -> Answer<Json<WebhookDocument>> {
    Ok(Json(webhooks::get(&app.webhooks, &scope, id).await?.into()))
}

/// Change, pause or resume a webhook
#[utoipa::path(patch, path = "/api/v1/webhooks/{id}", tag = "webhooks", params(("id" = i64, Path)),
    request_body = WebhookInput, responses((status = 200, description = "As it is now", body = WebhookDocument)))]
async fn update_webhook(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<WebhookId>,
    Json(input): Json<WebhookInput>,
) -> Answer<Json<WebhookDocument>> {
    Ok(Json(webhooks::update(&app.webhooks, &scope, id, input).await?.into()))
}

/// Delete a webhook
#[utoipa::path(delete, path = "/api/v1/webhooks/{id}", tag = "webhooks", params(("id" = i64, Path)),
    responses((status = 204, description = "Gone, with the events that waited")))]
async fn delete_webhook(State(app): State<App>, Keyed(scope): Keyed, Path(id): Path<WebhookId>) -> Answer<StatusCode> {
    webhooks::delete(&app.webhooks, &scope, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List a webhook's deliveries
#[utoipa::path(get, path = "/api/v1/webhooks/{id}/deliveries", tag = "webhooks", params(("id" = i64, Path), Search),
    responses((status = 200, description = "Newest first", body = Listing<DeliveryDocument>)))]
async fn list_deliveries(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<WebhookId>,
    Query(search): Query<Search>,
) -> Answer<Json<Listing<DeliveryDocument>>> {
    Ok(Json(webhooks::deliveries(&app.webhooks, &scope, id, &search).await?.map(Into::into)))
}

/// Send an event again, now
#[utoipa::path(post, path = "/api/v1/webhooks/{id}/deliveries/{delivery_id}/resend", tag = "webhooks",
    params(("id" = i64, Path), ("delivery_id" = i64, Path)),
    responses((status = 200, description = "How it went", body = DeliveryDocument)))]
async fn resend_delivery(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path((id, delivery)): Path<(WebhookId, DeliveryId)>,
) -> Answer<Json<DeliveryDocument>> {
    Ok(Json(webhooks::send_again(&app.webhooks, &scope, id, delivery).await?.into()))
}

/// Send a `webhook.test` event, now
#[utoipa::path(post, path = "/api/v1/webhooks/{id}/test", tag = "webhooks", params(("id" = i64, Path)),
    responses((status = 200, description = "How it went", body = DeliveryDocument)))]
async fn test_webhook(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<WebhookId>,
) -> Answer<Json<DeliveryDocument>> {
    Ok(Json(webhooks::send_test(&app.webhooks, &scope, id).await?.into()))
}

/// Change a webhook's secret
///
/// The old one also signs for 24 hours.
#[utoipa::path(post, path = "/api/v1/webhooks/{id}/secret", tag = "webhooks", params(("id" = i64, Path)),
    responses((status = 200, description = "The webhook with its new `secret`", body = WebhookDocument)))]
async fn change_webhook_secret(
    State(app): State<App>,
    Keyed(scope): Keyed,
    Path(id): Path<WebhookId>,
) -> Answer<Json<WebhookDocument>> {
    Ok(with_secret(webhooks::change_secret(&app.webhooks, &scope, id).await?))
}
