//! The `link_history` table.

use duan_model::{LinkId, RevisionId, UserId};
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "link_history")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: RevisionId,
    pub link_id: LinkId,
    pub user_id: Option<UserId>,
    pub at: DateTimeUtc,
    pub field: String,
    pub old: Json,
    pub new: Json,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
