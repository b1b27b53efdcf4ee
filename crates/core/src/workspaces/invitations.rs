//! Invitations as a team's owners see them: making, listing and revoking them. Only a hash of each link is stored.

use chrono::{DateTime, TimeDelta, Utc};
use duan_model::account::{Mailing, OneTimeLink};
use duan_model::text::{accounts::invitation_gone, workspaces as text};
use duan_model::workspace::{Invited, Role, TeamInvitation};
use duan_model::{Email, Error, ErrorCode, InvitationId, Lang, Result, WorkspaceId};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{
    ActiveModelTrait, ColumnTrait, ConnectionTrait, EntityTrait, FromQueryResult, PaginatorTrait, QueryFilter,
    TransactionTrait, Value,
};

use super::locked::LockedTeam;
use crate::accounts::{self, Accounts, INVITATION_DAYS, secret};
use crate::config::{Config, Signup};
use crate::db::entities::team_invitation::{ActiveModel, Column, Entity};
use crate::db::{Db, sql};
use crate::scope::Scope;

const MOST_OPEN: u64 = 100;

/// An invitation that can be accepted: it has not expired, and its maker is an owner who can sign in.
#[derive(FromQueryResult)]
pub(super) struct OpenInvitation {
    pub id: InvitationId,
    pub workspace_id: WorkspaceId,
    pub workspace_name: String,
    pub role: Role,
    pub email: Option<String>,
    maker: String,
    pub by_admin: bool,
    expires_at: DateTime<Utc>,
}

impl OpenInvitation {
    /// Those that have `value` in `column`, newest first.
    pub async fn all(db: &impl ConnectionTrait, column: &str, value: Value) -> Result<Vec<Self>> {
        let query = format!(
            "SELECT i.id, i.workspace_id, w.name AS workspace_name, i.role, i.email, u.email AS maker,
                    u.is_admin AS by_admin, expires_at
             FROM workspace_invitations i JOIN workspaces w ON w.id = i.workspace_id JOIN users u ON u.id = made_by
             JOIN members m ON (m.workspace_id, m.user_id) = (i.workspace_id, made_by)
             WHERE i.{column} = $1 AND expires_at > now() AND m.role = 'owner' AND u.state = 'active'
             ORDER BY i.id DESC"
        );
        Ok(Self::find_by_statement(sql(&query, [value])).all(db).await?)
    }

    pub fn shown(self) -> TeamInvitation {
        let Self { id, role, email, maker, expires_at, .. } = self;
        TeamInvitation { id, role, email, made_by: maker, expires_at }
    }
}

/// An invitation for `email`, mailed in `lang` where mail is set up. With an empty `email`, one for whoever holds it.
pub async fn invite(
    accounts: &Accounts,
    scope: &Scope,
    id: WorkspaceId,
    role: Role,
    email: &str,
    lang: Lang,
) -> Result<Invited> {
    let txn = accounts.db.orm().begin().await?;
    let team = LockedTeam::owned_by(&txn, scope, id).await?;
    let email = Email::parse_if_given(email)?;
    if let Some(email) = &email
        && let Some(user) = accounts::find_user(&txn, email).await?
        && team.role_of(user.id).await?.is_some()
    {
        return Err(Error::invalid("email", text::member_already(email.as_str())));
    }
    // A second invitation for one person takes the place of the first.
    let outdated =
        Expr::cust_with_values("(expires_at <= now() OR email = $1)", [email.as_ref().map(Email::to_string)]);
    Entity::delete_many().filter(Column::WorkspaceId.eq(id)).filter(outdated).exec(&txn).await?;
    if Entity::find().filter(Column::WorkspaceId.eq(id)).count(&txn).await? >= MOST_OPEN {
        return Err(ErrorCode::QuotaExceeded.because(text::too_many_invitations(MOST_OPEN)));
    }
    let token = secret::token();
    let row = ActiveModel {
        hash: Set(secret::digest(&token)),
        workspace_id: Set(id),
        made_by: Set(scope.user_id),
        role: Set(role),
        email: Set(email.as_ref().map(Email::to_string)),
        expires_at: Set(accounts.db.now() + TimeDelta::days(INVITATION_DAYS)),
        ..Default::default()
    };
    let row = row.insert(&txn).await?;
    let owner = scope.in_workspace(id)?;
    txn.commit().await?;
    let url = format!("{}app/join?token={token}", accounts.config.base_url());
    let mailing = match &email {
        Some(email) => accounts::mail_team_invitation(accounts, &owner, email, &url, lang).await,
        None => Mailing::NotTried,
    };
    Ok(Invited { id: row.id, link: OneTimeLink::new(url, row.expires_at, mailing) })
}

/// Whether someone who has no account yet can accept this owner's invitations.
pub fn reaches_newcomers(config: &Config, owner: &Scope) -> bool {
    accounts::admits_invited(config, owner.is_admin()) || config.signup() == Signup::Sso
}

/// The invitations that can still be accepted, newest first.
pub async fn invitations(db: &Db, scope: &Scope, id: WorkspaceId) -> Result<Vec<TeamInvitation>> {
    if super::enter(db, scope, Some(id)).await?.current().role != Role::Owner {
        return Err(ErrorCode::Forbidden.because(text::owners_only()));
    }
    let open = OpenInvitation::all(&db.orm(), "workspace_id", id.into()).await?;
    Ok(open.into_iter().map(OpenInvitation::shown).collect())
}

pub async fn revoke_invitation(db: &Db, scope: &Scope, id: WorkspaceId, invitation: InvitationId) -> Result<()> {
    let txn = db.orm().begin().await?;
    LockedTeam::owned_by(&txn, scope, id).await?;
    let this_one = Entity::delete_many().filter(Column::WorkspaceId.eq(id)).filter(Column::Id.eq(invitation));
    if this_one.exec(&txn).await?.rows_affected == 0 {
        return Err(ErrorCode::NotFound.because(invitation_gone()));
    }
    Ok(txn.commit().await?)
}
