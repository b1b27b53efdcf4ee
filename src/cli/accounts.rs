//! `duan user …` and `duan key …`.

use std::io::{IsTerminal, Write, stdin, stdout};

use anyhow::{Context, ensure};
use duan_core::accounts::{self, NewUser, sso, two_step};
use duan_core::db::entities::user;
use duan_model::{Email, WorkspaceId};
use tokio::task::spawn_blocking;

use crate::App;

#[derive(clap::Subcommand)]
pub enum UserCommand {
    /// Make an account. The password is asked for, or read from standard input when that is no terminal
    Create {
        email: String,
        /// Make it an admin
        #[arg(long)]
        admin: bool,
    },
    /// List the accounts: email, role, state and date made, separated by tabs
    List,
    /// Set an account's password, read as for `create`, and end its sessions
    ResetPassword {
        email: String,
        /// Also turn two-step sign-in off
        #[arg(long)]
        remove_two_step: bool,
    },
    /// Change an account's email
    SetEmail { email: String, new_email: String },
    /// Forget an account's single sign-on identity, so that one from a new provider can take its place
    UnlinkSso { email: String },
}

#[derive(clap::Subcommand)]
pub enum KeyCommand {
    /// Print a new API key for an account. It cannot be shown again
    Create {
        email: String,
        /// What the settings page calls it
        #[arg(long, default_value = "Command line")]
        name: String,
        /// Let it read, but change nothing
        #[arg(long)]
        read_only: bool,
        /// Let it reach only this workspace, as an editor at most
        #[arg(long, value_name = "ID")]
        workspace: Option<WorkspaceId>,
    },
}

pub async fn user(app: &App, command: UserCommand) -> anyhow::Result<()> {
    match command {
        UserCommand::Create { email, admin } => {
            let email = Email::parse(&email)?;
            let password = spawn_blocking(read_password).await??;
            let mut new = NewUser::with_password(email, &password).await?;
            new.is_admin = admin;
            let user = accounts::create_user(&app.db.orm(), new).await?;
            eprintln!("Made the {} {}.", role(admin), user.email);
        }
        UserCommand::List => {
            let line = |user: user::Model| {
                format!("{}\t{}\t{}\t{}\n", user.email, role(user.is_admin), user.state, user.created_at.date_naive())
            };
            let lines: String = accounts::all_users(&app.db).await?.into_iter().map(line).collect();
            stdout().write_all(lines.as_bytes())?;
        }
        UserCommand::ResetPassword { email, remove_two_step } => {
            let scope = accounts::by_email(&app.accounts, &email).await?;
            let password = spawn_blocking(read_password).await??;
            accounts::overwrite_password(&app.db, scope.user_id, &password).await?;
            if remove_two_step {
                two_step::remove(&app.db.orm(), scope.user_id).await?;
            }
            eprintln!("Set the password of {} and ended its sessions.", scope.email);
        }
        UserCommand::SetEmail { email, new_email } => {
            let user = accounts::user_by_email(&app.db, &email).await?;
            let new_email = Email::parse(&new_email)?;
            accounts::overwrite_email(&app.db, user.id, &new_email).await?;
            eprintln!("{} is now {new_email}.", user.email);
        }
        UserCommand::UnlinkSso { email } => {
            let scope = accounts::by_email(&app.accounts, &email).await?;
            sso::forget_identities(&app.db, scope.user_id).await?;
            eprintln!("{} has no single sign-on identity now.", scope.email);
        }
    }
    Ok(())
}

pub async fn key(
    app: &App,
    KeyCommand::Create { email, name, read_only, workspace }: KeyCommand,
) -> anyhow::Result<()> {
    let scope = super::workspaces::scope_in(app, &email, workspace).await?;
    let key = accounts::create_key(&app.db, &scope, &name, read_only, workspace).await?;
    Ok(writeln!(stdout(), "{key}")?)
}

fn role(is_admin: bool) -> &'static str {
    if is_admin { "admin" } else { "user" }
}

fn read_password() -> anyhow::Result<String> {
    if !stdin().is_terminal() {
        let line = stdin().lines().next().context("standard input is empty; send the password there")?;
        return Ok(line?);
    }
    let password = rpassword::prompt_password("Password: ")?;
    ensure!(password == rpassword::prompt_password("Once more: ")?, "the two passwords differ");
    Ok(password)
}
