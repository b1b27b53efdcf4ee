//! The `links` table.

use duan_model::{DomainId, LinkId, UserId, WorkspaceId};
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, DeriveEntityModel, serde::Serialize, sqlx::FromRow)]
#[sea_orm(table_name = "links")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: LinkId,
    /// Who answers for it: reports name them, and their ban stops it.
    pub user_id: UserId,
    /// None for the personal workspace of `user_id`.
    pub workspace_id: Option<WorkspaceId>,
    /// None while that is `user_id`.
    pub created_by: Option<UserId>,
    pub created_at: DateTimeUtc,
    pub domain_id: DomainId,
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
    /// True or none, as is `members_only`.
    pub forward_path: Option<bool>,
    pub members_only: Option<bool>,
    /// None for 302.
    pub redirect_status: Option<i16>,
    pub preview: Option<Json>,
    pub notes: Option<String>,
    pub external_id: Option<String>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// The columns that a redirect finds in `duan_edge::Options`, under the same names.
pub const REDIRECT_OPTIONS: &[Column] = &[
    Column::StartsAt,
    Column::MaxClicks,
    Column::ClicksUsed,
    Column::PasswordHash,
    Column::ForwardQuery,
    Column::FallbackUrl,
    Column::Rules,
    Column::Split,
    Column::ForwardPath,
    Column::MembersOnly,
    Column::RedirectStatus,
    Column::Preview,
];

impl Column {
    /// Whether this is something that a link's maker may set or leave out.
    pub fn is_option(self) -> bool {
        !matches!(
            self,
            Self::Id
                | Self::UserId
                | Self::WorkspaceId
                | Self::CreatedBy
                | Self::CreatedAt
                | Self::Code
                | Self::Url
                | Self::Host
                | Self::Search
                | Self::ClicksUsed
                | Self::ImportedClicks
        )
    }
}

/// SQL for `Model::workspace` of the row `l`, spelt as the indexes have it.
pub const WORKSPACE: &str = "coalesce(l.workspace_id, l.user_id)";
/// The same where the table goes by its own name.
pub const WORKSPACE_OF_LINKS: &str = "coalesce(links.workspace_id, links.user_id)";

impl Model {
    pub fn workspace(&self) -> WorkspaceId {
        self.workspace_id.unwrap_or(WorkspaceId::personal(self.user_id))
    }
}

/// SQL that holds where any of these columns of the row `l` differs from a plain link's.
pub fn any_is_set(columns: impl IntoIterator<Item = Column>) -> String {
    let is_set = |column: Column| {
        let (name, definition) = (column.as_str(), column.def());
        match definition.get_column_type() {
            _ if definition.is_null() => format!("l.{name} IS NOT NULL"),
            ColumnType::Boolean => format!("l.{name}"),
            ColumnType::Array(_) => format!("l.{name} <> '{{}}'"),
            ColumnType::String(_) => format!("l.{name} <> ''"),
            _ => format!("l.{name} <> 0"),
        }
    };
    let conditions: Vec<String> = columns.into_iter().map(is_set).collect();
    format!("({})", conditions.join(" OR "))
}
