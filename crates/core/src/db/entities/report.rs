//! The `reports` table. What was reported is written and read by the statements in `moderation::reports`.

use duan_model::{LinkId, ReportId, UserId};
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "reports")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: ReportId,
    pub link_id: LinkId,
    pub owner_id: Option<UserId>,
    pub short_url: String,
    pub closed_at: Option<DateTimeUtc>,
    pub closed_by: Option<String>,
    pub stopped: bool,
    pub by_ban: bool,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
