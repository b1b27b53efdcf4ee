//! The `domains` table.

use duan_model::domain::Domain;
use duan_model::{DomainId, WorkspaceId};
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "domains")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: DomainId,
    pub host: String,
    pub root_url: Option<String>,
    pub not_found_url: Option<String>,
    pub other_hosts: Vec<String>,
    pub removed: bool,
    pub workspace_ids: Option<Vec<i64>>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// The default domain's host is empty here.
impl From<Model> for Domain {
    fn from(Model { id, host, other_hosts, root_url, not_found_url, workspace_ids, .. }: Model) -> Self {
        let workspace_ids = workspace_ids.map(|ids| ids.into_iter().map(WorkspaceId).collect());
        Self { id, host, other_hosts, root_url, not_found_url, workspace_ids }
    }
}
