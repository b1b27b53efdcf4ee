//! Reports, blocks and what an admin sets for the whole site.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::link::{Patch, PreviewCard, Status, given};
use crate::text::moderation as text;
use crate::{BlockId, LinkId, ReportId, Text, UserId};

pub const MAX_NOTE_CHARS: usize = 1000;
pub const MAX_FOOTER_LINKS: usize = 6;
/// Where the page sends a host list, and how large that may be.
pub const LIST_UPLOAD: &str = "/app/admin/blocks/import";
pub const LIST_UPLOAD_MIB: usize = 100;

/// The name and footer that every page carries, visitors' pages too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub name: String,
    pub footer: Vec<FooterLink>,
}

impl Default for Site {
    fn default() -> Self {
        Self { name: "duan".to_owned(), footer: Vec::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FooterLink {
    pub label: String,
    pub url: String,
}

/// Which page of one of the admin's lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// Only entries that contain this text.
    pub q: Option<String>,
    #[param(minimum = 1, maximum = 500)]
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

impl Search {
    /// What to look for, in lower case.
    pub fn words(&self) -> String {
        self.q.as_deref().unwrap_or_default().trim().to_lowercase()
    }
}

/// One page of a list, newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Listing<T> {
    pub items: Vec<T>,
    /// The `cursor` of the next page; null at the end.
    pub next: Option<String>,
}

impl<T> Listing<T> {
    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Listing<U> {
        Listing { items: self.items.into_iter().map(change).collect(), next: self.next }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Phishing,
    Malware,
    Spam,
    Other,
}

impl Reason {
    pub const ALL: [Self; 4] = [Self::Phishing, Self::Malware, Self::Spam, Self::Other];

    pub fn name(self) -> &'static str {
        match self {
            Self::Phishing => "phishing",
            Self::Malware => "malware",
            Self::Spam => "spam",
            Self::Other => "other",
        }
    }

    pub fn label(self) -> Text {
        match self {
            Self::Phishing => text::reason_phishing(),
            Self::Malware => text::reason_malware(),
            Self::Spam => text::reason_spam(),
            Self::Other => text::reason_other(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportInput {
    pub short_url: String,
    pub reason: Reason,
    #[schema(max_length = 1000)]
    pub note: Option<String>,
}

/// All that was reported about one link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Report {
    #[schema(value_type = i64)]
    pub id: ReportId,
    #[schema(value_type = i64)]
    pub link_id: LinkId,
    pub short_url: String,
    /// Where the link leads, or led before it was deleted.
    pub url: String,
    /// Its fallback, rule and split destinations.
    pub other_urls: Vec<String>,
    /// Where it led when it was first reported, and no longer does.
    pub former_urls: Vec<String>,
    /// The card that it shows in chat and social apps, or else showed when it was first reported.
    pub preview: Option<PreviewCard>,
    /// Null once the link is deleted.
    pub status: Option<Status>,
    pub clicks: i64,
    #[schema(value_type = Option<i64>)]
    pub owner_id: Option<UserId>,
    /// The owner's email.
    pub owner: Option<String>,
    /// The name of the team that has the link. Its owner may have left that team.
    pub workspace: Option<String>,
    /// How many reports were folded into this entry.
    pub count: i64,
    pub reasons: Vec<ReasonCount>,
    pub notes: Vec<String>,
    pub first_at: DateTime<Utc>,
    pub last_at: DateTime<Utc>,
    /// Null while it is open.
    pub closed: Option<Closure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Closure {
    pub at: DateTime<Utc>,
    pub cause: ClosureCause,
    /// The admin's email, where it is known.
    pub by: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ClosureCause {
    Dismissed,
    Blocked,
    Banned,
}

impl ClosureCause {
    pub fn label(self) -> Text {
        match self {
            Self::Dismissed => text::closed_dismissed(),
            Self::Blocked => text::closed_blocked(),
            Self::Banned => text::closed_banned(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReasonCount {
    pub reason: Reason,
    pub count: i64,
}

/// What to block: exactly one of the three.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BlockInput {
    #[schema(value_type = Option<i64>)]
    pub link_id: Option<LinkId>,
    /// Covers `http` and `https` and any fragment; with no query, it covers every query.
    pub url: Option<String>,
    /// Covers its subdomains and every port.
    pub host: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum BlockKind {
    Link,
    Url,
    Host,
}

impl BlockKind {
    pub const ALL: [Self; 3] = [Self::Link, Self::Url, Self::Host];

    pub fn name(self) -> &'static str {
        match self {
            Self::Link => "link",
            Self::Url => "url",
            Self::Host => "host",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Block {
    #[schema(value_type = i64)]
    pub id: BlockId,
    pub kind: BlockKind,
    /// A host, a URL without its scheme, or a link's short URL.
    pub value: String,
    /// The host list that it came from.
    pub list: Option<String>,
    pub created_at: DateTime<Utc>,
}

/// What a block would do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Impact {
    pub kind: BlockKind,
    pub value: String,
    /// The links that it would stop, apart from those already stopped.
    pub links: u64,
    /// How many people own them.
    pub owners: u64,
    /// A few of their destinations.
    pub examples: Vec<String>,
}

/// What loading a host list did.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub added: u64,
    /// Hosts that a list of this name held already.
    pub known: u64,
    /// Lines that name no host.
    pub skipped: u64,
    /// The numbers of the first few.
    pub skipped_lines: Vec<u64>,
}

impl Loaded {
    /// Its numbers in a row, for the address of the page that shows them.
    pub fn to_query(&self) -> String {
        let counts = [self.added, self.known, self.skipped];
        counts.iter().chain(&self.skipped_lines).map(u64::to_string).collect::<Vec<_>>().join("-")
    }

    pub fn from_query(query: &str) -> Option<Self> {
        let mut numbers = query.split('-').map_while(|number| number.parse().ok());
        let (added, known, skipped) = (numbers.next()?, numbers.next()?, numbers.next()?);
        Some(Self { added, known, skipped, skipped_lines: numbers.collect() })
    }

    pub fn summary(&self) -> Text {
        let loaded = text::list_loaded(self.added);
        let loaded = if self.known == 0 { loaded } else { text::list_known(loaded, self.known) };
        let mut lines: Vec<String> = self.skipped_lines.iter().map(u64::to_string).collect();
        if self.skipped > lines.len() as u64 {
            lines.push("…".to_owned());
        }
        if lines.is_empty() { loaded } else { text::list_skipped(loaded, self.skipped, lines.join(", ")) }
    }
}

/// A host list that was loaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockList {
    pub name: String,
    pub hosts: i64,
    pub loaded_at: DateTime<Utc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum UserState {
    Active,
    /// Cannot sign in or use a key; the links go on.
    Deactivated,
    /// Cannot sign in or use a key, and the links are stopped.
    Banned,
}

impl UserState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Deactivated => "deactivated",
            Self::Banned => "banned",
        }
    }
}

/// An account as an admin sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct User {
    #[schema(value_type = i64)]
    pub id: UserId,
    pub email: String,
    pub is_admin: bool,
    /// `banned` if it is, whether or not it is deactivated too.
    pub state: UserState,
    /// Whether it is deactivated, banned or not.
    pub deactivated: bool,
    pub links: i64,
    /// Null where the site's own limit applies.
    pub rate_limit: Option<String>,
    pub link_quota: Option<i64>,
    pub created_at: DateTime<Utc>,
}

/// An admin's changes to an account. A field left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct UserChange {
    /// The state to end in, whatever it is now: `active` and `deactivated` lift a ban.
    pub state: Option<UserState>,
    /// Bans or unbans, and leaves a deactivation as it is.
    pub banned: Option<bool>,
    /// Deactivates or reactivates, and leaves a ban as it is.
    pub deactivated: Option<bool>,
    pub is_admin: Option<bool>,
    /// Such as `60/minute`, or `off`; null for the site's own limit.
    #[serde(deserialize_with = "given")]
    pub rate_limit: Patch<String>,
    /// Null for the site's own quota.
    #[serde(deserialize_with = "given")]
    #[schema(minimum = 0)]
    pub link_quota: Patch<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AuditEntry {
    pub at: DateTime<Utc>,
    /// None for the command line.
    pub admin: Option<String>,
    pub action: Text,
    pub subject: String,
    pub detail: String,
}

/// A way to stop a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Link,
    Url,
    Host,
    Ban,
}

impl Measure {
    pub fn name(self) -> &'static str {
        match self {
            Self::Link => "link",
            Self::Url => "url",
            Self::Host => "host",
            Self::Ban => "ban",
        }
    }
}

/// What a measure would do, for an admin to confirm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    pub measure: Measure,
    /// What it is aimed at, as it was given.
    pub value: String,
    pub sentence: Text,
    pub examples: Vec<String>,
}
