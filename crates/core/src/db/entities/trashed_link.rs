//! The `link_trash` table.

use duan_model::{LinkId, UserId, WorkspaceId};
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "link_trash")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub link_id: LinkId,
    pub deleted_by: Option<UserId>,
    pub workspace_id: Option<WorkspaceId>,
    pub keep_until: DateTimeUtc,
    pub link: Json,
    pub codes: Json,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
