//! What statistics are of. Holding a [`Topic`] is the right to read them.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use duan_model::link::Link;
use duan_model::stats::Preset;
use duan_model::{LinkId, Result, WorkspaceId};

use super::range::today;
use crate::limits::turns::Asker;
use crate::links::{self, LinkStore};
use crate::scope::{Reach, Scope};

/// One link, a tag's links, or else all of a workspace's. A filter only narrows it.
#[derive(Clone)]
pub struct Topic {
    pub(super) workspace: WorkspaceId,
    pub(super) link: Option<TopicLink>,
    pub(super) tag: Option<String>,
    /// Where days begin, unless the question says.
    pub(super) zone: Tz,
    pub(super) asker: Asker,
}

#[derive(Clone)]
pub(super) struct TopicLink {
    pub id: LinkId,
    pub created_at: DateTime<Utc>,
    /// Of all time.
    pub clicks: i64,
    /// What its split's targets are called, in their order.
    pub targets: Vec<String>,
}

impl From<Link> for TopicLink {
    fn from(Link { id, created_at, clicks, split, .. }: Link) -> Self {
        Self { id, created_at, clicks, targets: split.into_iter().map(|target| target.url).collect() }
    }
}

impl Topic {
    pub fn workspace(scope: &Scope) -> Self {
        Self { workspace: scope.workspace(), link: None, tag: None, zone: scope.time_zone, asker: scope.into() }
    }

    /// That link, or else the scope's workspace. Another workspace's link is not found, except by an admin.
    pub async fn find(store: &LinkStore, scope: &Scope, link: Option<LinkId>) -> Result<Self> {
        let Some(id) = link else { return Ok(Self::workspace(scope)) };
        let link = links::get(store, scope, id).await?;
        Ok(Self { workspace: link.workspace_id, link: Some(link.into()), ..Self::workspace(scope) })
    }

    /// The range of a page whose address names none.
    pub fn usual_range(&self) -> Preset {
        let fitting = |link: &TopicLink| {
            Preset::fitting(link.created_at.with_timezone(&self.zone).date_naive(), today(self.zone))
        };
        self.link.as_ref().map_or(Preset::USUAL, fitting)
    }

    pub(super) fn reach(&self) -> Reach {
        Reach::Workspace(self.workspace)
    }

    pub fn is_of_link(&self) -> bool {
        self.link.is_some()
    }
}
