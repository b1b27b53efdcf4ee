//! Who acts, in which workspace, and with what rights.
//!
//! A door obtains a [`Scope`] from `accounts` for each request, and every capability demands one. What changes a
//! workspace's links demands an [`Editor`], what changes links by their ids a [`Writer`], and what writes an admin's
//! deed to the audit log an [`Admin`]. Only a scope with those rights gives them out, so a forgotten check does not
//! compile.

use std::ops::Deref;
use std::sync::Arc;

use chrono_tz::Tz;
use duan_model::account::Me;
use duan_model::text::{common, workspaces as text};
use duan_model::workspace::{Role, Workspace};
use duan_model::{ErrorCode, Result, UserId, WorkspaceId};

use crate::config::{Config, RateLimit};
use crate::db::entities::user;

#[derive(Clone, Debug)]
pub struct Scope {
    pub user_id: UserId,
    pub email: String,
    pub time_zone: Tz,
    /// The account's own limit and quota, or else the server's.
    pub rate_limit: RateLimit,
    pub link_quota: Option<i64>,
    /// One of `workspaces`, unless an admin is looking into another.
    current: Workspace,
    workspaces: Arc<[Workspace]>,
    is_admin: bool,
    read_only: bool,
    /// It comes from a key for one workspace.
    is_bound: bool,
}

/// Whose links a query is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Workspace(WorkspaceId),
    Site,
}

/// A scope that is not read-only. `links/access.rs` says which links it may change.
#[derive(Clone, Copy)]
pub struct Writer<'a>(&'a Scope);

/// A scope that may make and change the links of the workspace that it is in.
#[derive(Clone, Copy)]
pub struct Editor<'a>(&'a Scope);

/// A scope that may change the site.
#[derive(Clone, Copy)]
pub struct Admin<'a>(&'a Scope);

impl Scope {
    /// An account, in its personal workspace.
    pub(crate) fn of(user: user::Model, teams: impl IntoIterator<Item = Workspace>, config: &Config) -> Self {
        let personal = Workspace::personal(user.id);
        Self {
            user_id: user.id,
            email: user.email,
            time_zone: user.time_zone.parse().unwrap_or(Tz::UTC),
            rate_limit: user.rate_limit.and_then(|limit| limit.parse().ok()).unwrap_or(config.rate_limit),
            link_quota: user.link_quota.or(config.link_quota),
            current: personal.clone(),
            workspaces: std::iter::once(personal).chain(teams).collect(),
            is_admin: user.is_admin,
            read_only: false,
            is_bound: false,
        }
    }

    pub(crate) fn read_only_if(self, read_only: bool) -> Self {
        Self { read_only: self.read_only || read_only, ..self }
    }

    /// It reaches this workspace and nothing else, as an editor at most.
    pub(crate) fn bound_to(self, id: WorkspaceId) -> Result<Self> {
        let mut current = self.in_workspace(id)?.current;
        current.role = current.role.min(Role::Editor);
        Ok(Self { workspaces: [current.clone()].into(), current, is_admin: false, is_bound: true, ..self })
    }

    /// The same account in another of its workspaces.
    pub fn in_workspace(&self, id: WorkspaceId) -> Result<Self> {
        let found = self.workspaces.iter().find(|workspace| workspace.id == id);
        let why = if self.is_bound { text::bound_key } else { text::not_in_workspace };
        let current = found.ok_or_else(|| ErrorCode::NotFound.because(why()))?.clone();
        Ok(Self { current, ..self.clone() })
    }

    /// An admin in a team that is not theirs, as a viewer.
    pub(crate) fn looking_into(&self, id: WorkspaceId, name: String) -> Result<Self> {
        self.must_be_admin()?;
        Ok(Self { current: Workspace::of_team(id, name, None, None), ..self.clone() })
    }

    pub fn me(&self) -> Me {
        Me {
            id: self.user_id,
            email: self.email.clone(),
            is_admin: self.is_admin,
            time_zone: self.time_zone.name().into(),
        }
    }

    pub fn is_admin(&self) -> bool {
        self.is_admin
    }

    /// The workspace that it is in.
    pub fn current(&self) -> &Workspace {
        &self.current
    }

    pub fn workspace(&self) -> WorkspaceId {
        self.current.id
    }

    /// The same, unless that is the personal one.
    pub fn team(&self) -> Option<WorkspaceId> {
        self.current.team()
    }

    /// All in which it has a role: the personal one, and then the teams by name.
    pub fn workspaces(&self) -> &[Workspace] {
        &self.workspaces
    }

    pub fn role_in(&self, id: WorkspaceId) -> Option<Role> {
        self.workspaces.iter().find(|workspace| workspace.id == id).map(|workspace| workspace.role)
    }

    /// The workspaces in which it has this role, or a higher one.
    pub(crate) fn holding(&self, least: Role) -> Vec<WorkspaceId> {
        self.workspaces.iter().filter(|workspace| workspace.role >= least).map(|workspace| workspace.id).collect()
    }

    /// The links that its lists and figures are of.
    pub fn own_links(&self) -> Reach {
        Reach::Workspace(self.current.id)
    }

    /// Everyone's links, for an admin.
    pub fn all_links(&self) -> Result<Reach> {
        self.must_be_admin().map(|()| Reach::Site)
    }

    pub fn writer(&self) -> Result<Writer<'_>> {
        self.must_write().map(|()| Writer(self))
    }

    pub fn editor(&self) -> Result<Editor<'_>> {
        self.must_write()?;
        if self.current.role < Role::Editor {
            let is_member = self.role_in(self.current.id).is_some();
            return Err(ErrorCode::Forbidden.because(if is_member {
                text::editors_only()
            } else {
                text::looking_in()
            }));
        }
        Ok(Editor(self))
    }

    pub fn admin(&self) -> Result<Admin<'_>> {
        self.must_be_admin()?;
        self.must_write().map(|()| Admin(self))
    }

    /// For changing the account itself, or anything that spans workspaces.
    pub fn must_manage(&self) -> Result<()> {
        self.must_write()?;
        if self.is_bound { Err(ErrorCode::Forbidden.because(text::bound_key())) } else { Ok(()) }
    }

    fn must_write(&self) -> Result<()> {
        if self.read_only { Err(ErrorCode::Forbidden.because(common::read_only_key())) } else { Ok(()) }
    }

    /// For reading what only admins may see.
    pub fn must_be_admin(&self) -> Result<()> {
        if self.is_admin { Ok(()) } else { Err(ErrorCode::Forbidden.because(common::admins_only())) }
    }
}

impl<'a> Admin<'a> {
    pub fn writer(self) -> Writer<'a> {
        Writer(self.0)
    }
}

impl<'a> Editor<'a> {
    pub fn writer(self) -> Writer<'a> {
        Writer(self.0)
    }
}

macro_rules! are_scopes {
    ($($name:ident),*) => {$(
        impl Deref for $name<'_> {
            type Target = Scope;

            fn deref(&self) -> &Scope {
                self.0
            }
        }
    )*};
}

are_scopes!(Writer, Editor, Admin);
