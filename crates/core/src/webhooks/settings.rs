//! A workspace's webhooks, which only its owners see and change.

use chrono::{DateTime, Utc};
use duan_model::text::webhooks as text;
use duan_model::webhook::{BodyFormat, EventKind, PauseReason, Webhook, WebhookInput};
use duan_model::workspace::Role;
use duan_model::{Error, ErrorCode, Lang, Result, Text, WebhookId, WorkspaceId};
use sqlx::AssertSqlSafe;
use sqlx::types::Json;
use url::Url;

use super::{Webhooks, receiver, secrets};
use crate::db::{Db, Lock};
use crate::links::fields;
use crate::scope::Scope;
use crate::workspaces::{clearance, is_trusted};

const MOST_IN_WORKSPACE: i64 = 10;
const URL_CHARS: usize = 2048;

const SELECT: &str = "SELECT id, workspace_id, url, events, tag, format, paused, failing_since, last_failure, dropped,
        created_at,
        (SELECT count(*) FROM deliveries WHERE webhook_id = hook.id AND due_at IS NOT NULL) AS waiting,
        (SELECT max(until) FROM webhook_secrets WHERE webhook_id = hook.id AND until > now()) AS old_secret_until
    FROM webhooks hook";

#[derive(sqlx::FromRow)]
struct WebhookRow {
    id: WebhookId,
    workspace_id: WorkspaceId,
    url: String,
    events: Vec<String>,
    tag: Option<String>,
    format: String,
    paused: Option<String>,
    failing_since: Option<DateTime<Utc>>,
    last_failure: Option<Json<Text>>,
    dropped: i64,
    created_at: DateTime<Utc>,
    waiting: i64,
    old_secret_until: Option<DateTime<Utc>>,
}

impl From<WebhookRow> for Webhook {
    fn from(row: WebhookRow) -> Self {
        Self {
            id: row.id,
            workspace_id: row.workspace_id,
            url: row.url,
            events: row.events.iter().filter_map(|name| EventKind::named(name)).collect(),
            tag: row.tag,
            format: BodyFormat::named(&row.format).unwrap_or_default(),
            paused: row.paused.as_deref().and_then(PauseReason::named),
            failing: row.failing_since.zip(row.last_failure.map(|Json(why)| why)),
            waiting: row.waiting,
            dropped: row.dropped,
            old_secret_until: row.old_secret_until,
            created_at: row.created_at,
        }
    }
}

pub async fn list(db: &Db, scope: &Scope) -> Result<Vec<Webhook>> {
    must_own(scope, scope.workspace())?;
    let query = sqlx::query_as::<_, WebhookRow>(AssertSqlSafe(format!("{SELECT} WHERE workspace_id = $1 ORDER BY id")));
    Ok(query.bind(scope.workspace()).fetch_all(&db.pool()).await?.into_iter().map(|row| shown_to(scope, row)).collect())
}

/// An id reaches a webhook in any of the scope's workspaces. Being an admin does not.
pub async fn get(hooks: &Webhooks, scope: &Scope, id: WebhookId) -> Result<Webhook> {
    let query = sqlx::query_as::<_, WebhookRow>(AssertSqlSafe(format!("{SELECT} WHERE id = $1")));
    let found = query.bind(id).fetch_optional(&hooks.db.pool()).await?;
    let found = found.filter(|row| scope.role_in(row.workspace_id).is_some()).ok_or_else(Error::not_found)?;
    must_own(scope, found.workspace_id)?;
    Ok(shown_to(scope, found))
}

/// An address such as Slack's is itself the right to post, which a read-only key must not gain.
fn shown_to(scope: &Scope, mut row: WebhookRow) -> Webhook {
    if scope.writer().is_err() {
        row.url = Url::parse(&row.url).map(|url| url.origin().ascii_serialization() + "/…").unwrap_or_default();
    }
    row.into()
}

pub(super) async fn get_for_change(hooks: &Webhooks, scope: &Scope, id: WebhookId) -> Result<Webhook> {
    scope.writer()?;
    get(hooks, scope, id).await
}

/// How many of the workspace's webhooks duan has paused, if the scope may know.
pub async fn count_stopped(db: &Db, scope: &Scope) -> Result<i64> {
    if must_own(scope, scope.workspace()).is_err() {
        return Ok(0);
    }
    let query = sqlx::query_scalar("SELECT count(*) FROM webhooks WHERE workspace_id = $1 AND paused <> $2");
    Ok(query.bind(scope.workspace()).bind(PauseReason::ByOwner.name()).fetch_one(&db.pool()).await?)
}

