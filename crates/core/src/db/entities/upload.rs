//! The `import_jobs` table.

use duan_model::{JobId, UploadId, UserId, WorkspaceId};
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "import_jobs")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: UploadId,
    pub user_id: Option<UserId>,
    pub workspace_id: Option<WorkspaceId>,
    pub job: Json,
    pub run_id: Option<JobId>,
    pub heard_at: DateTimeUtc,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
