//! The `audit_log` table.

use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "audit_log")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: i64,
    pub at: DateTimeUtc,
    pub admin: Option<String>,
    /// One that 0.1.0 knows.
    pub action: Action,
    /// What was really done, where that is not `action`.
    pub exact_action: Option<Action>,
    pub subject: String,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
pub enum Action {
    Block,
    Lift,
    LoadList,
    LiftList,
    Dismiss,
    Ban,
    Unban,
    Deactivate,
    Reactivate,
    GrantAdmin,
    RevokeAdmin,
    SetLimits,
    CreateUser,
    Invite,
    RevokeInvitation,
    ResetLink,
    Transfer,
    EditLink,
    DeleteLink,
    RestoreLink,
    SaveDomain,
    RemoveDomain,
    EditSite,
    OpenWorkspace,
    CloseWorkspace,
    AppointOwner,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
