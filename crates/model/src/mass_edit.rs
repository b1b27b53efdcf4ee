//! Changes to many links at once: to a selection, or to all that match.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::page::Done;
use crate::{LinkId, MassEditId, Text};

/// How many links one request changes, moves or draws. More take a job.
pub const MOST_SELECTED: usize = 500;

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

impl MassOutcome {
    /// A toast, with a button for the server function at `undo` if anything changed.
    pub fn done(&self, toast: Text, undo: &str) -> Done {
        let done = Done::saying(toast);
        match self.id.filter(|_| self.changed > 0) {
            Some(id) => done.with_undo(undo, [("id", id.to_string())]),
            None => done,
        }
    }
}
