//! Making, changing and deleting a team's workspace.

use duan_model::text::workspaces as text;
use duan_model::workspace::{Role, Workspace, WorkspaceInput};
use duan_model::{Error, ErrorCode, Result, WorkspaceId, is_label};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{
    ActiveModelTrait, ColumnTrait, ConnectionTrait, EntityTrait, PaginatorTrait, QueryFilter, QuerySelect,
    TransactionTrait,
};
use unicode_normalization::UnicodeNormalization;

use super::locked::LockedTeam;
use crate::audit::{self, Action};
use crate::db::entities::{api_key, link, team};
use crate::db::{Db, sql};
use crate::scope::Scope;

const NAME_CHARS: usize = 60;
/// Every request of every account reads them.
const MOST_OPEN: u64 = 100;

/// The scope's account is its first owner.
pub async fn create(db: &Db, scope: &Scope, input: WorkspaceInput) -> Result<Workspace> {
    scope.must_manage()?;
    let name = name(&input.name.unwrap_or_default())?;
    let txn = db.orm().begin().await?;
    let row = team::ActiveModel { name: Set(name), ..Default::default() }.insert(&txn).await?;
    let mut team = LockedTeam { txn: &txn, row };
    team.put_member(scope.user_id, Role::Owner).await?;
    team.open(scope, input.everyone.flatten()).await?;
    let made = team.as_seen_by(scope).await?;
    txn.commit().await?;
    Ok(made)
}

/// The name is for its owners to change, and `everyone` for an admin.
pub async fn change(db: &Db, scope: &Scope, id: WorkspaceId, input: WorkspaceInput) -> Result<Workspace> {
    let txn = db.orm().begin().await?;
    let mut team = LockedTeam::seen_by(&txn, scope, id).await?;
    if input.name.is_some() || !scope.is_admin() {
        team.must_be_owned_by(scope).await?;
    }
    if let Some(typed) = input.name {
        team.row =
            team::ActiveModel { id: Set(id), name: Set(name(&typed)?), ..Default::default() }.update(&txn).await?;
    }
    if let Some(everyone) = input.everyone {
        team.open(scope, everyone).await?;
    }
    let changed = team.as_seen_by(scope).await?;
    txn.commit().await?;
    Ok(changed)
}

/// Only one without links. Nobody can take its retired codes afterwards.
pub async fn delete(db: &Db, scope: &Scope, id: WorkspaceId) -> Result<()> {
    let txn = db.orm().begin().await?;
    if !LockedTeam::owned_by(&txn, scope, id).await?.delete_if_empty().await? {
        return Err(ErrorCode::Conflict.because(text::not_empty()));
    }
    Ok(txn.commit().await?)
}

fn name(typed: &str) -> Result<String> {
    let name: String = typed.trim().nfc().take(NAME_CHARS + 1).collect();
    if !is_label(&name, NAME_CHARS) {
        return Err(Error::invalid("name", text::bad_name(NAME_CHARS)));
    }
    Ok(name)
}

impl LockedTeam<'_> {
    async fn as_seen_by(&self, scope: &Scope) -> Result<Workspace> {
        let team::Model { id, name, everyone, .. } = self.row.clone();
        Ok(Workspace::of_team(id, name, self.role_of(scope.user_id).await?, everyone))
    }

    /// Gives every account this role at least, or with none keeps the team to its members.
    async fn open(&mut self, scope: &Scope, everyone: Option<Role>) -> Result<()> {
        if everyone == self.row.everyone {
            return Ok(());
        }
        let admin = scope.admin()?;
        if everyone == Some(Role::Owner) {
            return Err(Error::invalid("everyone", text::everyone_no_owner()));
        }
        let open = team::Entity::find().filter(team::Column::Everyone.is_not_null());
        if self.row.everyone.is_none() && open.count(self.txn).await? >= MOST_OPEN {
            return Err(Error::invalid("everyone", text::too_many_open(MOST_OPEN)));
        }
        let change = team::ActiveModel { id: Set(self.row.id), everyone: Set(everyone), ..Default::default() };
        self.row = change.update(self.txn).await?;
        if let Some(role) = everyone {
            return audit::record(self.txn, Some(admin), Action::OpenWorkspace, &self.row.name, role.name()).await;
        }
        let of_outsiders = "user_id NOT IN (SELECT user_id FROM members WHERE workspace_id = api_keys.workspace_id)";
        let keys = api_key::Entity::delete_many().filter(api_key::Column::WorkspaceId.eq(self.row.id));
        keys.filter(Expr::cust(of_outsiders)).exec(self.txn).await?;
        audit::record(self.txn, Some(admin), Action::CloseWorkspace, &self.row.name, "").await
    }

    /// Says whether it did.
    pub(super) async fn delete_if_empty(self) -> Result<bool> {
        let id = self.row.id;
        // This lock waits for the links that are being made.
        team::Entity::find_by_id(id).lock_exclusive().one(self.txn).await?;
        if link::Entity::find().filter(link::Column::WorkspaceId.eq(id)).one(self.txn).await?.is_some() {
            return Ok(false);
        }
        api_key::Entity::delete_many().filter(api_key::Column::WorkspaceId.eq(id)).exec(self.txn).await?;
        let empty_trash = "UPDATE link_trash SET keep_until = now() WHERE (link ->> 'workspace_id')::bigint = $1";
        self.txn.execute_raw(sql(empty_trash, [id.into()])).await?;
        team::Entity::delete_by_id(id).exec(self.txn).await?;
        Ok(true)
    }
}
