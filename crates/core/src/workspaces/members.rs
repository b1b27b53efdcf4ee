//! Who is in a team, and with which role.

use chrono::{DateTime, Utc};
use duan_model::text::workspaces as text;
use duan_model::workspace::{Member, Role};
use duan_model::{Error, ErrorCode, Result, UserId, WorkspaceId};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::{LockType, OnConflict};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, PaginatorTrait, QueryFilter, QueryOrder,
    QuerySelect, TransactionTrait,
};

use super::locked::LockedTeam;
use crate::accounts;
use crate::audit::{self, Action};
use crate::db::entities::{api_key, member, team_invitation, user};
use crate::db::{Db, sql};
use crate::scope::Scope;

/// Of one account. Each of its requests reads them.
const MOST_TEAMS: u64 = 100;
const MOST_MEMBERS: u64 = 1000;

/// The longest-standing first.
pub async fn members(db: &Db, scope: &Scope, id: WorkspaceId) -> Result<Vec<Member>> {
    if super::enter(db, scope, Some(id)).await?.team().is_some() {
        return read(&db.orm(), id, None).await;
    }
    let user = accounts::get_user(&db.orm(), scope.user_id).await?;
    Ok(vec![Member {
        user_id: user.id,
        email: user.email,
        role: Role::Owner,
        active: true,
        joined_at: user.created_at,
    }])
}

async fn read(db: &impl ConnectionTrait, id: WorkspaceId, only: Option<UserId>) -> Result<Vec<Member>> {
    let query = "SELECT user_id, email, role, state = 'active', joined_at FROM members JOIN users ON id = user_id
        WHERE workspace_id = $1 AND (user_id = $2) IS NOT FALSE ORDER BY joined_at, user_id";
    let mut members = Vec::new();
    for row in db.query_all_raw(sql(query, [id.into(), only.into()])).await? {
        let (user_id, email, role, active, joined_at): (_, _, _, _, DateTime<Utc>) = row.try_get_many_by_index()?;
        members.push(Member { user_id, email, role, active, joined_at });
    }
    Ok(members)
}

/// An owner changes a member's role. Where no owner is left, an admin may make anyone one.
pub async fn set_role(db: &Db, scope: &Scope, id: WorkspaceId, user_id: UserId, role: Role) -> Result<Member> {
    let txn = db.orm().begin().await?;
    let team = LockedTeam::seen_by(&txn, scope, id).await?;
    if role == Role::Owner
        && let Ok(admin) = scope.admin()
        && !team.has_owner(None).await?
    {
        team.put_member(user_id, role).await?;
        let appointed = accounts::get_user(&txn, user_id).await?;
        accounts::must_be_active(&appointed)?;
        audit::record(&txn, Some(admin), Action::AppointOwner, &team.row.name, &appointed.email).await?;
    } else {
        team.must_be_owned_by(scope).await?;
        team.role_of(user_id).await?.ok_or_else(no_member)?;
        team.put_member(user_id, role).await?;
    }
    let member = read(&txn, id, Some(user_id)).await?.pop().ok_or_else(no_member)?;
    txn.commit().await?;
    Ok(member)
}

/// `set_role` for an admin who knows the new owner by their email.
pub async fn appoint_owner(db: &Db, scope: &Scope, id: WorkspaceId, email: &str) -> Result<Member> {
    scope.admin()?;
    let user = accounts::user_by_email(db, email).await.map_err(|error| error.at("email"))?;
    set_role(db, scope, id, user.id, Role::Owner).await
}

/// Adds a member or changes their role, for a command.
pub async fn add_member(db: &Db, id: WorkspaceId, user_id: UserId, role: Role) -> Result<()> {
    let txn = db.orm().begin().await?;
    LockedTeam::lock(&txn, id).await?.put_member(user_id, role).await?;
    Ok(txn.commit().await?)
}