/// Gives the webhook with its secret, which is never shown again. Its lines for Slack are in `lang`.
pub async fn create(hooks: &Webhooks, scope: &Scope, input: WebhookInput, lang: Lang) -> Result<(Webhook, String)> {
    let workspace = scope.writer()?.workspace();
    must_own(scope, workspace)?;
    must_be_allowed(hooks, workspace).await?;
    let url = address(hooks, workspace, &input.url.unwrap_or_default()).await?;
    let (events, tag) = (event_names(&input.events.unwrap_or_default())?, tag(input.tag.flatten())?);

    let mut txn = hooks.db.pool().begin().await?;
    sqlx::raw_sql(AssertSqlSafe(Lock::Webhooks.on(workspace.0))).execute(&mut *txn).await?;
    let insert = sqlx::query_scalar(
        "INSERT INTO webhooks (workspace_id, user_id, team_id, url, events, tag, format, language, paused)
         SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9 WHERE (SELECT count(*) FROM webhooks WHERE workspace_id = $1) < $10
         RETURNING id",
    );
    let insert = insert.bind(workspace).bind(scope.team().is_none().then_some(scope.user_id)).bind(scope.team());
    let insert = insert.bind(url).bind(events).bind(tag).bind(input.format.unwrap_or_default().name()).bind(lang.tag());
    let insert = insert.bind((input.paused == Some(true)).then_some(PauseReason::ByOwner.name()));
    let id = insert.bind(MOST_IN_WORKSPACE).fetch_optional(&mut *txn).await?;
    let id = id.ok_or_else(|| ErrorCode::Conflict.because(text::too_many(MOST_IN_WORKSPACE)))?;
    let secret = secrets::add(&mut txn, id).await?;
    txn.commit().await?;
    Ok((get(hooks, scope, id).await?, secret))
}

/// A new address or an end to the pause gives the events that wait a fresh start.
pub async fn update(hooks: &Webhooks, scope: &Scope, id: WebhookId, input: WebhookInput) -> Result<Webhook> {
    let before = get_for_change(hooks, scope, id).await?;
    let url = match input.url.filter(|url| *url != before.url) {
        Some(typed) => Some(address(hooks, before.workspace_id, &typed).await?),
        None => None,
    };
    let starts_anew = url.is_some() || (input.paused == Some(false) && before.paused.is_some());
    if starts_anew {
        must_be_allowed(hooks, before.workspace_id).await?;
    }
    let events = input.events.as_deref().map(event_names).transpose()?;
    let tag = input.tag.map(tag).transpose()?;

    let mut txn = hooks.db.pool().begin().await?;
    let change = sqlx::query(
        "UPDATE webhooks SET url = coalesce($2, url), events = coalesce($3, events), format = coalesce($4, format),
             tag = CASE WHEN $5 THEN $6 ELSE tag END,
             paused = CASE WHEN $7 THEN coalesce(paused, $8) WHEN $7 IS NULL THEN paused END
         WHERE id = $1",
    );
    let change = change.bind(id).bind(url).bind(events).bind(input.format.map(BodyFormat::name));
    let change = change.bind(tag.is_some()).bind(tag.flatten()).bind(input.paused).bind(PauseReason::ByOwner.name());
    change.execute(&mut *txn).await?;
    if starts_anew {
        receiver::forgive(&mut txn, id, true).await?;
    }
    txn.commit().await?;
    get(hooks, scope, id).await
}

pub async fn delete(hooks: &Webhooks, scope: &Scope, id: WebhookId) -> Result<()> {
    get_for_change(hooks, scope, id).await?;
    sqlx::query("DELETE FROM webhooks WHERE id = $1").bind(id).execute(&hooks.db.pool()).await?;
    Ok(())
}

/// Refuses a workspace that may have no webhooks.
pub async fn must_be_allowed(hooks: &Webhooks, workspace: WorkspaceId) -> Result<()> {
    let is_allowed = is_trusted(&hooks.db.orm(), &hooks.config, workspace).await?;
    if is_allowed { Ok(()) } else { Err(ErrorCode::Forbidden.because(text::not_here())) }
}

fn must_own(scope: &Scope, workspace: WorkspaceId) -> Result<()> {
    let is_owner = scope.role_in(workspace) == Some(Role::Owner);
    if is_owner { Ok(()) } else { Err(ErrorCode::Forbidden.because(text::owners_only())) }
}

async fn address(hooks: &Webhooks, workspace: WorkspaceId, typed: &str) -> Result<String> {
    let refusal = |why| ErrorCode::InvalidUrl.because(why).at("url");
    let url = Url::parse(typed).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.filter(|url| url.as_str().len() <= URL_CHARS).ok_or_else(|| refusal(text::bad_url(URL_CHARS)))?;
    hooks.outbound.vet(clearance(&hooks.db.orm(), workspace).await?, &url).map_err(refusal)?;
    Ok(url.into())
}

fn event_names(events: &[EventKind]) -> Result<Vec<&'static str>> {
    if events.is_empty() {
        return Err(Error::invalid("events", text::no_events()));
    }
    Ok(EventKind::ALL.into_iter().filter(|kind| events.contains(kind)).map(EventKind::name).collect())
}

fn tag(typed: Option<String>) -> Result<Option<String>> {
    let typed = typed.filter(|typed| !typed.trim().is_empty());
    typed.as_deref().map(fields::tag).transpose().map_err(|error| error.at("tag"))
}
