//! A team while it is being changed. Changes to one team take turns, and each judges its maker's role anew: of two
//! owners who remove each other at once, the second is no member by then.

use duan_model::text::workspaces as text;
use duan_model::workspace::Role;
use duan_model::{ErrorCode, Result, UserId, WorkspaceId};
use sea_orm::sea_query::{Expr, LockType};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, PaginatorTrait, QueryFilter, QuerySelect,
};

use crate::db::entities::{member, team};
use crate::scope::Scope;

pub(super) struct LockedTeam<'a> {
    pub txn: &'a DatabaseTransaction,
    pub row: team::Model,
}

impl<'a> LockedTeam<'a> {
    /// Links can still be made in it meanwhile.
    pub async fn lock(txn: &'a DatabaseTransaction, id: WorkspaceId) -> Result<Self> {
        let row = team::Entity::find_by_id(id).lock(LockType::NoKeyUpdate).one(txn).await?;
        Ok(Self { txn, row: row.ok_or_else(|| ErrorCode::NotFound.because(text::no_such_workspace(id.to_string())))? })
    }

    /// For a scope that may change anything at all, and that is in the team or an admin.
    pub async fn seen_by(txn: &'a DatabaseTransaction, scope: &Scope, id: WorkspaceId) -> Result<Self> {
        scope.writer()?;
        if !scope.is_admin() {
            scope.in_workspace(id)?;
        }
        scope.must_manage()?;
        if id == WorkspaceId::personal(scope.user_id) {
            return Err(ErrorCode::InvalidRequest.because(text::personal_is_fixed()));
        }
        let team = Self::lock(txn, id).await?;
        if !scope.is_admin() && team.row.everyone.is_none() && team.role_of(scope.user_id).await?.is_none() {
            return Err(ErrorCode::NotFound.because(text::not_in_workspace()));
        }
        Ok(team)
    }

    pub async fn owned_by(txn: &'a DatabaseTransaction, scope: &Scope, id: WorkspaceId) -> Result<Self> {
        let team = Self::seen_by(txn, scope, id).await?;
        team.must_be_owned_by(scope).await?;
        Ok(team)
    }

    pub async fn must_be_owned_by(&self, scope: &Scope) -> Result<()> {
        match self.role_of(scope.user_id).await? {
            Some(Role::Owner) => Ok(()),
            _ => Err(ErrorCode::Forbidden.because(text::owners_only())),
        }
    }

    pub async fn role_of(&self, user_id: UserId) -> Result<Option<Role>> {
        membership(self.txn, self.row.id, user_id).await
    }

    /// Whether it has an owner who can still sign in, leaving out `besides`.
    pub async fn has_owner(&self, besides: Option<UserId>) -> Result<bool> {
        let owners = member::Entity::find()
            .filter(member::Column::WorkspaceId.eq(self.row.id))
            .filter(member::Column::Role.eq(Role::Owner))
            .filter(member::Column::UserId.is_not_in(besides))
            .filter(Expr::cust("(SELECT state FROM users WHERE id = user_id) = 'active'"));
        Ok(owners.count(self.txn).await? > 0)
    }

    pub async fn count_members(&self) -> Result<u64> {
        Ok(member::Entity::find().filter(member::Column::WorkspaceId.eq(self.row.id)).count(self.txn).await?)
    }
}

/// An account's role as a member, whatever the team gives to everyone.
pub(super) async fn membership(db: &impl ConnectionTrait, team: WorkspaceId, user_id: UserId) -> Result<Option<Role>> {
    Ok(member::Entity::find_by_id((team, user_id)).one(db).await?.map(|member| member.role))
}
