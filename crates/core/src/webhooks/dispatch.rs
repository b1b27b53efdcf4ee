//! Each webhook with events that are due has a job of its own, so that a dead receiver delays no other.

use std::time::{Duration, Instant};

use duan_model::webhook::{EventKind, PauseReason};
use duan_model::{Result, WebhookId};
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use sqlx::AssertSqlSafe;

use super::Webhooks;
use super::receiver::{self, EVENT_COLUMNS, QueuedEvent, Receiver, TryOutcome};
use crate::jobs::{self, Step, Work};
use crate::workspaces::is_trusted;

/// Also the most requests that a receiver gets at once.
const EVENTS_IN_STEP: i64 = 8;
/// After this a step starts no further request, and other webhooks get their turn.
const STEP_TIME: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
pub struct Deliver {
    webhook_id: WebhookId,
}

pub async fn start_due(hooks: Webhooks) -> Result<()> {
    let due = sqlx::query_scalar(AssertSqlSafe(format!(
        "SELECT id FROM webhooks hook
         WHERE paused IS NULL AND rests_until <= now() AND id::text NOT IN {}
           AND NOT EXISTS (SELECT FROM users WHERE id = hook.user_id AND state <> 'active')
           AND (SELECT min(due_at) FROM deliveries WHERE webhook_id = hook.id AND due_at IS NOT NULL) <= now()",
        jobs::busy_lanes::<Deliver>(),
    )));
    let ids = due.fetch_all(&hooks.db.pool()).await?;
    hooks.jobs.ensure(ids.into_iter().map(|webhook_id| Deliver { webhook_id })).await
}

impl Work for Deliver {
    const KIND: &'static str = "deliver";
    const AT_ONCE: usize = 64;
    type Tools = Webhooks;
    type Output = ();

    fn lane(&self) -> String {
        self.webhook_id.to_string()
    }

    async fn step(&self, hooks: &Webhooks, step: &Step) -> Result<()> {
        // Nobody waits for this job, so it leaves no row behind.
        if self.send_some(hooks).await? { Ok(()) } else { jobs::cancel(&hooks.db.orm(), step.job_id).await }
    }
}

impl Deliver {
    /// Says whether there was anything to send.
    async fn send_some(&self, hooks: &Webhooks) -> Result<bool> {
        let receiver = Receiver::of(hooks, self.webhook_id).await?;
        let Some(receiver) = receiver.filter(|receiver| receiver.row.is_ready) else { return Ok(false) };
        if !is_trusted(&hooks.db.orm(), &hooks.config, receiver.row.workspace_id).await? {
            receiver::pause(&hooks.db, self.webhook_id, PauseReason::NotAllowed).await?;
            return Ok(false);
        }
        // Without its occasion an event stops counting, so each try has the same body.
        let take = sqlx::query_as::<_, QueuedEvent>(AssertSqlSafe(format!(
            "UPDATE deliveries SET occasion = NULL WHERE id = ANY (ARRAY(
                 SELECT id FROM deliveries WHERE webhook_id = $1 AND due_at <= now()
                 ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED))
             RETURNING {EVENT_COLUMNS}"
        )));
        let most = if receiver.row.failures > 0 { 1 } else { EVENTS_IN_STEP };
        let mut events = take.bind(self.webhook_id).bind(most).fetch_all(&hooks.db.pool()).await?;
        if events.is_empty() {
            return Ok(false);
        }
        events.sort_by_key(|event| event.id);
        let (clicks, changes): (Vec<_>, Vec<_>) =
            events.iter().partition(|event| event.kind == EventKind::Clicked.name());
        let side_by_side = try_join_all(clicks.into_iter().map(|event| receiver.try_with(event)));
        let (mut outcomes, others) = tokio::try_join!(side_by_side, in_order(&receiver, changes))?;
        outcomes.extend(others);
        receiver.conclude(&outcomes).await?;
        Ok(true)
    }
}

async fn in_order(receiver: &Receiver<'_>, events: Vec<&QueuedEvent>) -> Result<Vec<TryOutcome>> {
    let (began, mut outcomes) = (Instant::now(), Vec::new());
    for event in events {
        let outcome = receiver.try_with(event).await?;
        let has_failed = outcome.failure.is_some();
        outcomes.push(outcome);
        if has_failed || began.elapsed() > STEP_TIME {
            break;
        }
    }
    Ok(outcomes)
}
