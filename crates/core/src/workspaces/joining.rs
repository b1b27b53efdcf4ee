//! Invitations as their holders see them: reading one, and accepting it with an account or a new one.

use duan_model::text::{accounts::invitation_is_for, workspaces as text};
use duan_model::workspace::Offer;
use duan_model::{ErrorCode, Result, UserId, WorkspaceId};
use sea_orm::{ConnectionTrait, DatabaseTransaction, EntityTrait, TransactionTrait};

use super::invitations::OpenInvitation;
use super::locked::{LockedTeam, membership};
use crate::accounts::{self, Accounts, Caller, Newcomer, Pass, secret};
use crate::db::Db;
use crate::db::entities::team_invitation;
use crate::scope::Scope;

async fn find(db: &impl ConnectionTrait, token: &str) -> Result<OpenInvitation> {
    let found = OpenInvitation::all(db, "hash", secret::digest(token).into()).await?.pop();
    found.ok_or_else(|| ErrorCode::Forbidden.because(text::invitation_spent()))
}

/// Looks without using it up: mail scanners open links before people do.
pub async fn offer(accounts: &Accounts, signed_in: Option<&Scope>, token: &str) -> Result<Offer> {
    let db = accounts.db.orm();
    let open = find(&db, token).await?;
    let held = match signed_in {
        Some(scope) => membership(&db, open.workspace_id, scope.user_id).await?,
        None => None,
    };
    Ok(Offer {
        workspace_id: open.workspace_id,
        workspace_name: open.workspace_name.clone(),
        makes_account: accounts::admits_invited(&accounts.config, open.by_admin),
        is_needless: held >= Some(open.role),
        invitation: open.shown(),
    })
}

/// Gives the workspace that the account is now in.
pub async fn accept(db: &Db, scope: &Scope, token: &str) -> Result<WorkspaceId> {
    scope.must_manage()?;
    let txn = db.orm().begin().await?;
    let joined = redeem(&txn, token, scope.user_id, &scope.email).await?;
    txn.commit().await?;
    Ok(joined)
}

/// Makes an account that is a member, or none.
pub async fn sign_up_and_accept(
    accounts: &Accounts,
    caller: &Caller,
    newcomer: Newcomer,
) -> Result<(Pass, WorkspaceId)> {
    let open = find(&accounts.db.orm(), &newcomer.token).await?;
    if !accounts::admits_invited(&accounts.config, open.by_admin) {
        return Err(ErrorCode::Forbidden.because(text::makes_no_account()));
    }
    let new = accounts::vet(accounts, caller, &newcomer, open.email.as_deref(), open.by_admin).await?;
    let txn = accounts.db.orm().begin().await?;
    let user = accounts::create_user(&txn, new).await?;
    let joined = redeem(&txn, &newcomer.token, user.id, &user.email).await?;
    txn.commit().await?;
    Ok((Pass::of(&user), joined))
}

/// Someone who has its role already leaves it for whom it was meant.
async fn redeem(txn: &DatabaseTransaction, token: &str, user_id: UserId, email: &str) -> Result<WorkspaceId> {
    let team = LockedTeam::lock(txn, find(txn, token).await?.workspace_id).await?;
    // Whoever held the lock may have used it, or ended it.
    let open = find(txn, token).await?;
    if team.role_of(user_id).await? >= Some(open.role) {
        return Ok(open.workspace_id);
    }
    if let Some(reserved) = open.email.filter(|reserved| reserved != email) {
        return Err(ErrorCode::Forbidden.because(invitation_is_for(reserved)));
    }
    team.put_member(user_id, open.role).await?;
    team_invitation::Entity::delete_by_id(open.id).exec(txn).await?;
    Ok(open.workspace_id)
}
