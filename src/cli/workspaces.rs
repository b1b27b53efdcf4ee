//! `duan workspace …`.

use std::io::{Write, stdout};

use anyhow::{Result, bail};
use duan_core::scope::Scope;
use duan_core::{accounts, workspaces};
use duan_model::workspace::{Role, TeamSummary, WorkspaceInput};
use duan_model::{ErrorCode, WorkspaceId};

use crate::App;

#[derive(clap::Subcommand)]
pub enum WorkspaceCommand {
    /// Make a workspace for a team, and print its id
    Create {
        name: String,
        /// The account that owns it
        #[arg(long, value_name = "EMAIL")]
        owner: String,
    },
    /// Add an account to a workspace, or change its role there
    Add {
        id: WorkspaceId,
        email: String,
        /// viewer, editor or owner
        #[arg(long)]
        role: Role,
    },
    /// List the teams' workspaces: id, name, number of members and first owners, separated by tabs
    List,
}

impl WorkspaceCommand {
    pub async fn run(self, app: &App) -> Result<()> {
        match self {
            Self::Create { name, owner } => {
                let scope = accounts::by_email(&app.accounts, &owner).await?;
                let input = WorkspaceInput { name: Some(name), everyone: None };
                writeln!(stdout(), "{}", workspaces::create(&app.db, &scope, input).await?.id)?;
            }
            Self::Add { id, email, role } => {
                let scope = accounts::by_email(&app.accounts, &email).await?;
                workspaces::add_member(&app.db, id, scope.user_id, role).await?;
                eprintln!("{} has the role {} in workspace {id}.", scope.email, role.name());
            }
            Self::List => {
                let line = |TeamSummary { id, name, members, owners, .. }| {
                    format!("{id}\t{name}\t{members}\t{}\n", owners.join(","))
                };
                let lines: String = workspaces::all_teams(&app.db).await?.into_iter().map(line).collect();
                stdout().write_all(lines.as_bytes())?;
            }
        }
        Ok(())
    }
}

/// The account with this email, in the workspace that `--workspace` names.
pub async fn scope_in(app: &App, email: &str, workspace: Option<WorkspaceId>) -> Result<Scope> {
    let scope = accounts::by_email(&app.accounts, email).await?;
    match (workspaces::enter(&app.db, &scope, workspace).await, workspace) {
        (Err(error), Some(id)) if error.code == ErrorCode::NotFound => {
            bail!("{} is not in workspace {id}. See `duan workspace list` and `duan workspace add`", scope.email)
        }
        (entered, _) => Ok(entered?),
    }
}
