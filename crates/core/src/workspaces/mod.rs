//! Workspaces: teams, their members, and the invitations by which people join them.

mod directory;
mod invitations;
mod joining;
mod locked;
mod members;
mod teams;

use duan_model::{Result, WorkspaceId};
use sea_orm::{ConnectionTrait, EntityTrait};

use crate::config::{Config, Signup};
use crate::db::entities::team;
use crate::db::{Db, sql};
use crate::outbound::Clearance;
use crate::scope::Scope;

pub use directory::{all_teams, named, search_teams};
pub use invitations::{invitations, invite, reaches_newcomers, revoke_invitation};
pub use joining::{accept, offer, sign_up_and_accept};
pub(crate) use members::leave_all;
pub use members::{add_member, appoint_owner, members, remove_member, set_role};
pub use teams::{change, create, delete};

/// The scope in the workspace that a request or a command names, if it names one. An admin may look into any team.
pub async fn enter(db: &Db, scope: &Scope, named: Option<WorkspaceId>) -> Result<Scope> {
    let Some(id) = named else { return Ok(scope.clone()) };
    let as_member = scope.in_workspace(id);
    if as_member.is_err()
        && scope.is_admin()
        && let Some(team) = team::Entity::find_by_id(id).one(&db.orm()).await?
    {
        return scope.looking_into(id, team.name);
    }
    as_member
}

/// Whether a workspace may do what strangers could abuse. Where anyone can sign up, it takes an admin among its owners.
pub async fn is_trusted(db: &impl ConnectionTrait, config: &Config, id: WorkspaceId) -> Result<bool> {
    Ok(config.signup() != Signup::Open || has_admin_owner(db, id).await?)
}

/// How far a workspace's webhooks and checks may reach.
pub async fn clearance(db: &impl ConnectionTrait, id: WorkspaceId) -> Result<Clearance> {
    Ok(if has_admin_owner(db, id).await? { Clearance::AllowList } else { Clearance::Public })
}

async fn has_admin_owner(db: &impl ConnectionTrait, id: WorkspaceId) -> Result<bool> {
    let admin_owner = "SELECT 1 FROM users WHERE is_admin AND state = 'active'
        AND (id = $1 OR id IN (SELECT user_id FROM members WHERE workspace_id = $1 AND role = 'owner')) LIMIT 1";
    Ok(db.query_one_raw(sql(admin_owner, [id.into()])).await?.is_some())
}
