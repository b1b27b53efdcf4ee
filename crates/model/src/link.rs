//! A link as its owner sees it, and what can be asked of one.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use crate::health::Health;
use crate::text::link_pages as text;
use crate::utm::UtmField;
use crate::{LinkId, RevisionId, Text, WorkspaceId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Link {
    #[schema(value_type = i64)]
    pub id: LinkId,
    pub code: String,
    pub short_url: String,
    pub url: String,
    pub status: Status,
    pub clicks: i64,
    pub expires_at: Option<DateTime<Utc>>,
    pub created_at: DateTime<Utc>,
    pub has_password: bool,
    pub title: Option<String>,
    pub tags: Vec<String>,
    pub disabled: bool,
    pub starts_at: Option<DateTime<Utc>>,
    pub max_clicks: Option<i64>,
    pub forward_query: bool,
    pub fallback_url: Option<String>,
    /// Null for the default domain.
    pub domain: Option<String>,
    pub rules: Vec<Rule>,
    pub split: Vec<SplitTarget>,
    #[schema(value_type = i64)]
    pub workspace_id: WorkspaceId,
    /// An email; null once that account is deleted.
    pub created_by: Option<String>,
    /// By a person; null if there has been none.
    pub last_clicked_at: Option<DateTime<Utc>>,
    pub forward_path: bool,
    pub members_only: bool,
    pub redirect_status: u16,
    pub preview: Option<PreviewCard>,
    pub notes: Option<String>,
    pub external_id: Option<String>,
    pub health: Health,
}

pub const USUAL_REDIRECT: u16 = 302;
pub const REDIRECTS: [u16; 4] = [USUAL_REDIRECT, 301, 307, 308];

/// What chat and social apps show for a link.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PreviewCard {
    pub title: Option<String>,
    pub description: Option<String>,
    /// An `https` URL.
    pub image: Option<String>,
}

impl Link {
    /// The order in which forms, the history and a viewer's page have a link's settings. Any other follows.
    pub fn place_of_setting(field: &str) -> usize {
        #[rustfmt::skip]
        const ORDER: [&str; 20] = [
            "url", "code", "domain", "title", "tags", "expires_at", "disabled", "starts_at", "max_clicks", "password",
            "fallback_url", "members_only", "rules", "split", "forward_query", "forward_path", "redirect_status",
            "preview", "notes", "external_id",
        ];
        ORDER.iter().position(|listed| *listed == field).unwrap_or(ORDER.len())
    }

    /// Whether one of its fields is edited, and under that name. The history and a viewer's page show all that are.
    pub fn is_setting(field: &str) -> bool {
        #[rustfmt::skip]
        const DERIVED: [&str; 9] = [
            "id", "short_url", "status", "clicks", "last_clicked_at", "created_at", "created_by", "has_password",
            "health",
        ];
        !DERIVED.contains(&field)
    }

    /// Where visitors go while the link is active. A split takes the place of its own URL.
    pub fn destinations(&self) -> impl Iterator<Item = &str> {
        let own = self.split.is_empty().then_some(&self.url);
        own.into_iter().chain(self.routed_urls()).map(String::as_str)
    }

    /// Whom its split and its rules leave for its own URL.
    pub fn audience_of_url(&self) -> Audience {
        let takes_all = |device| {
            let any_such = Condition { device: Some(device), ..Condition::default() };
            self.rules.iter().any(|rule| rule.when == any_such)
        };
        if self.routed_urls().chain(&self.fallback_url).any(|url| *url == self.url) {
            Audience::Visitors
        } else if !self.split.is_empty() {
            Audience::Nobody
        } else if takes_all(RuleDevice::Mobile) && takes_all(RuleDevice::Desktop) {
            Audience::UnknownDevices
        } else {
            Audience::Visitors
        }
    }

    fn routed_urls(&self) -> impl Iterator<Item = &String> {
        self.split.iter().map(|target| &target.url).chain(self.rules.iter().map(|rule| &rule.url))
    }
}

/// Who gets to a link's own URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Some or all of them.
    Visitors,
    /// Only those who are neither on a phone, a tablet nor a computer, as far as can be told.
    UnknownDevices,
    Nobody,
}

