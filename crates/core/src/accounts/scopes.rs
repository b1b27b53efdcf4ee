//! Reading an account with its teams, in one statement: every request does, so that a change of role holds at once.

use duan_model::text::accounts as text;
use duan_model::workspace::{Role, Workspace};
use duan_model::{Email, Error, ErrorCode, Result, UserId, WorkspaceId};
use serde::Deserialize;
use sqlx::AssertSqlSafe;
use sqlx::types::Json;

use super::{Accounts, users};
use crate::config::Config;
use crate::db::entities::user;
use crate::db::{self, Db};
use crate::scope::Scope;

#[derive(sqlx::FromRow)]
pub(super) struct AccountRow {
    #[sqlx(flatten)]
    pub user: user::Model,
    teams: Option<Json<Vec<TeamRow>>>,
}

#[derive(Deserialize)]
struct TeamRow {
    id: WorkspaceId,
    name: String,
    /// As a member.
    role: Option<Role>,
    everyone: Option<Role>,
}

impl AccountRow {
    /// Its columns, for a statement on `users`.
    pub fn columns() -> String {
        let columns = db::columns::<user::Entity>();
        format!(
            "{columns}, (
                SELECT json_agg(team ORDER BY lower(name), id) FROM (
                    SELECT w.id, name, role, everyone FROM members JOIN workspaces w ON w.id = workspace_id
                    WHERE user_id = users.id
                    UNION ALL
                    SELECT w.id, name, NULL, everyone FROM workspaces w WHERE everyone IS NOT NULL
                      AND NOT EXISTS (SELECT FROM members WHERE workspace_id = w.id AND user_id = users.id)
                ) team
            ) AS teams"
        )
    }

    pub async fn find(db: &Db, id: UserId) -> Result<Option<Self>> {
        let query = sqlx::query_as(AssertSqlSafe(format!("SELECT {} FROM users WHERE id = $1", Self::columns())));
        Ok(query.bind(id).fetch_optional(&db.pool()).await?)
    }

    pub fn into_scope(self, config: &Config) -> Scope {
        let Json(teams) = self.teams.unwrap_or_default();
        let workspace = |TeamRow { id, name, role, everyone }| Workspace::of_team(id, name, role, everyone);
        Scope::of(self.user, teams.into_iter().map(workspace), config)
    }
}

/// The active account with this email, for a command.
pub async fn by_email(accounts: &Accounts, email: &str) -> Result<Scope> {
    let user = user_by_email(&accounts.db, email).await?;
    by_id(&accounts.db, &accounts.config, user.id).await
}

/// The active account with this id, for a job that acts in its name.
pub async fn by_id(db: &Db, config: &Config, id: UserId) -> Result<Scope> {
    let account = AccountRow::find(db, id).await?.ok_or_else(Error::not_found)?;
    users::must_be_active(&account.user)?;
    Ok(account.into_scope(config))
}

/// The account with this email, in whatever state, for a command.
pub async fn user_by_email(db: &Db, email: &str) -> Result<user::Model> {
    let email = Email::parse(email)?;
    let user = users::find_user(&db.orm(), &email).await?;
    user.ok_or_else(|| ErrorCode::NotFound.because(text::no_such_account(email.as_str())))
}