/// An owner removes anyone, and anyone may leave. The links that they made stay.
pub async fn remove_member(db: &Db, scope: &Scope, id: WorkspaceId, user_id: UserId) -> Result<()> {
    let txn = db.orm().begin().await?;
    let team = LockedTeam::seen_by(&txn, scope, id).await?;
    if user_id != scope.user_id {
        team.must_be_owned_by(scope).await?;
    }
    team.role_of(user_id).await?.ok_or_else(no_member)?;
    team.step_down(user_id).await?;
    member::Entity::delete_by_id((id, user_id)).exec(&txn).await?;
    let keys = api_key::Entity::delete_many().filter(api_key::Column::WorkspaceId.eq(id));
    keys.filter(api_key::Column::UserId.eq(user_id)).exec(&txn).await?;
    Ok(txn.commit().await?)
}

/// For an account that is being deleted. A team that holds nothing but it goes too; any other needs another owner.
pub async fn leave_all(txn: &DatabaseTransaction, user_id: UserId) -> Result<()> {
    let mine = member::Entity::find().filter(member::Column::UserId.eq(user_id));
    for member::Model { workspace_id, .. } in mine.order_by_asc(member::Column::WorkspaceId).all(txn).await? {
        let team = LockedTeam::lock(txn, workspace_id).await?;
        if team.is_last_owner(user_id).await? {
            let refusal = ErrorCode::Conflict.because(text::last_owner_of(&team.row.name));
            if team.count_members().await? > 1 || !team.delete_if_empty().await? {
                return Err(refusal);
            }
        }
    }
    member::Entity::delete_many().filter(member::Column::UserId.eq(user_id)).exec(txn).await?;
    Ok(())
}

fn no_member() -> Error {
    ErrorCode::NotFound.because(text::no_such_member())
}

impl LockedTeam<'_> {
    /// The one way that someone joins, or gets another role.
    pub(super) async fn put_member(&self, user_id: UserId, role: Role) -> Result<()> {
        if self.role_of(user_id).await?.is_none() {
            self.must_have_room_for(user_id).await?;
        } else if role != Role::Owner {
            self.step_down(user_id).await?;
        }
        let row = member::ActiveModel {
            workspace_id: Set(self.row.id),
            user_id: Set(user_id),
            role: Set(role),
            ..Default::default()
        };
        let mut or_update = OnConflict::columns([member::Column::WorkspaceId, member::Column::UserId]);
        or_update.update_column(member::Column::Role);
        member::Entity::insert(row).on_conflict(or_update).exec_without_returning(self.txn).await?;
        Ok(())
    }

    async fn must_have_room_for(&self, user_id: UserId) -> Result<()> {
        // With this lock, one account's joins are counted one after another.
        let user = user::Entity::find_by_id(user_id).lock(LockType::NoKeyUpdate).one(self.txn).await?;
        accounts::must_be_active(&user.ok_or_else(Error::not_found)?)?;
        if member::Entity::find().filter(member::Column::UserId.eq(user_id)).count(self.txn).await? >= MOST_TEAMS {
            return Err(ErrorCode::QuotaExceeded.because(text::too_many_teams(MOST_TEAMS)));
        }
        if self.count_members().await? >= MOST_MEMBERS {
            return Err(ErrorCode::QuotaExceeded.because(text::too_many_members(MOST_MEMBERS)));
        }
        Ok(())
    }

    async fn is_last_owner(&self, user_id: UserId) -> Result<bool> {
        Ok(self.role_of(user_id).await? == Some(Role::Owner) && !self.has_owner(Some(user_id)).await?)
    }

    /// Before someone ceases to be an owner, if they are one: their invitations end.
    async fn step_down(&self, user_id: UserId) -> Result<()> {
        if self.is_last_owner(user_id).await? {
            return Err(ErrorCode::Conflict.because(text::last_owner()));
        }
        let theirs = team_invitation::Entity::delete_many()
            .filter(team_invitation::Column::WorkspaceId.eq(self.row.id))
            .filter(team_invitation::Column::MadeBy.eq(user_id));
        theirs.exec(self.txn).await?;
        Ok(())
    }
}
