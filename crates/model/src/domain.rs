//! The hosts that short links live on.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::link::{Patch, given};
use crate::{DomainId, WorkspaceId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Domain {
    /// 0 for the default domain.
    #[schema(value_type = i32)]
    pub id: DomainId,
    pub host: String,
    /// Further names under which its codes answer, such as `go` for `go.example.com`.
    #[serde(default)]
    pub other_hosts: Vec<String>,
    /// Where its `/` leads.
    pub root_url: Option<String>,
    /// Where its unknown codes lead.
    pub not_found_url: Option<String>,
    /// The workspaces that may take codes on it; null for all. Only admins are told of others than their own.
    #[schema(value_type = Option<Vec<i64>>)]
    pub workspace_ids: Option<Vec<WorkspaceId>>,
}

impl Domain {
    /// Its host, and then the others.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.host).chain(&self.other_hosts)
    }

    pub fn is_open_to(&self, workspace: WorkspaceId) -> bool {
        self.workspace_ids.as_ref().is_none_or(|ids| ids.contains(&workspace))
    }
}

/// A new domain, or changes to one. A field left out keeps its value; `null` clears it.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DomainInput {
    /// A new domain needs one. It cannot be changed.
    pub host: Option<String>,
    #[serde(deserialize_with = "given")]
    pub other_hosts: Patch<Vec<String>>,
    #[serde(deserialize_with = "given")]
    pub root_url: Patch<String>,
    #[serde(deserialize_with = "given")]
    pub not_found_url: Patch<String>,
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<Vec<i64>>)]
    pub workspace_ids: Patch<Vec<WorkspaceId>>,
}
