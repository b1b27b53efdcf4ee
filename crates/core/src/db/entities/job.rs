//! The `jobs` table.

use duan_model::{JobId, UserId};
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "jobs")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: JobId,
    pub kind: String,
    pub lane: String,
    pub input: Json,
    pub user_id: Option<UserId>,
    pub label: Option<Json>,
    pub done: i64,
    pub total: i64,
    pub lease: i64,
    pub tries: i32,
    pub due_at: DateTimeUtc,
    pub ended_at: Option<DateTimeUtc>,
    pub output: Option<String>,
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
