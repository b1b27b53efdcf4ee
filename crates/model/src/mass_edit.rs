//! Changes to many links at once: to a selection, or to all that match.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::link::Status;
use crate::link_list::LinkQuery;
use crate::{LinkId, MassEditId, Text};

/// What can be done to many links at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BulkAction {
    Tag,
    Untag,
    Disable,
    Enable,
    Delete,
    Restore,
}

impl BulkAction {
    /// What undoes it, when done to the links that it changed.
    #[must_use]
    pub fn inverse(self) -> Self {
        match self {
            Self::Tag => Self::Untag,
            Self::Untag => Self::Tag,
            Self::Disable => Self::Enable,
            Self::Enable => Self::Disable,
            Self::Delete => Self::Restore,
            Self::Restore => Self::Delete,
        }
    }
}

/// The links of a selection that gained or lost a tag.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tagged {
    pub tag: String,
    pub ids: Vec<LinkId>,
}

impl Tagged {
    /// How many different links there are in `all`.
    pub fn count_links(all: &[Self]) -> usize {
        all.iter().flat_map(|tagged| &tagged.ids).collect::<BTreeSet<_>>().len()
    }
}

/// What to put in place of some text, in every address of a link.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replacement {
    pub find: String,
    pub replace: String,
}

/// A replacement, and the filters of the list of links that say where.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReplaceInput {
    /// Plain text, in the same letter case.
    pub find: String,
    pub replace: String,
    /// Say what would happen, and change nothing.
    pub dry_run: Option<bool>,
    pub q: Option<String>,
    pub tag: Option<String>,
    pub domain: Option<String>,
    pub created_by: Option<String>,
    pub external_id: Option<String>,
    pub clicked_since: Option<String>,
    pub status: Option<Status>,
}

impl ReplaceInput {
    /// Its filters, and those of `beside` that it leaves open.
    pub fn query(&self, beside: LinkQuery) -> LinkQuery {
        LinkQuery {
            q: self.q.clone().or(beside.q),
            tag: self.tag.clone().or(beside.tag),
            domain: self.domain.clone().or(beside.domain),
            created_by: self.created_by.clone().or(beside.created_by),
            external_id: self.external_id.clone().or(beside.external_id),
            clicked_since: self.clicked_since.clone().or(beside.clicked_since),
            status: self.status.or(beside.status),
            ..LinkQuery::default()
        }
    }
}

/// What a change to all matching links did, or would do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MassOutcome {
    /// What undoes it. A rehearsal has none.
    pub id: Option<MassEditId>,
    pub matched: i64,
    pub changed: i64,
    pub refused: i64,
    /// Of a replacement: the first links that were refused, and in a rehearsal then the first that would change.
    pub examples: Vec<ReplacedUrl>,
}

/// The first of a link's addresses that holds what was sought. Long ones are cut.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplacedUrl {
    pub id: LinkId,
    pub short_url: String,
    pub old: String,
    pub new: String,
    pub refusal: Option<Text>,
}

/// A replacement that can still be undone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastReplacement {
    pub id: MassEditId,
    pub at: DateTime<Utc>,
    pub replacement: Replacement,
    pub changed: i64,
}
