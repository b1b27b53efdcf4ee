//! `duan workspace …`.

use std::io::{Write, stdout};

use anyhow::Result;
use duan_core::{accounts, workspaces};
use duan_model::WorkspaceId;
use duan_model::workspace::{Role, TeamSummary, WorkspaceInput};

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
