//! The `workspace_invitations` table.

use duan_model::workspace::Role;
use duan_model::{InvitationId, UserId, WorkspaceId};
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "workspace_invitations")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: InvitationId,
    pub hash: Vec<u8>,
    pub workspace_id: WorkspaceId,
    pub made_by: UserId,
    pub role: Role,
    pub email: Option<String>,
    pub expires_at: DateTimeUtc,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
