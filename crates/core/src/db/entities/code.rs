//! The `codes` table.

use duan_model::{DomainId, LinkId, WorkspaceId};
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "codes")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub domain_id: DomainId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub folded: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub code: String,
    pub any_case: bool,
    pub link_id: Option<LinkId>,
    #[sea_orm(column_name = "user_id")]
    pub workspace_id: Option<WorkspaceId>,
    pub claimed_at: DateTimeUtc,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
