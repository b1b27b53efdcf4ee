//! Who acts, in which workspace, and with what rights.
//!
//! A door obtains a [`Scope`] from `accounts`, and every capability demands one. What changes links demands an
//! [`Editor`], and what writes an admin's deed to the audit log demands an [`Admin`]. Only a scope with those rights
//! gives them out, so a check that is forgotten does not compile.

use std::ops::Deref;

use chrono_tz::Tz;
use duan_model::account::Me;
use duan_model::text::common;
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
    workspace: WorkspaceId,
    is_admin: bool,
    read_only: bool,
}

/// Whose links a query is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Workspace(WorkspaceId),
    Site,
}

/// A scope that may change the links that it reaches.
#[derive(Clone, Copy)]
pub struct Editor<'a>(&'a Scope);

/// A scope that may change the site.
#[derive(Clone, Copy)]
pub struct Admin<'a>(&'a Scope);

impl Scope {
    /// An account, in its personal workspace.
    pub(crate) fn of(user: user::Model, config: &Config) -> Self {
        Self {
            user_id: user.id,
            email: user.email,
            time_zone: user.time_zone.parse().unwrap_or(Tz::UTC),
            rate_limit: user.rate_limit.and_then(|limit| limit.parse().ok()).unwrap_or(config.rate_limit),
            link_quota: user.link_quota.or(config.link_quota),
            workspace: WorkspaceId::personal(user.id),
            is_admin: user.is_admin,
            read_only: false,
        }
    }

    pub(crate) fn read_only_if(self, read_only: bool) -> Self {
        Self { read_only: self.read_only || read_only, ..self }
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

    pub fn workspace(&self) -> WorkspaceId {
        self.workspace
    }

    /// The links that its lists and figures are of.
    pub fn own_links(&self) -> Reach {
        Reach::Workspace(self.workspace)
    }

    /// The links that it can name by their ids. Any other is not found.
    pub fn links_by_id(&self) -> Reach {
        if self.is_admin { Reach::Site } else { self.own_links() }
    }

    /// Everyone's links, for an admin.
    pub fn all_links(&self) -> Result<Reach> {
        self.must_be_admin().map(|()| Reach::Site)
    }

    pub fn editor(&self) -> Result<Editor<'_>> {
        self.must_write().map(|()| Editor(self))
    }

    pub fn admin(&self) -> Result<Admin<'_>> {
        self.must_be_admin()?;
        self.must_write().map(|()| Admin(self))
    }

    /// For changing the account itself.
    pub fn must_write(&self) -> Result<()> {
        if self.read_only { Err(ErrorCode::Forbidden.because(common::read_only_key())) } else { Ok(()) }
    }

    /// For reading what only admins may see.
    pub fn must_be_admin(&self) -> Result<()> {
        if self.is_admin { Ok(()) } else { Err(ErrorCode::Forbidden.because(common::admins_only())) }
    }
}

impl<'a> Admin<'a> {
    pub fn editor(self) -> Editor<'a> {
        Editor(self.0)
    }
}

impl Deref for Editor<'_> {
    type Target = Scope;

    fn deref(&self) -> &Scope {
        self.0
    }
}

impl Deref for Admin<'_> {
    type Target = Scope;

    fn deref(&self) -> &Scope {
        self.0
    }
}
