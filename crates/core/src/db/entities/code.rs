//! The `codes` table.

use duan_model::{DomainId, LinkId, UserId};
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
    pub user_id: Option<UserId>,
    pub claimed_at: DateTimeUtc,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
