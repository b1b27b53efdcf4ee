//! The `links` table.

use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, DeriveEntityModel, serde::Serialize, sqlx::FromRow)]
#[sea_orm(table_name = "links")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: i64,
    pub user_id: i64,
    pub created_at: DateTimeUtc,
    pub domain_id: i32,
    pub code: String,
    pub url: String,
    pub host: String,
    pub search: String,
    pub title: Option<String>,
    pub tags: Vec<String>,
    pub disabled: bool,
    pub starts_at: Option<DateTimeUtc>,
    pub expires_at: Option<DateTimeUtc>,
    pub max_clicks: Option<i64>,
    pub clicks_used: i64,
    pub imported_clicks: i64,
    pub password_hash: Option<String>,
    pub forward_query: bool,
    pub fallback_url: Option<String>,
    pub rules: Option<Json>,
    pub split: Option<Json>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