impl Audience {
    /// The warning for someone who has just changed the URL, if there is cause for one.
    pub fn once_saved(self) -> Option<Text> {
        match self {
            Self::Visitors => None,
            Self::UnknownDevices => Some(text::saved_for_unknown_devices()),
            Self::Nobody => Some(text::saved_but_unused()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Active,
    Scheduled,
    /// Past its expiry, or out of clicks.
    Expired,
    Disabled,
    Blocked,
}

impl Status {
    /// With their names in a query.
    pub const ALL: [(&str, Self); 5] = [
        ("active", Self::Active),
        ("scheduled", Self::Scheduled),
        ("expired", Self::Expired),
        ("disabled", Self::Disabled),
        ("blocked", Self::Blocked),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|(other, _)| *other == name).map(|(_, status)| status)
    }
}

/// What decides a link's status. Times are Unix seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    pub blocked: bool,
    pub disabled: bool,
    pub used_up: bool,
    pub starts_at: Option<i64>,
    pub expires_at: Option<i64>,
}

impl Standing {
    pub fn status(self, now: i64) -> Status {
        if self.blocked {
            Status::Blocked
        } else if self.disabled {
            Status::Disabled
        } else if self.used_up || self.expires_at.is_some_and(|end| end <= now) {
            Status::Expired
        } else if self.starts_at.is_some_and(|start| now < start) {
            Status::Scheduled
        } else {
            Status::Active
        }
    }
}

/// Sends the visitors for whom all of `when` holds to `url`. The first matching rule wins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub when: Condition,
    pub url: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<RuleDevice>,
    /// An ISO 3166 code, such as `GB`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub country: Option<String>,
    /// A prefix of the visitor's first language, such as `zh`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RuleDevice {
    Ios,
    Android,
    Mobile,
    Desktop,
    Windows,
    Macos,
    Linux,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SplitTarget {
    pub url: String,
    pub weight: u32,
}

/// A field of a request: left out, `null`, or a value.
pub type Patch<T> = Option<Option<T>>;

/// Reads a `Patch`, which also needs `#[serde(default)]`.
pub fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Patch<T>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

/// A new link, or changes to one, as typed. A field left out keeps its value or default; `null` clears it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LinkInput {
    /// The destination. A new link needs one.
    #[serde(deserialize_with = "given")]
    pub url: Patch<String>,
    /// What follows the slash. Without one, a code is generated.
    #[serde(deserialize_with = "given")]
    pub alias: Patch<String>,
    /// An RFC 3339 instant, a date and time in the account's zone, or a date, which means the end of that day there.
    #[serde(deserialize_with = "given")]
    pub expires_at: Patch<String>,
    #[serde(deserialize_with = "given")]
    pub title: Patch<String>,
    /// All of them: they replace those that it has.
    #[serde(deserialize_with = "given")]
    pub tags: Patch<Vec<String>>,
    #[serde(deserialize_with = "given")]
    pub disabled: Patch<bool>,
    /// Like `expires_at`, but a date means the start of that day.
    #[serde(deserialize_with = "given")]
    pub starts_at: Patch<String>,
    #[serde(deserialize_with = "given")]
    pub max_clicks: Patch<i64>,
    #[serde(deserialize_with = "given")]
    pub password: Patch<String>,
    #[serde(deserialize_with = "given")]
    pub forward_query: Patch<bool>,
    /// Where visitors go once the link has expired or is used up.
    #[serde(deserialize_with = "given")]
    pub fallback_url: Patch<String>,
    /// One of the server's hosts.
    #[serde(deserialize_with = "given")]
    pub domain: Patch<String>,
    #[serde(deserialize_with = "given")]
    pub rules: Patch<Vec<Rule>>,
    #[serde(deserialize_with = "given")]
    pub split: Patch<Vec<SplitTarget>>,
    /// Pass on what follows the code: in place of `{path}` in the destination, or else at the end of its path.
    #[serde(deserialize_with = "given")]
    pub forward_path: Patch<bool>,
    /// Visitors must sign in, and be members of the link's workspace.
    #[serde(deserialize_with = "given")]
    pub members_only: Patch<bool>,
    /// 301, 302, 307 or 308.
    #[serde(deserialize_with = "given")]
    pub redirect_status: Patch<u16>,
    #[serde(deserialize_with = "given")]
    pub preview: Patch<PreviewCard>,
    #[serde(deserialize_with = "given")]
    pub notes: Patch<String>,
    /// Your own id for the link, unique in its workspace.
    #[serde(deserialize_with = "given")]
    pub external_id: Patch<String>,
    /// Moves the link there, with its codes and statistics. `null` is the caller's personal workspace.
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<i64>)]
    pub workspace_id: Patch<WorkspaceId>,
    /// Return the workspace's plain link to this URL, if there is one.
    pub reuse: Option<bool>,
    /// Whether a past expiry is meant, as it is when a Shlink client ends a link.
    #[serde(skip)]
    pub may_have_ended: bool,
    /// Only the pages have these fields.
    #[serde(skip)]
    pub utm: Vec<UtmField>,
}

/// A link that was asked for, and whether it is new.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shortened {
    pub link: Link,
    pub created: bool,
}

/// A change to one field of a link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Revision {
    #[schema(value_type = i64)]
    pub id: RevisionId,
    pub at: DateTime<Utc>,
    /// An email; null once that account is deleted.
    pub by: Option<String>,
    /// A field of a link, or `owner`. For `password` the values say only whether there was one.
    pub field: String,
    #[schema(value_type = Value)]
    pub old: serde_json::Value,
    #[schema(value_type = Value)]
    pub new: serde_json::Value,
}

/// A link's history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = History)]
pub struct Revisions {
    /// Newest first.
    pub items: Vec<Revision>,
    /// Whether there were earlier changes, which are not kept.
    pub truncated: bool,
}

/// The most that a link may hold.
pub mod limits {
    pub const URL_BYTES: usize = 32_768;
    pub const ALIAS_CHARS: usize = 200;
    pub const ALIAS_SEGMENTS: usize = 8;
    pub const NOTES_CHARS: usize = 5000;
    pub const EXTERNAL_ID_CHARS: usize = 255;
    pub const CARD_TITLE_CHARS: usize = 200;
    pub const CARD_DESCRIPTION_CHARS: usize = 500;
    pub const TRASH_DAYS: u64 = 30;
    pub const TITLE_CHARS: usize = 500;
    pub const TAGS: usize = 20;
    pub const TAG_CHARS: usize = 50;
    /// A page of a list ends early rather than hold more than this, unless it is its first item that does.
    pub const PAGE_BYTES: usize = 2 << 20;
    /// Of the tags in one list.
    pub const TAGS_LISTED: usize = 1000;
    pub const PASSWORD_CHARS: usize = 256;
    /// Of rules, and of split targets.
    pub const ROUTES: usize = 20;
    pub const WEIGHT: u32 = 1_000_000;
    pub const MAX_CLICKS: i64 = 1_000_000_000_000;
}
