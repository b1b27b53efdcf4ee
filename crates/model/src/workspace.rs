//! Workspaces, their members and their invitations.

use std::str::FromStr;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::account::OneTimeLink;
use crate::link::{Patch, given};
use crate::text::workspaces as text;
use crate::{Error, InvitationId, Result, Text, UserId, WorkspaceId};

/// Each may do all that the one before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Viewer,
    Editor,
    Owner,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Viewer, Self::Editor, Self::Owner];

    /// As it is stored and sent.
    pub fn name(self) -> &'static str {
        match self {
            Self::Viewer => "viewer",
            Self::Editor => "editor",
            Self::Owner => "owner",
        }
    }

    pub fn label(self) -> Text {
        match self {
            Self::Viewer => text::viewer(),
            Self::Editor => text::editor(),
            Self::Owner => text::owner(),
        }
    }

    pub fn explanation(self) -> Text {
        match self {
            Self::Viewer => text::viewer_may(),
            Self::Editor => text::editor_may(),
            Self::Owner => text::owner_may(),
        }
    }
}

impl FromStr for Role {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|role| role.name() == name).ok_or_else(|| Error::invalid("role", text::bad_role()))
    }
}

/// A workspace as one account finds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Workspace {
    #[schema(value_type = i64)]
    pub id: WorkspaceId,
    pub name: String,
    /// The caller's.
    pub role: Role,
    pub personal: bool,
    /// The least role that every account on the site has here.
    pub everyone: Option<Role>,
}

impl Workspace {
    pub fn personal(user: UserId) -> Self {
        let name = text::personal().to_string();
        Self { id: WorkspaceId::personal(user), name, role: Role::Owner, personal: true, everyone: None }
    }

    /// An account has the higher of its role as a member and everyone's. With neither, it is an admin who looks in.
    pub fn of_team(id: WorkspaceId, name: String, as_member: Option<Role>, everyone: Option<Role>) -> Self {
        Self { id, name, role: as_member.max(everyone).unwrap_or(Role::Viewer), personal: false, everyone }
    }

    /// `done` says that someone now has `role`. This adds that they keep a higher one, if everyone has it.
    pub fn despite_everyone(&self, done: Text, role: Option<Role>) -> Text {
        match self.everyone {
            Some(least) if Some(least) > role => text::still_open(done, least.label()),
            _ => done,
        }
    }

    /// Its id, unless it is a personal one.
    pub fn team(&self) -> Option<WorkspaceId> {
        (!self.personal).then_some(self.id)
    }
}

/// A new workspace, or changes to one. A field left out keeps its value.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WorkspaceInput {
    pub name: Option<String>,
    /// `viewer`, `editor` or null. Only an admin may set it.
    #[serde(deserialize_with = "given")]
    pub everyone: Patch<Role>,
}

/// A team in an admin's list of them all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct TeamSummary {
    #[schema(value_type = i64)]
    pub id: WorkspaceId,
    pub name: String,
    pub everyone: Option<Role>,
    /// The emails of the first few owners who can still sign in.
    pub owners: Vec<String>,
    pub members: i64,
    pub created_at: DateTime<Utc>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Member {
    #[schema(value_type = i64)]
    pub user_id: UserId,
    pub email: String,
    pub role: Role,
    /// False for an account that is banned or deactivated.
    pub active: bool,
    pub joined_at: DateTime<Utc>,
}

impl Member {
    /// Whether this is an owner who can still sign in.
    pub fn is_active_owner(&self) -> bool {
        self.role == Role::Owner && self.active
    }
}

/// An invitation that can still be accepted, without its link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct TeamInvitation {
    #[schema(value_type = i64)]
    pub id: InvitationId,
    pub role: Role,
    /// Null for whoever holds it.
    pub email: Option<String>,
    /// An owner's email.
    pub made_by: String,
    pub expires_at: DateTime<Utc>,
}

/// An invitation that was just made. Its link cannot be read again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Invited {
    #[schema(value_type = i64)]
    pub id: InvitationId,
    #[serde(flatten)]
    pub link: OneTimeLink,
}

/// An invitation as its holder sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub workspace_id: WorkspaceId,
    pub workspace_name: String,
    pub invitation: TeamInvitation,
    /// Whether it lets its holder make an account with a password.
    pub makes_account: bool,
    /// Whoever is signed in has its role already, or a higher one.
    pub is_needless: bool,
}
