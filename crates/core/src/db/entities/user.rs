//! The `users` table.

use duan_model::UserId;
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel, sqlx::FromRow)]
#[sea_orm(table_name = "users")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: UserId,
    pub email: String,
    pub password_hash: Option<String>,
    pub is_admin: bool,
    pub state: String,
    /// Counts only while `state` is `banned`.
    pub also_deactivated: bool,
    pub time_zone: String,
    pub time_zone_chosen: bool,
    pub session_version: i32,
    pub rate_limit: Option<String>,
    pub link_quota: Option<i64>,
    pub leaving: bool,
    pub created_at: DateTimeUtc,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
