//! Webhooks and their deliveries, as a workspace's owners see them.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::link::{Patch, given};
use crate::text::webhooks as text;
use crate::{DeliveryId, Text, WebhookId, WorkspaceId};

/// An event waits for this long at most, and a webhook that has failed for this long is paused.
pub const DAYS_WAITING: i64 = 3;
/// For each webhook.
pub const MOST_WAITING: i64 = 10_000;
/// How long a replaced secret still signs.
pub const OVERLAP_HOURS: i64 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum EventKind {
    #[serde(rename = "link.created")]
    Created,
    #[serde(rename = "link.updated")]
    Updated,
    #[serde(rename = "link.deleted")]
    Deleted,
    #[serde(rename = "link.clicked")]
    Clicked,
    #[serde(rename = "link.broken")]
    Broken,
    /// Stands for many of the first three, and so also reaches those who asked for them.
    #[serde(rename = "links.changed")]
    ManyChanged,
}

impl EventKind {
    pub const ALL: [Self; 6] =
        [Self::Created, Self::Updated, Self::Deleted, Self::Clicked, Self::Broken, Self::ManyChanged];

    pub fn name(self) -> &'static str {
        match self {
            Self::Created => "link.created",
            Self::Updated => "link.updated",
            Self::Deleted => "link.deleted",
            Self::Clicked => "link.clicked",
            Self::Broken => "link.broken",
            Self::ManyChanged => "links.changed",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn label(self) -> Text {
        match self {
            Self::Created => text::on_created(),
            Self::Updated => text::on_updated(),
            Self::Deleted => text::on_deleted(),
            Self::Clicked => text::on_clicked(),
            Self::Broken => text::on_broken(),
            Self::ManyChanged => text::on_many(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum BodyFormat {
    #[default]
    Standard,
    /// A line of text, for Slack's incoming webhooks.
    Slack,
}

impl BodyFormat {
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Slack => "slack",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Standard, Self::Slack].into_iter().find(|format| format.name() == name)
    }
}

/// Why nothing is sent to a webhook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PauseReason {
    ByOwner,
    /// Its receiver answered 410.
    Gone,
    Failing,
    /// Its workspace may have no webhooks any more.
    NotAllowed,
}

impl PauseReason {
    pub fn name(self) -> &'static str {
        match self {
            Self::ByOwner => "by_owner",
            Self::Gone => "gone",
            Self::Failing => "failing",
            Self::NotAllowed => "not_allowed",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::ByOwner, Self::Gone, Self::Failing, Self::NotAllowed].into_iter().find(|reason| reason.name() == name)
    }

    pub fn explanation(self) -> Text {
        match self {
            Self::ByOwner => text::paused_by_owner(),
            Self::Gone => text::paused_as_gone(),
            Self::Failing => text::paused_as_failing(DAYS_WAITING),
            Self::NotAllowed => text::not_here(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Webhook {
    pub id: WebhookId,
    pub workspace_id: WorkspaceId,
    pub url: String,
    pub events: Vec<EventKind>,
    pub tag: Option<String>,
    pub format: BodyFormat,
    pub paused: Option<PauseReason>,
    /// Since when every try has failed, and why the last one did.
    pub failing: Option<(DateTime<Utc>, Text)>,
    pub waiting: i64,
    pub dropped: i64,
    /// Until when a replaced secret signs too.
    pub old_secret_until: Option<DateTime<Utc>>,
    pub created_at: DateTime<Utc>,
}

/// A new webhook, which needs `url` and `events`, or changes to one.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WebhookInput {
    pub url: Option<String>,
    pub events: Option<Vec<EventKind>>,
    /// Only events about links with this tag.
    #[serde(deserialize_with = "given")]
    pub tag: Patch<String>,
    pub format: Option<BodyFormat>,
    /// Events wait while it is paused, and are sent when it goes on.
    pub paused: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryState {
    Waiting,
    Delivered,
    /// It is tried again only if someone asks.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    pub id: DeliveryId,
    /// The header `webhook-id`.
    pub message_id: String,
    pub kind: String,
    pub at: DateTime<Utc>,
    pub state: DeliveryState,
    /// Of its link, or of its first visit's.
    pub short_url: Option<String>,
    /// The start of the event's data.
    pub data: String,
    pub tries: i32,
    pub tried_at: Option<DateTime<Utc>>,
    /// None while the webhook is paused.
    pub next_try_at: Option<DateTime<Utc>>,
    pub status: Option<u16>,
    /// The start of what the receiver said.
    pub answer: Option<String>,
    pub failure: Option<Text>,
}
